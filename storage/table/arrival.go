package table

import (
	"fmt"
	"io"
	"slices"

	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Since returns the rows of a managed table that came after some [metastore.File.Arrival], and the last arrival among them.
// Rows that are yet to be committed count as [warehouse.Uncommitted].
func (t *Table) Since(arrival int64) (later *Table, last int64) {
	var files []*warehouse.File
	last = arrival
	for _, file := range t.Files {
		if file.Arrival > arrival {
			files, last = append(files, file.File), max(last, file.Arrival)
		}
	}
	if len(t.Gathered) > 0 {
		last = warehouse.Uncommitted
	}
	later = t.NewTable(files, t.Gathered)
	later.Deleted = t.Deleted
	return later, last
}

// DescribeVersion writes a text that changes whenever the table's rows do, but not when its files are merged.
// It is false if there is none, because some rows are yet to be committed.
func (t *Table) DescribeVersion(out io.Writer) bool {
	_, last := t.Since(-1)
	if !slices.ContainsFunc(t.Files, func(file *File) bool { return !file.IsOurs }) {
		fmt.Fprintln(out, last, t.Rows())
		return last != warehouse.Uncommitted
	}
	for _, file := range t.Files {
		fmt.Fprintln(out, file.Path(), file.Partition, file.Identity.Size, file.Identity.Modified)
	}
	return last != warehouse.Uncommitted
}
