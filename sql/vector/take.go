package vector

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Slice returns n rows from start, without copying them.
func (v *Vector) Slice(a *Arena, start, n int) *Vector {
	switch {
	case start == 0 && n == v.Len:
		return v
	case v.Form == Constant:
		return Repeat(a, v, 0, n)
	}
	return v.slice(a, start, n)
}

func (v *Vector) slice(a *Arena, start, n int) *Vector {
	part := v.Copy(a)
	part.Len, part.Data = n, v.Data[start*int(v.Width):(start+n)*int(v.Width)]
	if v.Nulls != nil {
		part.Nulls = v.Nulls[start : start+n]
	}
	if v.hasFields() {
		part.Children = a.Vectors(len(v.Children))
		for i, field := range v.Children {
			part.Children[i] = field.slice(a, start, n)
		}
	}
	return part
}

// hasFields reports whether the children have a row for each stored value.
func (v *Vector) hasFields() bool { return v.Type.Kind == types.KindStruct && v.Form != Dictionary }

// Take returns the given rows of v, in that order. They must be in range. The result keeps v's form,
// and shares its heap, list entries and dictionary.
func Take[I kernel.Int](a *Arena, v *Vector, rows []I) *Vector {
	if v.Form == Constant {
		return Repeat(a, v, 0, len(rows))
	}
	return gather(a, v, rows)
}

// gather picks stored values, or codes.
func gather[I kernel.Int](a *Arena, v *Vector, slots []I) *Vector {
	out := roomLike(a, v, len(slots))
	gatherAt(out, 0, v, slots)
	return out
}

// roomLike returns a vector that has room for n of v's stored values, or codes.
func roomLike(a *Arena, v *Vector, n int) *Vector {
	out := v.Copy(a)
	if out.Len, out.Data = n, Make[byte](a, n*int(v.Width)); v.Nulls != nil {
		out.Nulls = Make[bool](a, n)
	}
	if v.hasFields() {
		out.Children = a.Vectors(len(v.Children))
		for i, field := range v.Children {
			out.Children[i] = roomLike(a, field, n)
		}
	}
	return out
}

// gatherAt fills the rows of out from start on.
func gatherAt[I kernel.Int](out *Vector, start int, v *Vector, slots []I) {
	end := start + len(slots)
	switch v.Width {
	case 1:
		kernel.Gather(Stored[int8](out)[start:end], Stored[int8](v), slots)
	case 2:
		kernel.Gather(Stored[int16](out)[start:end], Stored[int16](v), slots)
	case 4:
		kernel.Gather(Stored[int32](out)[start:end], Stored[int32](v), slots)
	case 8:
		kernel.Gather(Stored[int64](out)[start:end], Stored[int64](v), slots)
	case 16:
		kernel.Gather(Stored[View](out)[start:end], Stored[View](v), slots)
	}
	if v.Nulls != nil {
		kernel.Gather(out.Nulls[start:end], v.Nulls, slots)
	}
	if v.hasFields() {
		for i, field := range v.Children {
			gatherAt(out.Children[i], start, field, slots)
		}
	}
}

// NoRow stands in a list of rows for a NULL.
const NoRow = -1

// TakeOrNull is [Take] where [NoRow] gives NULL.
func TakeOrNull(a *Arena, v *Vector, rows []int32) *Vector {
	switch {
	case len(rows) == 0:
		return NewBuilder(a, v.Type, 0).Vector()
	case !slices.Contains(rows, NoRow):
		return Take(a, v, rows)
	case v.Len == 0:
		return Flatten(a, NewNulls(a, v.Type, len(rows)))
	}
	safe, nulls := Make[int32](a, len(rows)), Make[bool](a, len(rows))
	for i, row := range rows {
		safe[i], nulls[i] = max(row, 0), row == NoRow
	}
	return WithNulls(a, Take(a, v, safe), nulls)
}
