package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"io/fs"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// S3 takes up to 10,000 parts of 5 MiB to 5 GiB, though the last may be smaller. Doubling the size every
// 1,000 parts keeps buffers small, and still reaches 8 TiB.
const (
	firstPartSize  = 8 << 20
	partsOfOneSize = 1000
	// partsUnderWay is how many parts of one file are sent at once, if there is memory for them.
	partsUnderWay = 4
	// abortPatience bounds how long a statement that has failed waits for its upload to be dropped.
	abortPatience = time.Second
)

// upload is an object that is being written. One that ends within a part takes a single request.
type upload struct {
	ctx         context.Context //nolint:containedctx // Writes take none of their own.
	cancel      context.CancelFunc
	store       *Store
	bucket, key string
	account     *memory.Account

	// id is set from the first part until the upload is complete.
	id      *string
	filling []byte
	// sending are the parts that are under way, and sent those before them.
	sending []*part
	sent    []types.CompletedPart
	err     error
}

// part belongs to its goroutine until done is closed.
type part struct {
	types.CompletedPart
	size int64
	done chan struct{}
	err  error
}

// Create implements [vfs.Store].
func (s *Store) Create(ctx context.Context, path string, account *memory.Account) (vfs.WritableFile, error) {
	u := &upload{store: s, account: account}
	u.bucket, u.key = vfs.Split(path)
	u.ctx, u.cancel = context.WithCancel(ctx)
	return u, nil
}

func (u *upload) Write(data []byte) (written int, _ error) {
	for u.err == nil && written < len(data) {
		size := firstPartSize << (u.parts() / partsOfOneSize)
		n := min(len(data)-written, size-len(u.filling))
		u.account.Charge(int64(n))
		if u.filling, written = append(u.filling, data[written:written+n]...), written+n; len(u.filling) == size {
			u.err = u.sendPart()
		}
	}
	return written, u.err
}

func (u *upload) parts() int { return len(u.sent) + len(u.sending) }

// sendPart starts to send what has been gathered, and waits until there is room for more.
func (u *upload) sendPart() error {
	if u.id == nil {
		begun, err := call(u.ctx, u.store, u.bucket, (*sdk.Client).CreateMultipartUpload, func() *sdk.CreateMultipartUploadInput {
			return &sdk.CreateMultipartUploadInput{Bucket: &u.bucket, Key: &u.key}
		})
		if err != nil {
			return err
		}
		u.id = begun.UploadId
	}
	p := &part{size: int64(len(u.filling)), done: make(chan struct{})}
	p.PartNumber = aws.Int32(int32(u.parts() + 1))
	go u.send(p, u.filling)
	u.sending, u.filling = append(u.sending, p), nil
	return u.await(int(min(partsUnderWay-1, u.account.Allowance(p.size*int64(len(u.sending)))/(2*p.size))))
}

func (u *upload) send(p *part, data []byte) {
	defer close(p.done)
	defer sqlerr.Recover(&p.err)
	stored, err := call(u.ctx, u.store, u.bucket, (*sdk.Client).UploadPart, func() *sdk.UploadPartInput {
		return &sdk.UploadPartInput{Bucket: &u.bucket, Key: &u.key, UploadId: u.id, PartNumber: p.PartNumber,
			Body: bytes.NewReader(data), ContentMD5: checksum(data)}
	})
	if p.err = err; err == nil {
		p.ETag = stored.ETag
	}
}

func checksum(data []byte) *string {
	sum := md5.Sum(data)
	return aws.String(base64.StdEncoding.EncodeToString(sum[:]))
}

// await waits until only some parts are under way.
func (u *upload) await(left int) (err error) {
	for ; len(u.sending) > left; u.sending = u.sending[1:] {
		oldest := u.sending[0]
		<-oldest.done
		u.account.Release(oldest.size)
		u.sent, err = append(u.sent, oldest.CompletedPart), cmp.Or(err, oldest.err)
	}
	return err
}

// Sync makes the object appear. Nothing more can be written.
func (u *upload) Sync() error {
	err := u.err
	if u.err = fs.ErrClosed; err != nil {
		return err
	}
	if u.id != nil {
		return u.complete()
	}
	_, err = call(u.ctx, u.store, u.bucket, (*sdk.Client).PutObject, func() *sdk.PutObjectInput {
		return &sdk.PutObjectInput{Bucket: &u.bucket, Key: &u.key, Body: bytes.NewReader(u.filling), ContentMD5: checksum(u.filling)}
	})
	return err
}

func (u *upload) complete() (err error) {
	if len(u.filling) > 0 {
		err = u.sendPart()
	}
	if err = cmp.Or(err, u.await(0)); err != nil {
		return err
	}
	// S3 can report a failure here after a status of 200. The SDK turns that into an error.
	_, err = call(u.ctx, u.store, u.bucket, (*sdk.Client).CompleteMultipartUpload, func() *sdk.CompleteMultipartUploadInput {
		return &sdk.CompleteMultipartUploadInput{Bucket: &u.bucket, Key: &u.key, UploadId: u.id,
			MultipartUpload: &types.CompletedMultipartUpload{Parts: u.sent}}
	})
	if err == nil {
		u.id = nil
	}
	return err
}

// Close drops an upload that is not complete.
func (u *upload) Close() error {
	u.cancel()
	_ = u.await(0) // They were just cancelled.
	u.account.Release(int64(len(u.filling)))
	if u.id != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), abortPatience)
		defer cancel()
		_ = u.store.abort(ctx, u.bucket, u.key, u.id) // Removing the file tries again.
	}
	u.id, u.filling, u.err = nil, nil, fs.ErrClosed
	return nil
}

func (s *Store) abort(ctx context.Context, bucket, key string, id *string) error {
	_, err := call(ctx, s, bucket, (*sdk.Client).AbortMultipartUpload, func() *sdk.AbortMultipartUploadInput {
		return &sdk.AbortMultipartUploadInput{Bucket: &bucket, Key: &key, UploadId: id}
	})
	return err
}

// Remove implements [vfs.Store]. It looks first, since S3 reports success for a key that it does not have.
func (s *Store) Remove(ctx context.Context, path string) error {
	bucket, key := vfs.Split(path)
	if info, err := s.head(ctx, bucket, key); errors.Is(err, fs.ErrNotExist) || info.IsFolder {
		return cmp.Or(s.abortAll(ctx, bucket, key), fs.ErrNotExist)
	} else if err != nil {
		return err
	}
	_, err := call(ctx, s, bucket, (*sdk.Client).DeleteObject, func() *sdk.DeleteObjectInput {
		return &sdk.DeleteObjectInput{Bucket: &bucket, Key: &key}
	})
	return err
}

// abortAll drops the unfinished uploads of one key. They sort before those of longer keys, so one page has them.
func (s *Store) abortAll(ctx context.Context, bucket, key string) error {
	unfinished, err := call(ctx, s, bucket, (*sdk.Client).ListMultipartUploads, func() *sdk.ListMultipartUploadsInput {
		return &sdk.ListMultipartUploadsInput{Bucket: &bucket, Prefix: &key}
	})
	for i := 0; err == nil && i < len(unfinished.Uploads); i++ {
		if found := unfinished.Uploads[i]; aws.ToString(found.Key) == key {
			err = s.abort(ctx, bucket, key, found.UploadId)
		}
	}
	return err
}
