// Package table makes tables of data files: managed ones, external ones, and plain paths.
//
// A [Table] is one immutable list of files. Its scan drops the partitions, files and parts of files
// that the filters rule out, and cuts the rest into morsels. An [Editor] changes a table within a
// transaction, and its [Writer] sorts new rows into one file a partition.
//
// Start reading at [Library.Open], then [Table.Scan].
package table

import (
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Table is a table's rows at one moment. It implements [catalog.Table] and [catalog.Estimator].
type Table struct {
	*shape
	files    []*dataFile
	gathered []vector.Batch
	deleted  map[*warehouse.File]warehouse.RowMarks
	// partitions are the paths of those that have files, and partitionOf each file's index in them.
	partitions  []string
	partitionOf []int32
	// keys has a row for each partition, and a column for each partition column.
	keys func() (vector.Batch, error)

	estimates estimates
	notices   []string
}

// shape is what stays the same in a table while its files change.
type shape struct {
	library *Library
	format  format.Format
	columns []catalog.Column
	// stored is how each column is found in a file, and keyOf its place among the partition columns, or -1.
	stored []format.Column
	keyOf  []int
	// keyColumns are the positions of the partition columns, outermost first.
	keyColumns []int
	// bucketColumns are the positions of the columns whose hash picks one of a partition's buckets.
	bucketColumns []int
	buckets       int
	// isManaged says that the files are in the warehouse, and isTemporary that they last only for a session.
	isManaged, isTemporary bool
	// mostFileRows, if it is not zero, is where a new file ends.
	mostFileRows int64
}

func (l *Library) newShape(fileFormat format.Format, columns []catalog.Column, keyColumns []int) *shape {
	s := &shape{library: l, format: fileFormat, columns: columns, keyColumns: keyColumns}
	inFile := 0
	for position, column := range columns {
		s.stored = append(s.stored, format.Column{Name: column.Name, Position: inFile, Type: column.Type})
		if s.keyOf = append(s.keyOf, slices.Index(keyColumns, position)); s.keyOf[position] < 0 {
			inFile++
		}
	}
	return s
}

// shapeOf returns the shape of a table in the catalog. Only our own files are matched by column ID.
func (l *Library) shapeOf(table *metastore.Object) (*shape, error) {
	if table.IsConnected() {
		return nil, sqlerr.Unsupported("this statement on %q, which has no files,", table.Name)
	}
	fileFormat, err := l.formatOf(table, !table.IsExternal())
	if err != nil {
		return nil, err
	}
	options, err := parseOptions(table.Table.Options)
	if err == nil && !table.IsExternal() {
		err = options.checkManaged()
	}
	if err != nil {
		return nil, err
	}
	keyColumns := make([]int, len(table.Table.PartitionBy))
	for i, id := range table.Table.PartitionBy {
		keyColumns[i] = table.Position(id)
	}
	stored, columns := table.Columns, metastore.CatalogColumns(table.Columns)
	if group := metastore.GroupColumn; table.Stream.Updates {
		stored, columns = append(slices.Clip(stored), group), append(columns, catalog.Column{Name: group.Name, Type: group.Type.Type, Hidden: true})
	}
	s := l.newShape(fileFormat, columns, keyColumns)
	s.buckets, s.isManaged, s.isTemporary = table.Table.Buckets.Count, !table.IsExternal(), table.Temporary && !table.IsExternal()
	s.mostFileRows = int64(options.mostFileRows)
	for _, id := range table.Table.Buckets.By {
		s.bucketColumns = append(s.bucketColumns, table.Position(id))
	}
	for position := 0; position < len(s.stored) && !table.IsExternal(); position++ {
		s.stored[position].ID = int32(stored[position].ID)
	}
	return s, s.declare()
}

func (l *Library) formatOf(table *metastore.Object, areFilesOurs bool) (format.Format, error) {
	options, err := parseOptions(format.TableOptions(table.Table.Format, table.Table.Options, table.Properties, areFilesOurs))
	if err != nil {
		return nil, err
	}
	return format.New(table.Table.Format, options.format, l.cache)
}

// declare tells the format what columns files hold, if they do not say so themselves.
func (s *shape) declare() (err error) {
	schemaless, ok := s.format.(format.Schemaless)
	if !ok {
		return nil
	}
	var fields []types.Field
	for ordinal, column := range s.columns {
		if s.isStored(ordinal) {
			fields = append(fields, types.Field{Name: column.Name, Type: column.Type})
		}
	}
	s.format, err = schemaless.Declare(fields)
	return err
}

// CheckDefinition refuses a table whose format cannot hold its columns, or does not know its properties.
func (l *Library) CheckDefinition(table *metastore.Object) error {
	s, err := l.shapeOf(table)
	if err != nil {
		return err
	}
	if choosy, ok := s.format.(format.Choosy); ok && !table.IsExternal() {
		return choosy.CheckColumns(slices.DeleteFunc(slices.Clone(s.stored), func(c format.Column) bool {
			return slices.ContainsFunc(s.keyColumns, func(key int) bool { return s.stored[key].ID == c.ID })
		}))
	}
	return nil
}

func (s *shape) newTable(files []*warehouse.File, gathered []vector.Batch) *Table {
	t := &Table{shape: s, gathered: gathered, files: make([]*dataFile, len(files)), partitionOf: make([]int32, len(files))}
	numbers := map[string]int32{}
	for i, file := range files {
		number, known := numbers[file.Partition]
		if !known {
			number, t.partitions = int32(len(t.partitions)), append(t.partitions, file.Partition)
			numbers[file.Partition] = number
		}
		t.files[i], t.partitionOf[i] = s.library.dataFileOf(file), number
	}
	t.keys = sync.OnceValues(func() (vector.Batch, error) { return s.parsePartitions(t.partitions) })
	return t
}

// Columns implements [catalog.Table].
func (t *Table) Columns() []catalog.Column { return t.columns }

// Notices say what was assumed of the files at a path.
func (t *Table) Notices() []string { return t.notices }

// Size returns the number of files and of the bytes in them.
func (t *Table) Size() (files int, bytes int64) {
	for _, file := range t.files {
		bytes += file.Size
	}
	return len(t.files), bytes
}

// RowIDName names the hidden column of [Table.WithRowIDs].
const RowIDName = "#row"

// WithRowIDs returns the table with a hidden last column, a bigint that tells its rows apart.
func (t *Table) WithRowIDs() catalog.Table { return withRowIDs{t} }

type withRowIDs struct{ *Table }

func (t withRowIDs) Columns() []catalog.Column { return withRowID(t.columns) }

func withRowID(columns []catalog.Column) []catalog.Column {
	return append(slices.Clip(columns), catalog.Column{Name: RowIDName, Type: types.Int64, Hidden: true})
}

// isStored reports whether files hold a column: it is neither a partition column nor the row ID.
func (s *shape) isStored(ordinal int) bool { return ordinal < len(s.columns) && s.keyOf[ordinal] < 0 }

func (s *shape) allOrdinals() []int {
	ordinals := make([]int, len(s.columns))
	for i := range ordinals {
		ordinals[i] = i
	}
	return ordinals
}
