package aggregate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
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
func (g Groups) Numbers(c *function.Context) ([]int32, error) {
	return g.spread(c, vector.Sequence(c.Arena, 0, len(g.Spans)))
}

// spread repeats labels[i] for each row of group i.
func (g Groups) spread(c *function.Context, labels []int32) ([]int32, error) {
	spread := vector.Make[int32](c.Arena, g.Args[0].Len)
	return spread, inSpans(c.Context, g.Spans, len(spread), func(group int, start, end int32) { kernel.Fill(spread[start:end], labels[group]) })
}

func inSpans(ctx context.Context, spans []vector.Span, rows int, work func(span int, start, end int32)) error {
	return vector.InPieces(ctx, rows, func(span int) int32 { return spans[span].End() }, work)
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
	err := g.checkRoom(len(groups))
	if err == nil {
		g.add(c.Arena, groups, args)
	}
	return err
}

func (g *gathered) checkRoom(rows int) error {
	if len(g.owners)+rows > math.MaxInt32 {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "an aggregate cannot keep more than %d rows", math.MaxInt32)
	}
	return nil
}

func (g *gathered) add(a *vector.Arena, groups []int32, args []*vector.Vector) {
	held := len(g.owners)
	g.owners = vector.Extend(g.state, g.owners, held+len(groups))
	copy(g.owners[held:], groups)
	for i, column := range g.columns {
		if column != nil {
			column.Append(vector.Flatten(a, args[i]))
		}
	}
}

func (g *gathered) Merge(c *function.Context, other function.Accumulator, from, into []int32) error {
	rows, err := other.(*gathered).rowsOf(c, from)
	if err != nil {
		return err
	}
	owners, err := rows.spread(c, into)
	if err = cmp.Or(err, g.checkRoom(len(owners))); err != nil {
		return err
	}
	args := vector.Batch{Len: len(owners), Columns: rows.Args}
	return vector.InStretches(c.Context, len(owners), func(start, end int) {
		g.add(c.Arena, owners[start:end], args.Slice(c.Arena, start, end-start).Columns)
	})
}

func (g *gathered) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	rows, err := g.rowsOf(c, vector.Sequence(c.Arena, start, n))
	if err != nil {
		return nil, err
	}
	return g.finish(c, rows)
}

func (g *gathered) rowsOf(c *function.Context, groups []int32) (Groups, error) {
	a := c.Arena
	result := Groups{Spans: vector.Make[vector.Span](a, len(groups)), Args: a.Vectors(len(g.columns))}
	rows, err := g.locate(c, groups, result.Spans)
	for i := 0; i < len(g.columns) && err == nil; i++ {
		switch column := g.columns[i]; {
		case column == nil:
			result.Args[i] = vector.Repeat(a, g.constants[i], 0, rows.Len(len(g.owners)))
		case rows.IsAll():
			result.Args[i] = column.VectorIn(a)
		default:
			result.Args[i], err = vector.TakeInStretches(c.Context, a, column.VectorIn(a), rows.Rows)
		}
	}
	return result, err
}

// locate lists the rows of some groups, and sets where each group's are in that list.
func (g *gathered) locate(c *function.Context, groups []int32, spans []vector.Span) (vector.Selection, error) {
	if g.groups == 1 && len(groups) == 1 {
		spans[0] = vector.Span{Len: int32(len(g.owners))}
		return vector.Selection{}, nil
	}
	if err := g.index(c.Context); err != nil {
		return vector.Selection{}, err
	}
	total := int32(0)
	for i, group := range groups {
		spans[i] = vector.Span{Offset: total, Len: g.starts[group+1] - g.starts[group]}
		total = spans[i].End()
	}
	rows := vector.Make[int32](c.Arena, int(total))
	return vector.Only(rows), inSpans(c.Context, spans, len(rows), func(i int, start, end int32) {
		copy(rows[start:end], g.members[g.starts[groups[i]]-spans[i].Offset+start:])
	})
}

// index does a counting sort of the rows by group, unless nothing has changed since the last.
func (g *gathered) index(ctx context.Context) error {
	g.indexing.Lock()
	defer g.indexing.Unlock()
	if len(g.starts) == g.groups+1 && len(g.members) == len(g.owners) {
		return nil
	}
	// Each count goes two places up, so that after placing the rows it has moved to where its group starts.
	next, members := make([]int32, g.groups+2), memory.Cast[int32](memory.Get(len(g.owners)*memory.SizeOf[int32]()))
	err := vector.InStretches(ctx, len(g.owners), func(start, end int) {
		for _, group := range g.owners[start:end] {
			next[group+2]++
		}
	})
	if err != nil {
		return err
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	err = vector.InStretches(ctx, len(g.owners), func(start, end int) {
		for row, group := range g.owners[start:end] {
			members[next[group+1]] = int32(start + row)
			next[group+1]++
		}
	})
	if err == nil {
		g.starts, g.members = next[:g.groups+1], members
	}
	return err
}
