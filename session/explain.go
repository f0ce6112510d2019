package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/optimizer/explain"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// layoutOptions are the options of EXPLAIN that ask only for more or less detail than our one layout has.
var layoutOptions = []string{"costs", "timing", "summary", "buffers", "settings", "wal", "generic_plan", "formatted", "cost", "codegen"}

func (t *task) compileExplain(node *ast.Explain) (*compiled, error) {
	for _, option := range node.Options {
		if !slices.Contains(layoutOptions, option.Key) && (option.Key != "format" || ast.Fold(option.Value) != "text") {
			return nil, sqlerr.Unsupported("EXPLAIN option %s", strings.TrimSpace(option.Key+" "+option.Value)).At(option.Pos())
		}
	}
	target, err := t.compileAfresh(node.Statement)
	switch {
	case err != nil:
		return nil, err
	case target.analyzed == nil:
		return nil, sqlerr.Unsupported("EXPLAIN of a statement that runs no query")
	case target.writes && node.Analyze:
		return nil, sqlerr.Unsupported("EXPLAIN ANALYZE of a write").WithHint("Explain its query alone.")
	}
	run := func(t *task, emit emitter) (string, error) {
		lines, err := t.explain(node, target.analyzed)
		if err != nil {
			return "", err
		}
		return "EXPLAIN", emit(textBatch(matching(lines, nil)...))
	}
	return &compiled{parameters: target.parameters, columns: textColumns("QUERY PLAN"), run: run}, nil
}

func (t *task) explain(node *ast.Explain, analyzed *plan.Query) (lines []string, err error) {
	run := explain.Run{Env: &t.env, Codegen: t.settings.Codegen}
	if node.Extended && !node.Analyze {
		return t.explainPhases(analyzed, run)
	}
	start := time.Now()
	optimized, err := t.optimize(t.ctx, analyzed)
	if err != nil {
		return nil, err
	}
	err = t.delegating(t.ctx, optimized, func(optimized *plan.Query) (err error) {
		lines, err = t.explainOptimized(node, optimized, run, start)
		return err
	})
	return lines, err
}

func (t *task) explainOptimized(node *ast.Explain, optimized *plan.Query, run explain.Run, start time.Time) ([]string, error) {
	placed, err := t.placeOnCluster(t.ctx, optimized)
	if err != nil {
		return nil, err
	}
	if optimized = placed.Query; !node.Analyze {
		lines := append(explain.Plan(t.ctx, optimized, run), placed.Reasons...)
		if t.settings.Codegen && slices.ContainsFunc(node.Options, func(option ast.Option) bool { return option.Key == "codegen" }) {
			lines = append(lines, execution.GeneratedCode(optimized)...)
		}
		return lines, nil
	}
	planned := time.Now()
	run.Profile = plan.Profile{}
	account := t.engine.memory.Open()
	defer account.Close()
	if err := t.executeHere(t.ctx, account, optimized, run.Profile, discardRows); err != nil {
		return nil, err
	}
	times := []string{timeLine("Planning", planned.Sub(start)), timeLine("Execution", time.Since(planned))}
	return slices.Concat(explain.Plan(t.ctx, optimized, run), placed.Reasons, times), nil
}

// explainPhases ends with what the plan becomes when parts of it go to a cluster.
func (t *task) explainPhases(analyzed *plan.Query, run explain.Run) ([]string, error) {
	lines, err := explain.Phases(t.ctx, analyzed, t.optimization(), run)
	if err != nil || t.engine.cluster == nil {
		return lines, err
	}
	placed, err := t.explain(&ast.Explain{}, analyzed)
	return slices.Concat(lines, []string{"", "== Placed plan =="}, placed), err
}

func timeLine(phase string, spent time.Duration) string {
	return fmt.Sprintf("%s Time: %.3f ms", phase, spent.Seconds()*1000)
}
