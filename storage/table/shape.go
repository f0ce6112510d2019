package table

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/hive"
	"github.com/emberhouse/emberhouse/storage/table/partition"
)

// Shape is what stays the same in a table while its files change. Once a table has it, it is immutable.
type Shape struct {
	host    *Host
	Format  format.Format
	columns []catalog.Column
	// Stored is how each column is found in a file, and keyOf its place among the partition columns, or -1.
	Stored []format.Column
	keyOf  []int
	// KeyColumns are the positions of the partition columns, outermost first.
	KeyColumns []int
	// BucketColumns are the positions of the columns whose hash picks one of a partition's buckets.
	BucketColumns []int
	Buckets       int
	// IsManaged says that the files are in the warehouse, and IsTemporary that they last only for a session.
	IsManaged, IsTemporary bool
	// MostFileRows, if it is not zero, is where a new file ends.
	MostFileRows int64
	Skips        Skips
	// Unique is what [Shape.UniqueKeys] gives.
	Unique [][]int
}

// UniqueKeys implements [catalog.Keyed].
func (s *Shape) UniqueKeys() [][]int { return s.Unique }

// NewShape returns the shape of files whose columns are found by name. KeyColumns are the positions of the partition columns.
func (h *Host) NewShape(fileFormat format.Format, columns []catalog.Column, keyColumns []int) *Shape {
	s := &Shape{host: h, Format: fileFormat, columns: columns, KeyColumns: keyColumns}
	inFile := 0
	for position, column := range columns {
		s.Stored = append(s.Stored, format.Column{Name: column.Name, Position: inFile, Type: column.Type})
		if s.keyOf = append(s.keyOf, slices.Index(keyColumns, position)); s.keyOf[position] < 0 {
			inFile++
		}
	}
	return s
}

// Declare tells the format what columns files hold, if they do not say so themselves.
func (s *Shape) Declare() (err error) {
	schemaless, ok := s.Format.(format.Schemaless)
	if !ok {
		return nil
	}
	var fields []types.Field
	for ordinal, column := range s.columns {
		if s.IsStored(ordinal) {
			fields = append(fields, types.Field{Name: column.Name, Type: column.Type})
		}
	}
	s.Format, err = schemaless.Declare(fields)
	return err
}

// IsText reports whether rows may be read back otherwise than they were written. Any value may be spelled as NULL is,
// a pattern may cut a date short, and a line break may make two rows of one.
func (s *Shape) IsText() bool {
	_, isText := s.Format.(format.Schemaless)
	return isText
}

// Columns implements [catalog.Table].
func (s *Shape) Columns() []catalog.Column { return s.columns }

// IsStored reports whether files hold a column: it is neither a partition column nor the row ID.
func (s *Shape) IsStored(ordinal int) bool { return ordinal < len(s.columns) && s.keyOf[ordinal] < 0 }

func (s *Shape) allOrdinals() []int {
	ordinals := make([]int, len(s.columns))
	for i := range ordinals {
		ordinals[i] = i
	}
	return ordinals
}

// ParsePartitions returns the values in some partitions' paths: a row for each, and a column for each key.
func (s *Shape) ParsePartitions(paths []string) (vector.Batch, error) {
	batch := vector.Batch{Len: len(paths)}
	for _, position := range s.KeyColumns {
		column := s.columns[position]
		values, err := partition.Parse(partition.KeysOf(paths, column.Name), column.Type)
		if err != nil {
			return batch, sqlerr.New(sqlerr.From(err).State, "a folder's name does not fit partition column %q: %w", column.Name, err)
		}
		batch.Columns = append(batch.Columns, values)
	}
	return batch, nil
}

// PartitionPath is the reverse of ParsePartitions, for one row.
func (s *Shape) PartitionPath(values []*vector.Vector, row int) string {
	keys := make([]hive.Key, len(s.KeyColumns))
	for i, position := range s.KeyColumns {
		keys[i] = partition.KeyAt(s.columns[position].Name, values[i], row)
	}
	return hive.Path(keys)
}
