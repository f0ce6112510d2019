package library

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/checksum"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Tampering is what someone has done to a file of a managed table.
type Tampering struct {
	IsRemoved bool
	// Replacement is set if the file has been given other contents. It describes them as a listing would.
	Replacement *listing.File
}

// Tampered looks at each of a managed table's files. One that has other contents, but still the time at which
// it was written, has decayed and not been replaced.
func (l *Library) Tampered(ctx context.Context, entry *warehouse.Entry) ([]Tampering, error) {
	const filesInRun = 16
	found := make([]Tampering, len(entry.Files))
	err := parallel.On(ctx, l.Warehouse.IsRemote(), len(found), filesInRun, func(i int) (err error) {
		found[i], err = l.examine(ctx, entry.Files[i])
		return vfs.Explain(err)
	})
	return found, err
}

func (l *Library) examine(ctx context.Context, file *warehouse.File) (Tampering, error) {
	opened, err := file.Open(l.Mounts.For(ctx))
	if errors.Is(err, fs.ErrNotExist) {
		return Tampering{IsRemoved: true}, nil
	} else if err != nil {
		return Tampering{}, err
	}
	defer opened.Close()
	now := opened.Identity()
	if now.Modified == file.Modified || now.Size == file.Size && file.Checksums == nil {
		return Tampering{}, nil
	}
	if err := readThrough(ctx, file.Checked(opened)); !errors.Is(err, checksum.ErrMismatch) {
		return Tampering{}, err
	}
	return Tampering{Replacement: &listing.File{Path: file.Path(), Folder: file.Partition, Identity: now}}, nil
}

// readThrough reads in large pieces, as suits a store.
func readThrough(ctx context.Context, file vfs.File) error {
	const mostRead = 1 << 20
	size := file.Identity().Size
	buffer := make([]byte, min(size, mostRead))
	for at := int64(0); at < size; at += mostRead {
		if _, err := file.ReadAt(buffer[:min(size-at, mostRead)], at); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}
