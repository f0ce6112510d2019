package vector

import (
	"cmp"
	"strings"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
)

// NullOrder says whether NULL sorts below or above every value.
type NullOrder int

// The null orders. PostgreSQL's NULL is greatest and Spark's is least.
const (
	NullsGreatest NullOrder = 1
	NullsLeast    NullOrder = -1
)

// Compare orders row i of left against row j of right, which has the same type. Two NULLs are equal,
// at any depth. So are two NaNs, which are above all other numbers.
func Compare(left *Vector, i int, right *Vector, j int, nulls NullOrder) int {
	left, i = left.Locate(i)
	right, j = right.Locate(j)
	switch leftNull, rightNull := left.Nulls != nil && left.Nulls[i], right.Nulls != nil && right.Nulls[j]; {
	case leftNull && rightNull:
		return 0
	case leftNull:
		return int(nulls)
	case rightNull:
		return -int(nulls)
	}
	switch left.Type.Layout() {
	case types.LayoutInteger:
		return left.Int128At(i).Compare(right.Int128At(j))
	case types.LayoutFloat32, types.LayoutFloat64:
		return cmp.Compare(kernel.FloatRank(left.FloatAt(i)), kernel.FloatRank(right.FloatAt(j)))
	case types.LayoutInterval:
		return left.DurationAt(i).Compare(right.DurationAt(j))
	case types.LayoutBytes:
		if left.Type.Kind == types.KindJSONB {
			return jsontext.Compare(AsBytes(left.StringAt(i)), AsBytes(right.StringAt(j)))
		}
		return strings.Compare(left.StringAt(i), right.StringAt(j))
	case types.LayoutStruct:
		return compareChildren(left, i, right, j, nulls)
	}
	a, b := Stored[Span](left)[i], Stored[Span](right)[j]
	for k := range min(a.Len, b.Len) {
		if order := compareChildren(left, int(a.Offset+k), right, int(b.Offset+k), nulls); order != 0 {
			return order
		}
	}
	return cmp.Compare(a.Len, b.Len)
}

func compareChildren(left *Vector, i int, right *Vector, j int, nulls NullOrder) int {
	for k, child := range left.Children {
		if order := Compare(child, i, right.Children[k], j, nulls); order != 0 {
			return order
		}
	}
	return 0
}

// Same marks the rows where two vectors of one type are not distinct: equal, or both NULL.
func Same(a *Arena, left, right *Vector) []bool {
	left, right = Flatten(a, left), Flatten(a, right)
	same := Equal(a, left, right)
	for i, null := range Either(a, left.Nulls, right.Nulls) {
		if null {
			same[i] = left.IsNull(i) && right.IsNull(i)
		}
	}
	return same
}

// Equal marks the rows where two vectors of one type are equal. Where either is NULL the mark is arbitrary.
func Equal(a *Arena, left, right *Vector) []bool {
	left, right = Ranked(a, left), Ranked(a, right)
	left, right = Flatten(a, left), Flatten(a, right)
	out := Make[bool](a, left.Len)
	switch layout, width := left.Type.Layout(), max(left.Width, right.Width); {
	case layout == types.LayoutBytes:
		equalStrings(a, out, ReadStrings(a, left), ReadStrings(a, right))
	case layout == types.LayoutStruct:
		kernel.Fill(out, true)
		for k := range left.Children {
			kernel.And(out, out, Same(a, left.field(a, k), right.field(a, k)))
		}
	case layout == types.LayoutList:
		equalLists(a, out, left, right)
	case width == 1:
		kernel.Equal(out, Read[int8](a, left), Read[int8](a, right))
	case width == 2:
		kernel.Equal(out, Read[int16](a, left), Read[int16](a, right))
	case width == 4:
		kernel.Equal(out, Read[int32](a, left), Read[int32](a, right))
	case width == 8:
		kernel.Equal(out, Read[int64](a, left), Read[int64](a, right))
	default:
		values, others := Read[decimal.Int128](a, left), Read[decimal.Int128](a, right)
		for i := range out {
			out[i] = values[i] == others[i]
		}
	}
	return out
}

// field returns a flat struct's field, NULL where the struct is, so that what lies under a NULL is never read.
func (v *Vector) field(a *Arena, k int) *Vector { return WithNulls(a, v.Children[k], v.Nulls) }

// equalLists compares the first entries of all rows that may still be equal, then the second, and so on.
// Long lists are finished a row at a time, which bounds the scratch space.
func equalLists(a *Arena, out []bool, left, right *Vector) {
	const entriesTogether = 8
	spans, others := Stored[Span](left)[:len(out)], Stored[Span](right)[:len(out)]
	for i := range out {
		out[i] = spans[i].Len == others[i].Len
	}
	if nulls := Either(a, left.Nulls, right.Nulls); nulls != nil {
		kernel.AndNot(out, out, nulls)
	}
	rows, entries, otherEntries := Make[int32](a, len(out)), Make[int32](a, len(out)), Make[int32](a, len(out))
	for k := int32(0); k < entriesTogether; k++ {
		n := 0
		for _, row := range rows[:kernel.Rows(rows, out)] {
			if k < spans[row].Len {
				rows[n], entries[n], otherEntries[n] = row, spans[row].Offset+k, others[row].Offset+k
				n++
			}
		}
		if n == 0 {
			return
		}
		for c, child := range left.Children {
			for i, isSame := range Same(a, Take(a, child, entries[:n]), Take(a, right.Children[c], otherEntries[:n])) {
				out[rows[i]] = isSame && out[rows[i]]
			}
		}
	}
	for _, row := range rows[:kernel.Rows(rows, out)] {
		if spans[row].Len > entriesTogether {
			out[row] = Compare(left, int(row), right, int(row), NullsGreatest) == 0
		}
	}
}

// equalStrings settles what it can from the views, without a branch, and then reads the heaps for the rest.
func equalStrings(a *Arena, out []bool, left, right Strings) {
	views, others, unsettled := left.Views[:len(out)], right.Views[:len(out)], Make[bool](a, len(out))[:len(out)]
	for i := range out {
		view, other := &views[i], &others[i]
		differs, isLong := uint64((view.Len^other.Len)|(view.Prefix^other.Prefix)), uint64(MaxInline-int64(view.Len))>>63
		out[i], unsettled[i] = differs|(view.Rest^other.Rest) == 0, differs|(isLong^1) == 0
	}
	for _, row := range Select(a, unsettled).Positions(a, len(out)) {
		view, other := &views[row], &others[row]
		out[row] = string(left.Heap[view.Rest:][:view.Len]) == string(right.Heap[other.Rest:][:view.Len])
	}
}

// Less marks the rows where left is below right. Where either is NULL the mark is arbitrary.
// The null order applies inside nested values.
func Less(a *Arena, left, right *Vector, nulls NullOrder) []bool {
	left, right = Ranked(a, left), Ranked(a, right)
	left, right = Flatten(a, left), Flatten(a, right)
	out := Make[bool](a, left.Len)
	switch layout, width := left.Type.Layout(), max(left.Width, right.Width); {
	case layout == types.LayoutBytes:
		values, others := ReadStrings(a, left), ReadStrings(a, right)
		for i := range out {
			out[i] = values.At(i) < others.At(i)
		}
	case layout == types.LayoutStruct:
		lessStructs(a, out, left, right, nulls)
	case layout != types.LayoutInteger:
		for i := range out {
			out[i] = Compare(left, i, right, i, nulls) < 0
		}
	case width == 1:
		kernel.Less(out, Read[int8](a, left), Read[int8](a, right))
	case width == 2:
		kernel.Less(out, Read[int16](a, left), Read[int16](a, right))
	case width == 4:
		kernel.Less(out, Read[int32](a, left), Read[int32](a, right))
	case width == 8:
		kernel.Less(out, Read[int64](a, left), Read[int64](a, right))
	default:
		values, others := Read[decimal.Int128](a, left), Read[decimal.Int128](a, right)
		for i := range out {
			out[i] = values[i].Less(others[i])
		}
	}
	return out
}

// lessStructs goes from the last field to the first, each of which overrules those after it where it differs.
func lessStructs(a *Arena, out []bool, left, right *Vector, nulls NullOrder) {
	clear(out)
	for k := len(left.Children) - 1; k >= 0; k-- {
		field, other := left.field(a, k), right.field(a, k)
		less := Less(a, field, other, nulls)
		for i, null := range Either(a, field.Nulls, other.Nulls) {
			if null {
				less[i] = Compare(field, i, other, i, nulls) < 0
			}
		}
		kernel.And(out, out, Same(a, field, other))
		kernel.Or(out, out, less)
	}
}

// InRange marks the rows of an integer vector that lie in [low, high]. A NULL's mark is arbitrary.
func InRange(a *Arena, v *Vector, low, high int64) []bool {
	v = Flatten(a, v)
	out := Make[bool](a, v.Len)
	least, greatest, ok := v.Bounds()
	if !ok {
		for i, value := range Stored[decimal.Int128](v) {
			out[i] = value.IsInt64() && value.Int64() >= low && value.Int64() <= high
		}
		return out
	}
	low, high = max(low, least), min(high, greatest)
	switch {
	case low > high || low == least && high == greatest:
		kernel.Fill(out, low <= high)
	case WidthFor(low, high) > int(v.Width) || v.Width >= 8:
		kernel.InRange(out, Read[int64](a, v), low, high)
	case v.Width == 1:
		kernel.InRange(out, Stored[int8](v), int8(low), int8(high))
	case v.Width == 2:
		kernel.InRange(out, Stored[int16](v), int16(low), int16(high))
	default:
		kernel.InRange(out, Stored[int32](v), int32(low), int32(high))
	}
	return out
}
