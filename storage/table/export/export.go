// Package export writes rows to a path, as COPY TO and INSERT OVERWRITE DIRECTORY do.
//
// That is done at once and all or nothing, whatever becomes of the transaction that read the rows. A file
// is written under a hidden name and renamed. A folder is committed as an external table's files are.
//
// Start reading at [Exporter.Folder].
package export

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Exporter is safe for concurrent use.
type Exporter struct {
	tables *library.Library

	mutex sync.Mutex
	// exporting are the folders that are being written.
	exporting []string
}

// New returns an exporter to the paths that a library may use.
func New(tables *library.Library) *Exporter { return &Exporter{tables: tables} }

// Job is some rows that are to be written to a path.
type Job struct {
	// Table gives the columns, the format and its options, the location and any partitions.
	Table   *metastore.Object
	Memory  *memory.Account
	Threads int
	// Rows passes each batch to write.
	Rows func(write func(vector.Batch) error) error
}

// File writes one file, in the place of any that has its name.
func (e *Exporter) File(ctx context.Context, job Job) error {
	s, err := e.tables.ShapeOf(job.Table)
	if err != nil {
		return err
	}
	if s.MostFileRows > 0 {
		return sqlerr.Unsupported("the option maxRecordsPerFile on one file").WithHint("End the path with / to write a folder.")
	}
	return e.ReplaceFile(ctx, job.Table.Table.Location, job.Memory, func(output io.Writer) error {
		encoder, err := s.Format.NewEncoder(output, s.Stored, edit.New(e.tables, nil, 0, job.Memory).WithThreads(job.Threads).Resources())
		if err != nil {
			return err
		}
		if err := job.Rows(encoder.Write); err != nil {
			encoder.Abort()
			return err
		}
		return encoder.Close()
	})
}

// ReplaceFile gives a path that SQL may use whatever fill writes, or else leaves it as it was.
func (e *Exporter) ReplaceFile(ctx context.Context, path string, account *memory.Account, fill func(io.Writer) error) error {
	path, err := e.tables.CheckPath(path)
	if err != nil {
		return err
	}
	system := e.tables.Mounts.Charging(ctx, account)
	if e.tables.IsFolder(ctx, path) {
		return sqlerr.New(sqlerr.WrongObjectType, "%q is a folder", path)
	}
	if vfs.IsRemote(path) { // A file there appears whole or not at all.
		return vfs.Explain(writeFile(ctx, system, path, fill))
	}
	folder := filepath.Dir(path)
	unfinished := filepath.Join(folder, ".unfinished-"+rand.Text())
	if err := system.MakeFolder(folder); err != nil {
		return vfs.Explain(err)
	}
	if err = writeFile(ctx, system, unfinished, fill); err == nil {
		err = system.Rename(unfinished, path)
	}
	if err != nil {
		_ = system.Remove(unfinished) // The first error is the one to report.
		return vfs.Explain(err)
	}
	return vfs.Explain(system.Sync(folder))
}

func writeFile(ctx context.Context, system vfs.FileSystem, path string, fill func(io.Writer) error) error {
	output, err := system.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(output, 64<<10)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && vfs.IsRemote(path) { // Its requests end with ctx by themselves.
		err = output.Sync()
	} else if err == nil {
		err = syncUntil(ctx, output)
	}
	return cmp.Or(err, output.Close())
}

// syncUntil does not keep a cancel waiting for the disk, which may have gigabytes to take.
func syncUntil(ctx context.Context, file vfs.WritableFile) error {
	synced := make(chan error, 1)
	go func() { synced <- file.Sync() }()
	select {
	case err := <-synced:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Folder fills a folder, in the place of an earlier export. It refuses one that holds any other file.
func (e *Exporter) Folder(ctx context.Context, job Job) error {
	release, err := e.reserve(job.Table.Table.Location)
	if err != nil {
		return err
	}
	defer release()
	tx, object := e.tables.Warehouse.Begin(warehouse.ReadCommitted), job.Table.Clone()
	defer tx.Rollback()
	object.ID, object.Kind = e.tables.Warehouse.NewID(), metastore.KindExport
	earlier, err := e.earlierExport(ctx, tx.Put(object))
	if err != nil {
		return err
	}
	tx.SetContents(object.ID, warehouse.Contents{Removed: earlier})
	w, err := edit.New(e.tables, tx, object.ID, job.Memory).WithThreads(job.Threads).NewWriter()
	if err != nil {
		return err
	}
	defer w.Close()
	if err := job.Rows(func(batch vector.Batch) error { return w.Write(ctx, batch) }); err != nil {
		return err
	}
	if err := w.FinishFiles(ctx); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// reserve keeps two exports from mixing their files.
func (e *Exporter) reserve(folder string) (release func(), err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if slices.ContainsFunc(e.exporting, func(other string) bool { return vfs.IsInside(folder, other) || vfs.IsInside(other, folder) }) {
		return nil, sqlerr.New(sqlerr.ObjectInUse, "another statement is writing to %q", folder)
	}
	e.exporting = append(e.exporting, folder)
	return func() {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.exporting = slices.DeleteFunc(e.exporting, func(other string) bool { return other == folder })
	}, nil
}

func (e *Exporter) earlierExport(ctx context.Context, entry *warehouse.Entry) (files []*warehouse.File, err error) {
	folder := entry.Table.Location
	if info, err := e.tables.Mounts.For(ctx).Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.IsFolder {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "%q is a file, not a folder", folder)
	}
	list := e.tables.NewLister(ctx, listing.Options{Recursive: true, KeepsEmpty: true})
	if err := e.tables.Warehouse.HoldStill(entry, func() error { return list.AddIfPresent(ctx, folder, "") }); err != nil {
		return nil, err
	}
	for _, file := range list.Found {
		isExported := warehouse.IsExported(filepath.Base(file.Path))
		if below := strings.TrimPrefix(vfs.Dir(file.Path), folder); isExported && len(hive.ParsePath(below)) < strings.Count(below, "/") {
			return nil, sqlerr.New(sqlerr.DuplicateFile, "folder %q holds another export, in %s", folder, vfs.Dir(file.Path)).
				WithHint("Choose an empty folder, or remove that export yourself.")
		} else if isExported {
			files = append(files, warehouse.FoundFile(file.Path, "", file.Identity))
		} else if file.Size > 0 {
			return nil, sqlerr.New(sqlerr.DuplicateFile, "folder %q holds files that no export wrote, such as %s", folder, file.Path).
				WithHint("Choose an empty folder, or remove them yourself.")
		}
	}
	return files, nil
}
