// Package explain writes plans as the lines that EXPLAIN returns.
//
// Each node is a line, with its inputs indented below it. A join's second input is the one that it builds
// its table from.
package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/fusion"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Run describes how a plan runs.
type Run struct {
	Env     *function.Env
	Codegen bool
	// Profile is nil unless the plan has run.
	Profile plan.Profile
}

// Plan writes an optimized plan with its estimates, and with what each node did if it has run.
func Plan(ctx context.Context, query *plan.Query, run Run) []string {
	p := &printer{estimator: estimate.New(ctx, run.Env, query.Root), Run: run}
	p.node(query.Root, "")
	return p.lines
}

// Shape writes a plan without estimates.
func Shape(root plan.Node) []string {
	p := &printer{}
	p.node(root, "")
	return p.lines
}

// Phases optimizes a query, and writes its plan at the start, after each batch that changes it, and at the end.
func Phases(ctx context.Context, query *plan.Query, options optimizer.Options, run Run) ([]string, error) {
	lines := append([]string{"== Analyzed plan =="}, Shape(query.Root)...)
	var last optimizer.Step
	var rules []string
	endBatch := func() {
		if len(rules) > 0 {
			lines = append(lines, "", fmt.Sprintf("== After %s (%s) ==", last.Batch, strings.Join(rules, ", ")))
			lines, rules = append(lines, Shape(last.Query.Root)...), nil
		}
	}
	options.Observe = func(step optimizer.Step) error {
		if step.Batch != last.Batch {
			endBatch()
		}
		if last = step; !slices.Contains(rules, step.Rule) {
			rules = append(rules, step.Rule)
		}
		return nil
	}
	optimized, err := optimizer.Optimize(ctx, query, options)
	if err != nil {
		return nil, err
	}
	endBatch()
	return slices.Concat(lines, []string{"", "== Physical plan =="}, Plan(ctx, optimized, run)), nil
}

type printer struct {
	Run
	estimator *estimate.Estimator
	lines     []string
}

const indentation = "  "

func (p *printer) node(n plan.Node, indent string) {
	p.lines = append(p.lines, indent+words(title(n), p.fusion(n))+p.figures(n))
	if scan, ok := n.(*plan.Scan); ok {
		for _, detail := range p.scanDetails(scan) {
			p.lines = append(p.lines, indent+indentation+detail)
		}
	}
	for _, e := range plan.Exprs(n) {
		expr.Walk(e, func(e expr.Expr) bool {
			rewrite.MapSubquery(e, func(inner plan.Node) plan.Node {
				p.lines = append(p.lines, indent+indentation+"Subquery "+expr.Format(e))
				p.node(inner, indent+indentation+indentation)
				return inner
			})
			return true
		})
	}
	for _, input := range n.Inputs() {
		p.node(input, indent+indentation)
	}
}

func (p *printer) fusion(n plan.Node) string {
	if aggregate, ok := n.(*plan.Aggregate); ok && p.Codegen {
		if loop := fusion.Plan(aggregate); loop != nil {
			return fmt.Sprintf("(fused: %d of %d calls)", len(loop.Calls), len(aggregate.Calls))
		}
	}
	return ""
}

func (p *printer) figures(n plan.Node) string {
	if p.estimator == nil {
		return ""
	}
	estimated := fmt.Sprintf("  (estimated rows=%.0f)", p.estimator.Rows(n))
	switch measured := p.Profile[n]; {
	case p.Profile == nil:
		return estimated
	case measured == nil:
		return estimated + " (never run)"
	default:
		return fmt.Sprintf("%s (actual rows=%d time=%.3f ms%s)", estimated, measured.Rows, float64(measured.Time)/float64(time.Millisecond),
			when(measured.Spilled > 0, fmt.Sprintf(" spilled=%d bytes", measured.Spilled)))
	}
}

// A delegate is a table that stands for a part of the plan, which another engine runs as SQL.
type delegate interface {
	Delegated() (part plan.Node, sql string)
}

func (p *printer) scanDetails(scan *plan.Scan) (details []string) {
	if table, ok := scan.Table.(catalog.Explainer); ok {
		details = table.Explain(catalog.ScanRequest{Ordinals: scan.Ordinals, Columns: scan.Columns, Filters: scan.Filters})
	}
	if table, ok := scan.Table.(delegate); ok {
		part, sql := table.Delegated()
		details = append(Shape(part), "SQL: "+sql)
	}
	if len(scan.Filters) > 0 {
		details = append(details, "Pushed filters: "+expr.Format(expr.AllOf(scan.Filters...)))
	}
	if len(scan.JoinFilters) > 0 {
		details = append(details, "Join filters: "+list(scan.JoinFilters, func(use plan.JoinFilterUse) string {
			return fmt.Sprintf("#%d on %s", use.Filter, use.Column.Name)
		}))
	}
	if p.estimator != nil {
		if statistics := p.estimator.Statistics(scan); statistics.TotalPartitions > 0 {
			details = append(details, fmt.Sprintf("Partitions: %d of %d", statistics.Partitions, statistics.TotalPartitions))
		}
	}
	return details
}
