package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/optimizer/explain"
	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// layoutOptions are the options of EXPLAIN that ask only for more or less detail than our one layout has.
var layoutOptions = []string{"costs", "timing", "summary", "buffers", "settings", "wal", "generic_plan", "formatted", "cost", "codegen"}

// CheckExplain refuses the options that would ask for another layout.
func CheckExplain(node *ast.Explain) error {
	for _, option := range node.Options {
		if !slices.Contains(layoutOptions, option.Key) && (option.Key != "format" || ast.Fold(option.Value) != "text") {
			return sqlerr.Unsupported("EXPLAIN option %s", strings.TrimSpace(option.Key+" "+option.Value)).At(option.Pos())
		}
	}
	return nil
}

// Explain describes an analyzed query as the statement asks, which may be to run it.
func (r *Runner) Explain(ctx context.Context, node *ast.Explain, analyzed *plan.Query) (lines []string, err error) {
	run := explain.Run{Env: r.Env, Codegen: r.Settings.Codegen}
	if node.Extended && !node.Analyze {
		return r.explainPhases(ctx, analyzed, run)
	}
	start := time.Now()
	optimized, err := r.Optimize(ctx, analyzed)
	if err != nil {
		return nil, err
	}
	err = r.delegating(ctx, optimized, func(optimized *plan.Query) (err error) {
		lines, err = r.explainOptimized(ctx, node, optimized, run, start)
		return err
	})
	return lines, err
}

func (r *Runner) explainOptimized(ctx context.Context, node *ast.Explain, optimized *plan.Query, run explain.Run, start time.Time) ([]string, error) {
	placed, err := r.placeOnCluster(ctx, optimized)
	if err != nil {
		return nil, err
	}
	if optimized = placed.Query; !node.Analyze {
		lines := append(explain.Plan(ctx, optimized, run), placed.Reasons...)
		if r.Settings.Codegen && slices.ContainsFunc(node.Options, func(option ast.Option) bool { return option.Key == "codegen" }) {
			lines = append(lines, execution.GeneratedCode(optimized)...)
		}
		return lines, nil
	}
	planned := time.Now()
	run.Profile = plan.Profile{}
	account := r.Memory.Open()
	defer account.Close()
	if err := r.executeHere(ctx, account, optimized, run.Profile, cursor.Discard); err != nil {
		return nil, err
	}
	times := []string{timeLine("Planning", planned.Sub(start)), timeLine("Execution", time.Since(planned))}
	return slices.Concat(explain.Plan(ctx, optimized, run), placed.Reasons, times), nil
}

// explainPhases ends with what the plan becomes when parts of it go to a cluster.
func (r *Runner) explainPhases(ctx context.Context, analyzed *plan.Query, run explain.Run) ([]string, error) {
	lines, err := explain.Phases(ctx, analyzed, r.optimization(), run)
	if err != nil || r.Cluster == nil {
		return lines, err
	}
	placed, err := r.Explain(ctx, &ast.Explain{}, analyzed)
	return slices.Concat(lines, []string{"", "== Placed plan =="}, placed), err
}

func timeLine(phase string, spent time.Duration) string {
	return fmt.Sprintf("%s Time: %.3f ms", phase, spent.Seconds()*1000)
}
