package warehouse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/checksum"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Paths say where a warehouse and its metastore are.
type Paths struct{ Root, Metastore string }

func backupLockOf(metastorePath string) string {
	return filepath.Join(filepath.Dir(metastorePath), "backup.lock")
}

// isBackingUp reports whether a backup may still want files that have been replaced. One that
// begins after this says no cannot, since its snapshot is later.
func (w *Warehouse) isBackingUp() bool {
	lock := flock.New(w.backupLock, flock.SetFlag(os.O_RDONLY))
	isFree, err := lock.TryLock()
	_ = lock.Close() // That can only fail if it was never held.
	return !isFree && err == nil
}

// Backup copies one snapshot of a warehouse that another process may have open. The copy's
// metastore is put in place last, so that no server will start on half a backup.
func Backup(ctx context.Context, system vfs.FileSystem, from, to Paths) (err error) {
	original, err := metastore.OpenForReading(ctx, from.Metastore)
	if err != nil {
		return err
	}
	lock := flock.New(backupLockOf(from.Metastore))
	defer func() { err = errors.Join(err, lock.Close(), original.Close()) }()
	if _, err := lock.TryRLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	unfinished := to.Metastore + ".unfinished"
	fork, err := original.Fork(ctx, unfinished)
	if err != nil {
		return err
	}
	state, err := fork.Load(ctx)
	if spared := sparedIn(state); err == nil && spared != nil { // The copies are synced.
		err = fork.Apply(ctx, &metastore.Change{Settled: spared})
	}
	if err = errors.Join(err, fork.Close()); err != nil {
		return err
	}
	b := &backup{system: system, original: original, from: from.Root, to: to.Root, folders: map[string]bool{}}
	if err := b.copyAll(ctx, state); err != nil {
		return err
	}
	if err := system.Rename(unfinished, to.Metastore); err != nil {
		return err
	}
	return system.Sync(filepath.Dir(to.Metastore))
}

func sparedIn(state *metastore.State) (spared []metastore.FileKey) {
	for table, files := range state.Files {
		for _, file := range files {
			if file.Spare != nil {
				spared = append(spared, metastore.FileKey{Table: table, Name: file.Name})
			}
		}
	}
	return spared
}

type backup struct {
	system   vfs.FileSystem
	original *metastore.Metastore
	from, to string
	// places are where each file was last known to be, or to be moving.
	places  map[string][]string
	staging string
	// folders are those of the copy.
	folders map[string]bool
}

func (b *backup) copyAll(ctx context.Context, state *metastore.State) error {
	if err := b.makeFolder(filepath.Join(b.to, stagingPrefix+state.WarehouseID)); err != nil {
		return err
	}
	for _, table := range state.Objects {
		for _, file := range state.Files[table.ID] {
			if err := b.copy(ctx, file, managedPath(table, file)); err != nil {
				return fmt.Errorf("table %q: %w", table.Name, err)
			}
		}
	}
	for folder := range b.folders {
		if err := b.system.Sync(folder); err != nil {
			return err
		}
	}
	return nil
}

func managedPath(table *metastore.Object, file metastore.File) string {
	return filepath.Join(table.Table.Folder, hive.Folder(file.Partition), file.Name)
}

func (b *backup) makeFolder(path string) error {
	for folder := path; vfs.IsInside(folder, b.to); folder = filepath.Dir(folder) {
		b.folders[folder] = true
	}
	return b.system.MakeFolder(path)
}

func (b *backup) copy(ctx context.Context, file metastore.File, path string) error {
	target := filepath.Join(b.to, path)
	if err := b.makeFolder(filepath.Dir(target)); err != nil {
		return err
	}
	if file.Spare != nil { // After a power failure, the file itself is not to be trusted until a server has started.
		return errors.Join(writeSpare(b.system, target, file), b.system.Sync(target))
	}
	input, err := b.open(ctx, file.Name, path)
	if err != nil {
		return err
	}
	defer input.Close() //nolint:errcheck // It was only read.
	output, err := b.system.Create(target)
	if err != nil {
		return err
	}
	if err := vfs.Copy(output, checksum.Check(input, file.Size, file.Checksums)); err != nil {
		return fmt.Errorf("file %s: %w", file.Name, err)
	}
	return errors.Join(keepModified(target, file), ctx.Err())
}

// open finds a file that the server may be moving, by looking along its way from staged to retired.
func (b *backup) open(ctx context.Context, name, home string) (vfs.File, error) {
	if vfs.IsRemote(b.from) {
		return b.system.Open(vfs.Join(b.from, home))
	}
	const attempts = 20
	for range attempts {
		if b.places != nil {
			way := slices.Concat([]string{filepath.Join(b.staging, name+stagedSuffix)}, b.places[name], []string{filepath.Join(b.staging, name+retiredSuffix)})
			for _, path := range way {
				if file, err := b.system.Open(filepath.Join(b.from, path)); !isMissing(err) {
					return file, err
				}
			}
		}
		if err := b.locateFiles(ctx); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("file %s is not in the warehouse %s", name, b.from)
}

func (b *backup) locateFiles(ctx context.Context) error {
	state, err := b.original.Load(ctx)
	if err != nil {
		return err
	}
	b.staging, b.places = stagingPrefix+state.WarehouseID, map[string][]string{}
	for _, m := range state.Moves {
		if name := filepath.Base(m.From); !strings.HasSuffix(name, stagedSuffix) {
			b.places[name] = append(b.places[name], m.From)
		}
	}
	for _, table := range state.Objects {
		for _, file := range state.Files[table.ID] {
			b.places[file.Name] = append(b.places[file.Name], managedPath(table, file))
		}
	}
	return nil
}
