package storage_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// tooLargeToSpare returns rows of the partition c that do not compress, and how they are shown.
func tooLargeToSpare() (values []any, shown string) {
	var each []string
	for random := rand.New(rand.NewPCG(1, 2)); len(each) < 9000; {
		n := random.Int64()
		values, each = append(values, n, "c"), append(each, fmt.Sprint(n, "c"))
	}
	slices.Sort(each)
	return values, strings.Join(each, " ")
}

// spares counts those in the metastore.
func (f *fixture) spares() (count int) {
	store, err := metastore.OpenForReading(f.Context(), filepath.Join(f.options.Data, "metastore.db"))
	f.must(err)
	state, err := store.Load(f.Context())
	f.must(err, store.Close())
	for _, files := range state.Files {
		for _, file := range files {
			if file.Spare != nil {
				count++
			}
		}
	}
	return count
}

func (f *fixture) expectSpares(want int) {
	f.Helper()
	if got := f.spares(); got != want {
		f.Errorf("the metastore has %d spares, want %d", got, want)
	}
}

func TestSmallCommitSyncsOnlyTheMetastore(t *testing.T) {
	f := newFixture(t)
	f.fill()
	before := f.disk.syncs.Load()
	f.do(func(w work) error { return errors.Join(w.delete("t", 1), w.insert("t", 7, "c")) })
	f.expect(fmt.Sprint(f.disk.syncs.Load()-before), "0")
	f.checkFolders()
	f.crash()
	f.expect(f.contents(), "t: 2a 3b 4a 7c; x: 5a 6b")
	f.expectSpares(0)
	f.crash()
	f.expect(f.contents(), "t: 2a 3b 4a 7c; x: 5a 6b")
}

func TestSparesGoOnceTheirFilesAreSynced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.fill()
		f.do(func(w work) error { return w.edit("t").RenamePartition(w.Context(), "k=b", "k=c") })
		f.do(func(w work) error { return w.rename("t", "u") })
		f.expectSpares(3)
		time.Sleep(time.Minute)
		f.expectSpares(0)
		f.crash()
		f.expect(f.contents(), "u: 1a 2a 3c 4a; x: 5a 6b")
	})
}

// The system forgets a failure to write once it has reported it, so a second sync would succeed.
func TestSpareOutlastsAFailedSync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.fill()
		f.faults.Fail(0, 1)
		time.Sleep(time.Minute)
		f.must(f.Close(t.Context()))
		f.expectSpares(1)
		f.must(f.disk.losePower(0))
		f.open()
		f.expect(f.contents(), beforeFault)
		f.expectSpares(0)
	})
}

func TestFilesAreSyncedOnceSparesFillTheirRoom(t *testing.T) {
	const fitting = 4096
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		var values []any
		for i := range fitting + 10 {
			values = append(values, i, fmt.Sprint(i))
		}
		rolledBack := f.begin()
		f.must(rolledBack.create("u", ""), rolledBack.insert("u", 1, "a"), rolledBack.edit("u").Flush(t.Context()))
		rolledBack.Rollback()
		f.do(func(w work) error { return errors.Join(w.create("t", ""), w.insert("t", values...)) })
		f.expectSpares(fitting)
		want := f.contents()
		f.do(func(w work) error { return w.overwrite("t", "k=0", 0, "0") })
		f.crash()
		f.expect(f.contents(), want)
	})
}

func TestFullDiskAtStartUpLosesNoSpare(t *testing.T) {
	f := newFixture(t)
	f.fill()
	f.disk.room.Store(0)
	f.crash()
	f.expect(f.show(f.begin().table("x")), "5a 6b")
	f.disk.room.Store(1 << 30)
	f.crash()
	f.expect(f.contents(), beforeFault)
	f.checkFolders()
}

func TestBackupAfterAPowerFailure(t *testing.T) {
	f := newFixture(t)
	f.fill()
	f.stop()
	copied := filepath.Join(filepath.Dir(f.options.Data), "copy")
	f.must(f.disk.losePower(0), storage.Backup(t.Context(), f.options, copied), os.RemoveAll(f.options.Data), f.disk.losePower(0))
	f.options.Data = copied
	f.expectSpares(0)
	f.open()
	f.expect(f.show(f.begin().table("t")), "1a 2a 3b 4a")
}
