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
	return err == nil && bytes.Equal(describe(*wanted), describe(*file.Footer()))
}

// NewRevision returns a writer of a copy of a revisable file. It is given only the columns at some ascending positions, for
// all of the file's rows. The other columns' chunks are copied without being decoded.
func NewRevision(out io.Writer, original *parquet.File, columns []drift.Column, changed []int, options Options) (*Writer, error) {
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
	for _, group := range original.Footer().Groups {
		limits.ExactRows = append(limits.ExactRows, int(group.Rows))
	}
	w.Groups = datafile.NewGroups(drift.Fields(fields), limits, func(a *vector.Arena, rows vector.Batch) (func() error, error) {
		fresh := &rowGroup{layout: &w.layout, arena: a, rows: rows.Len}
		return func() error { return w.storeRevised(fresh, original) }, fresh.encode(nodes, rows)
	})
	return w, nil
}

// storeRevised stores the original's next row group, with some fresh chunks in the place of its own.
func (w *Writer) storeRevised(fresh *rowGroup, original *parquet.File) error {
	handle := datafile.NewHandle(original.Source)
	defer handle.Close()
	indexes := &datafile.Window{File: handle, Size: handle.Size(), Arena: fresh.arena}
	old, whole := original.Footer().Groups[len(w.footer.Groups)].Columns, &rowGroup{layout: fresh.layout, arena: fresh.arena, rows: fresh.rows}
	size := int64(len(fresh.encoded))
	for i := range old {
		size += old[i].Chunk.CompressedSize
	}
	whole.encoded = vector.Make[byte](whole.arena, int(size))[:0]
	for leaf := range old {
		var err error
		if i := slices.IndexFunc(fresh.chunks, func(c chunk) bool { return c.leaf == leaf }); i >= 0 {
			err = whole.copyChunk(fresh.chunks[i], bytes.NewReader(fresh.encoded))
		} else if kept, readErr := readChunk(&old[leaf], indexes); readErr != nil {
			err = readErr
		} else {
			err = whole.copyChunk(kept, handle)
		}
		if err != nil {
			return original.Explain(err)
		}
	}
	return w.store(whole)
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

// copyChunk adds a chunk whose pages are elsewhere.
func (g *rowGroup) copyChunk(c chunk, from io.ReaderAt) error {
	start, at := c.DataOffset, len(g.encoded)
	if c.hasDictionary {
		start = c.DictionaryOffset
	}
	c.shift(int64(at) - start)
	g.encoded, g.chunks = g.encoded[:at+int(c.CompressedSize)], append(g.chunks, c)
	return datafile.ReadFull(from, g.encoded[at:], start)
}
