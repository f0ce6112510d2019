// Package scan reads a table into a pipeline, filtering on some columns before it fetches the others.
package scan

import (
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

const (
	// filteredBatches is how many batches' worth of rows are filtered at a time, so that what is left is still worth a call.
	filteredBatches = 4
	// timeAlone is how long one worker scans for a top-N before others join. If the table is in the key's order, its
	// first rows rule out all the rest, while each other worker would have to find winners of its own.
	timeAlone = 200 * time.Microsecond
)

// Hint describes the values of a column that something above the scan has a use for.
type Hint struct {
	// Least and Greatest, if not nil, bound them.
	Least, Greatest *expr.Literal
	// Passes marks at least the rows that have one. It costs about Cost comparisons of integers a row.
	Passes func(a *vector.Arena, v *vector.Vector) []bool
	Cost   float64
}

// Cutoff lets a top-N above a scan tell it which values of the first sort key can still make the result.
type Cutoff struct {
	Column *expr.Column
	// Backwards reads the last morsels first. Tables tend to grow in the order of their keys, so that finds the greatest soonest.
	Backwards bool
	// Bars is nil until a top-N starts, and stays so if that drops no rows. Each worker then sets its own.
	Bars []*Bar
}

// A Bar is what a value must reach. It rises as a worker sees more rows.
type Bar struct {
	Passes func(*vector.Vector) []bool
	// Filter says the same of the column, for skipping by statistics. It is nil while all values pass.
	Filter expr.Expr
}

// Scan is a plan's scan, ready to run.
type Scan struct {
	Node *plan.Scan
	// Wanted are the columns to give.
	Wanted   []*expr.Column
	UseCache bool
	// Hints has those of the joins whose tables are built.
	Hints  map[plan.JoinFilterID]*Hint
	Cutoff *Cutoff
}

// Run pushes the table's rows into a sink.
func (s Scan) Run(r *pipeline.Runner, sink pipeline.Sink) error {
	arena := r.NewArena()
	defer arena.Free()
	scope := r.Scope(arena)
	uses := slices.DeleteFunc(slices.Clone(s.Node.JoinFilters), func(use plan.JoinFilterUse) bool { return s.Hints[use.Filter] == nil })
	request := catalog.ScanRequest{
		Ordinals: s.Node.Ordinals, Columns: s.Node.Columns, Filters: s.pruningFilters(scope, uses),
		Env: scope.Env, BatchSize: r.BatchSize, Threads: r.Threads, UseCache: s.UseCache, Memory: r.Memory,
	}
	if len(s.Node.Filters)+len(uses) > 0 || s.Cutoff != nil {
		request.BatchSize *= filteredBatches
	}
	table, err := s.Node.Table.Scan(scope.Context, request)
	if err != nil {
		return err
	}
	defer table.Close()
	if pruned, ok := table.(catalog.Pruned); ok {
		r.Meter.NoteScan(pruned.Volume())
	}
	outputs := pipeline.Positions(s.Wanted, s.Node.Columns)
	source := pipeline.Source{Node: s.Node, Morsels: table.Morsels()}
	if s.Cutoff != nil {
		source.Backwards, source.StartsAlone = s.Cutoff.Backwards, s.Cutoff.Bars != nil
	}
	source.Open = func(w *pipeline.Worker, next pipeline.Consumer) func(int) error {
		reader := table.NewReader()
		w.Defer(reader.Close)
		c := &cursor{worker: w, reader: reader, filter: s.newFilter(w, uses), outputs: outputs, next: next}
		if source.StartsAlone {
			c.bar, c.began = s.Cutoff.Bars[w.Index], time.Now()
			c.filter.AddHint(s.Cutoff.Column, 1, c.bar.Passes)
		}
		return c.read
	}
	return r.Run(source, sink)
}

// pruningFilters returns the conditions with all that is constant in this run worked out, and the hints' ranges.
func (s Scan) pruningFilters(scope eval.Scope, uses []plan.JoinFilterUse) []expr.Expr {
	var filters []expr.Expr
	for _, condition := range s.Node.Filters {
		if folded, ok := foldConstants(scope, condition); ok {
			filters = append(filters, asList(scope, folded))
		}
	}
	for _, use := range uses {
		if hint := s.Hints[use.Filter]; hint.Least != nil {
			filters = append(filters, expr.NewCompare(expr.GreaterOrEqual, use.Column, hint.Least), expr.NewCompare(expr.LessOrEqual, use.Column, hint.Greatest))
		}
	}
	return filters
}

// asList turns x = ANY (a short constant array) into x IN (...), which statistics and indexes can answer.
func asList(scope eval.Scope, condition expr.Expr) expr.Expr {
	const mostListed = 1000
	m := expr.AsMembership(condition)
	if m == nil || !expr.Columns(m.Array).IsEmpty() {
		return condition
	}
	members, err := scope.Members(m)
	switch {
	case err != nil || members != nil && members.Len > mostListed:
		return condition
	case members == nil || members.Len == 0:
		return expr.False
	}
	list := make([]expr.Expr, members.Len)
	for i := range list {
		list[i] = expr.LiteralOf(members, i)
	}
	if len(list) == 1 {
		return expr.NewCompare(expr.Equal, m.Value, list[0])
	}
	return &expr.In{Input: m.Value, List: list}
}

// foldConstants reports false if a constant fails. That is an error only if a row reaches it, so the condition just does not prune.
func foldConstants(scope eval.Scope, condition expr.Expr) (folded expr.Expr, ok bool) {
	ok = true
	folded = expr.Replace(condition, func(e expr.Expr) expr.Expr {
		switch e.(type) {
		case *expr.Literal, *expr.Lambda:
			return e
		}
		if !expr.Columns(e).IsEmpty() || !expr.IsDeterministic(e) {
			return e
		}
		value, err := scope.Constant(e)
		if err != nil {
			ok = false
			return expr.Null(e.Type())
		}
		return &expr.Literal{Value: value}
	})
	return folded, ok
}

func (s Scan) newFilter(w *pipeline.Worker, uses []plan.JoinFilterUse) *eval.Filter {
	filter := eval.NewFilter(w.Scope, s.Node.Columns, s.Node.Filters)
	for _, use := range uses {
		hint := s.Hints[use.Filter]
		filter.AddHint(use.Column, hint.Cost, func(v *vector.Vector) []bool { return hint.Passes(w.Arena, v) })
	}
	return filter
}

// cursor is one worker's part of a scan.
type cursor struct {
	worker  *pipeline.Worker
	reader  catalog.Reader
	filter  *eval.Filter
	outputs []int
	next    pipeline.Consumer
	// bar is nil unless a top-N takes the rows.
	bar   *Bar
	began time.Time
}

func (c *cursor) read(morsel int) error {
	if err := c.reader.Open(c.worker.Context, morsel); err != nil {
		return err
	}
	fetch := c.fetch
	narrower, _ := c.reader.(catalog.Narrower)
	for {
		if c.bar != nil && time.Since(c.began) > timeAlone {
			c.worker.CallOthers()
		}
		if narrower != nil && c.bar != nil && c.bar.Filter != nil {
			narrower.Narrow(c.bar.Filter)
		}
		n, err := c.reader.Next()
		if err != nil || n == 0 {
			return err
		}
		if err := c.worker.Step(func() error { return c.push(n, fetch) }); err != nil {
			return err
		}
	}
}

func (c *cursor) fetch(position int, rows vector.Selection) (*vector.Vector, error) {
	return c.reader.Column(c.worker.Arena, position, rows)
}

func (c *cursor) push(n int, fetch eval.Source) error {
	rows, err := c.filter.SelectFrom(n, fetch)
	if err != nil || rows.Len(n) == 0 {
		return err
	}
	batch := vector.Batch{Len: rows.Len(n), Columns: c.worker.Arena.Vectors(len(c.outputs))}
	for i, position := range c.outputs {
		if batch.Columns[i], err = c.filter.Column(position); err != nil {
			return err
		}
	}
	if c.bar != nil { // A top-N keeps few rows, and finds them sooner among all at once.
		return c.next(batch)
	}
	return c.worker.Emit(batch, c.next)
}
