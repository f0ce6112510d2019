package storage_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage"
)

const beforeFault = "t: 1a 2a 3b 4a; x: 5a 6b"

func (f *fixture) fill() {
	f.do(func(w work) error {
		return errors.Join(w.create("t", ""), w.insert("t", 1, "a", 2, "a", 3, "b"), w.create("x", f.files))
	})
	f.do(func(w work) error { return errors.Join(w.insert("t", 4, "a"), w.export(5, "a", 6, "b")) })
}

// writePath is a change to the filled fixture, and what the tables hold after it.
type writePath struct {
	change func(work) error
	after  string
	// source, if not nil, says where a file with the row 9 is put first. It may go only once its row is in the table.
	source func(*fixture) string
}

func strayPath(f *fixture) string { return vfs.Join(f.Root(), "t/k=c/stray.parquet") }
func loadPath(f *fixture) string  { return vfs.Join(f.files, "_incoming/load.parquet") }

func (p writePath) prepare(t *testing.T) *fixture {
	f := newFixture(t)
	if f.fill(); p.source != nil {
		f.do(func(w work) error { return errors.Join(w.create("maker", ""), w.insert("maker", 9, "c")) })
		data, err := os.ReadFile(f.filesUnder(filepath.Join(f.Root(), "maker"))[0])
		f.must(err, os.MkdirAll(filepath.Dir(p.source(f)), 0o700), os.WriteFile(p.source(f), data, 0o600))
		f.do(func(w work) error { w.Drop(w.find("maker").ID); return nil })
	}
	return f
}

// checkFiles is [fixture.checkFolders] with the source of a failed change still in its place.
func (p writePath) checkFiles(f *fixture, failure error) {
	if p.source != nil && failure != nil {
		aside := filepath.Join(f.TempDir(), "aside")
		f.must(os.Rename(p.source(f), aside))
		defer func() { f.must(os.Rename(aside, p.source(f))) }()
	}
	f.checkFolders()
}

func (w work) adopt() error {
	_, err := w.edit("t").Adopt(w.Context(), true, false)
	return err
}

// load does as LOAD DATA does.
func (w work) load(name string) error {
	loaded, err := w.Tables.OpenLoad(w.Context(), w.find(name).Object, loadPath(w.fixture))
	if err != nil {
		return err
	}
	if err := w.edit(name).Consume(loaded); err != nil {
		return err
	}
	return loaded.ReadAll(w.Context(), nil, func(batch vector.Batch) error { return w.insert(name, batch.Columns[0].Value(0), "c") })
}

var largeRows, largeShown = tooLargeToSpare()

var writePaths = map[string]writePath{
	"create":          {change: func(w work) error { return errors.Join(w.create("u", ""), w.insert("u", 7, "c")) }, after: beforeFault + "; u: 7c"},
	"create external": {change: func(w work) error { return errors.Join(w.create("u", w.files+"/new/deep"), w.insert("u", 7, "c")) }, after: beforeFault + "; u: 7c"},
	"insert":          {change: func(w work) error { return w.insert("t", 7, "c") }, after: "t: 1a 2a 3b 4a 7c; x: 5a 6b"},
	"insert large": {change: func(w work) error {
		return errors.Join(w.create("u", ""), w.insert("u", largeRows...), w.insert("t", 7, "c"))
	}, after: "t: 1a 2a 3b 4a 7c; x: 5a 6b; u: " + largeShown},
	"overwrite":          {change: func(w work) error { return w.overwrite("t", "k=b", 7, "b") }, after: "t: 1a 2a 4a 7b; x: 5a 6b"},
	"delete":             {change: func(w work) error { return w.delete("t", 1) }, after: "t: 2a 3b 4a; x: 5a 6b"},
	"compact":            {change: func(w work) error { return w.edit("t").Compact(w.Context()) }, after: beforeFault},
	"rename":             {change: func(w work) error { return w.rename("t", "u") }, after: "u: 1a 2a 3b 4a; x: 5a 6b"},
	"rename partition":   {change: func(w work) error { return w.edit("t").RenamePartition(w.Context(), "k=b", "k=c") }, after: "t: 1a 2a 3c 4a; x: 5a 6b"},
	"drop":               {change: func(w work) error { w.Drop(w.find("t").ID); return nil }, after: "x: 5a 6b"},
	"overwrite external": {change: func(w work) error { return w.overwrite("x", "k=b", 7, "c") }, after: "t: 1a 2a 3b 4a; x: 5a 7c"},
	"export":             {change: func(w work) error { return w.export(7, "b", 8, "c") }, after: "t: 1a 2a 3b 4a; x: 7b 8c"},
	"update":             {change: func(w work) error { return errors.Join(w.delete("t", 1), w.insert("t", 7, "b")) }, after: "t: 2a 3b 4a 7b; x: 5a 6b"},
	"load":               {change: func(w work) error { return w.load("t") }, after: "t: 1a 2a 3b 4a 9c; x: 5a 6b", source: loadPath},
	"load external":      {change: func(w work) error { return errors.Join(w.create("u", w.files+"/new"), w.load("u")) }, after: beforeFault + "; u: 9c", source: loadPath},
	"adopt":              {change: work.adopt, after: "t: 1a 2a 3b 4a 9c; x: 5a 6b", source: strayPath},
}

// TestFaults fails each file-system call of each write path: alone, and with all that follow. The
// power then fails, and a seeded share of what was not synced survives.
func TestFaults(t *testing.T) {
	for name, path := range writePaths {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			points := 0
			defer func() { t.Logf("%d fault points", points) }()
			for call, reached := 0, true; reached && !t.Failed(); call++ {
				for round := range *faultRounds {
					random := rand.New(rand.NewPCG(uint64(call), uint64(round)))
					path.failAt(t, call, 1, random.Float64())
					reached = path.failAt(t, call, 1<<30, random.Float64()*float64(min(round, 1)))
					points += 2
				}
			}
		})
	}
}

var faultRounds = flag.Int("fault-rounds", 1, "how many seeded power failures follow each fault")

func (p writePath) failAt(t *testing.T, call, failing int, survives float64) (reached bool) {
	f := p.prepare(t)
	f.faults.Fail(call, failing)
	err := f.try(p.change)
	reached = f.faults.Fail(0, 0) > 0
	want := p.outcome(f, err, sqlerr.IOError)
	if failing == 1 {
		f.expect(f.contents(), want)
	}
	f.crashKeeping(survives)
	f.expect(f.contents(), want)
	if p.checkFiles(f, err); t.Failed() {
		t.Logf("%d calls failed from call %d, %.2f survived, and the change gave %v", failing, call, survives, err)
	}
	return reached
}

func (p writePath) outcome(f *fixture, err error, wanted sqlerr.State) string {
	if err == nil {
		return p.after
	}
	if !sqlerr.Is(err, wanted) {
		f.Errorf("the error is %s: %v", sqlerr.From(err).State, err)
	}
	return beforeFault
}

func TestFullDisk(t *testing.T) {
	for name, path := range writePaths {
		t.Run(name, func(t *testing.T) {
			f := path.prepare(t)
			for room, done := int64(0), false; !done && !t.Failed(); room += max(97, room/8) {
				f.disk.room.Store(room)
				err := f.try(path.change)
				f.expect(f.contents(), path.outcome(f, err, sqlerr.DiskFull))
				path.checkFiles(f, err) // What was half written must not keep the disk full.
				done = err == nil
			}
		})
	}
}

func TestStuckExternalTableStopsNothingElse(t *testing.T) {
	f := newFixture(t)
	f.fill()
	f.disk.refused = filepath.Join(f.files, "k=c")
	f.do(func(w work) error { return errors.Join(w.insert("x", 7, "c"), w.insert("t", 8, "c")) })
	f.crash()
	w := f.begin()
	f.expect(f.show(w.table("t")), "1a 2a 3b 4a 8c")
	if _, err := w.table("x"); !sqlerr.Is(err, sqlerr.InsufficientPrivilege) {
		t.Errorf("the table that lacks a committed file gave %v", err)
	}
	f.disk.refused = ""
	f.expect(f.show(w.table("x")), "5a 6b 7c")
}

func TestDamagedMetastoreDeletesNothing(t *testing.T) {
	for name, damage := range map[string]func(path string, size int64) error{
		"missing":   func(path string, _ int64) error { return os.Remove(path) },
		"empty":     func(path string, _ int64) error { return os.Truncate(path, 0) },
		"cut short": func(path string, size int64) error { return os.Truncate(path, size/3) },
		"zeroed": func(path string, size int64) error {
			return errors.Join(os.Truncate(path, 4096), os.Truncate(path, size))
		},
	} {
		f := newFixture(t)
		f.fill()
		w := f.begin()
		f.must(w.insert("t", 7, "c"), w.edit("t").Flush(t.Context()))
		f.faults.Fail(1, 1<<30) // The commit succeeds, but its file stays in the staging folder.
		f.must(w.Commit(t.Context()))
		f.stop()
		path, files := filepath.Join(f.options.Data, "metastore.db"), f.filesUnder(f.Root())
		sound, err := os.ReadFile(path)
		f.must(err, damage(path, int64(len(sound))))
		if _, err := storage.Open(t.Context(), f.options); err == nil {
			t.Fatalf("a metastore that is %s was opened", name)
		}
		f.expect(fmt.Sprint(f.filesUnder(f.Root())), fmt.Sprint(files))
		f.must(os.WriteFile(path, sound, 0o600))
		f.open()
		f.expect(f.contents(), "t: 1a 2a 3b 4a 7c; x: 5a 6b")
	}
}

func TestOlderMetastoreKeepsTheFilesThatItLists(t *testing.T) {
	f := newFixture(t)
	f.fill()
	f.must(f.Close(t.Context()))
	path := filepath.Join(f.options.Data, "metastore.db")
	older, err := os.ReadFile(path)
	f.open()
	f.begin() // A reader keeps the replaced files from being deleted.
	f.do(func(w work) error { return w.overwrite("t", "k=a", 9, "a") })
	f.stop()
	f.must(err, os.WriteFile(path, older, 0o600))
	f.open()
	f.expect(f.contents(), beforeFault)
	if strays, err := f.Tables.Strays(t.Context(), f.begin().find("t")); len(strays) != 1 {
		t.Errorf("the newer file is not kept: %v, %v", strays, err)
	}
}

func TestRecoveryItselfMayFail(t *testing.T) {
	f := newFixture(t)
	f.fill()
	w := f.begin()
	f.must(w.overwrite("t", "", 7, "c"), w.edit("t").Flush(t.Context()))
	f.faults.Fail(1, 1<<30) // Making the partition's folder succeeds, and no move does.
	f.must(w.Commit(t.Context()))
	_ = f.Close(t.Context())
	for call := 0; ; call++ {
		f.faults.Fail(call, 1<<30)
		var err error
		if f.Store, err = storage.Open(t.Context(), f.options); err == nil {
			break
		}
	}
	f.faults.Fail(0, 0)
	f.expect(f.contents(), "t: 7c; x: 5a 6b")
	f.checkFolders()
}

func TestAnotherMetastoreDeletesNothing(t *testing.T) {
	f := newFixture(t)
	f.fill()
	_, err := storage.Open(t.Context(), storage.Options{Data: t.TempDir(), Warehouse: f.Root()})
	if !sqlerr.Is(err, sqlerr.ObjectInUse) {
		t.Errorf("opening another's warehouse gave %v", err)
	}
	_, err = storage.Open(t.Context(), storage.Options{Data: f.options.Data, Warehouse: t.TempDir()})
	if !sqlerr.Is(err, sqlerr.ObjectNotInPrerequisiteState) {
		t.Errorf("opening the wrong warehouse gave %v", err)
	}
	f.checkFolders()
}

func TestDataFolderCanBeMoved(t *testing.T) {
	f := newFixture(t)
	f.fill()
	f.stop()
	moved := filepath.Join(filepath.Dir(f.options.Data), "moved")
	f.must(os.Rename(f.options.Data, moved))
	f.options.Data = moved
	f.open()
	f.expect(f.contents(), beforeFault)
}
