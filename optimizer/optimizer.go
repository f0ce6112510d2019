// Package optimizer turns the analyzer's plan into the one that the engine runs.
//
// It applies named batches of rules in order. The first ones lower what the engine does not run and
// simplify the rest, whatever the data. The last ones choose by cost, from the tables' statistics. Any rule
// that is not required can be turned off by name, and the answer must stay the same.
//
// The rules live in the packages below this one. Start reading at rules.go, which lists them.
package optimizer

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/estimate"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// Options are the settings of one optimization.
type Options struct {
	Env *function.Env
	// Functions supplies the built-in functions that rules introduce.
	Functions *function.Registry
	// Extra are a program's own rules. They run once, in order, before the others.
	Extra []plan.Rule
	// Disabled names rules to skip. See [RuleNames].
	Disabled []string
	// SingleUse says that the plan runs once, in Env, so that calls such as now() may become constants.
	SingleUse bool
	// Observe, if set, is shown the plan after each rule that changed it. An error ends the optimization.
	Observe func(Step) error
}

// Step is the outcome of one rule.
type Step struct {
	Batch, Rule string
	Query       *plan.Query
}

// Optimize returns a plan with the same result, made only of what the engine runs.
func Optimize(ctx context.Context, query *plan.Query, options Options) (*plan.Query, error) {
	r := &runner{
		Context: &rewrite.Context{
			Context: ctx, Env: options.Env, Functions: options.Functions,
			Columns: query.Columns, Result: query.Result, SingleUse: options.SingleUse,
		},
		options: options, names: query.Names, root: query.Root,
	}
	var before plan.Node
	if err := r.run(extraBatch(options.Extra)); err != nil {
		return nil, err
	}
	for _, b := range batches {
		if b.follows && r.root == before {
			continue
		}
		before = r.root
		if err := r.run(b); err != nil {
			return nil, err
		}
		if b.settles && r.root != before {
			break
		}
	}
	optimized := r.query()
	optimized.Origin = &plan.Origin{Analyzed: query, Optimized: optimized.Root}
	return optimized, nil
}

func extraBatch(extra []plan.Rule) batch {
	b := batch{name: "extensions"}
	for _, each := range extra {
		apply := func(_ *rewrite.Context, n plan.Node) plan.Node { return each.Apply(n) }
		b.rules = append(b.rules, rule{name: each.Name, apply: by(rewrite.Everywhere, apply)})
	}
	return b
}

// RuleNames lists the rules that can be disabled.
func RuleNames() (names []string) {
	for _, b := range batches {
		for _, rule := range b.rules {
			if !rule.required {
				names = append(names, rule.name)
			}
		}
		for _, rule := range b.exprRules {
			names = append(names, rule.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// RulesByCost lists the rules that choose among plans by our own engine's costs.
func RulesByCost() (names []string) {
	for _, rule := range batches[slices.IndexFunc(batches, func(b batch) bool { return b.name == "cost" })].rules {
		if rule.name != removeRenames.name {
			names = append(names, rule.name)
		}
	}
	return names
}

// A batch applies its expression rules in one pass over the plan, and then each of its other rules.
type batch struct {
	name      string
	exprRules []exprRule
	rules     []rule
	// repeat runs the batch until the plan stops changing.
	repeat bool
	// follows skips the batch if the one before it changed nothing.
	follows bool
	// settles skips all later batches if this one changed the plan.
	settles bool
}

// maxRounds bounds a repeated batch. The plan is right after any number of rounds.
const maxRounds = 10

type exprRule struct {
	name  string
	apply func(*rewrite.Context, expr.Expr) expr.Expr
}

type rule struct {
	name     string
	apply    pass
	required bool
}

// A pass rewrites a whole plan.
type pass func(*runner, plan.Node) plan.Node

type runner struct {
	*rewrite.Context
	options   Options
	names     []string
	root      plan.Node
	estimator *estimate.Estimator
}

func (r *runner) query() *plan.Query {
	return &plan.Query{Root: r.root, Result: r.Result, Names: r.names, Columns: r.Columns}
}

func (r *runner) isDisabled(name string) bool { return slices.Contains(r.options.Disabled, name) }

func (r *runner) run(b batch) error {
	exprRules := slices.DeleteFunc(slices.Clone(b.exprRules), func(rule exprRule) bool { return r.isDisabled(rule.name) })
	for range maxRounds {
		before := r.root
		if len(exprRules) > 0 {
			r.adopt(b, "expressions", r.rewriteExprs(r.root, exprRules))
		}
		for _, rule := range b.rules {
			if err := r.Err(); err != nil {
				return err
			}
			if rule.required || !r.isDisabled(rule.name) {
				r.adopt(b, rule.name, rule.apply(r, r.root))
			}
		}
		if !b.repeat || r.root == before {
			break
		}
	}
	return r.Err()
}

func (r *runner) adopt(b batch, rule string, root plan.Node) {
	changed := root != r.root
	if r.root = root; changed && r.options.Observe != nil && r.Err() == nil {
		if err := r.options.Observe(Step{Batch: b.name, Rule: rule, Query: r.query()}); err != nil {
			r.Fail(fmt.Errorf("after rule %s: %w", rule, err))
		}
	}
}

// rewriteExprs applies rules to every expression, operands first, in subqueries too.
func (r *runner) rewriteExprs(root plan.Node, rules []exprRule) plan.Node {
	applyAll := func(e expr.Expr) expr.Expr {
		e = rewrite.MapSubquery(e, func(inner plan.Node) plan.Node { return r.rewriteExprs(inner, rules) })
		for _, rule := range rules {
			e = rule.apply(r.Context, e)
		}
		return e
	}
	return plan.RewriteUp(root, func(n plan.Node) plan.Node {
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return expr.RewriteUp(e, applyAll) })
	})
}

// A traversal applies a rule to each node of a plan, as [plan.RewriteUp] does.
type traversal func(plan.Node, func(plan.Node) plan.Node) plan.Node

func atRoot(root plan.Node, rule func(plan.Node) plan.Node) plan.Node { return rule(root) }

func by(traverse traversal, rule func(*rewrite.Context, plan.Node) plan.Node) pass {
	return func(r *runner, root plan.Node) plan.Node {
		return traverse(root, func(n plan.Node) plan.Node {
			if r.Err() != nil { // A pass over a large plan can be long.
				return n
			}
			return rule(r.Context, n)
		})
	}
}

func byCost(traverse traversal, rule func(*rewrite.Context, *estimate.Estimator, plan.Node) plan.Node) pass {
	return func(r *runner, root plan.Node) plan.Node {
		if r.estimator == nil {
			r.estimator = estimate.New(r.Context.Context, r.Env, root)
		}
		return by(traverse, func(c *rewrite.Context, n plan.Node) plan.Node { return rule(c, r.estimator, n) })(r, root)
	}
}
