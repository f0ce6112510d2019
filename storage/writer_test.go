package storage_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// load creates t and commits the numbers below rows, each in the partition that keyOf gives.
func (f *fixture) load(rows int, account *memory.Account, keyOf func(n int) string) {
	f.Helper()
	w := f.begin()
	f.must(w.create("t", ""))
	writer, err := f.Edit(w.Transaction.Transaction, w.find("t").ID, account).NewWriter()
	f.must(err)
	defer writer.Close()
	for start := 0; start < rows; start += 1000 {
		numbers, keys := vector.NewBuilder(nil, types.Int64, 1000), vector.NewBuilder(nil, types.String, 1000)
		for n := start; n < start+1000; n++ {
			numbers.AppendInt(int64(n))
			keys.AppendString(keyOf(n))
		}
		f.must(writer.Write(f.Context(), vector.Batch{Len: 1000, Columns: []*vector.Vector{numbers.Vector(), keys.Vector()}}))
	}
	f.must(writer.Finish(f.Context()), w.Commit(f.Context()))
}

func TestShuffledRowsMakeOneOrderedFileInEachOfManyPartitions(t *testing.T) {
	t.Parallel()
	t.Run("set aside", func(t *testing.T) { writeShuffled(t, 5000, 16<<20+int64(runtime.GOMAXPROCS(0))<<21) })
	t.Run("in chunks of memory", func(t *testing.T) { writeShuffled(t, 200, 4<<30) })
}

func writeShuffled(t *testing.T, partitions int, budget int64) {
	const rows = 600_000
	keys := make([]string, partitions)
	for i := range keys {
		keys[i] = fmt.Sprint("a key that takes up some room ", i)
	}
	keyOf := func(n int) string { return keys[n/2*7%partitions*(n%2)] } // The first is large, and so keeps its file open.
	f := newFixture(t)
	f.reopenWith(budget)
	account := f.options.Memory.Open()
	defer account.Close()
	f.load(rows, account, keyOf)
	if err := account.Err(); err != nil || f.disk.mostOpen > 40+2*runtime.GOMAXPROCS(0) {
		t.Errorf("%d files were open at once, and the budget gave %v", f.disk.mostOpen, err)
	}
	written, err := f.begin().table("t")
	last, count := map[string]int64{}, 0
	f.must(err, written.ReadAll(t.Context(), nil, func(batch vector.Batch) error {
		for row := range batch.Len {
			n, key := batch.Columns[0].IntAt(row), batch.Columns[1].Value(row).(string)
			if n < last[key] || keyOf(int(n)) != key {
				return fmt.Errorf("row %d follows %d in partition %s", n, last[key], key)
			}
			last[key], count = n, count+1
		}
		return nil
	}))
	if files := len(f.filesUnder(f.Root())); files != partitions || count != rows {
		t.Errorf("%d rows are in %d files", count, files)
	}
}

func TestChangingARowRewritesOnlyItsFile(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.load(4_000_000, nil, func(int) string { return "a" })
	before := f.begin().find("t").Files
	f.do(func(w work) error { return w.delete("t", 3_999_999) })
	after := f.begin().find("t").Files
	if len(before) != 2 || after[0] != before[0] || f.begin().find("t").Rows() != 3_999_999 {
		t.Errorf("%d files became %d", len(before), len(after))
	}
}

func TestChangingRowAfterRowRewritesLessAndLess(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.load(600_000, nil, func(int) string { return "a" })
	var rewritten []int64
	for n := range int64(3) {
		before := f.begin().find("t").Files
		f.do(func(w work) error { return w.delete("t", n) })
		after := f.begin().find("t").Files
		for _, gone := range slices.DeleteFunc(slices.Clone(before), func(file *warehouse.File) bool { return slices.Contains(after, file) }) {
			rewritten = append(rewritten, gone.Rows)
		}
	}
	if !slices.Equal(rewritten, []int64{600_000, 4096, 4095}) {
		t.Errorf("the files that were rewritten had %v rows", rewritten)
	}
	f.do(func(w work) error { return errors.Join(w.delete("t", 599_999), w.delete("t", 300_000)) })
	f.crash()
	f.checkFolders()
	f.do(func(w work) error { return w.edit("t").Compact(t.Context()) })
	if entry := f.begin().find("t"); len(entry.Files) != 1 || entry.Files[0].Rows != 599_995 {
		t.Errorf("%d files are left, of %d rows", len(entry.Files), entry.Rows())
	}
}
