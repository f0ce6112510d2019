package s3

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

// pageKeys is the most that S3 lists at once. It may list fewer, even none, and still have more.
const pageKeys = 1000

// Stat implements [vfs.Store].
func (s *Store) Stat(ctx context.Context, path string) (vfs.Info, error) {
	bucket, key := vfs.Split(path)
	info, err := s.head(ctx, bucket, key)
	// S3 forbids a missing key to one who may list only below some prefixes.
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return info, err
	}
	isFolder := key == ""
	listErr := s.eachPage(ctx, bucket, key, 1, func(page *sdk.ListObjectsV2Output) (bool, error) {
		isFolder = isFolder || len(page.Contents)+len(page.CommonPrefixes) > 0
		return !isFolder, nil
	})
	if listErr != nil || isFolder {
		return vfs.Info{IsFolder: true}, listErr
	}
	return vfs.Info{}, err
}

func (s *Store) head(ctx context.Context, bucket, key string) (vfs.Info, error) {
	if key == "" {
		return vfs.Info{}, fs.ErrNotExist
	}
	object, err := call(ctx, s, bucket, (*sdk.Client).HeadObject, func() *sdk.HeadObjectInput {
		return &sdk.HeadObjectInput{Bucket: &bucket, Key: &key}
	})
	if err != nil {
		return vfs.Info{}, err
	}
	// Servers that have real folders answer for one as if it were an empty object.
	if aws.ToInt64(object.ContentLength) == 0 && strings.HasSuffix(aws.ToString(object.ContentType), "directory") {
		return vfs.Info{IsFolder: true}, nil
	}
	return vfs.Info{Identity: identityOf(object.ContentLength, object.LastModified, object.ETag)}, nil
}

// identityOf keeps whole seconds, since a listing may give a finer time than a header can.
func identityOf(size *int64, modified *time.Time, etag *string) vfs.Identity {
	return vfs.Identity{Size: aws.ToInt64(size), Modified: aws.ToTime(modified).Truncate(time.Second).UnixNano(), Version: versionOf(etag)}
}

func versionOf(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

// List implements [vfs.Store].
func (s *Store) List(ctx context.Context, folder string) (infos []vfs.Info, err error) {
	bucket, key := vfs.Split(folder)
	err = s.eachPage(ctx, bucket, key, pageKeys, func(page *sdk.ListObjectsV2Output) (bool, error) {
		var invalid error
		add := func(listed *string, info vfs.Info) {
			name, err := aws.ToString(listed), error(nil)
			if page.EncodingType == types.EncodingTypeUrl {
				name, err = url.QueryUnescape(name)
			}
			info.Name = strings.TrimSuffix(strings.TrimPrefix(name, prefixOf(key)), "/")
			info.IsFolder = strings.HasSuffix(name, "/")
			infos, invalid = append(infos, info), errors.Join(invalid, err)
		}
		for _, object := range page.Contents {
			add(object.Key, vfs.Info{Identity: identityOf(object.Size, object.LastModified, object.ETag)})
		}
		for _, common := range page.CommonPrefixes {
			add(common.Prefix, vfs.Info{})
		}
		return true, invalid
	})
	if err == nil && infos == nil && key != "" {
		err = fs.ErrNotExist
	}
	return infos, err
}

func prefixOf(folderKey string) string {
	if folderKey == "" {
		return ""
	}
	return folderKey + "/"
}

// eachPage lists a folder for as long as visit wants more.
func (s *Store) eachPage(ctx context.Context, bucket, key string, size int32, visit func(*sdk.ListObjectsV2Output) (more bool, err error)) error {
	for token := (*string)(nil); ; {
		page, err := call(ctx, s, bucket, (*sdk.Client).ListObjectsV2, func() *sdk.ListObjectsV2Input {
			// Keys are encoded, because XML cannot carry every character that a key may have.
			return &sdk.ListObjectsV2Input{Bucket: &bucket, Prefix: aws.String(prefixOf(key)), Delimiter: aws.String("/"),
				MaxKeys: &size, ContinuationToken: token, EncodingType: types.EncodingTypeUrl}
		})
		if err != nil {
			return err
		}
		// The SDK reads an empty reply as an empty page, which must not pass for an empty folder.
		isTruncated, next := aws.ToBool(page.IsTruncated), aws.ToString(page.NextContinuationToken)
		if page.IsTruncated == nil || isTruncated && (next == "" || next == aws.ToString(token)) {
			return errors.New("S3 sent an incomplete listing")
		}
		if more, err := visit(page); err != nil || !more || !isTruncated {
			return err
		}
		token = &next
	}
}
