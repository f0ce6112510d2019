// Package incremental cuts the query of a stream into ordinary queries that take in only new rows.
//
// Filters, projections, generators and joins with static tables treat each row by itself, so they run
// on the new rows as they are. An operator that needs earlier rows becomes a [Stage], which has a table
// of state. Its queries read [Slot]s, into which each micro-batch puts the rows that it is about:
//
//	Aggregate(k, sum(x), rows)  =>  Reduce: Aggregate(k, start sum(x), new rows)      -> Arrived
//	                                Update: Aggregate(k, merge sum, Known ∪ Arrived)  -> Changed
//	                                then    Project(k, finish sum, Changed)
//
// A stage either only adds rows, as DISTINCT does, or replaces earlier ones, as an aggregate does. Nothing
// can take rows back, so only operators that treat each row by itself may follow one that replaces.
//
// Start reading at [Cut], then planner.node.
package incremental

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Plan is the work of one micro-batch. It runs once.
type Plan struct {
	// Stages run in order, and then Output gives the rows to add to the table.
	Stages []*Stage
	Output *plan.Query
	// Group is set if the last stage replaces rows. It is a column of Output's root, with each row's group number.
	Group *expr.Column
	// Clock is nil without a watermark.
	Clock *Clock
	// KeepsRows says that the state of an aggregate grows with its input.
	KeepsRows bool
}

// Stage is an operator that needs more than the row at hand.
type Stage struct {
	// Reduce gives what matters of the new rows, which goes into Arrived.
	Reduce  *plan.Query
	Arrived *Slot
	// Update is nil if that is all. Otherwise it gives rows of state, from Arrived and from the rows of
	// state that have the same Key, which go into Known. Key has positions in both.
	Update *plan.Query
	Known  *Slot
	Key    []int
	// Changed is set if Update's rows replace the known ones. It takes the whole state, with a last column
	// that numbers the rows as they are written. Update's are those from FirstChanged on.
	Changed      *Slot
	FirstChanged *expr.Literal
	// Expired, if not nil, tests a row of Update's result for whether no row after a watermark can matter to it.
	Expired func(watermark types.Instant) expr.Expr
}

// Slot is a table whose rows are chosen after the plan is made, and before it is optimized.
type Slot struct {
	Schema []catalog.Column
	// Table has at least the columns of Schema, and about Rows rows.
	Table catalog.Table
	Rows  int64
}

// Columns implements [catalog.Table].
func (s *Slot) Columns() []catalog.Column { return s.Schema }

// Scan implements [catalog.Table].
func (s *Slot) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	return s.Table.Scan(ctx, request)
}

// Statistics implements [catalog.Estimator].
func (s *Slot) Statistics(_ context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	return catalog.Statistics{Rows: float64(s.Rows), Columns: make([]catalog.ColumnStatistics, len(request.Ordinals))}, nil
}

// Syntax builds what only the analyzer knows how to.
type Syntax interface {
	Expand(text string, arguments ...expr.Expr) expr.Expr
	LowerSessions(sessions *plan.Sessions) plan.Node
}

// Options are what a micro-batch's plan depends on.
type Options struct {
	Syntax    Syntax
	Env       *function.Env
	Functions *function.Registry
	// IsSource tells the tables whose rows arrive from the static ones.
	IsSource func(catalog.Table) bool
	// IsFirst says that no micro-batch came before. Watermark is nil until one has seen an event time.
	IsFirst   bool
	Watermark *types.Instant
}

// Cut returns the plan of a micro-batch, or says why the query cannot be run in such.
func Cut(ctx context.Context, query *plan.Query, options Options) (*Plan, error) {
	p := &planner{Context: &rewrite.Context{Context: ctx, Env: options.Env, Functions: options.Functions, Columns: query.Columns},
		options: options, result: &Plan{}, times: map[expr.ColumnID]eventTime{}, tops: map[*plan.Window]int64{}}
	root := rewrite.Everywhere(query.Root, p.inline)
	rewrite.Everywhere(root, p.checkExpressions)
	if !p.isStreaming(root) && p.Err() == nil {
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "the query of a streaming table reads no stream").
			WithHint("Write STREAM before its source, or create a materialized view.")
	}
	p.result.Output = &plan.Query{Root: p.node(root), Result: query.Result, Names: query.Names, Columns: query.Columns}
	return p.result, p.Err()
}

// planner keeps the first refusal, and carries on.
type planner struct {
	*rewrite.Context
	options Options
	result  *Plan
	// times are the columns that follow the watermark's, and tops the rankings of which only some first rows are wanted.
	times map[expr.ColumnID]eventTime
	tops  map[*plan.Window]int64
}

func (p *planner) refuse(what, why, hint string) {
	p.Fail(sqlerr.Unsupported("%s in a streaming table", what).WithDetail("%s", why).WithHint("%s", hint))
}

// inline writes common tables out, so that each stage's queries stand by themselves.
func (p *planner) inline(n plan.Node) plan.Node {
	with, ok := n.(*plan.With)
	if !ok {
		return n
	}
	isUsed := false
	return rewrite.Everywhere(with.Input, func(n plan.Node) plan.Node {
		scan, ok := n.(*plan.SharedScan)
		if !ok || scan.ID != with.ID {
			return n
		}
		copies := isUsed
		isUsed = true
		return p.Inline(&plan.With{ID: with.ID, Definition: with.Definition, Input: scan}, copies)
	})
}

func (p *planner) checkExpressions(n plan.Node) plan.Node {
	check := func(bound *function.Bound) {
		if bound.Volatility != function.Immutable {
			p.refuse("the function "+bound.Name, "Its result depends on when it runs, so rows computed earlier would go stale.",
				"Use it when you read the table, or in a materialized view.")
		}
	}
	if generate, ok := n.(*plan.Generate); ok {
		for _, call := range generate.Generators {
			check(call.Function)
		}
	}
	for _, e := range plan.Exprs(n) {
		expr.Walk(e, func(e expr.Expr) bool {
			// A cast of a column to a time reads the clock only for a value such as 'now'.
			if call, ok := e.(*expr.Call); ok && (!call.IsCast() || expr.Columns(call).IsEmpty()) {
				check(call.Function)
			} else if subquery, ok := e.(*plan.Subquery); ok && p.isStreaming(subquery.Plan) {
				p.refuse("a stream in a subquery expression", "A new row of it could change any earlier result.", "Read the stream in FROM.")
			}
			return true
		})
	}
	return n
}

func (p *planner) isStreaming(n plan.Node) bool {
	if scan, ok := n.(*plan.Scan); ok {
		return p.options.IsSource(scan.Table)
	}
	return slices.ContainsFunc(n.Inputs(), p.isStreaming)
}

// newSlot returns a slot for some columns' values.
func newSlot(columns []*expr.Column) *Slot {
	slot := &Slot{}
	for _, column := range columns {
		slot.Schema = append(slot.Schema, catalog.Column{Name: column.Name, Type: column.Type()})
	}
	return slot
}

// Scan returns a scan of the first columns of a table, under some names.
func Scan(table catalog.Table, columns []*expr.Column) *plan.Scan {
	scan := &plan.Scan{Table: table, Name: "stream", Columns: columns, Ordinals: make([]int, len(columns))}
	for i := range columns {
		scan.Ordinals[i] = i
	}
	return scan
}

func (p *planner) query(root plan.Node, result []*expr.Column) *plan.Query {
	return &plan.Query{Root: root, Result: result, Names: make([]string, len(result)), Columns: p.Columns}
}
