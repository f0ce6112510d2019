package warehouse

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

const (
	// sweepPatience is how long the end of a transaction waits for files to be deleted. The work goes on behind it.
	sweepPatience = 2 * time.Second
	// sweepPause is the rest before files that could not be deleted are tried again.
	sweepPause = time.Minute
	// lateArrival is how long after it was given up a write may yet reach the store. S3 takes no request that is older.
	lateArrival   = 15 * time.Minute
	deletesAtOnce = 32
)

// looseFiles are the files on remote stores that no table holds: those not yet committed, and those
// replaced. As nothing there moves, they lie among the tables' files, and every listing must leave them out.
//
// The metastore hears of a file before its first byte is written, and forgets it in the commit that gives
// it to a table. So after a crash, whatever it lists is garbage, and nothing else is.
type looseFiles struct {
	mounts    *vfs.Mounts
	metastore *metastore.Metastore
	// spelling keeps paths within the warehouse relative to it.
	spelling *journal

	// mutex is the warehouse's, so that a commit changes the tables and these in one step.
	mutex *sync.Mutex
	// versions has the [metastore.LooseFile.Version] of each path.
	versions map[string]string
	newest   *arrival
	// leftovers wait for another sweep, which is not due before a time.
	leftovers []metastore.LooseFile
	due       time.Time

	ctx      context.Context //nolint:containedctx // Sweeps outlast the transactions that start them.
	stop     context.CancelFunc
	sweeping sync.WaitGroup
}

// arrival is a link in the list of all new files. A [Sight] holds the part of it that is later than itself.
type arrival struct {
	path string
	next *arrival
}

func (w *Warehouse) newLooseFiles(ctx context.Context, stored []metastore.LooseFile) *looseFiles {
	l := &looseFiles{mounts: w.mounts, metastore: w.metastore, spelling: &w.journal, mutex: &w.mutex,
		versions: map[string]string{}, newest: &arrival{}, leftovers: stored}
	l.ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	for i := range stored {
		stored[i].Path = l.spelling.absolute(stored[i].Path)
		l.versions[stored[i].Path] = stored[i].Version
	}
	return l
}

// announce must be called before a file is created.
func (l *looseFiles) announce(ctx context.Context, path string) error {
	if err := l.metastore.Apply(ctx, &metastore.Change{AddLoose: []metastore.LooseFile{{Path: l.spelling.relative(path)}}}); err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.versions[path], l.newest.next = "", &arrival{path: path}
	l.newest = l.newest.next
	return nil
}

// note takes in a change that the metastore has stored. The caller holds the mutex.
func (l *looseFiles) note(change *metastore.Change) {
	for _, file := range change.RemoveLoose {
		if path := l.spelling.absolute(file.Path); l.versions[path] == file.Version {
			delete(l.versions, path)
		}
	}
	for _, file := range change.AddLoose {
		l.versions[l.spelling.absolute(file.Path)] = file.Version
	}
}

// takeLeftovers returns those that are due for another try. The caller holds the mutex.
func (l *looseFiles) takeLeftovers() (files []metastore.LooseFile) {
	if len(l.leftovers) > 0 && time.Now().After(l.due) {
		files, l.leftovers = l.leftovers, nil
	}
	return files
}

func (l *looseFiles) postpone(files ...metastore.LooseFile) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.leftovers, l.due = append(l.leftovers, files...), time.Now().Add(sweepPause)
}

// sweep deletes loose files that nobody will read again. It returns when that is done, or its patience ends.
func (l *looseFiles) sweep(files []metastore.LooseFile, patience time.Duration) {
	if len(files) == 0 {
		return
	}
	done := make(chan struct{})
	l.sweeping.Go(func() {
		defer close(done)
		if err := l.deleteAll(files); err != nil && l.ctx.Err() == nil {
			slog.Warn("files that no table holds could not be deleted, and will be tried again", "error", err)
		}
	})
	select {
	case <-done:
	case <-time.After(patience):
	}
}

func (l *looseFiles) deleteAll(files []metastore.LooseFile) error {
	var group errgroup.Group
	group.SetLimit(deletesAtOnce)
	areGone, before := make([]bool, len(files)), time.Now().Unix()
	for i := range files {
		group.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			areGone[i], err = l.delete(&files[i])
			return err
		})
	}
	failure := group.Wait()
	var change metastore.Change
	for i, file := range files {
		if !areGone[i] {
			l.postpone(file)
		}
		if file.Path = l.spelling.relative(file.Path); areGone[i] {
			change.RemoveLoose = append(change.RemoveLoose, file)
		} else if file.MissingSince >= before {
			change.AddLoose = append(change.AddLoose, file)
		}
	}
	if err := l.metastore.Apply(l.ctx, &change); err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.note(&change)
	return failure
}

// delete reports whether a file is gone for good. One of ours that is missing may yet be on its way.
func (l *looseFiles) delete(file *metastore.LooseFile) (isGone bool, err error) {
	system := l.mounts.For(l.ctx)
	if file.Version != "" {
		if info, err := system.Stat(file.Path); isMissing(err) || err == nil && versionOf(info.Identity) != file.Version {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	if err := system.Remove(file.Path); !isMissing(err) {
		return err == nil, err
	}
	if file.MissingSince == 0 {
		file.MissingSince = time.Now().Unix()
	}
	return time.Since(time.Unix(file.MissingSince, 0)) > lateArrival, nil
}

// close ends the sweeps. What they leave is for the next start-up.
func (l *looseFiles) close() {
	l.stop()
	l.sweeping.Wait()
}
