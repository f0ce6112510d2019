package table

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

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Export is some rows that are to be written to a path. That is done at once and all or nothing,
// whatever becomes of the transaction that read them.
type Export struct {
	// Table gives the columns, the format and its options, the location and any partitions.
	Table   *metastore.Object
	Memory  *memory.Account
	Threads int
	// Rows passes each batch to write.
	Rows func(write func(vector.Batch) error) error
}

// ExportFile writes one file, in the place of any that has its name.
func (l *Library) ExportFile(ctx context.Context, export Export) error {
	s, err := l.shapeOf(export.Table)
	if err != nil {
		return err
	}
	if s.mostFileRows > 0 {
		return sqlerr.Unsupported("the option maxRecordsPerFile on one file").WithHint("End the path with / to write a folder.")
	}
	return l.ReplaceFile(ctx, export.Table.Table.Location, export.Memory, func(output io.Writer) error {
		encoder, err := s.format.NewEncoder(output, s.stored, l.Edit(nil, 0, export.Memory).WithThreads(export.Threads).resources())
		if err != nil {
			return err
		}
		if err := export.Rows(encoder.Write); err != nil {
			encoder.Abort()
			return err
		}
		return encoder.Close()
	})
}

// ReplaceFile gives a path that SQL may use whatever fill writes, or else leaves it as it was.
func (l *Library) ReplaceFile(ctx context.Context, path string, account *memory.Account, fill func(io.Writer) error) error {
	path, err := l.CheckPath(path)
	if err != nil {
		return err
	}
	system := l.mounts.Charging(ctx, account)
	if l.IsFolder(ctx, path) {
		return sqlerr.New(sqlerr.WrongObjectType, "%q is a folder", path)
	}
	if vfs.IsRemote(path) { // A file there appears whole or not at all.
		return vfs.Explain(writeFile(system, path, fill))
	}
	folder := filepath.Dir(path)
	unfinished := filepath.Join(folder, ".unfinished-"+rand.Text())
	if err := system.MakeFolder(folder); err != nil {
		return vfs.Explain(err)
	}
	if err = writeFile(system, unfinished, fill); err == nil {
		err = system.Rename(unfinished, path)
	}
	if err != nil {
		_ = system.Remove(unfinished) // The first error is the one to report.
		return vfs.Explain(err)
	}
	return vfs.Explain(system.SyncFolder(folder))
}

func writeFile(system vfs.FileSystem, path string, fill func(io.Writer) error) error {
	output, err := system.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(output, 64<<10)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = output.Sync()
	}
	return cmp.Or(err, output.Close())
}

// IsFolder reports whether a path that SQL may use is a folder.
func (l *Library) IsFolder(ctx context.Context, path string) bool {
	path, err := l.CheckPath(path)
	if err != nil {
		return false
	}
	info, err := l.mounts.For(ctx).Stat(path)
	return err == nil && info.IsFolder
}

// OpenFile opens a file that SQL may use.
func (l *Library) OpenFile(ctx context.Context, path string) (vfs.File, error) {
	path, err := l.CheckPath(path)
	if err != nil {
		return nil, err
	}
	file, err := l.mounts.For(ctx).Open(path)
	if err != nil || !vfs.IsRemote(path) {
		return file, vfs.Explain(err)
	}
	return fetch.NewBuffer(ctx, nil).File(file.Identity(), func(context.Context) io.ReaderAt { return file }), nil
}

// ExportFolder fills a folder, in the place of an earlier export. It refuses one that holds any other file.
func (l *Library) ExportFolder(ctx context.Context, export Export) error {
	release, err := l.reserve(export.Table.Table.Location)
	if err != nil {
		return err
	}
	defer release()
	tx, object := l.warehouse.Begin(warehouse.ReadCommitted), export.Table.Clone()
	defer tx.Rollback()
	object.ID, object.Kind = l.warehouse.NewID(), metastore.KindExport
	earlier, err := l.earlierExport(ctx, tx.Put(object))
	if err != nil {
		return err
	}
	tx.SetContents(object.ID, warehouse.Contents{Removed: earlier})
	w, err := l.Edit(tx, object.ID, export.Memory).WithThreads(export.Threads).NewWriter()
	if err != nil {
		return err
	}
	defer w.Close()
	if err := export.Rows(func(batch vector.Batch) error { return w.Write(ctx, batch) }); err != nil {
		return err
	}
	if w.streams == nil && len(w.shape.keyColumns) == 0 { // A file without rows still tells a reader the columns.
		w.streams = []*stream{{}}
		if w.streams[0].file, err = w.newFile(ctx, w.streams[0]); err != nil {
			return err
		}
	}
	if err := w.finishFiles(ctx); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// reserve keeps two exports from mixing their files.
func (l *Library) reserve(folder string) (release func(), err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if slices.ContainsFunc(l.exporting, func(other string) bool { return vfs.IsInside(folder, other) || vfs.IsInside(other, folder) }) {
		return nil, sqlerr.New(sqlerr.ObjectInUse, "another statement is writing to %q", folder)
	}
	l.exporting = append(l.exporting, folder)
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.exporting = slices.DeleteFunc(l.exporting, func(other string) bool { return other == folder })
	}, nil
}

func (l *Library) earlierExport(ctx context.Context, entry *warehouse.Entry) (files []*warehouse.File, err error) {
	folder := entry.Table.Location
	if info, err := l.mounts.For(ctx).Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.IsFolder {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "%q is a file, not a folder", folder)
	}
	list := l.newLister(ctx, options{namePattern: "*", recursive: true})
	list.keepsEmpty = true
	if err := l.warehouse.HoldStill(entry, func() error { return list.addIfPresent(ctx, folder, "") }); err != nil {
		return nil, err
	}
	for _, file := range list.found {
		if warehouse.IsExported(filepath.Base(file.path)) {
			files = append(files, warehouse.FoundFile(file.path, "", file.identity))
		} else if file.identity.Size > 0 {
			return nil, sqlerr.New(sqlerr.DuplicateFile, "folder %q holds files that no export wrote, such as %s", folder, file.path).
				WithHint("Choose an empty folder, or remove them yourself.")
		}
	}
	return files, nil
}
