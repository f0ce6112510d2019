// Package execution runs an optimized plan.
//
// [Run] turns each node into a [pipeline.Stream] of just the columns that something above it uses, and
// runs the root's. The packages below have an operator or a family each; this one joins them up.
package execution

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/scan"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// Options say how to run a plan.
type Options struct {
	Env *function.Env
	// Parameters has the value of $1, $2 and so on, in one row each.
	Parameters []*vector.Vector
	// Threads and BatchSize have defaults when zero.
	Threads, BatchSize int
	UseCache, Codegen  bool
	Memory             *memory.Account
	// Files and SpillFolder are where rows go that do not fit in memory. OperatorMemory, if not zero, makes them go sooner.
	Files          vfs.FileSystem
	SpillFolder    string
	OperatorMemory int64
	// Profile, if not nil, is filled in for EXPLAIN ANALYZE.
	Profile plan.Profile
	// Meter may be nil.
	Meter *plan.Meter
}

// Run calls emit with the query's rows, in order, on the caller's goroutine. A batch has the query's
// result columns in any form, and is on loan until emit returns. An error from emit ends the run.
func Run(ctx context.Context, query *plan.Query, options Options, emit func(vector.Batch) error) (err error) {
	defer sqlerr.Recover(&err)
	e := &executor{options: options, columns: *cmp.Or(query.Columns, &expr.ColumnSource{})}
	scope := eval.Scope{Context: ctx, Env: options.Env, Parameter: e.parameter}
	e.runner = pipeline.NewRunner(scope, pipeline.Resources{
		Threads: threadsFor(query, options), BatchSize: cmp.Or(options.BatchSize, vector.DefaultBatchSize),
		Memory: options.Memory, OperatorMemory: options.OperatorMemory, Files: options.Files, SpillFolder: options.SpillFolder, Meter: options.Meter,
	})
	defer e.close()
	return e.stream(query.Root, query.Result).Through(pipeline.InOrder)(func(w *pipeline.Worker) pipeline.Consumer {
		return func(batch vector.Batch) error {
			return w.OnStatementGoroutine(func() error { return emit(batch) })
		}
	})
}

func threadsFor(query *plan.Query, options Options) int {
	if values, ok := query.Root.(*plan.Values); ok && len(values.Rows) == 1 {
		return 1 // Looking through its expressions would take as long as evaluating them.
	}
	threads := cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	plan.Walk(query.Root, func(node plan.Node) bool {
		if slices.ContainsFunc(plan.Exprs(node), isSequential) {
			threads = 1
		}
		return threads > 1
	})
	return threads
}

func isSequential(e expr.Expr) bool {
	return expr.Contains(e, func(e expr.Expr) bool {
		call, ok := e.(*expr.Call)
		return ok && call.Function.Sequential
	})
}

// executor holds what the nodes of one run share. Only the statement's goroutine changes it, between pipelines.
type executor struct {
	options Options
	runner  *pipeline.Runner
	columns expr.ColumnSource
	hints   map[plan.JoinFilterID]*scan.Hint
	cutoffs map[*plan.Scan]*scan.Cutoff
	shared  map[plan.SharedID]pipeline.Stream
	bound   map[int]boundValue
	// recursions counts the recursive steps around the node whose stream is being made.
	recursions int
	cleanups   []func()
}

func (e *executor) close() {
	for _, cleanup := range e.cleanups {
		cleanup()
	}
	e.runner.Close()
}

func (e *executor) parameter(index int) (*vector.Vector, error) {
	if bound, ok := e.bound[index]; ok {
		return bound.value, bound.err
	}
	if index < 0 || index >= len(e.options.Parameters) {
		return nil, sqlerr.New(sqlerr.UndefinedParameter, "there is no parameter $%d", index+1)
	}
	return e.options.Parameters[index], nil
}

// put sets an entry of a map that most statements never need.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
