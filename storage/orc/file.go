// Package orc reads ORC files into vectors, through the column cache.
//
// [Open] gives a [File], which is its parsed tail and holds nothing open. A [Projection] matches
// the columns that a scan wants to those that the file has. A [Reader] then reads one part after
// another, a batch at a time, and decodes a column only when it is asked for. A part is some row
// groups of a stripe, so even a file of one stripe is read in parallel.
//
// Nothing in a file is trusted. Whatever is wrong with one is an error that names it.
// Package write makes such files.
package orc

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/codec"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
)

// The cache keeps metadata under these part numbers.
const (
	directoryPart = datafile.MetadataPart - 1 - iota
	indexPart
	zonesPart
)

const (
	// unindexedPartRows is far larger than usual, since such a part is reached by decoding all that comes before it.
	unindexedPartRows = 32 * datafile.PartRows
	// metadataGrowth is about how much larger metadata is in memory than decompressed.
	metadataGrowth = 6
)

// File is a file's metadata. It is safe for concurrent use.
type File struct {
	*datafile.File
	*contents
}

type contents struct {
	tail  *layout.Tail
	names *drift.Index
}

// Open reads a file's tail, unless the cache has it. The cache may be nil.
func Open(source datafile.Source, c *cache.Cache) (*File, error) {
	file, found, err := datafile.Open(source, c, "ORC", readContents)
	return &File{file, found}, err
}

func readContents(handle *datafile.Handle) (c *contents, parts []datafile.Part, size int, err error) {
	c = &contents{}
	if c.tail, err = layout.ReadTail(handle, handle.Size()); err != nil {
		return nil, nil, 0, err
	}
	ids := make([]int32, len(c.tail.Root.Children))
	for i, column := range c.tail.Root.Children {
		ids[i] = column.ID
	}
	c.names = drift.NewIndex(c.tail.Root.Type.Fields, ids)
	for stripe, described := range c.tail.Stripes {
		step := unindexedPartRows
		if groupRows := c.groupRows(stripe); groupRows > 0 {
			step = max(datafile.PartRows/groupRows, 1) * groupRows
		}
		for start, rows := 0, int(described.Rows); start < rows && err == nil; start += step {
			parts, err = datafile.AppendPart(parts, datafile.Part{Group: stripe, Start: start, Rows: min(step, rows-start)})
		}
	}
	return c, parts, c.tail.Size * metadataGrowth, err
}

// groupRows is the size of a stripe's row groups, or zero if it has no index that is of use.
func (c *contents) groupRows(stripe int) int {
	if c.tail.Stripes[stripe].IndexLength == 0 || c.tail.GroupRows > unindexedPartRows {
		return 0
	}
	return int(c.tail.GroupRows)
}

// Fields returns the file's own columns.
func (f *File) Fields() []types.Field { return f.tail.Root.Type.Fields }

// Projection is some columns of one file. One that the file lacks is NULL. It is safe for concurrent use.
type Projection struct {
	file    *File
	columns []*drift.Binding
}

// Project matches columns to the file's. It goes by position if asked, or if the file has only the
// names that Hive made up before version 2: _col0, _col1 and so on.
func (f *File) Project(columns []drift.Column, byPosition bool) (*Projection, error) {
	isMadeUp := func(name string) bool { return strings.HasPrefix(name, "_col") }
	hasNames := slices.ContainsFunc(f.Fields(), func(field types.Field) bool { return !isMadeUp(field.Name) })
	wantsMadeUp := slices.ContainsFunc(columns, func(column drift.Column) bool { return isMadeUp(column.Name) })
	names := f.names
	if byPosition || !hasNames && !wantsMadeUp {
		names = names.ByPosition()
	}
	bindings, err := names.Bind(columns)
	if err != nil {
		return nil, f.Explain(err)
	}
	return &Projection{f, bindings}, nil
}

// IsCached reports whether the cache has any of the columns of a part.
func (p *Projection) IsCached(part int) bool {
	return slices.ContainsFunc(p.columns, func(b *drift.Binding) bool {
		return p.file.Cache.Has(p.file.Key(part, b.Key))
	})
}

// Overlaps reports whether a part starts within chunks that are slow to decompress. Java's writer ends a chunk when it is
// full, and one of a narrow column then holds the rows of a part or two.
func (p *Projection) Overlaps(part int) bool {
	return p.file.Parts[part].Start > 0 && slices.Contains([]codec.Codec{codec.Zstd, codec.Deflate, codec.Brotli}, p.file.tail.Compression.Codec)
}

// directory returns a stripe's footer, which is always cached.
func (f *File) directory(handle io.ReaderAt, stripe int) (*layout.Directory, error) {
	key := f.Key(directoryPart, strconv.Itoa(stripe))
	return cache.Load(f.Cache, key, func() (*layout.Directory, int, error) {
		directory, err := f.tail.ReadDirectory(handle, stripe)
		if err != nil {
			return nil, 0, err
		}
		return directory, directory.Size * metadataGrowth, nil
	})
}

// rowGroups returns a column's row index in a stripe, which is always cached. It may lack entries.
func (f *File) rowGroups(handle io.ReaderAt, stripe int, node *layout.Node) ([]layout.RowGroup, error) {
	key := f.Key(indexPart, strconv.Itoa(stripe)+" "+strconv.Itoa(node.Column))
	return cache.Load(f.Cache, key, func() ([]layout.RowGroup, int, error) {
		directory, err := f.directory(handle, stripe)
		if err != nil {
			return nil, 0, err
		}
		index, size, err := layout.Read[layout.RowIndex](handle, f.tail.Compression, directory.Find(node, layout.Index))
		if err != nil {
			return nil, 0, err
		}
		return index.Groups, size * metadataGrowth, nil
	})
}
