package incremental

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function/partial"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// aggregation is an aggregate whose calls have been split. A row of its state is the keys, and then a state for each call.
type aggregation struct {
	*plan.Aggregate
	steps []partial.Steps
	// keys include the number of the grouping set. Session is the position of a session window among them, or -1.
	keys    []*expr.Column
	session int
}

func (p *planner) aggregate(n *plan.Aggregate) plan.Node {
	if len(n.Calls) == 0 && len(n.Keys) > 0 && n.Sets == nil && sessionsBelow(n) == nil {
		return p.distinct(n)
	}
	a := &aggregation{Aggregate: n, keys: plan.ItemColumns(n.Keys), session: -1}
	if n.SetNumber != nil {
		a.keys = append(a.keys, n.SetNumber)
	}
	input, expiry := p.aggregatedRows(a)
	arrived := p.startStates(a, input)
	stage := p.replacing(arrived, func(both plan.Branch) plan.Branch { return p.mergeStates(a, both) })
	for i := range a.keys {
		if i != a.session {
			stage.Key = append(stage.Key, i)
		}
	}
	stage.Expired = expiry.over(stage.Update.Result)

	states := p.FreshAll(stage.Update.Result[len(a.keys):])
	results := make([]plan.Item, len(n.Calls))
	for i, call := range n.Calls {
		if results[i] = (plan.Item{Column: call.Column, Value: states[i]}); a.steps[i].Finish != nil {
			results[i].Value = &expr.Call{Function: a.steps[i].Finish, Args: []expr.Expr{states[i]}}
		}
	}
	return rewrite.Extend(p.changed(stage, slices.Concat(a.keys, states)), results...)
}

func sessionsBelow(n *plan.Aggregate) *plan.Sessions {
	sessions, _ := n.Input.(*plan.Sessions)
	return sessions
}

// aggregatedRows returns an aggregate's new rows that are not late, and how its groups expire.
func (p *planner) aggregatedRows(a *aggregation) (plan.Node, *expiry) {
	const user = "an aggregate"
	if sessions := sessionsBelow(a.Aggregate); sessions != nil {
		if a.Sets != nil {
			p.refuse("session_window with grouping sets", "Each set would have sessions of its own.", "Make one streaming table for each set.")
		}
		a.session = slices.IndexFunc(a.Keys, func(key plan.Item) bool { return key.Value == sessions.Column })
		rows, expiry := p.onTimeForSessions(p.added(sessions.Input, user), sessions.Start, a.session)
		return p.options.Syntax.LowerSessions(sessions.WithInputs([]plan.Node{rows}).(*plan.Sessions)), expiry
	}
	rows := p.added(a.Input, user)
	if a.Sets != nil {
		return rows, nil
	}
	return p.onTime(rows, keyValues(a.Keys))
}

func keyValues(keys []plan.Item) []expr.Expr {
	values := make([]expr.Expr, len(keys))
	for i, key := range keys {
		values[i] = key.Value
	}
	return values
}

// startStates returns rows of state for the new rows, of which several may be of one group.
//
// The state of a DISTINCT call would be all its group's values, rewritten whenever one came. So it
// gets a stage that lets only new values through, and is then a plain call over those.
func (p *planner) startStates(a *aggregation, input plan.Node) plan.Branch {
	var plain, distinct []int
	for i, call := range a.Calls {
		steps := partial.Split(call)
		if call.Distinct && steps.KeepsRows && len(call.OrderBy) == 0 && a.Sets == nil && a.session < 0 {
			call.Distinct, distinct = false, append(distinct, i)
			steps = partial.Split(call)
		} else {
			plain = append(plain, i)
		}
		a.steps, p.result.KeepsRows = append(a.steps, steps), p.result.KeepsRows || steps.KeepsRows
	}
	if distinct == nil {
		return p.startSome(a, &plan.Aggregate{Input: input, Keys: a.Keys, Sets: a.Sets, SetNumber: a.SetNumber}, a.Calls, plain)
	}
	held := p.hold(input, expr.Among(input.Output(), expr.Columns(plan.Exprs(a.Aggregate)...)))
	branches := []plan.Branch{p.Clone(p.startSome(a, &plan.Aggregate{Input: held, Keys: a.Keys}, a.Calls, plain))}
	for _, i := range distinct {
		branches = append(branches, p.startDistinct(a, held, i))
	}
	return p.unite(branches...)
}

// startSome completes an aggregate with the first step of the calls at some positions. The other states are NULL.
func (p *planner) startSome(a *aggregation, node *plan.Aggregate, calls []plan.AggregateCall, positions []int) plan.Branch {
	values := expr.List(node.Output())
	var absent []plan.Item
	for i, call := range calls {
		state := p.Columns.New(call.Function.Name, a.steps[i].Start.Result)
		if values = append(values, state); slices.Contains(positions, i) {
			node.Calls = append(node.Calls, plan.AggregateCall{Column: state, Function: a.steps[i].Start, Args: call.Operands(), Filter: call.Filter})
		} else {
			absent = append(absent, plan.Item{Column: state, Value: expr.Null(state.Type())})
		}
	}
	return plan.Branch{Input: rewrite.Extend(node, absent...), Values: values}
}

func (p *planner) startDistinct(a *aggregation, rows plan.Node, position int) plan.Branch {
	calls := slices.Clone(a.Calls)
	call, combinations := &calls[position], &plan.Aggregate{Input: rows}
	if call.Filter != nil {
		combinations.Input = plan.Where(expr.Conjuncts(call.Filter), rows)
	}
	values := slices.Concat(keyValues(a.Keys), call.Args)
	for _, value := range values {
		combinations.Keys = append(combinations.Keys, p.Define("key", value))
	}
	columns := combinations.Output()
	unseen := p.unseen(combinations, columns, len(columns), p.expiryOf(keyValues(a.Keys)))
	call.Args, call.Filter = expr.List(columns[len(a.Keys):]), nil
	return p.startSome(a, &plan.Aggregate{Input: unseen, Keys: plan.PassThrough(columns[:len(a.Keys)])}, calls, []int{position})
}

// mergeStates leaves one row of state for each group. Sessions that have come to overlap become one.
func (p *planner) mergeStates(a *aggregation, rows plan.Branch) plan.Branch {
	keys, input := slices.Clone(rows.Values[:len(a.keys)]), rows.Input
	if a.session >= 0 {
		syntax, bounds := p.options.Syntax, keys[a.session]
		sessions := &plan.Sessions{Input: input, Keys: slices.Delete(slices.Clone(keys), a.session, a.session+1),
			Start: syntax.Expand("($1).start", bounds), End: syntax.Expand("($1).end", bounds), Column: p.Fresh(a.keys[a.session])}
		keys[a.session], input = sessions.Column, syntax.LowerSessions(sessions)
	}
	node := &plan.Aggregate{Input: input, Keys: rewrite.Assign(p.FreshAll(a.keys), keys)}
	for i, state := range rows.Values[len(keys):] {
		column := p.Columns.New(a.Calls[i].Function.Name, state.Type())
		node.Calls = append(node.Calls, plan.AggregateCall{Column: column, Function: a.steps[i].Merge, Args: []expr.Expr{state}})
	}
	return plan.BranchOf(node, node.Output())
}

// replacing adds a stage whose state for a key is what combine makes of the known rows, followed by the arrived ones.
func (p *planner) replacing(arrived plan.Branch, combine func(both plan.Branch) plan.Branch) *Stage {
	stage := p.arriving(arrived.Input, columnsOf(arrived))
	columns := stage.Reduce.Result
	stage.Known = newSlot(columns)
	known, added := p.FreshAll(columns), p.FreshAll(columns)
	next := combine(p.unite(plan.BranchOf(Scan(stage.Known, known), known), plan.BranchOf(Scan(stage.Arrived, added), added)))
	stage.Update = p.query(next.Input, columnsOf(next))
	return stage
}

// changed returns the rows of state that a stage has just written.
func (p *planner) changed(stage *Stage, columns []*expr.Column) plan.Node {
	p.result.Group = p.Columns.New("group", types.Int64)
	columns = append(slices.Clip(columns), p.result.Group)
	stage.Changed, stage.FirstChanged = newSlot(columns), expr.Null(types.Int64)
	isChanged := expr.NewCompare(expr.GreaterOrEqual, p.result.Group, stage.FirstChanged)
	return plan.Where([]expr.Expr{isChanged}, Scan(stage.Changed, columns))
}

func (p *planner) arriving(rows plan.Node, columns []*expr.Column) *Stage {
	stage := &Stage{Reduce: p.query(rows, columns), Arrived: newSlot(columns)}
	p.result.Stages = append(p.result.Stages, stage)
	return stage
}

// hold computes rows once, for several stages to read.
func (p *planner) hold(rows plan.Node, columns []*expr.Column) plan.Node {
	if len(columns) == 0 { // A file needs a column.
		constant := p.Define("row", expr.True)
		rows, columns = rewrite.Extend(rows, constant), []*expr.Column{constant.Column}
	}
	return Scan(p.arriving(rows, columns).Arrived, columns)
}

func (p *planner) unite(branches ...plan.Branch) plan.Branch {
	union := &plan.Union{Columns: p.FreshAll(columnsOf(branches[0])), Branches: branches}
	return plan.BranchOf(union, union.Columns)
}

func columnsOf(branch plan.Branch) []*expr.Column {
	columns := make([]*expr.Column, len(branch.Values))
	for i, value := range branch.Values {
		columns[i] = value.(*expr.Column)
	}
	return columns
}
