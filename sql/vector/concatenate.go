package vector

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Concatenation joins vectors end to end. Unlike a [Builder] it lays the result out first, so that
// different goroutines may copy the parts.
type Concatenation struct {
	// Result is whole once every part has been copied.
	Result *Vector
	parts  []*Vector
	// rows and bytes say where each part begins in the result and in its heap.
	rows, bytes []int
}

// NewConcatenation takes flat parts of a type that is not nested, each with a heap of its own.
func NewConcatenation(a *Arena, t types.Type, parts []*Vector) Concatenation {
	v := a.header()
	*v = Vector{Type: t, Width: uint8(t.Width())}
	c := Concatenation{Result: v, parts: parts, rows: Make[int](a, len(parts)), bytes: Make[int](a, len(parts))}
	heap, hasNulls := 0, false
	for i, part := range parts {
		c.rows[i], c.bytes[i] = v.Len, heap
		v.Len, heap, hasNulls = v.Len+part.Len, heap+len(part.Heap), hasNulls || part.Nulls != nil
	}
	if t.Layout() == types.LayoutInteger {
		v.boundBy(parts)
	}
	if v.Data, v.Heap = Make[byte](a, v.Len*int(v.Width)), Make[byte](a, heap); hasNulls {
		v.Nulls = Make[bool](a, v.Len)
	}
	return c
}

// boundBy gives v the bounds, and the least width, that hold the values of all parts.
func (v *Vector) boundBy(parts []*Vector) {
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, part := range parts {
		low, high, ok := part.Bounds()
		if !ok {
			v.Width = 16
			return
		}
		if kernel.Count(part.Nulls) < part.Len {
			least, greatest = min(least, low), max(greatest, high)
		}
	}
	if least > greatest {
		least, greatest = 0, 0
	}
	v.Width = uint8(WidthFor(least, greatest))
	v.SetBounds(least, greatest)
}

// Copy puts a part in its place.
func (c Concatenation) Copy(i int) {
	part, all, start := c.parts[i], c.Result, c.rows[i]
	out := all.Data[start*int(all.Width) : (start+part.Len)*int(all.Width)]
	if part.Width == all.Width {
		copy(out, part.Data)
	} else {
		convert(out, int(all.Width), part)
	}
	if all.Nulls != nil {
		nulls := all.Nulls[start : start+part.Len]
		clear(nulls[copy(nulls, part.Nulls):])
	}
	if copy(all.Heap[c.bytes[i]:], part.Heap) > 0 {
		views := memory.Cast[View](out)
		for row := range views {
			if !views[row].IsInline() {
				views[row].Rest += uint64(c.bytes[i])
			}
		}
	}
}
