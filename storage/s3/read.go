package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/emberhouse/emberhouse/sql/vfs"
)

// downloadAttempts is how many times a range is asked for, if its reply keeps being cut off.
const downloadAttempts = 3

// Read implements [vfs.Store].
func (s *Store) Read(ctx context.Context, path string, known vfs.Identity, out []byte, offset int64) error {
	for attempt := 1; ; attempt++ {
		body, err := s.download(ctx, path, known, offset, offset+int64(len(out))-1)
		if err != nil {
			return err
		}
		n, err := io.ReadFull(body, out)
		_ = body.Close() // It was only read.
		if err == nil {
			return nil
		}
		if attempt == downloadAttempts {
			return fmt.Errorf("the reply from S3 was cut off: %w", err)
		}
		out, offset = out[n:], offset+int64(n)
	}
}

// download asks for the bytes from first to last of the known version of an object.
func (s *Store) download(ctx context.Context, path string, known vfs.Identity, first, last int64) (io.ReadCloser, error) {
	bucket, key := vfs.Split(path)
	object, err := call(ctx, s, bucket, (*sdk.Client).GetObject, func() *sdk.GetObjectInput {
		return &sdk.GetObjectInput{Bucket: &bucket, Key: &key, Range: aws.String(fmt.Sprintf("bytes=%d-%d", first, last))}
	})
	if refused, ok := errors.AsType[refusal](err); ok && refused.status == http.StatusRequestedRangeNotSatisfiable {
		return nil, vfs.ErrChanged
	} else if err != nil {
		return nil, err
	}
	isWhole := object.ContentRange == nil && first == 0 && aws.ToInt64(object.ContentLength) == known.Size
	switch {
	case known.Version != "" && versionOf(object.ETag) != known.Version:
		err = vfs.ErrChanged
	case isWhole || aws.ToString(object.ContentRange) == fmt.Sprintf("bytes %d-%d/%d", first, last, known.Size):
		return object.Body, nil
	case object.ContentRange == nil:
		err = errors.New("S3 did not send the range that was asked for")
	default:
		err = vfs.ErrChanged
	}
	_ = object.Body.Close() // It is not wanted.
	return nil, err
}
