package vector

import (
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Selection is some of a batch's rows, in order. The zero value selects them all.
type Selection struct {
	// Rows are the positions. They are nil when all rows are selected.
	Rows []int32
	// mask marks the same rows, when it is at hand: a dense selection is applied faster through it.
	mask []bool
}

// Only selects the given rows, even when there are none.
func Only(rows []int32) Selection {
	if rows == nil {
		rows = []int32{}
	}
	return Selection{Rows: rows}
}

// Select returns the rows that a mask marks.
func Select(a *Arena, mask []bool) Selection {
	rows := Make[int32](a, len(mask))
	n := kernel.Rows(rows, mask)
	if n == len(mask) {
		return Selection{}
	}
	return Selection{Rows: rows[:n], mask: mask}
}

// SelectOthers returns the rows that a mask does not mark. A nil mask marks none.
func SelectOthers(a *Arena, mask []bool) Selection {
	others := Make[bool](a, len(mask))
	kernel.Not(others, mask)
	return Select(a, others)
}

// Positions returns the selected rows out of total, even when they are all.
func (s Selection) Positions(a *Arena, total int) []int32 {
	if s.IsAll() {
		return Sequence(a, 0, total)
	}
	return s.Rows
}

// CountsBefore returns, for each of total rows and for their end, the number of selected rows before it.
func (s Selection) CountsBefore(a *Arena, total int) []int32 {
	before := Zeroed[int32](a, total+1)
	for _, row := range s.Positions(a, total) {
		before[row+1] = 1
	}
	for i := range total {
		before[i+1] += before[i]
	}
	return before
}

// Numbers returns the selected ones of some numbers.
func (s Selection) Numbers(a *Arena, numbers []int32) []int32 {
	return Stored[int32](s.Apply(a, Wrap(a, types.Int32, numbers)))
}

// IsAll reports whether every row is selected.
func (s Selection) IsAll() bool { return s.Rows == nil }

// Len is the number of rows selected out of total.
func (s Selection) Len(total int) int {
	if s.IsAll() {
		return total
	}
	return len(s.Rows)
}

// Then returns the rows of s that next, a selection among them, keeps.
func (s Selection) Then(a *Arena, next Selection) Selection {
	switch {
	case s.IsAll():
		return next
	case next.IsAll():
		return s
	case len(next.Rows) == 0:
		return Only(nil)
	}
	rows := Make[int32](a, len(next.Rows))
	kernel.Gather(rows, s.Rows, next.Rows)
	return Selection{Rows: rows}
}

// Apply returns the selected rows of v.
func (s Selection) Apply(a *Arena, v *Vector) *Vector {
	if s.IsAll() {
		return v
	}
	if n := len(s.Rows); s.mask != nil && n > 0 && int(s.Rows[n-1]-s.Rows[0]) == n-1 { // As a range of an ordered column leaves them.
		return v.Slice(a, int(s.Rows[0]), n)
	}
	// Compressing costs by the byte of input, and gathering by the row of output.
	const bytesPerGather = 24
	if s.mask == nil || v.Form == Constant || v.Width == 0 || v.Width > 8 || len(s.Rows)*bytesPerGather < len(v.Data) {
		return Take(a, v, s.Rows)
	}
	out := v.Copy(a)
	out.Len, out.Data = len(s.Rows), compress(a, v.Data, v.Width, s.mask)
	if v.Nulls != nil {
		out.Nulls = memory.Cast[bool](compress(a, memory.Cast[byte](v.Nulls), 1, s.mask))
	}
	return out
}

func compress(a *Arena, data []byte, width uint8, mask []bool) []byte {
	out := Make[byte](a, len(data))
	var n int
	switch width {
	case 1:
		n = kernel.Compress(memory.Cast[int8](out), memory.Cast[int8](data), mask)
	case 2:
		n = kernel.Compress(memory.Cast[int16](out), memory.Cast[int16](data), mask)
	case 4:
		n = kernel.Compress(memory.Cast[int32](out), memory.Cast[int32](data), mask)
	default:
		n = kernel.Compress(memory.Cast[int64](out), memory.Cast[int64](data), mask)
	}
	return out[:n*int(width)]
}

// Sequence returns n consecutive row numbers from start.
func Sequence(a *Arena, start, n int) []int32 {
	rows := Make[int32](a, n)
	for i := range rows {
		rows[i] = int32(start + i)
	}
	return rows
}
