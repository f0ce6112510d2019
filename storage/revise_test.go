package storage_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/table"
)

// revisable returns a fixture whose table t has one file, with the rows 0a, 1a and so on, and what it shows.
func revisable(t *testing.T) (f *fixture, before string) {
	f = newFixture(t)
	var values []any
	for n := range 1100 {
		values = append(values, n, "a")
	}
	f.do(func(w work) error {
		err := w.create("t", "")
		whole := w.find("t").Clone()
		whole.Table.PartitionBy = nil
		w.Put(whole)
		return errors.Join(err, w.insert("t", values...))
	})
	return f, f.contents()
}

// revise gives the first row another k.
func (w work) revise() error {
	rows, err := w.table("t")
	if err != nil {
		return err
	}
	var touched table.RowSet
	reviser := w.edit("t").NewReviser(rows, &touched)
	defer reviser.Close()
	changes := reviser.NewChanges([]int{1})
	defer changes.Close()
	changes.Add(nil, vector.Of(types.Int64, 0), rowsOf(nil, "b"))
	touched.Add(0)
	if err := reviser.Revise(w.Context(), changes, true); err != nil {
		return err
	}
	return reviser.Apply(w.Context())
}

func TestFaultsWhileRevising(t *testing.T) {
	t.Parallel()
	for call, reached := 0, true; reached && !t.Failed(); call++ {
		for _, failing := range []int{1, 1 << 30} {
			f, want := revisable(t)
			f.faults.Fail(call, failing)
			if err := f.try(work.revise); err == nil {
				want = "t: 0b" + want[len("t: 0a"):]
			} else if !sqlerr.Is(err, sqlerr.IOError) {
				t.Errorf("call %d gave %v", call, err)
			}
			reached = f.faults.Fail(0, 0) > 0
			f.crash()
			f.expect(f.contents(), want)
			f.checkFolders()
		}
	}
}

func TestRevisionsOfOneFileConflict(t *testing.T) {
	f, before := revisable(t)
	first, second, reader := f.begin(), f.begin(), f.begin()
	f.must(first.revise(), second.revise(), first.Commit(t.Context()))
	f.expect(fmt.Sprint(sqlerr.Is(second.Commit(t.Context()), sqlerr.SerializationFailure)), "true")
	f.expect(reader.contents(), before)
}

func TestRevisionKeepsUnchangedColumnsCached(t *testing.T) {
	f, _ := revisable(t)
	read := func(ordinal int) (first any, misses int64) {
		rows, err := f.begin().table("t")
		before := f.Tables.Cache().Usage().Misses
		f.must(err, rows.Read(t.Context(), []int{ordinal}, nil, nil, func(batch vector.Batch) error {
			first = batch.Columns[0].Value(0)
			return nil
		}))
		return first, f.Tables.Cache().Usage().Misses - before
	}
	read(0)
	read(1)
	f.do(work.revise)
	f.expect(fmt.Sprint(read(1)), "b2") // The footer is missed too.
	f.expect(fmt.Sprint(read(0)), "0 0")
}

func TestRevisingCopiesNoDamage(t *testing.T) {
	f, _ := revisable(t)
	path := f.filesUnder(f.Root())[0]
	data, err := os.ReadFile(path)
	data[40]++ // This is in the column that is copied.
	f.must(err, os.WriteFile(path, data, 0o600))
	if err := f.try(work.revise); !sqlerr.Is(err, sqlerr.DataException) {
		t.Errorf("revising gave %v", err)
	}
}
