package join

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// acrossParts runs a kind of join in which the fate of a left row depends on all parts of the right input.
// The left rows go through a mark join with each part in turn, and carry along whether any has had a match.
func (j Join) acrossParts(r *pipeline.Runner, left pipeline.Stream, parts []pipeline.Stream, sink pipeline.Sink) error {
	found := j.Node.Mark
	if !j.is(plan.MarkJoin) {
		found = j.Columns.New("found", types.Bool)
	}
	columns := append(slices.Clip(j.Left), found)
	marked := left.Through(pipeline.Project(j.Left, append(expr.List(j.Left), expr.False)))
	release := func() {}
	defer func() { release() }()
	for _, part := range parts {
		if err := j.giveMatches(r, left, part, sink); err != nil {
			return err
		}
		kept := spill.NewKept(r, expr.TypesOf(columns), j.noteMatches(r, marked, columns, part))
		err := kept.Fill()
		release()
		if marked, release = kept.Stream, kept.Close; err != nil {
			return err
		}
	}
	where := func(condition expr.Expr) pipeline.Stream {
		return marked.Through(pipeline.Filter(columns, []expr.Expr{condition}, len(j.Left)))
	}
	wanted := pipeline.Pick(pipeline.Positions(j.Wanted, columns))
	switch {
	case j.is(plan.MarkJoin):
		return marked.Through(wanted)(sink)
	case j.is(plan.SemiJoin):
		return where(found).Through(wanted)(sink)
	}
	nothing := func(pipeline.Sink) error { return nil }
	return j.withEach(r, where(&expr.Not{Input: found}), nothing)(sink)
}

// as returns the join with another kind.
func (j Join) as(kind plan.JoinKind) Join {
	node := *j.Node
	node.Kind, j.Node = kind, &node
	return j
}

// giveMatches gives the rows of an outer join that one part of the right input has a share in.
func (j Join) giveMatches(r *pipeline.Runner, left, part pipeline.Stream, sink pipeline.Sink) error {
	switch {
	case !j.padsLeftRows():
		return nil
	case j.is(plan.FullJoin):
		return j.as(plan.RightJoin).withEach(r, left, part)(sink)
	case j.is(plan.SingleJoin): // It fails if a row has two matches within the part.
		if err := j.withEach(r, left, part)(pipeline.Discard); err != nil {
			return err
		}
	}
	return j.as(plan.InnerJoin).withEach(r, left, part)(sink)
}

// noteMatches returns the marked rows, whose last column now also says whether they have a match in the part.
func (j Join) noteMatches(r *pipeline.Runner, marked pipeline.Stream, columns []*expr.Column, part pipeline.Stream) pipeline.Stream {
	before, now := columns[len(j.Left)], j.Columns.New("found now", types.Bool)
	marking := j.as(plan.MarkJoin)
	marking.Left, marking.Wanted = columns, append(slices.Clip(columns), now)
	rows := marking.withEach(r, marked, part)
	either := rows.Through(pipeline.Project(marking.Wanted, append(expr.List(j.Left), expr.AnyOf(before, now))))
	if !j.is(plan.SingleJoin) {
		return either
	}
	twice := rows.Through(pipeline.Filter(marking.Wanted, []expr.Expr{before, now}, 0))
	return func(sink pipeline.Sink) error {
		if err := twice(func(*pipeline.Worker) pipeline.Consumer { return func(vector.Batch) error { return ErrManyRows } }); err != nil {
			return err
		}
		return either(sink)
	}
}
