package function

import (
	"errors"

	"github.com/emberhouse/emberhouse/sql/vector"
)

// WindowKernel computes a value for each row of some whole partitions, or of part of one, in window order.
// The arguments have any form, and may hold NULLs.
type WindowKernel func(c *Context, rows *WindowRows, args []*vector.Vector) (*vector.Vector, error)

// ErrNeedsMoreRows is how a [WindowKernel] asks to be shown more of a partition.
var ErrNeedsMoreRows = errors.New("a window function reaches past the rows in hand")

// Hidden counts what a partition has on one side of the rows in hand.
type Hidden struct {
	// Peers are those of the Rows that tie with the nearest row in hand.
	Rows, Peers int64
	// Groups counts the whole groups of peers. It is known only of what comes before.
	Groups int64
}

// WindowRows says how the rows in hand relate to each other.
type WindowRows struct {
	Len int
	// Partitions and Peers list where each partition and each group of equal order keys starts, and then Len.
	Partitions, Peers []int32
	// Frames returns each row's frame. It is in one piece, or with EXCLUDE in several, in order.
	Frames func() ([]Frames, error)
	// Before and After are zero unless the rows are part of one partition. Then only the values for the rows from
	// First up to End are wanted.
	Before, After Hidden
	First, End    int
}

// Frames has a range of rows, [Starts[i], Ends[i]), for each i. No end is below its start.
type Frames struct{ Starts, Ends []int32 }

// Among returns the frames as ranges of just the selected rows, out of total.
func (f Frames) Among(a *vector.Arena, rows vector.Selection, total int) Frames {
	if rows.IsAll() {
		return f
	}
	before := rows.CountsBefore(a, total)
	return Frames{vector.Selection{Rows: f.Starts}.Numbers(a, before), vector.Selection{Rows: f.Ends}.Numbers(a, before)}
}

// Sliding is an [Accumulator] that can fill overlapping frames in constant time each.
type Sliding interface {
	// AddFrames takes the rows of frame i into group i, which is empty. Starts ascend, and so do ends.
	AddFrames(c *Context, frames Frames, args []*vector.Vector)
}
