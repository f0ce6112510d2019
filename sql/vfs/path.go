package vfs

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// The schemes of remote paths.
const (
	S3   = "s3://"
	HDFS = "hdfs://"
)

// IsRemote reports whether a path, as [Parse] spells it, is on a [Store].
func IsRemote(path string) bool { return strings.HasPrefix(path, S3) || strings.HasPrefix(path, HDFS) }

// Split cuts a remote path into its bucket or namenode, and the rest, which has no leading slash.
func Split(url string) (authority, rest string) {
	_, url, _ = strings.Cut(url, "://")
	authority, rest, _ = strings.Cut(url, "/")
	return authority, rest
}

// rootOf returns a remote path's scheme and authority, or "" for a local one.
func rootOf(path string) string {
	if !IsRemote(path) {
		return ""
	}
	_, rest := Split(path)
	return strings.TrimSuffix(path[:len(path)-len(rest)], "/")
}

// Join is [filepath.Join] for a folder that may be remote.
func Join(folder string, names ...string) string {
	root := rootOf(folder)
	if root == "" {
		return filepath.Join(folder, filepath.Join(names...))
	}
	return root + strings.TrimSuffix(path.Join("/", folder[len(root):], path.Join(names...)), "/")
}

// Dir is [filepath.Dir] for a clean path that may be remote. A bucket is its own parent.
func Dir(path string) string {
	if IsRemote(path) {
		return Join(path, "..")
	}
	return filepath.Dir(path)
}

var (
	anyScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`) })
	// An authority is only ever a name, so that it cannot steer a request to another host.
	plainAuthority = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(s3://[a-zA-Z0-9][\w.-]*|hdfs://([a-zA-Z0-9][\w.-]*|\[[0-9a-fA-F:]+\])(:\d+)?)$`)
	})
)

// Parse gives one spelling to what a user may write for a path. It removes "file:", turns Hadoop's s3a://
// and s3n:// into s3://, and refuses other URLs. As in Hadoop, nothing in a URL is percent-decoded.
func Parse(path string) (string, error) {
	if rest, found := strings.CutPrefix(path, "file:"); found {
		path = strings.TrimPrefix(rest, "//")
	}
	scheme := anyScheme().FindString(path)
	switch rest := path[len(scheme):]; strings.ToLower(scheme) {
	case S3, "s3a://", "s3n://":
		return parseRemote(S3 + rest)
	case HDFS:
		return parseRemote(HDFS + rest)
	case "":
		if path == "" {
			return "", sqlerr.New(sqlerr.InvalidParameterValue, "the path is empty")
		}
		return path, nil
	}
	return "", sqlerr.Unsupported("the file system %s", scheme).WithHint("Use a local path, s3://, s3a:// or hdfs://.")
}

// parseRemote leaves the URL out of its error, since what stands in the place of a bucket is often a key.
func parseRemote(url string) (string, error) {
	if !plainAuthority().MatchString(rootOf(url)) {
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "the URL does not begin with a plain bucket or namenode").
			WithHint("Write s3://BUCKET/PATH or hdfs://HOST:PORT/PATH. Keys and endpoints are settings of the server, never part of a path.")
	}
	return Join(url), nil
}
