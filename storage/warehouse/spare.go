package warehouse

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

const (
	// A larger file than mostSpared takes longer to store twice than to sync.
	mostSpared = 64 << 10
	// spareRoom bounds the memory for spares, and the work of a start-up after a crash. Each counts as at least leastSpareCharge.
	spareRoom, leastSpareCharge = 16 << 20, 4 << 10
	// spareTime is long enough for most small files to be merged or replaced, and so never synced.
	spareTime = 5 * time.Second
)

// spares let a small commit wait for the disk once, and not three times. Its files are written and moved as
// any others, so that other engines see them at once, but are not synced: the metastore's transaction stores a
// spare of their bytes. Each file is synced a while later, and its spare then dropped. After a crash, start-up
// writes the files that have spares again.
//
// The fields are guarded by the warehouse's commit lock.
type spares struct {
	stored map[*place]storedSpare
	// timer is nil unless a call of settle is to come or under way.
	timer    *time.Timer
	isClosed bool
}

type storedSpare struct {
	metastore.FileKey
	since time.Time
}

// sparingOutput writes a staged file that may get a spare in the place of a sync.
type sparingOutput struct {
	vfs.WritableFile
	warehouse *Warehouse
	file      *place
	// unwritten is all of the file, unless isUnderWay.
	unwritten  []byte
	isUnderWay bool
}

func (o *sparingOutput) Write(data []byte) (int, error) {
	if !o.isUnderWay && len(o.unwritten)+len(data) <= mostSpared {
		o.unwritten = append(o.unwritten, data...)
		return len(data), nil
	}
	if err := o.flush(); err != nil {
		return 0, err
	}
	return o.WritableFile.Write(data)
}

func (o *sparingOutput) flush() (err error) {
	if len(o.unwritten) > 0 {
		_, err = o.WritableFile.Write(o.unwritten)
	}
	o.unwritten, o.isUnderWay = nil, true
	return err
}

func (o *sparingOutput) Sync() error {
	whole := o.unwritten
	if err := o.flush(); err != nil || whole != nil && o.warehouse.takeSpare(o.file, whole) {
		return err
	}
	return o.WritableFile.Sync()
}

func (o *sparingOutput) Close() error { return errors.Join(o.flush(), o.WritableFile.Close()) }

func spareCharge(spare []byte) int64 { return int64(max(cap(spare), leastSpareCharge)) }

// takeSpare gives a file a spare, if there is room.
func (w *Warehouse) takeSpare(file *place, spare []byte) bool {
	if w.spareBytes.Add(spareCharge(spare)) > spareRoom {
		w.spareBytes.Add(-spareCharge(spare))
		return false
	}
	file.spare.Store(&spare)
	return true
}

func (w *Warehouse) dropSpare(file *place) {
	if spare := file.spare.Swap(nil); spare != nil {
		w.spareBytes.Add(-spareCharge(*spare))
	}
}

// withSpares describes the files that a commit adds to a table.
func (c *commit) withSpares(table metastore.ID, added []*File) []metastore.File {
	described := descriptions(added)
	for i, file := range added {
		if spare := file.place.spare.Load(); spare != nil {
			described[i].Spare = *spare
			c.spared[file.place] = storedSpare{metastore.FileKey{Table: table, Name: file.Name}, time.Now()}
		}
	}
	return described
}

// dropUnstoredSpares follows a commit that failed.
func (c *commit) dropUnstoredSpares() {
	for file := range c.spared {
		if _, isStored := c.spares.stored[file]; !isStored {
			c.dropSpare(file)
		}
	}
}

// noteSpares follows a commit.
func (c *commit) noteSpares() {
	for _, file := range c.replaced {
		delete(c.spares.stored, file)
		c.dropSpare(file)
	}
	maps.Copy(c.spares.stored, c.spared)
}

// settleLater sees to it that the stored spares go in time.
func (w *Warehouse) settleLater(ctx context.Context) {
	if len(w.spares.stored) == 0 || w.spares.timer != nil || w.spares.isClosed {
		return
	}
	ctx = context.WithoutCancel(ctx)
	w.spares.timer = time.AfterFunc(spareTime, func() {
		w.committing.RLock()
		due := w.sparedBefore(time.Now().Add(-spareTime / 2))
		w.committing.RUnlock()
		synced := w.syncSpared(due)

		w.committing.Lock()
		defer w.committing.Unlock()
		if w.spares.timer = nil; w.spares.isClosed {
			return
		}
		if err := w.settle(ctx, synced); err != nil {
			slog.Warn("the metastore keeps the spares of some small files for now", "error", err)
		}
		w.settleLater(ctx)
	})
}

func (w *Warehouse) settleAll(ctx context.Context) error {
	return w.settle(ctx, w.syncSpared(w.sparedBefore(time.Now())))
}

func (w *Warehouse) sparedBefore(moment time.Time) (files []*place) {
	for file, spare := range w.spares.stored {
		if !spare.since.After(moment) {
			files = append(files, file)
		}
	}
	return files
}

// syncSpared returns those of some files whose bytes no longer need their spares. It does not hold up commits.
func (w *Warehouse) syncSpared(files []*place) (synced []*place) {
	for _, file := range files {
		path := file.current()
		if file.isSuspect.Load() {
			continue
		}
		// A missing file has either moved just now, or been removed on purpose.
		if err := w.system.Sync(path); err == nil || isMissing(err) && path == file.current() {
			synced = append(synced, file)
		} else if !isMissing(err) {
			file.isSuspect.Store(true)
			slog.Warn("a file could not be synced; the next start-up will write it again", "error", err)
		}
	}
	return synced
}

// settle drops the spares of files that have been synced, once their folders have been too.
func (w *Warehouse) settle(ctx context.Context, synced []*place) error {
	var settled []*place
	var keys []metastore.FileKey
	for _, file := range synced {
		if spare, isStored := w.spares.stored[file]; isStored && file.isAtRest() {
			settled, keys = append(settled, file), append(keys, spare.FileKey)
		}
	}
	if err := w.journal.checkpoint(ctx, w.metastore, keys...); err != nil {
		return err
	}
	for _, file := range settled {
		delete(w.spares.stored, file)
		w.dropSpare(file)
	}
	return nil
}

// restoreSpared writes every file that has a spare again. Even one that looks right may never reach the disk, if a sync of it failed.
func (w *Warehouse) restoreSpared(state *metastore.State) {
	for id, files := range state.Files {
		for i, file := range files {
			if file.Spare == nil {
				continue
			}
			restored := w.current().entries[id].Files[i].place
			restored.spare.Store(&file.Spare)
			w.spareBytes.Add(spareCharge(file.Spare))
			w.spares.stored[restored] = storedSpare{FileKey: metastore.FileKey{Table: id, Name: file.Name}}
			if err := w.rewrite(file, restored); err != nil {
				restored.isSuspect.Store(true)
				slog.Warn("a file that a crash may have damaged could not be written again; the next start-up will try", "error", err)
			}
		}
	}
}

func (w *Warehouse) rewrite(file metastore.File, home *place) error {
	staged := filepath.Join(w.staging, file.Name+stagedSuffix)
	if err := writeSpare(w.system, staged, file); err != nil {
		return errors.Join(err, w.system.Remove(staged))
	}
	return w.journal.make(move{metastore.Move{From: staged, To: home.planned}, home})
}

func writeSpare(system vfs.FileSystem, path string, file metastore.File) error {
	output, err := system.Create(path)
	if err != nil {
		return err
	}
	_, err = output.Write(file.Spare)
	return errors.Join(err, output.Close(), keepModified(path, file))
}

// keepModified gives a copy of a file the original's time. With another, damage to it would pass for a change made on purpose.
func keepModified(path string, original metastore.File) error {
	if original.Modified == 0 {
		return nil
	}
	return os.Chtimes(path, time.Time{}, time.Unix(0, original.Modified))
}
