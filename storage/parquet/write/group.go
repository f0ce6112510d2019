package write

import (
	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/format"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// A rowGroup is some rows as they are encoded.
type rowGroup struct {
	*layout
	arena   *vector.Arena
	rows    int
	encoded []byte
	chunks  []chunk
}

// A chunk's offsets count from the start of its row group until that is written.
type chunk struct {
	metadata.Chunk
	leaf          int
	hasDictionary bool
	// These may be nil.
	locations []format.PageLocation
	bounds    *format.ColumnIndex
	filter    bloom.SplitBlockFilter
}

// start is the offset of its first page.
func (c *chunk) start() int64 {
	if c.hasDictionary {
		return c.DictionaryOffset
	}
	return c.DataOffset
}

// shift says that the chunk's pages have moved.
func (c *chunk) shift(distance int64) {
	if c.DataOffset += distance; c.hasDictionary {
		c.DictionaryOffset += distance
	}
	for i := range c.locations {
		c.locations[i].Offset += distance
	}
}

func (g *rowGroup) encode(columns []*metadata.Node, rows vector.Batch) error {
	scratch := vector.NewArena(g.Memory)
	defer scratch.Free()
	for i, node := range columns {
		scratch.Reset()
		if err := g.shred(scratch, node, rows.Columns[i], entries{}); err != nil {
			return err
		}
	}
	return nil
}

// entries are the paths from a column's rows down to one of its nodes, as Parquet's levels.
type entries struct {
	// repetition is nil outside lists, and definition is nil when all have the greatest level.
	repetition, definition []int8
	// rows locates each entry's value in the node's vector. It is negative for a path that ended
	// at a NULL or an empty list, and nil at the top of a column.
	rows []int32
}

// shred encodes the leaves below a node.
func (g *rowGroup) shred(a *vector.Arena, node *metadata.Node, v *vector.Vector, e entries) error {
	if node.Leaf != nil && e.rows == nil {
		if v.Nulls != nil {
			present := vector.Make[bool](a, v.Len)
			kernel.Not(present, v.Nulls)
			e.definition, v = kernel.Bytes(present), vector.Select(a, present).Apply(a, v)
		}
		return g.encodeChunk(a, node, v, e)
	}
	if e.rows == nil {
		e = entries{definition: vector.Zeroed[int8](a, v.Len), rows: vector.Sequence(a, 0, v.Len)}
	}
	e = e.define(a, v, node.Defined)
	if node.Leaf != nil {
		return g.encodeLeafEntries(a, node, v, e)
	}
	if node.Type.Kind != types.KindStruct {
		e = e.repeat(a, vector.Stored[vector.Span](v), node.Repeated())
	}
	for i, child := range node.Children {
		if err := g.shred(a, child, v.Children[i], e); err != nil {
			return err
		}
	}
	return nil
}

func (g *rowGroup) encodeLeafEntries(a *vector.Arena, leaf *metadata.Node, v *vector.Vector, e entries) error {
	present := vector.Make[bool](a, len(e.rows))
	kernel.InRange(present, e.rows, 0, int32(max(v.Len-1, 0)))
	rows := vector.Make[int32](a, len(e.rows))
	rows = rows[:kernel.Compress(rows, e.rows, present)]
	if e.countAtLeast(a, leaf.Defined) != len(rows) {
		return sqlerr.New(sqlerr.NullValueNotAllowed, "a map key cannot be NULL")
	}
	return g.encodeChunk(a, leaf, vector.Take(a, v, rows), e)
}

// countAtLeast counts the entries whose definition level reaches the given one.
func (e entries) countAtLeast(a *vector.Arena, level int8) int {
	reaching := vector.Make[bool](a, len(e.definition))
	kernel.InRange(reaching, e.definition, level, 127)
	return kernel.Count(reaching)
}

// define ends the paths that meet a NULL in v, and raises the others to a definition level.
func (e entries) define(a *vector.Arena, v *vector.Vector, level int8) entries {
	out := entries{e.repetition, vector.Make[int8](a, len(e.rows)), vector.Make[int32](a, len(e.rows))}
	for i, row := range e.rows {
		if row < 0 || v.Nulls != nil && v.Nulls[row] {
			out.definition[i], out.rows[i] = e.definition[i], -1
		} else {
			out.definition[i], out.rows[i] = level, row
		}
	}
	return out
}

// repeat branches each path into the entries of its list.
func (e entries) repeat(a *vector.Arena, spans []vector.Span, inner metadata.Levels) entries {
	total := len(e.rows)
	for _, row := range e.rows {
		if row >= 0 {
			total += max(int(spans[row].Len)-1, 0)
		}
	}
	out := entries{vector.Make[int8](a, total), vector.Make[int8](a, total), vector.Make[int32](a, total)}
	next := 0
	for i, row := range e.rows {
		first := next
		if row < 0 || spans[row].Len == 0 {
			out.definition[next], out.rows[next] = e.definition[i], -1
			next++
		} else {
			for entry := spans[row].Offset; entry < spans[row].End(); entry++ {
				out.repetition[next], out.definition[next], out.rows[next] = inner.Depth, inner.Exists, entry
				next++
			}
		}
		if out.repetition[first] = 0; e.repetition != nil {
			out.repetition[first] = e.repetition[i]
		}
	}
	return out
}
