package aggregate

import (
	"math"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Groups is all the rows of some groups. Those of each lie together, in the order that they came.
type Groups struct {
	Spans []vector.Span
	// Args has the aggregate's arguments, flat or constant. They share memory that a result must not point into.
	Args []*vector.Vector
}

// Numbers returns the number of each row's group.
func (g Groups) Numbers(a *vector.Arena) []int32 {
	return g.spread(a, vector.Sequence(a, 0, len(g.Spans)))
}

// spread repeats labels[i] for each row of group i.
func (g Groups) spread(a *vector.Arena, labels []int32) []int32 {
	spread := vector.Make[int32](a, g.Args[0].Len)
	for i, span := range g.Spans {
		kernel.Fill(spread[span.Offset:span.End()], labels[i])
	}
	return spread
}

// Finish computes a result for each group from all its rows.
type Finish func(c *function.Context, groups Groups) (*vector.Vector, error)

// Gather returns the code of an aggregate that needs all of a group's rows at once.
func Gather(call *function.Call, result types.Type, finish Finish) function.Implementation {
	return function.Implementation{Result: result, NewAccumulator: func(state *vector.Arena) function.Accumulator {
		g := &gathered{state: state, finish: finish, constants: call.Constants, columns: make([]*vector.Builder, len(call.Args))}
		for i, t := range call.Args {
			if call.Constants[i] == nil {
				g.columns[i] = vector.NewBuilder(state, t, 0)
			}
		}
		return g
	}}
}

// GatherWeighted returns a call's [function.Implementation.Weighted], whose groups have the weights as a last argument.
func GatherWeighted(call *function.Call, finish Finish) func(*vector.Arena) function.Accumulator {
	weighted := &function.Call{Args: append(slices.Clone(call.Args), types.Int64), Constants: append(slices.Clone(call.Constants), nil)}
	return Gather(weighted, types.Type{}, finish).NewAccumulator
}

// gathered appends rows as they come, and sorts them into groups only when they are asked for.
type gathered struct {
	state  *vector.Arena
	finish Finish
	// Each argument has a constant or a column.
	constants []*vector.Vector
	columns   []*vector.Builder
	// owners has each row's group.
	owners []int32
	groups int

	// Group g has the rows members[starts[g]:starts[g+1]]. The first reader makes this index,
	// on the Go heap, since readers may not use the arena.
	indexing        sync.Mutex
	starts, members []int32
}

func (g *gathered) Grow(groups int) { g.groups = max(g.groups, groups) }

func (g *gathered) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	held := len(g.owners)
	if held+len(groups) > math.MaxInt32 {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "an aggregate cannot keep more than %d rows", math.MaxInt32)
	}
	g.owners = vector.Extend(g.state, g.owners, held+len(groups))
	copy(g.owners[held:], groups)
	for i, column := range g.columns {
		if column != nil {
			column.Append(vector.Flatten(c.Arena, args[i]))
		}
	}
	return nil
}

func (g *gathered) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	rows := other.(*gathered).rowsOf(c.Arena, from)
	return g.Add(c, rows.spread(c.Arena, into), rows.Args)
}

func (g *gathered) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	return g.finish(c, g.rowsOf(c.Arena, vector.Sequence(c.Arena, start, n)))
}

func (g *gathered) rowsOf(a *vector.Arena, groups []int32) Groups {
	g.index()
	result, total := Groups{Spans: vector.Make[vector.Span](a, len(groups)), Args: a.Vectors(len(g.columns))}, int32(0)
	for i, group := range groups {
		result.Spans[i] = vector.Span{Offset: total, Len: g.starts[group+1] - g.starts[group]}
		total = result.Spans[i].End()
	}
	rows := vector.Make[int32](a, int(total))[:0]
	for _, group := range groups {
		rows = append(rows, g.members[g.starts[group]:g.starts[group+1]]...)
	}
	for i, column := range g.columns {
		if column == nil {
			result.Args[i] = vector.Repeat(a, g.constants[i], 0, len(rows))
		} else {
			result.Args[i] = vector.Take(a, column.VectorIn(a), rows)
		}
	}
	return result
}

// index does a counting sort of the rows by group, unless nothing has changed since the last.
func (g *gathered) index() {
	g.indexing.Lock()
	defer g.indexing.Unlock()
	if len(g.starts) == g.groups+1 && len(g.members) == len(g.owners) {
		return
	}
	// Each count goes two places up, so that after placing the rows it has moved to where its group starts.
	next := make([]int32, g.groups+2)
	for _, group := range g.owners {
		next[group+2]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	g.members = make([]int32, len(g.owners))
	for row, group := range g.owners {
		g.members[next[group+1]] = int32(row)
		next[group+1]++
	}
	g.starts = next[:g.groups+1]
}
