package parquet

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/parquet/column"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// Reader reads parts of any files. Its Next, Column and Close are those of a catalog.Reader.
// It belongs to one goroutine.
type Reader struct {
	datafile.Place
	projection *Projection
	cursors    []cursor
	expected   expectation
}

// A cursor is the reader's place in one column.
type cursor struct {
	leaves *column.Reader
	// isOpen says that leaves is in the current row group, or that nested holds all of it.
	isOpen      bool
	nested      *vector.Vector
	nestedArena *vector.Arena
}

// NewReader returns a reader that has no part open.
func NewReader(options datafile.ReadOptions) *Reader {
	return &Reader{Place: datafile.Place{Options: options}}
}

// Open moves to the start of one of the file's parts. It reads nothing yet.
func (r *Reader) Open(projection *Projection, part int) {
	carriesOn := r.MoveTo(projection.file.File, part, len(projection.columns)) && projection == r.projection
	r.projection, r.cursors = projection, append(r.cursors, make([]cursor, max(0, len(projection.columns)-len(r.cursors)))...)
	for i := 0; i < len(r.cursors) && !carriesOn; i++ {
		r.cursors[i].isOpen = false
	}
}

// Column returns the selected rows of the projection's column i in the current batch.
// The result lasts until the next call of Next.
func (r *Reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	b, c, n := r.projection.columns[i], &r.cursors[i], r.Len
	if b.node == nil {
		return vector.NewNulls(a, b.Want, rows.Len(n)), nil
	}
	v, err := r.Cached(a, i, b.Key, func(scratch *vector.Arena) (*vector.Vector, error) {
		return r.decode(scratch, b, c, r.Part.Start, r.Part.Rows, vector.Selection{})
	})
	if v != nil {
		return rows.Apply(a, v), nil
	} else if err == nil {
		v, err = r.decode(a, b, c, r.Part.Start+r.Start, n, rows)
	}
	if err != nil {
		c.isOpen = false
		return nil, r.projection.file.Explain(fmt.Errorf("column %q: %w", b.node.Name, err))
	}
	return v, nil
}

// Close releases the reader's file and memory.
func (r *Reader) Close() {
	r.Handle.Close()
	for _, c := range r.cursors {
		if c.leaves != nil {
			c.leaves.Close()
		}
		if c.nestedArena != nil {
			c.nestedArena.Free()
		}
	}
	r.cursors, r.projection = nil, nil
}

// decode returns the selected rows among n from start of the row group.
func (r *Reader) decode(a *vector.Arena, b *binding, c *cursor, start, n int, rows vector.Selection) (*vector.Vector, error) {
	if !c.isOpen {
		if err := r.openColumn(b, c); err != nil {
			return nil, err
		}
	}
	if b.node.Leaf == nil {
		return rows.Apply(a, c.nested.Slice(a, start, n)), nil
	}
	v, err := c.leaves.Read(a, start, n)
	if err != nil {
		return nil, err
	}
	// A number is cheaper to work on than its code, but is looked up only for the rows that are wanted.
	if v = rows.Apply(a, v); v.Form == vector.Dictionary && v.Type.Layout() != types.LayoutBytes {
		v = vector.Flatten(a, v)
	}
	return b.Convert(a, v)
}

// openColumn moves a cursor to the current row group.
func (r *Reader) openColumn(b *binding, c *cursor) error {
	if c.leaves == nil {
		c.leaves = column.NewReader(r.Options.Memory)
	}
	c.isOpen = true
	r.expect()
	if b.node.Leaf != nil {
		r.openLeaf(c, b.node)
		return nil
	}
	if c.nestedArena == nil {
		c.nestedArena = vector.NewSparseArena(r.Options.Memory)
	}
	c.nestedArena.Reset()
	var err error
	c.nested, _, err = assembler{c.nestedArena, func(leaf *metadata.Node) (*vector.Vector, column.Levels, error) {
		r.openLeaf(c, leaf)
		return c.leaves.ReadAll(c.nestedArena)
	}}.assemble(b)
	if err == nil && int64(c.nested.Len) != r.group().Rows {
		return errLeavesDisagree
	}
	return err
}

func (r *Reader) group() *metadata.RowGroup { return &r.projection.file.footer.Groups[r.Part.Group] }

func (r *Reader) openLeaf(c *cursor, leaf *metadata.Node) {
	c.leaves.Open(&r.Handle, r.projection.file.size, leaf, &r.group().Columns[leaf.Index].Chunk)
}
