// Package hdfs is a [vfs.Store] on the Hadoop file system.
//
// Each call has connections of its own, which is what lets its context end it. A file is written under a
// name that Hadoop's readers pass over, and takes its own when it is whole.
//
// Start reading at [Store.Read].
package hdfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"strconv"
	"strings"

	hadoop "github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/dial"
)

const defaultPort = "8020"

// Store implements [vfs.Store].
type Store struct {
	// Settings returns the contents of Hadoop's configuration files, as [StandardSettings] does.
	Settings func() (hadoopconf.HadoopConf, error)
}

// StandardSettings reads core-site.xml and hdfs-site.xml from where Hadoop's own tools do.
func StandardSettings() (hadoopconf.HadoopConf, error) { return hadoopconf.LoadFromEnvironment() }

// connect returns a client that lasts until it is closed or the context ends, and the URL's path.
func (s Store) connect(ctx context.Context, url string) (*hadoop.Client, string, error) {
	settings, err := s.Settings()
	if err != nil {
		return nil, "", fmt.Errorf("the Hadoop settings cannot be read: %w", err)
	}
	options := hadoop.ClientOptionsFromConf(settings)
	if options.KerberosClient != nil {
		return nil, "", sqlerr.Unsupported("HDFS with Kerberos").WithHint("Copy the files to S3, or mount them on the server.")
	}
	authority, path := vfs.Split(url)
	if vfs.IsInside(path, ".reserved") { // It gives other names to every file, the warehouse's included.
		return nil, "", fs.ErrPermission
	}
	options.Addresses = namenodesOf(settings, authority)
	options.NamenodeDialFunc = func(_ context.Context, _, address string) (net.Conn, error) { return dial.Until(ctx, address) }
	options.DatanodeDialFunc = options.NamenodeDialFunc
	if options.User, err = userName(); err != nil {
		return nil, "", err
	}
	client, err := hadoop.NewClient(options)
	return client, "/" + path, err
}

// namenodesOf returns the addresses of a name service, or else the one that the authority is.
func namenodesOf(settings hadoopconf.HadoopConf, authority string) []string {
	if addresses := settings.NamenodesForNameservice(authority); addresses != nil {
		return addresses
	}
	if _, _, err := net.SplitHostPort(authority); err != nil {
		return []string{net.JoinHostPort(strings.Trim(authority, "[]"), defaultPort)}
	}
	return []string{authority}
}

func userName() (string, error) {
	if name := os.Getenv("HADOOP_USER_NAME"); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("set HADOOP_USER_NAME: %w", err)
	}
	return current.Username, nil
}

// use calls a function with a client.
func (s Store) use(ctx context.Context, url string, work func(client *hadoop.Client, path string) error) error {
	client, path, err := s.connect(ctx, url)
	if err != nil {
		return err
	}
	defer client.Close() //nolint:errcheck // What it did is done.
	return withoutPath(work(client, path))
}

// withoutPath removes the client's spelling of a path from an error, which will be given the whole URL.
func withoutPath(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		return named.Err
	}
	return err
}

// describe takes a file's ID and time for its version. Replacing it changes the one, and appending the other.
func describe(file fs.FileInfo) vfs.Info {
	if file.IsDir() {
		return vfs.Info{Name: file.Name(), IsFolder: true}
	}
	modified := file.ModTime().UnixNano()
	version := strconv.FormatUint(file.Sys().(*hadoop.FileStatus).GetFileId(), 10) + "-" + strconv.FormatInt(modified, 10)
	return vfs.Info{Name: file.Name(), Identity: vfs.Identity{Size: file.Size(), Modified: modified, Version: version}}
}

// Stat implements [vfs.Store].
func (s Store) Stat(ctx context.Context, url string) (info vfs.Info, err error) {
	err = s.use(ctx, url, func(client *hadoop.Client, path string) error {
		file, err := client.Stat(path)
		if err == nil {
			info = describe(file)
		}
		return err
	})
	return info, err
}

// List implements [vfs.Store].
func (s Store) List(ctx context.Context, url string) (infos []vfs.Info, err error) {
	err = s.use(ctx, url, func(client *hadoop.Client, path string) error {
		folder, err := client.Open(path)
		if err != nil || !folder.Stat().IsDir() {
			return cmp.Or(err, fs.ErrNotExist)
		}
		files, err := folder.Readdir(0)
		for _, file := range files {
			infos = append(infos, describe(file))
		}
		return err
	})
	return infos, err
}

// Read implements [vfs.Store].
func (s Store) Read(ctx context.Context, url string, known vfs.Identity, out []byte, offset int64) error {
	return s.use(ctx, url, func(client *hadoop.Client, path string) error {
		file, err := client.Open(path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		if now := describe(file.Stat()); now.Size != known.Size || known.Version != "" && now.Version != known.Version {
			return vfs.ErrChanged
		}
		_, err = file.ReadAt(out, offset)
		return err
	})
}

// Remove implements [vfs.Store].
func (s Store) Remove(ctx context.Context, url string) error {
	return s.use(ctx, url, func(client *hadoop.Client, path string) error {
		err := client.Remove(path)
		if errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(client.Remove(path+unfinishedSuffix), err)
		}
		return err
	})
}
