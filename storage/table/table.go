// Package table scans the rows of data files.
//
// A [Table] is one immutable list of files, whose [Shape] says what columns and partitions they have. Its
// scan drops the partitions, files and parts of files that the filters rule out, and cuts the rest into
// morsels. It also estimates its rows for the optimizer, and lends its files to Spark.
//
// Below this folder, package library opens tables from what package listing finds, package edit changes
// them, and package export writes rows to a path.
//
// Start reading at [Table.Scan].
package table

import (
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Table is a table's rows at one moment. It implements [catalog.Table] and [catalog.Estimator].
//
// Its sources are numbered: first the files, and then the gathered batches.
type Table struct {
	*Shape
	Files    []*File
	Gathered []vector.Batch
	Deleted  map[*warehouse.File]warehouse.RowMarks
	// Partitions are the paths of those that have files, and PartitionOf each file's index in them.
	Partitions  []string
	PartitionOf []int32
	// Notices say what was assumed of the files at a path.
	Notices []string

	// keys has a row for each partition, and a column for each partition column.
	keys      func() (vector.Batch, error)
	estimates estimates
}

// NewTable returns the table of some files, and of rows that are not yet in any.
func (s *Shape) NewTable(files []*warehouse.File, gathered []vector.Batch) *Table {
	t := &Table{Shape: s, Gathered: gathered, Files: make([]*File, len(files)), PartitionOf: make([]int32, len(files))}
	numbers := map[string]int32{}
	for i, file := range files {
		number, known := numbers[file.Partition]
		if !known {
			number, t.Partitions = int32(len(t.Partitions)), append(t.Partitions, file.Partition)
			numbers[file.Partition] = number
		}
		t.Files[i], t.PartitionOf[i] = s.host.fileOf(file), number
	}
	t.keys = sync.OnceValues(func() (vector.Batch, error) { return s.ParsePartitions(t.Partitions) })
	return t
}

// TableOf returns the table of some files that were found.
func (s *Shape) TableOf(found []listing.File) (*Table, error) {
	files, err := s.Describe(found)
	return s.NewTable(files, nil), err
}

// Size returns the number of files and of the bytes in them.
func (t *Table) Size() (files int, bytes int64) {
	for _, file := range t.Files {
		bytes += file.Size
	}
	return len(t.Files), bytes
}

// HeldBytes implements [catalog.Holder].
func (t *Table) HeldBytes() int64 { return (&warehouse.Contents{Gathered: t.Gathered}).GatheredSize() }

// RowIDName names the hidden column of [Table.WithRowIDs].
const RowIDName = "#row"

// WithRowIDs returns the table with a hidden last column, a bigint that tells its rows apart.
func (t *Table) WithRowIDs() catalog.Table { return withRowIDs{t} }

type withRowIDs struct{ *Table }

func (t withRowIDs) Columns() []catalog.Column { return withRowID(t.columns) }

func withRowID(columns []catalog.Column) []catalog.Column {
	return append(slices.Clip(columns), catalog.Column{Name: RowIDName, Type: types.Int64, Hidden: true})
}

// Schema is the columns of a path's files, and how text spells their values.
type Schema struct {
	Columns  []catalog.Column
	Spelling serde.Spelling
}

// Schema returns what was inferred of the files at a path.
func (t *Table) Schema() Schema { return Schema{t.columns, format.SpellingOf(t.Format)} }
