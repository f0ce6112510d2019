// Package parquet reads Parquet files into vectors, through the column cache.
//
// [Open] gives a [File], which is its parsed footer and holds nothing open. A [Projection] matches
// the columns that a scan wants to those that the file has. A [Reader] then reads one part after
// another, a batch at a time, and decodes a column only when it is asked for.
//
// Nothing in a file is trusted. Whatever is wrong with one is an error that names it.
// Package write makes such files.
package parquet

import (
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// The cache keeps metadata under these part numbers.
const (
	statisticsPart = datafile.MetadataPart - 1 - iota
	pagesPart
	bloomFilterPart
)

// footerGrowth is about how much larger a footer is in memory than in the file.
const footerGrowth = 6

// File is a file's metadata. It is safe for concurrent use.
type File struct {
	*datafile.File
	*contents
}

// contents is what the footer says.
type contents struct {
	size   int64
	footer *metadata.Footer
	schema *metadata.Schema
	names  *drift.Index
}

// Open reads a file's footer, unless the cache has it. The cache may be nil.
func Open(source datafile.Source, c *cache.Cache) (*File, error) {
	file, found, err := datafile.Open(source, c, "Parquet", readContents)
	return &File{file, found}, err
}

func readContents(handle *datafile.Handle) (c *contents, parts []datafile.Part, size int, err error) {
	c = &contents{size: handle.Size()}
	if c.footer, size, err = metadata.ReadFooter(handle, c.size); err != nil {
		return nil, nil, 0, err
	}
	if c.schema, err = metadata.ParseSchema(c.footer); err != nil {
		return nil, nil, 0, err
	}
	if err = c.footer.Check(c.schema.Leaves, c.size); err != nil {
		return nil, nil, 0, err
	}
	ids := make([]int32, len(c.schema.Columns))
	for i, column := range c.schema.Columns {
		ids[i] = column.ID
	}
	c.names = drift.NewIndex(metadata.Fields(c.schema.Columns), ids)
	parts, err = cutIntoParts(c.footer.Groups)
	return c, parts, size * footerGrowth, err
}

// cutIntoParts cuts only a row group of more than twice the usual size.
func cutIntoParts(groups []metadata.RowGroup) (parts []datafile.Part, err error) {
	for i, group := range groups {
		for start, rows := 0, int(group.Rows); start < rows; start += parts[len(parts)-1].Rows {
			part := datafile.Part{Group: i, Start: start, Rows: rows - start}
			if part.Rows > 2*datafile.PartRows {
				part.Rows = datafile.PartRows
			}
			if parts, err = datafile.AppendPart(parts, part); err != nil {
				return nil, err
			}
		}
	}
	return parts, nil
}

// Fields returns the file's own columns.
func (f *File) Fields() []types.Field { return metadata.Fields(f.schema.Columns) }

// Footer must not be changed.
func (f *File) Footer() *metadata.Footer { return f.footer }

// Schema must not be changed.
func (f *File) Schema() *metadata.Schema { return f.schema }

// Rows is the number of rows in the file.
func (f *File) Rows() int64 {
	var rows int64
	for _, group := range f.footer.Groups {
		rows += group.Rows
	}
	return rows
}
