package grouping

import (
	"slices"

	"github.com/emberhouse/emberhouse/execution/codegen"
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/fusion"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// updater takes one worker's batches into a partial result.
type updater struct {
	arena   *vector.Arena
	partial *partial
	keys    int
	// loop, if not nil, does the fused calls of each batch that it can.
	loop           *codegen.Loop
	fused, unfused *callGroup
}

// callGroup updates some of the calls with kernels.
type callGroup struct {
	// shared evaluates the operands of all calls that have no filter, so that they share subexpressions.
	shared *eval.Program
	calls  []callUpdater
}

type callUpdater struct {
	state   *callState
	context *function.Context
	// A call with a filter has its own program. Any other has operands [first, end) of the shared one.
	filter     *eval.Filter
	program    *eval.Program
	first, end int
}

func (g Grouping) newUpdater(w *pipeline.Worker, p *partial, fusable *fusion.Loop) *updater {
	u := &updater{arena: w.Arena, partial: p, keys: len(g.Node.Keys)}
	var fused, unfused []*callState
	var accumulators []function.Totalling
	for i, state := range p.states {
		if fusable != nil && slices.Contains(fusable.Calls, i) {
			fused, accumulators = append(fused, state), append(accumulators, state.accumulator.(function.Totalling))
		} else {
			unfused = append(unfused, state)
		}
	}
	u.fused, u.unfused = g.newCallGroup(w.Scope, fused), g.newCallGroup(w.Scope, unfused)
	if fusable != nil {
		u.loop = codegen.NewLoop(w.Scope, w.NewArena(), fusable, g.Input, accumulators)
		w.Defer(u.loop.Flush)
	}
	return u
}

func (g Grouping) newCallGroup(scope eval.Scope, states []*callState) *callGroup {
	group := &callGroup{}
	var shared []expr.Expr
	for _, state := range states {
		call := state.call
		c := callUpdater{state: state, context: scope.FunctionContext(call.Function), first: len(shared)}
		if call.Filter != nil {
			c.filter, c.program = eval.NewFilter(scope, g.Input, expr.Conjuncts(call.Filter)), eval.Compile(scope, g.Input, call.Operands()...)
		} else {
			shared = append(shared, call.Operands()...)
		}
		c.end = len(shared)
		group.calls = append(group.calls, c)
	}
	group.shared = eval.Compile(scope, g.Input, shared...)
	return group
}

func (u *updater) push(batch vector.Batch) error {
	var groups []int32
	if u.partial.table == nil {
		groups = vector.Zeroed[int32](u.arena, batch.Len)
	} else {
		groups = u.partial.table.Insert(u.arena, batch.Columns[:u.keys]...)
		u.partial.grow()
	}
	if u.loop != nil && !u.loop.Run(batch, groups, u.partial.len()) {
		if err := u.fused.add(groups, batch); err != nil {
			return err
		}
	}
	return u.unfused.add(groups, batch)
}

func (g *callGroup) add(groups []int32, batch vector.Batch) error {
	values, err := g.shared.Evaluate(batch)
	for i := 0; i < len(g.calls) && err == nil; i++ {
		if call := g.calls[i]; call.filter == nil {
			err = call.state.add(call.context, groups, values[call.first:call.end])
		} else {
			err = call.addFiltered(groups, batch)
		}
	}
	return err
}

func (c callUpdater) addFiltered(groups []int32, batch vector.Batch) error {
	rows, err := c.filter.Select(batch)
	if err != nil || rows.Len(batch.Len) == 0 {
		return err
	}
	values, err := c.program.Evaluate(batch.Filter(c.context.Arena, rows))
	if err != nil {
		return err
	}
	return c.state.add(c.context, rows.Numbers(c.context.Arena, groups), values)
}
