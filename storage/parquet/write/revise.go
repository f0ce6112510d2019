package write

import (
	"bytes"
	"io"
	"slices"

	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// IsRevisable reports whether a file is one that a [Writer] of some columns could have made, so that its chunks fit a new one.
func IsRevisable(file *parquet.File, columns []drift.Column) bool {
	describe := func(footer metadata.Footer) []byte {
		footer.Rows, footer.Groups = 0, nil
		encoded, _ := metadata.Encode(&footer) // Both have been encoded or decoded before.
		return encoded
	}
	wanted, err := newFooter(columns)
	return err == nil && len(file.Parts) == len(file.Footer().Groups) && bytes.Equal(describe(*wanted), describe(*file.Footer()))
}

// NewRevision returns a writer of a copy of some of a revisable file's row groups, or of all if those are nil. It is given only the
// columns at some ascending positions, for all of their rows. The other columns are found by ID, and copied without being decoded.
func NewRevision(out io.Writer, original *parquet.File, groups []int, columns []drift.Column, changed []int, options Options) (*Writer, error) {
	w, err := newWriter(out, columns, options)
	if err != nil {
		return nil, err
	}
	var fields []drift.Column
	var nodes []*metadata.Node
	for _, position := range changed {
		fields, nodes = append(fields, columns[position]), append(nodes, w.layout.schema.Columns[position])
	}
	limits := datafile.GroupOptions{Threads: options.Threads, Memory: options.Memory}
	var copied []metadata.RowGroup
	for number, group := range original.Footer().Groups {
		if groups == nil || slices.Contains(groups, number) {
			copied, limits.ExactRows = append(copied, group), append(limits.ExactRows, int(group.Rows))
		}
	}
	sources := make([]int, len(w.layout.schema.Leaves))
	for _, column := range original.Schema().Columns {
		if i := slices.IndexFunc(columns, func(c drift.Column) bool { return c.ID == column.ID }); i >= 0 && !slices.Contains(changed, i) {
			pairLeaves(sources, w.layout.schema.Columns[i], column)
		}
	}
	w.Groups = datafile.NewGroups(drift.Fields(fields), limits, func(a *vector.Arena, rows vector.Batch) (func() error, error) {
		fresh := &rowGroup{layout: &w.layout, arena: a, rows: rows.Len}
		return func() error { return w.storeRevised(fresh, original, copied[len(w.footer.Groups)].Columns, sources) }, fresh.encode(nodes, rows)
	})
	return w, nil
}

// pairLeaves notes, for each leaf of a column, that of another with the same type.
func pairLeaves(sources []int, column, source *metadata.Node) {
	if column.Leaf != nil {
		sources[column.Index] = source.Index
	}
	for i, child := range column.Children {
		pairLeaves(sources, child, source.Children[i])
	}
}

// storeRevised stores a row group of some fresh chunks and, for each other leaf, its source among some old ones.
func (w *Writer) storeRevised(fresh *rowGroup, original *parquet.File, old []metadata.ColumnChunk, sources []int) error {
	start, err := w.out.Append(nil)
	if err != nil {
		return err
	}
	handle := datafile.NewHandle(original.Source)
	defer handle.Close()
	indexes := &datafile.Window{File: handle, Size: handle.Size(), Arena: fresh.arena}
	whole, pages, end := &rowGroup{rows: fresh.rows, chunks: make([]chunk, len(sources))}, make([]io.Reader, len(sources)), start
	for leaf, rest := 0, fresh.chunks; leaf < len(sources); leaf++ {
		c, from := &whole.chunks[leaf], io.ReaderAt(handle)
		if len(rest) > 0 && rest[0].leaf == leaf {
			*c, rest, from = rest[0], rest[1:], bytes.NewReader(fresh.encoded)
		} else if *c, err = readChunk(&old[sources[leaf]], indexes); err != nil {
			return original.Explain(err)
		}
		c.Path, pages[leaf] = w.layout.paths[leaf], io.NewSectionReader(from, c.start(), c.CompressedSize)
		c.shift(end - c.start())
		end += c.CompressedSize
	}
	all, buffer := io.MultiReader(pages...), vector.Make[byte](fresh.arena, int(min(end-start, pageBytes)))
	for left := int(end - start); left > 0; left -= len(buffer) {
		buffer = buffer[:min(len(buffer), left)]
		if _, err := io.ReadFull(all, buffer); err != nil {
			return original.Explain(err)
		}
		if _, err := w.out.Append(buffer); err != nil {
			return err
		}
	}
	return w.describe(whole)
}

// readChunk describes a stored chunk with its indexes. Its offsets count from the start of the file.
func readChunk(stored *metadata.ColumnChunk, file *datafile.Window) (c chunk, err error) {
	c = chunk{Chunk: stored.Chunk, hasDictionary: stored.Chunk.DictionaryOffset > 0}
	if c.BloomFilterAt != 0 {
		if c.filter, err = c.ReadBloomFilter(file); err != nil {
			return c, err
		}
	}
	c.locations, c.bounds, err = stored.ReadWholePageIndex(file)
	return c, err
}
