package vector

import (
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
)

// AppendRow adds one row of v.
func (b *Builder) AppendRow(v *Vector, row int) {
	v, row = v.Locate(row)
	if v.Nulls != nil && v.Nulls[row] {
		b.AppendNull()
		return
	}
	switch v.Type.Layout() {
	case types.LayoutInteger:
		b.AppendInt128(v.Int128At(row))
	case types.LayoutBytes:
		b.AppendString(v.StringAt(row))
	case types.LayoutList:
		b.appendEntries(v, Stored[Span](v)[row])
		b.EndList()
	case types.LayoutStruct:
		for i, field := range b.children {
			field.AppendRow(v.Children[i], row)
		}
		b.EndStruct()
	default:
		copy(b.extend(1), v.Data[row*int(v.Width):])
	}
}

func (b *Builder) appendEntries(list *Vector, span Span) {
	for i, child := range b.children {
		child.AppendRange(list.Children[i], int(span.Offset), int(span.Len))
	}
}

// Append adds all rows of v. Flattening uses the builder's arena, so a builder that outlives many
// batches should be given flat vectors.
func (b *Builder) Append(v *Vector) { b.AppendRange(v, 0, v.Len) }

// AppendRange adds n rows of v from start.
func (b *Builder) AppendRange(v *Vector, start, n int) {
	if n == 0 {
		return
	}
	if v.Form != Flat {
		v, start = Flatten(b.arena, v.Slice(b.arena, start, n)), 0
	}
	part := *v
	part.Len, part.Data = n, v.Data[start*int(v.Width):(start+n)*int(v.Width)]
	if part.Nulls != nil {
		if part.Nulls = v.Nulls[start : start+n]; kernel.Count(part.Nulls) == 0 {
			part.Nulls = nil
		}
	}
	switch v.Type.Layout() {
	case types.LayoutInteger:
		b.appendIntegers(&part)
	case types.LayoutBytes:
		b.appendViews(&part)
	case types.LayoutList:
		b.appendLists(&part)
	case types.LayoutStruct:
		for i, field := range b.children {
			field.AppendRange(v.Children[i], start, n)
		}
		b.extend(n)
	default:
		copy(b.extend(n), part.Data)
	}
	if part.Nulls != nil {
		copy(b.lastNulls(n), part.Nulls)
	}
}

func (b *Builder) appendIntegers(v *Vector) {
	least, greatest, ok := v.Bounds()
	b.v.Min, b.v.Max, b.v.Bounded = min(b.v.Min, least), max(b.v.Max, greatest), b.v.Bounded && ok
	if ok {
		b.widen(WidthFor(least, greatest))
	} else {
		b.widen(16)
	}
	if out := b.extend(v.Len); v.Width == b.v.Width {
		copy(out, v.Data)
	} else {
		convert(out, int(b.v.Width), v)
	}
}

func (b *Builder) appendViews(v *Vector) {
	views := memory.Cast[View](b.extend(v.Len))
	copy(views, Stored[View](v))
	for i, null := range v.Nulls {
		if null {
			views[i] = View{}
		}
	}
	if len(v.Heap) == 0 {
		return
	}
	size := 0
	for i := range views {
		if !views[i].IsInline() {
			size += int(views[i].Len)
		}
	}
	offset := len(b.v.Heap)
	b.extendHeap(size)
	var start, end uint64 // Strings that lie end to end are copied at once.
	for i := range views {
		if view := &views[i]; !view.IsInline() {
			if view.Rest != end {
				offset += copy(b.v.Heap[offset:], v.Heap[start:end])
				start = view.Rest
			}
			end, view.Rest = view.Rest+uint64(view.Len), uint64(offset)+view.Rest-start
		}
	}
	copy(b.v.Heap[offset:], v.Heap[start:end])
}

func (b *Builder) appendLists(v *Vector) {
	var run Span // Entries that lie end to end are copied at once.
	spans := memory.Cast[Span](b.extend(v.Len))
	for i, span := range Stored[Span](v) {
		if v.Nulls != nil && v.Nulls[i] {
			span = Span{}
		}
		if span.Len > 0 && span.Offset != run.End() {
			b.appendEntries(v, run)
			run = Span{Offset: span.Offset}
		}
		spans[i], b.listed, run.Len = Span{b.listed, span.Len}, b.listed+span.Len, run.Len+span.Len
	}
	b.appendEntries(v, run)
}

// Clone returns a copy of v in a that shares nothing with v. A constant stays one; anything else is flat.
func Clone(a *Arena, v *Vector) *Vector {
	if v.Form == Constant {
		b := NewBuilder(a, v.Type, 1)
		b.AppendRow(v, 0)
		return Repeat(a, b.Vector(), 0, v.Len)
	}
	b := NewBuilder(a, v.Type, v.Len)
	b.Append(v)
	return b.Vector()
}
