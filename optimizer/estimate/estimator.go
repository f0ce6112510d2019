// Package estimate guesses how many rows each node of a plan gives, from its tables' statistics.
//
// It assumes that values are spread evenly, that conditions on different columns are independent, and
// that the smaller side of an equality join finds its keys in the larger. Estimates choose between plans
// and never decide an answer.
package estimate

import (
	"context"
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// What is assumed where nothing is known.
const (
	defaultTableRows = 1000
	generatedRows    = 10
	recursionRounds  = 10
)

// Estimator remembers what it has learned of the nodes and columns of one statement.
type Estimator struct {
	ctx        context.Context
	env        *function.Env
	rows       map[plan.Node]float64
	columns    map[expr.ColumnID]Values
	shared     map[plan.SharedID]plan.Branch
	recursive  map[plan.SharedID]bool
	statistics map[*plan.Scan]catalog.Statistics
}

// New returns an estimator for the parts of a plan, and for new plans made from them.
func New(ctx context.Context, env *function.Env, root plan.Node) *Estimator {
	e := &Estimator{
		ctx: ctx, env: env, rows: map[plan.Node]float64{}, columns: map[expr.ColumnID]Values{},
		shared: map[plan.SharedID]plan.Branch{}, recursive: map[plan.SharedID]bool{}, statistics: map[*plan.Scan]catalog.Statistics{},
	}
	plan.Walk(root, func(n plan.Node) bool {
		switch n := n.(type) {
		case *plan.With:
			e.shared[n.ID] = n.Definition
		case *plan.Recursive:
			e.shared[n.ID], e.recursive[n.ID] = n.Anchor, true
		}
		return true
	})
	return e
}

// Rows estimates how many rows n gives, which is at least one. It also makes n's columns known to
// [Estimator.Values] and the other methods.
func (e *Estimator) Rows(n plan.Node) float64 {
	rows, known := e.rows[n]
	if !known {
		rows = min(max(e.derive(n), 1), math.MaxFloat32)
		e.rows[n] = rows
	}
	return rows
}

// ChangesEachRound reports whether n reads the latest round of a recursion around it.
func (e *Estimator) ChangesEachRound(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Recursive:
		return false
	case *plan.SharedScan:
		return e.recursive[n.ID]
	}
	return len(e.recursive) > 0 && slices.ContainsFunc(n.Inputs(), e.ChangesEachRound)
}

func (e *Estimator) derive(n plan.Node) float64 {
	switch n := n.(type) {
	case *plan.Scan:
		return e.scan(n)
	case *plan.Values:
		return e.unknown(n.Columns, float64(len(n.Rows)))
	case *plan.SharedScan:
		return e.sharedScan(n)
	case *plan.Join:
		return e.join(n)
	case *plan.Union:
		return e.union(n)
	case *plan.Recursive:
		return e.unknown(n.Columns, e.Rows(n.Anchor.Input)+recursionRounds*e.Rows(n.Step.Input))
	case *plan.SetOperation:
		return e.unknown(n.Columns, e.Rows(n.Left.Input))
	}
	rows := e.Rows(property.MainInput(n))
	switch n := n.(type) {
	case *plan.Filter:
		return rows * e.Selectivity(n.Conditions...)
	case *plan.Project:
		for _, item := range n.Items {
			e.columns[item.Column.ID] = e.Values(item.Value)
		}
	case *plan.Aggregate:
		return e.aggregate(n, rows)
	case *plan.Limit:
		if count, known := property.Integer(n.Count); known {
			return min(rows, float64(count))
		}
	case *plan.Window:
		e.unknown(n.Output()[len(n.Input.Output()):], rows)
	case *plan.Script:
		e.unknown(n.Output(), rows)
	case *plan.Generate:
		return e.unknown(n.Output()[len(n.Input.Output()):], rows*generatedRows)
	}
	return rows
}

// unknown records that nothing is known of some columns but their number of rows, which it returns.
func (e *Estimator) unknown(columns []*expr.Column, rows float64) float64 {
	source := &Source{Rows: rows, Kept: rows}
	for _, column := range columns {
		e.columns[column.ID] = guessed(source)
	}
	return rows
}

// Statistics returns what a scan's table says of it. A table that cannot say will report why when it is read.
func (e *Estimator) Statistics(scan *plan.Scan) catalog.Statistics {
	statistics, known := e.statistics[scan]
	if known {
		return statistics
	}
	statistics = catalog.Statistics{Rows: defaultTableRows}
	if table, ok := scan.Table.(catalog.Estimator); ok {
		request := catalog.ScanRequest{Ordinals: scan.Ordinals, Columns: scan.Columns, Filters: scan.Filters, Env: e.env}
		if found, err := table.Statistics(e.ctx, request); err == nil {
			statistics = found
		}
	}
	e.statistics[scan] = statistics
	return statistics
}

func (e *Estimator) scan(scan *plan.Scan) float64 {
	statistics := e.Statistics(scan)
	source := &Source{Rows: max(statistics.Rows, 1)}
	for i, column := range scan.Columns {
		e.columns[column.ID] = guessed(source)
		if i < len(statistics.Columns) {
			e.columns[column.ID] = fromStatistics(statistics.Columns[i], column.DataType, source)
		}
	}
	f := e.newFilter()
	source.Kept = max(source.Rows*f.all(scan.Filters), 1)
	for _, column := range scan.Columns {
		values := f.values(column)
		values.Distinct = distinctAmong(values.Domain, source.Kept, source.Rows*values.Domain/e.columns[column.ID].Domain)
		e.columns[column.ID] = values
	}
	return source.Kept
}

// distinctAmong is how many values appear in some rows picked at random from all that hold them.
func distinctAmong(distinct, picked, all float64) float64 {
	return max(1, min(picked, distinct*(1-math.Pow(1-min(picked/all, 1), all/distinct))))
}

func (e *Estimator) sharedScan(scan *plan.SharedScan) float64 {
	definition := e.shared[scan.ID]
	if definition.Input == nil {
		return e.unknown(scan.Columns, defaultTableRows)
	}
	rows := e.Rows(definition.Input)
	source := &Source{Rows: rows, Kept: rows}
	for i, column := range scan.Columns {
		e.columns[column.ID] = e.Values(definition.Values[scan.Ordinals[i]]).within(source)
	}
	return rows
}

func (e *Estimator) union(union *plan.Union) float64 {
	source := &Source{}
	for _, branch := range union.Branches {
		source.Rows += e.Rows(branch.Input)
	}
	source.Kept = source.Rows
	for i, column := range union.Columns {
		var merged Values
		constants := 0.0
		for _, branch := range union.Branches {
			values := e.Values(branch.Values[i])
			if values.Distinct == 1 {
				constants++
			}
			if values.Distinct > merged.Distinct {
				merged = values
			}
		}
		// Branches mostly draw on the same values, except where each has a constant of its own.
		merged.Distinct, merged.Domain = max(merged.Distinct, constants), max(merged.Domain, constants)
		e.columns[column.ID] = merged.within(source)
	}
	return source.Rows
}

func (e *Estimator) aggregate(aggregate *plan.Aggregate, rows float64) float64 {
	keys := make([]expr.Expr, len(aggregate.Keys))
	for i, key := range aggregate.Keys {
		keys[i] = key.Value
	}
	groups := e.Groups(keys, rows)
	source := &Source{Rows: groups, Kept: groups}
	for _, key := range aggregate.Keys {
		if !expr.Same(key.Column, key.Value) { // Otherwise the column is still in use below.
			e.columns[key.Column.ID] = e.Values(key.Value).within(source)
		}
	}
	return e.unknown(aggregate.Output()[len(keys):], groups)
}

// Groups estimates how many distinct combinations of keys some rows have. Keys from one table have no more than it has rows.
func (e *Estimator) Groups(keys []expr.Expr, rows float64) float64 {
	var sources []*Source
	bySource := map[*Source]float64{}
	for _, key := range keys {
		values := e.Values(key)
		if bySource[values.Source] == 0 {
			sources, bySource[values.Source] = append(sources, values.Source), 1
		}
		bySource[values.Source] = min(bySource[values.Source]*values.Distinct, max(values.Source.Kept, 1))
	}
	combinations := 1.0
	for _, source := range sources {
		combinations = min(combinations*bySource[source], math.MaxFloat32)
	}
	return min(combinations, rows)
}
