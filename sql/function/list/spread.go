package list

import (
	"iter"

	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A Cell is one value among a row's arguments.
type Cell struct {
	Vector *vector.Vector
	Row    int
	write  output.Appender
}

// IsNull reports whether the value is NULL.
func (c Cell) IsNull() bool { return c.Vector.IsNull(c.Row) }

// Append appends the text of a value that is not NULL.
func (c Cell) Append(dst []byte) []byte { return c.write(dst, c.Vector, c.Row) }

// A Spread reads a call's trailing arguments, of any types, as a row of cells. The elements of an
// array marked VARIADIC count as arguments.
type Spread struct {
	first   int
	writers []output.Appender
	opened  []bool
}

// NewSpread reads the arguments from first on, and writes them with the appenders that writer picks.
// With openArrays set, every array among them is spread.
func NewSpread(call *function.Call, first int, openArrays bool, writer func(types.Type) output.Appender) Spread {
	s := Spread{first: first}
	for i, t := range call.Args[first:] {
		opened := t.Kind == types.KindArray && (openArrays || call.Variadic && first+i == len(call.Args)-1)
		if opened {
			t = t.Element()
		}
		write := writer(t)
		if constant := call.Constants[first+i]; constant != nil && !opened && !constant.IsNull(0) {
			text := write(nil, constant, 0)
			write = func(dst []byte, _ *vector.Vector, _ int) []byte { return append(dst, text...) }
		}
		s.writers, s.opened = append(s.writers, write), append(s.opened, opened)
	}
	return s
}

// Cells yields one row's values.
func (s *Spread) Cells(args []*vector.Vector, row int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for i, v := range args[s.first:] {
			span := vector.Span{Offset: int32(row), Len: 1}
			if s.opened[i] {
				if v.IsNull(row) {
					continue
				}
				var children []*vector.Vector
				span, children = v.ListAt(row)
				v = children[0]
			}
			for at := span.Offset; at < span.End(); at++ {
				if !yield(Cell{v, int(at), s.writers[i]}) {
					return
				}
			}
		}
	}
}

// Collect returns one row's values in a reused slice.
func (s *Spread) Collect(cells []Cell, args []*vector.Vector, row int) []Cell {
	cells = cells[:0]
	for cell := range s.Cells(args, row) {
		cells = append(cells, cell)
	}
	return cells
}

// IsNullArray reports whether a row's last argument is a spread array that is NULL.
func (s *Spread) IsNullArray(args []*vector.Vector, row int) bool {
	return len(s.opened) > 0 && s.opened[len(s.opened)-1] && args[len(args)-1].IsNull(row)
}
