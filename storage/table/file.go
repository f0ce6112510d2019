package table

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/checksum"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/summary"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// File is a data file as scans know it.
type File struct {
	*warehouse.File
	Identity vfs.Identity
	// IsOurs says that we wrote it, and so know its rows and statistics without opening it.
	IsOurs bool

	summarize sync.Once
	summaries map[int32]summary.Column
	// searched counts the rows that have been scanned for a [point].
	searched atomic.Int64
}

var lastFileNumber atomic.Uint64

// fileOf gives a file of ours a number for its identity: it never changes, but its ctime does as it moves.
func (h *Host) fileOf(file *warehouse.File) *File {
	return warehouse.Remember(&file.Memo, func() *File {
		identity := vfs.Identity{Device: math.MaxUint64, Inode: lastFileNumber.Add(1), Size: file.Size}
		if vfs.IsRemote(file.Path()) {
			identity.Device = vfs.RemoteDevice
		}
		runtime.AddCleanup(file, h.noteDead, identity)
		return &File{File: file, Identity: identity, IsOurs: true}
	})
}

// IdentityOf is what the cache knows a finished file of ours by.
func (h *Host) IdentityOf(file *warehouse.File) vfs.Identity { return h.fileOf(file).Identity }

// foreignFile describes a file that was found by listing.
func foreignFile(found listing.File, partition string) *File {
	file := warehouse.FoundFile(found.Path, partition, found.Identity)
	return warehouse.Remember(&file.Memo, func() *File { return &File{File: file, Identity: found.Identity} })
}

// Describe puts found files in their partitions, which get one spelling each: month=01 is month=1 if it is a number.
func (s *Shape) Describe(found []listing.File) ([]*warehouse.File, error) {
	keys, err := s.ParsePartitions(listing.Folders(found))
	if err != nil {
		return nil, err
	}
	files := make([]*warehouse.File, len(found))
	for i, file := range found {
		files[i] = foreignFile(file, s.PartitionPath(keys.Columns, i)).File
	}
	return files, nil
}

// SourceOf lets a format read a file that was found. It uses the buffer only if the file is remote.
func (s *Shape) SourceOf(buffer *fetch.Buffer, found listing.File) format.Source {
	return s.source(buffer, foreignFile(found, ""))
}

func (s *Shape) open(buffer *fetch.Buffer, file *File) (format.File, error) {
	return s.Format.Open(s.source(buffer, file))
}

// OpenLocal opens a file that is not remote.
func (s *Shape) OpenLocal(file *File) (format.File, error) { return s.open(nil, file) }

// source uses the buffer only if the file is remote.
func (s *Shape) source(buffer *fetch.Buffer, file *File) format.Source {
	if file.isRemote() {
		return s.host.remoteSource(buffer, file)
	}
	return format.Source{Name: file.Path(), Identity: file.Identity, Open: func() (vfs.File, error) {
		opened, err := file.Open(s.host.Mounts.Local)
		if err != nil {
			return nil, err
		} else if file.IsOurs {
			return file.Checked(opened), nil
		}
		now := opened.Identity()
		if now.Changed = file.Identity.Changed; now != file.Identity { // Retiring it changes only its ctime.
			return nil, errors.Join(vfs.ErrChanged, opened.Close())
		}
		return opened, nil
	}}
}

// Summary says what is certain of a stored column when one of our files is read.
func (s *Shape) Summary(file *warehouse.File, ordinal int) summary.Column {
	column := s.asWritten(s.host.fileOf(file), ordinal)
	if s.IsText() {
		if column.Nulls = -1; !s.Stored[ordinal].Type.IsExact() {
			column.Min, column.Max = nil, nil
		}
	}
	return column
}

// asWritten describes a stored column as it was when the file was written, or else says nothing.
func (s *Shape) asWritten(file *File, ordinal int) summary.Column {
	file.summarize.Do(func() {
		stored := map[metastore.ColumnID]metastore.ColumnStatistics{}
		for _, statistics := range file.Described() {
			stored[statistics.Column] = statistics
		}
		file.summaries = make(map[int32]summary.Column, len(stored))
		for _, column := range s.Stored {
			if statistics, known := stored[metastore.ColumnID(column.ID)]; known && column.ID != 0 {
				file.summaries[column.ID] = summary.FromStored(statistics, column.Type, file.Rows)
			}
		}
	})
	return file.summaries[s.Stored[ordinal].ID]
}

func (f *File) isRemote() bool { return f.Identity.Device == vfs.RemoteDevice }

// remoteSource reads a file through a buffer. All who open it share what was fetched.
func (h *Host) remoteSource(buffer *fetch.Buffer, file *File) format.Source {
	path := file.Path()
	shared := buffer.File(file.Identity, func(ctx context.Context) io.ReaderAt { return h.Mounts.OpenKnown(ctx, path, file.Identity) })
	checked := file.Checked(shared)
	return format.Source{Name: path, Identity: file.Identity, Open: func() (vfs.File, error) { return checked, nil }, Expect: func(ranges []fetch.Range) {
		for i := 0; i < len(ranges) && file.Checksums != nil; i++ { // Whole blocks are read.
			ranges[i].Start -= ranges[i].Start % checksum.BlockSize
			ranges[i].End += checksum.BlockSize - 1
			ranges[i].End -= ranges[i].End % checksum.BlockSize
		}
		shared.Expect(ranges)
	}}
}

// CheckHoldsAll refuses the table's files if some of their data has no column to go to.
func (t *Table) CheckHoldsAll(ctx context.Context) error {
	for _, file := range t.Files {
		if err := t.checkHoldsAllOf(ctx, file); err != nil && !t.Skips.Covers(err) {
			return err
		}
	}
	return nil
}

func (s *Shape) checkHoldsAllOf(ctx context.Context, file *File) error {
	buffer := fetch.NewBuffer(ctx, nil)
	defer buffer.Close()
	opened, err := s.open(buffer, file)
	if err != nil {
		return err
	}
	for _, field := range opened.Fields() {
		if !slices.ContainsFunc(s.Stored, func(c format.Column) bool {
			return strings.EqualFold(c.Name, field.Name) && len(c.Type.Fields) >= len(field.Type.Fields)
		}) {
			return sqlerr.New(sqlerr.UndefinedColumn, "the table has no place for column %q of file %q", field.Name, file.Path()).
				WithHint("Add the column, or move the file out of the table's folder.")
		}
	}
	return nil
}
