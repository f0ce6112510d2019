package vector

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Builder makes a flat vector by appending rows. It copies all that it is given, and stores
// integers no wider than they came.
//
// To append an array or a map, append its entries to each [Builder.Child] and call [Builder.EndList].
// To append a struct, append one row to each child and call [Builder.EndStruct].
type Builder struct {
	arena    *Arena
	v        Vector
	children []*Builder
	capacity int
	listed   int32 // The entries that finished lists hold.
}

// NewBuilder returns an empty builder that expects about capacity rows.
func NewBuilder(a *Arena, t types.Type, capacity int) *Builder {
	b := emptyBuilder(a, t, capacity) // Apart, so that this is inlined and a short-lived builder stays on the stack.
	return &b
}

func emptyBuilder(a *Arena, t types.Type, capacity int) Builder {
	b := Builder{arena: a, capacity: capacity, v: Vector{Type: t, Width: uint8(t.Width())}}
	if t.Layout() == types.LayoutInteger {
		b.v.Width = 1
		b.v.SetBounds(math.MaxInt64, math.MinInt64)
	}
	for _, field := range t.Fields {
		child := emptyBuilder(a, field.Type, capacity)
		b.children = append(b.children, &child)
	}
	return b
}

// Len is the number of rows so far.
func (b *Builder) Len() int { return b.v.Len }

// Child builds an array's elements, a map's keys (0) or values (1), or a struct's field.
func (b *Builder) Child(i int) *Builder { return b.children[i] }

// Vector returns the rows so far. Appending more invalidates it.
func (b *Builder) Vector() *Vector { return b.VectorIn(b.arena) }

// VectorIn is [Builder.Vector] with the header in another arena, for a builder that is read many times.
func (b *Builder) VectorIn(a *Arena) *Vector {
	v := b.v.Copy(a)
	if v.Min > v.Max {
		v.Min, v.Max = 0, 0
	}
	if b.children != nil {
		v.Children = a.Vectors(len(b.children))
		for i, child := range b.children {
			v.Children[i] = child.VectorIn(a)
		}
	}
	return v
}

// Reset empties the builder, and keeps its buffers.
func (b *Builder) Reset() {
	b.v.Len, b.v.Data, b.v.Heap, b.listed = 0, b.v.Data[:0], b.v.Heap[:0], 0
	if b.v.Nulls != nil {
		b.v.Nulls = b.v.Nulls[:0]
	}
	for _, child := range b.children {
		child.Reset()
	}
}

// Discard recycles the builder's large buffers ahead of its arena. Nothing may use its rows afterwards.
func (b *Builder) Discard() {
	Discard(b.arena, b.v.Data)
	Discard(b.arena, b.v.Nulls)
	Discard(b.arena, b.v.Heap)
	for _, child := range b.children {
		child.Discard()
	}
}

// ReserveHeap makes room for that many more bytes of long strings.
func (b *Builder) ReserveHeap(size int) {
	b.v.Heap = Extend(b.arena, b.v.Heap, len(b.v.Heap)+size)[:len(b.v.Heap)]
}

// extend adds n rows that are not NULL, and returns their bytes for the caller to fill.
func (b *Builder) extend(n int) []byte {
	start, size := len(b.v.Data), n*int(b.v.Width)
	if b.v.Data == nil {
		b.v.Data = Make[byte](b.arena, max(n, b.capacity)*int(b.v.Width))[:0]
	}
	b.v.Data = Extend(b.arena, b.v.Data, start+size)
	b.v.Len += n
	if b.v.Nulls != nil {
		b.v.Nulls = Grow(b.arena, b.v.Nulls, b.v.Len)
	}
	return b.v.Data[start:]
}

// lastNulls returns the NULL marks of the last n rows.
func (b *Builder) lastNulls(n int) []bool {
	b.v.Nulls = Grow(b.arena, b.v.Nulls, b.v.Len)
	return b.v.Nulls[b.v.Len-n:]
}

func (b *Builder) widen(width int) {
	if width <= int(b.v.Width) {
		return
	}
	wider := Make[byte](b.arena, max(b.v.Len, b.capacity)*width)[:b.v.Len*width]
	convert(wider, width, &b.v)
	Discard(b.arena, b.v.Data)
	b.v.Data, b.v.Width = wider, uint8(width)
}

// AppendNull adds a NULL.
func (b *Builder) AppendNull() {
	clear(b.extend(1))
	b.lastNulls(1)[0] = true
	if b.v.Type.Kind == types.KindStruct {
		for _, field := range b.children {
			field.AppendNull()
		}
	}
}

// NullifyLast makes the last row NULL, for a nested value that turns out to be bad once it is begun.
func (b *Builder) NullifyLast() { b.lastNulls(1)[0] = true }

// AppendInt adds a value of an integer layout: a number, an unscaled decimal, a date or a time.
func (b *Builder) AppendInt(value int64) {
	b.widen(WidthFor(value, value))
	b.v.Min, b.v.Max = min(b.v.Min, value), max(b.v.Max, value)
	wide := [2]int64{value, value >> 63}
	copy(b.extend(1), memory.Cast[byte](wide[:])) // The low bytes come first.
}

// AppendInt128 adds an unscaled decimal.
func (b *Builder) AppendInt128(value decimal.Int128) {
	if value.IsInt64() {
		b.AppendInt(value.Int64())
		return
	}
	b.widen(16)
	b.v.Bounded = false
	memory.Cast[decimal.Int128](b.extend(1))[0] = value
}

// AppendBool adds a boolean.
func (b *Builder) AppendBool(value bool) {
	if value {
		b.AppendInt(1)
	} else {
		b.AppendInt(0)
	}
}

// AppendFloat adds a value of either floating-point type.
func (b *Builder) AppendFloat(value float64) {
	if b.v.Width == 4 {
		memory.Cast[float32](b.extend(1))[0] = float32(value)
	} else {
		memory.Cast[float64](b.extend(1))[0] = value
	}
}

// AppendDuration adds an interval.
func (b *Builder) AppendDuration(value types.Duration) {
	memory.Cast[types.Duration](b.extend(1))[0] = value
}

// AppendString adds a value of a bytes layout.
func (b *Builder) AppendString(value string) {
	memory.Cast[View](b.extend(1))[0] = ViewOf(value, len(b.v.Heap))
	if len(value) > MaxInline {
		copy(b.extendHeap(len(value)), value)
	}
}

// AppendBytes is [Builder.AppendString] for bytes.
func (b *Builder) AppendBytes(value []byte) { b.AppendString(AsString(value)) }

func (b *Builder) extendHeap(size int) []byte {
	start := len(b.v.Heap)
	b.v.Heap = Extend(b.arena, b.v.Heap, start+size)
	return b.v.Heap[start:]
}

// EndList adds an array or a map of the entries appended since the last one.
func (b *Builder) EndList() {
	end := int32(b.children[0].Len())
	memory.Cast[Span](b.extend(1))[0] = Span{b.listed, end - b.listed}
	b.listed = end
}

// EndStruct adds a struct of the last row of each child.
func (b *Builder) EndStruct() { b.extend(1) }
