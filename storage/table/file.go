package table

import (
	"errors"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/summary"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// dataFile is a file as scans know it.
type dataFile struct {
	*warehouse.File
	identity vfs.Identity
	// isOurs says that we wrote it, and so know its rows and statistics without opening it.
	isOurs bool

	summarize sync.Once
	summaries map[int32]summary.Column
}

var lastFileNumber atomic.Uint64

// dataFileOf gives a file of ours a number for its identity: it never changes, but its ctime does as it moves.
func (l *Library) dataFileOf(file *warehouse.File) *dataFile {
	return warehouse.Remember(&file.Memo, func() *dataFile {
		identity := vfs.Identity{Device: math.MaxUint64, Inode: lastFileNumber.Add(1), Size: file.Size}
		if vfs.IsRemote(file.Path()) {
			identity.Device = vfs.RemoteDevice
		}
		runtime.AddCleanup(file, l.noteDead, identity)
		return &dataFile{File: file, identity: identity, isOurs: true}
	})
}

// foreignFile describes a file that was found by listing.
func foreignFile(found foundFile, partition string) *warehouse.File {
	file := warehouse.FoundFile(found.path, partition, found.identity)
	warehouse.Remember(&file.Memo, func() *dataFile { return &dataFile{File: file, identity: found.identity} })
	return file
}

func (s *shape) open(buffer *fetch.Buffer, file *dataFile) (format.File, error) {
	return s.format.Open(s.source(buffer, file))
}

// source uses the buffer only if the file is remote.
func (s *shape) source(buffer *fetch.Buffer, file *dataFile) format.Source {
	if file.isRemote() {
		return s.library.remoteSource(buffer, file)
	}
	return format.Source{Name: file.Path(), Identity: file.identity, Open: func() (vfs.File, error) {
		opened, err := file.Open(s.library.mounts.Local)
		if err != nil || file.isOurs {
			return opened, err
		}
		now := opened.Identity()
		if now.Changed = file.identity.Changed; now != file.identity { // Retiring it changes only its ctime.
			return nil, errors.Join(vfs.ErrChanged, opened.Close())
		}
		return opened, nil
	}}
}

// summary describes a stored column as it was when the file was written, or else says nothing.
func (s *shape) summary(file *dataFile, ordinal int) summary.Column {
	file.summarize.Do(func() {
		stored := map[metastore.ColumnID]metastore.ColumnStatistics{}
		for _, statistics := range file.Statistics.Decode() {
			stored[statistics.Column] = statistics
		}
		file.summaries = make(map[int32]summary.Column, len(stored))
		for _, column := range s.stored {
			if statistics, known := stored[metastore.ColumnID(column.ID)]; known && column.ID != 0 {
				file.summaries[column.ID] = summary.FromStored(statistics, column.Type, file.Rows)
			}
		}
	})
	return file.summaries[s.stored[ordinal].ID]
}
