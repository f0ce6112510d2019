package vector

import "github.com/emberhouse/emberhouse/sql/types"

// DefaultBatchSize is the number of rows at which a few columns stay in the fastest caches while
// the cost of a call is spread thin.
const DefaultBatchSize = 4096

// Batch is some rows, as columns of equal length. It may have no columns.
type Batch struct {
	Len     int
	Columns []*Vector
}

// Map returns a batch of n rows whose columns are those of b, each passed through change.
func (b Batch) Map(a *Arena, n int, change func(*Vector) *Vector) Batch {
	out := Batch{Len: n, Columns: a.Vectors(len(b.Columns))}
	for i, column := range b.Columns {
		out.Columns[i] = change(column)
	}
	return out
}

// Slice returns n rows from start, without copying them.
func (b Batch) Slice(a *Arena, start, n int) Batch {
	return b.Map(a, n, func(v *Vector) *Vector { return v.Slice(a, start, n) })
}

// Take returns the given rows, in that order.
func (b Batch) Take(a *Arena, rows []int32) Batch {
	return b.Map(a, len(rows), func(v *Vector) *Vector { return Take(a, v, rows) })
}

// Filter returns the selected rows.
func (b Batch) Filter(a *Arena, rows Selection) Batch {
	if rows.IsAll() {
		return b
	}
	return b.Map(a, len(rows.Rows), func(v *Vector) *Vector { return rows.Apply(a, v) })
}

// Flatten returns the batch with every column flat.
func (b Batch) Flatten(a *Arena) Batch { return Batch{b.Len, flattenAll(a, b.Columns)} }

// Clone returns a copy in a that shares nothing with b.
func (b Batch) Clone(a *Arena) Batch {
	return b.Map(a, b.Len, func(v *Vector) *Vector { return Clone(a, v) })
}

// Size is the number of bytes in the columns' buffers.
func (b Batch) Size() int {
	size := 0
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// RowSize estimates the bytes of one flat row, at least 1. It samples strings, since a heap may serve many more rows.
func (b Batch) RowSize() int {
	size := 1
	for _, column := range b.Columns {
		size += column.rowSize()
	}
	return size
}

func (v *Vector) rowSize() int {
	const samples = 8
	switch {
	case v.Len == 0:
		return 0
	case v.Type.IsNested() && v.Form == Dictionary:
		return v.Dict.rowSize()
	case v.Type.Kind == types.KindStruct:
		return Batch{Columns: v.Children}.RowSize()
	case !v.Type.IsNested() && v.Type.Layout() != types.LayoutBytes:
		return int(v.Width)
	}
	total := 0
	for i := range samples {
		if row := i * v.Len / samples; v.IsNull(row) {
			continue
		} else if !v.Type.IsNested() {
			total += len(v.StringAt(row))
		} else {
			span, _ := v.ListAt(row)
			total += int(span.Len)
		}
	}
	if v.Type.IsNested() {
		total *= Batch{Columns: v.Children}.RowSize()
	}
	return int(v.Width) + total/samples
}

// Pick returns the columns at the given positions.
func (b Batch) Pick(a *Arena, positions []int) Batch {
	columns := a.Vectors(len(positions))
	for i, position := range positions {
		columns[i] = b.Columns[position]
	}
	return Batch{b.Len, columns}
}

// With returns the batch with more columns after its own.
func (b Batch) With(a *Arena, more ...*Vector) Batch {
	columns := a.Vectors(len(b.Columns) + len(more))
	copy(columns[copy(columns, b.Columns):], more)
	return Batch{b.Len, columns}
}

// Types returns the type of each column.
func (b Batch) Types() []types.Type {
	all := make([]types.Type, len(b.Columns))
	for i, column := range b.Columns {
		all[i] = column.Type
	}
	return all
}
