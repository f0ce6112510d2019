package statistic

import (
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// overFrames computes an aggregate for each of some frames. A frame is in pieces, each of which only moves forward.
type overFrames func(c *function.Context, pieces []function.Frames, args []*vector.Vector) (*vector.Vector, error)

// following is an accumulator that can also follow a moving frame, in logarithmic time a row.
type following struct {
	function.Accumulator
	compute overFrames
}

func (compute overFrames) besides(gather func(*vector.Arena) function.Accumulator) func(*vector.Arena) function.Accumulator {
	return func(state *vector.Arena) function.Accumulator { return &following{gather(state), compute} }
}

func (f *following) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	return f.Accumulator.Merge(c, other.(*following).Accumulator, from, into)
}

// OverFrames is what a window looks for.
func (f *following) OverFrames(c *function.Context, pieces []function.Frames, args []*vector.Vector) (*vector.Vector, error) {
	return f.compute(c, pieces, args)
}

// extent is the rows of one frame after another.
type extent struct {
	pieces []function.Frames
	// reached has the rows of each piece, and rows their number.
	reached []struct{ start, end int32 }
	rows    int64
}

func extentOf(pieces []function.Frames) extent {
	return extent{pieces: pieces, reached: make([]struct{ start, end int32 }, len(pieces))}
}

func (e *extent) frames() int { return len(e.pieces[0].Starts) }

// moveTo goes forward to a frame, and reports each row that comes in by 1, and each that leaves by -1.
func (e *extent) moveTo(frame int, change func(row, by int32)) {
	e.rows = 0
	for i, piece := range e.pieces {
		at := &e.reached[i]
		for ; at.end < piece.Ends[frame]; at.end++ {
			change(at.end, 1)
		}
		for ; at.start < piece.Starts[frame]; at.start++ {
			change(at.start, -1)
		}
		e.rows += int64(at.end - at.start)
	}
}

func (e *extent) count() int64 { return e.rows }
