package storage_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

func TestConflicts(t *testing.T) {
	type change = func(work) error
	insert := func(name string, n int, k string) change { return func(w work) error { return w.insert(name, n, k) } }
	overwrite := func(name, partition string) change { return func(w work) error { return w.overwrite(name, partition) } }
	remove := func(n int64) change { return func(w work) error { return w.delete("t", n) } }
	create := func(w work) error { return w.create("u", "") }
	rename := func(w work) error { return w.rename("t", "u") }
	drop := func(w work) error { w.Drop(w.find("t").ID); return nil }
	for name, test := range map[string]struct {
		first, second change
		conflicts     bool
	}{
		"appends":                        {insert("t", 8, "a"), insert("t", 9, "a"), false},
		"external appends":               {insert("x", 8, "a"), insert("x", 9, "a"), false},
		"append after overwrite":         {overwrite("t", "k=a"), insert("t", 9, "a"), false},
		"overwrite after append":         {insert("t", 8, "a"), overwrite("t", "k=a"), true},
		"overwrite of another partition": {insert("t", 8, "a"), overwrite("t", "k=b"), false},
		"external overwrites":            {overwrite("x", "k=a"), overwrite("x", "k=a"), true},
		"deletes in one file":            {remove(1), remove(2), true},
		"deletes in two files":           {remove(1), remove(3), false},
		"one name":                       {create, rename, true},
		"append after rename":            {rename, insert("t", 9, "a"), true},
		"append after drop":              {drop, insert("t", 9, "a"), true},
		"one key":                        {insert("keyed", 8, "a"), insert("keyed", 8, "b"), true},
		"two keys":                       {insert("keyed", 8, "a"), insert("keyed", 9, "a"), false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.fill()
			f.do(func(w work) error {
				return w.create("keyed", "", metastore.Constraint{Kind: metastore.Unique, Columns: []metastore.BoundColumn{{ID: 1}}})
			})
			first, second := f.begin(), f.begin()
			f.must(test.first(first), test.second(second), first.Commit(t.Context()))
			between := f.contents()
			err := second.Commit(t.Context())
			if (err != nil) != test.conflicts || err != nil && !sqlerr.Is(err, sqlerr.SerializationFailure) {
				t.Errorf("the second commit gave %v", err)
			}
			if (f.contents() == between) != test.conflicts {
				t.Errorf("the tables went from %q to %q", between, f.contents())
			}
			f.checkFolders()
		})
	}
}

func TestReaderKeepsItsSnapshot(t *testing.T) {
	f := newFixture(t)
	f.fill()
	reader := f.begin()
	external, err := reader.table("x")
	f.do(func(w work) error { return errors.Join(w.rename("t", "u"), w.overwrite("x", "")) })
	f.do(func(w work) error { return w.overwrite("u", "", 9, "z") })
	f.expect(f.show(reader.table("t")), "1a 2a 3b 4a")
	f.expect(f.show(external, err), "5a 6b")
	reader.Refresh()
	f.expect(reader.contents(), "u: 9z; x: ")
	reader.Rollback()
	f.checkFolders()
}

func TestSavepoints(t *testing.T) {
	f := newFixture(t)
	f.fill()
	w := f.begin()
	f.must(w.insert("t", 7, "c"))
	savepoint := w.Savepoint()
	for range 2 {
		f.must(w.overwrite("t", "k=a", 8, "a"), w.rename("t", "u"), w.create("t", ""), w.overwrite("x", "k=a"))
		f.expect(w.contents(), "u: 3b 7c 8a; x: 6b; t: ")
		w.RollbackTo(savepoint)
	}
	f.expect(f.contents(), beforeFault)
	f.must(w.Commit(t.Context()))
	f.expect(f.contents(), "t: 1a 2a 3b 4a 7c; x: 5a 6b")
	f.checkFolders()
}

func TestTablesSwapNames(t *testing.T) {
	f := newFixture(t)
	f.fill()
	f.do(func(w work) error { return errors.Join(w.create("u", ""), w.insert("u", 9, "a")) })
	f.do(func(w work) error { return errors.Join(w.rename("t", "old"), w.rename("u", "t"), w.rename("old", "u")) })
	f.crash()
	f.expect(f.contents(), "u: 1a 2a 3b 4a; x: 5a 6b; t: 9a")
	f.checkFolders()
}

func TestSmallInsertsShareAFile(t *testing.T) {
	f := newFixture(t)
	f.do(func(w work) error {
		err := w.create("t", "")
		for n := 0; n < 20_000 && err == nil; n++ {
			err = w.insert("t", n, "a")
		}
		return err
	})
	if files := f.begin().find("t").Files; len(files) != 1 || files[0].Rows != 20_000 {
		t.Errorf("the files are %v", files)
	}
}

func TestConcurrentAppends(t *testing.T) {
	f := newFixture(t)
	f.do(func(w work) error { return w.create("t", "") })
	var writers sync.WaitGroup
	for n := range 8 {
		writers.Go(func() {
			if err := f.try(func(w work) error { return w.insert("t", n, "a") }); err != nil {
				t.Error(err)
			}
			f.contents()
		})
	}
	writers.Wait()
	f.expect(f.contents(), "t: 0a 1a 2a 3a 4a 5a 6a 7a")
}

func TestStraysAreKeptUntilAdopted(t *testing.T) {
	f := newFixture(t)
	f.fill()
	stray := filepath.Join(f.Root(), "t", "k=z", "stray.parquet")
	f.must(os.Mkdir(filepath.Dir(stray), 0o700), os.Rename(f.filesUnder(f.files)[0], stray))
	f.do(func(w work) error { return w.overwrite("t", "", 1, "a") })
	f.crash()
	f.expect(f.contents(), "t: 1a; x: 6b")
	for range 2 {
		f.do(work.adopt)
	}
	f.expect(f.contents(), "t: 1a 5z; x: 6b")
	f.checkFolders()
}

func TestSerializableFailsOnlyIfWhatItReadChanged(t *testing.T) {
	for written, conflicts := range map[string]bool{"t": true, "other": false} {
		f := newFixture(t)
		f.fill()
		f.do(func(w work) error { return w.create("other", "") })
		w := f.beginIn(warehouse.Serializable)
		f.show(w.table("t"))
		f.must(w.insert("x", 9, "a"))
		f.do(func(w work) error { return w.insert(written, 8, "a") })
		if err := w.Commit(t.Context()); sqlerr.Is(err, sqlerr.SerializationFailure) != conflicts || !conflicts && err != nil {
			t.Errorf("after a write to %s, the commit gave %v", written, err)
		}
	}
}

func (f *fixture) crowd() (id metastore.ID) {
	f.do(func(w work) error { return w.create("t", "") })
	for n := range edit.CrowdedFiles {
		f.do(func(w work) error { id = w.find("t").ID; return w.insert("t", n, "a") })
	}
	return id
}

func (f *fixture) countFiles(name string) int {
	w := f.begin()
	defer w.Rollback()
	return len(w.find(name).Files)
}

func TestMergingGivesWay(t *testing.T) {
	for name, test := range map[string]struct {
		isolation warehouse.Isolation
		change    func(work) error
		yields    bool
	}{
		"an append":        {warehouse.ReadCommitted, func(w work) error { return w.insert("t", 99, "a") }, false},
		"a delete":         {warehouse.ReadCommitted, func(w work) error { return w.delete("t", 1) }, true},
		"a rename":         {warehouse.ReadCommitted, func(w work) error { return w.rename("t", "u") }, true},
		"a fixed snapshot": {warehouse.RepeatableRead, func(work) error { return nil }, true},
	} {
		f := newFixture(t)
		id := f.crowd()
		w, before := f.beginIn(test.isolation), f.contents()
		f.must(test.change(w))
		_, err := f.MergeCrowded(t.Context(), id, nil)
		if files := f.countFiles("t"); err != nil || (files > 1) != test.yields {
			t.Errorf("beside %s, merging left %d files and gave %v", name, files, err)
		}
		f.expect(f.contents(), before)
		f.must(w.Commit(t.Context()))
		f.checkFolders()
	}
}

func TestSmallFilesMergeByThemselves(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.crowd()
	before := f.contents()
	for f.countFiles("t") > 1 {
		time.Sleep(20 * time.Millisecond)
	}
	f.expect(f.contents(), before)
}

func TestGatheredRowsAreCharged(t *testing.T) {
	f := newFixture(t)
	w := f.begin()
	f.must(w.create("t", ""), w.insert("t", 1, strings.Repeat("long", 50)))
	if used := f.options.Memory.Used(); used < 200 {
		t.Errorf("%d bytes are charged", used)
	}
	if w.Rollback(); f.options.Memory.Used() != 0 {
		t.Errorf("%d bytes are still charged", f.options.Memory.Used())
	}
}

func TestAnAppenderSeesLaterCommitsAndMerges(t *testing.T) {
	f := newFixture(t)
	id := f.crowd()
	w := f.begin()
	f.must(w.insert("t", 90, "b"))
	savepoint := w.Savepoint()
	f.do(func(w work) error { return w.insert("t", 91, "b") })
	_, err := f.MergeCrowded(t.Context(), id, nil)
	w.Refresh()
	w.RollbackTo(savepoint)
	w.Refresh()
	f.must(err, w.delete("t", 91), w.delete("t", 1), w.Commit(t.Context()))
	f.expect(f.contents(), "t: 0a 10a 11a 12a 13a 14a 15a 2a 3a 4a 5a 6a 7a 8a 90b 9a")
}
