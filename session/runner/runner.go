// Package runner takes a statement's analyzed queries to rows, or to the lines of EXPLAIN.
//
// A query is optimized once, and its plan may be kept. Where its parts run is decided for each run: other
// databases do what they can, then a Spark cluster if there is one, and the rest runs here.
//
// Start reading at [Runner.Execute].
package runner

import (
	"context"
	"errors"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/execution"
	"github.com/emberhouse/emberhouse/execution/spark"
	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/optimizer/explain"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// Emit takes rows, each batch on loan.
type Emit = func(vector.Batch) error

// A Runner has what the queries of one statement run with.
type Runner struct {
	Env       *function.Env
	Settings  *conf.Settings
	Arguments []*vector.Vector
	// Functions are those that rules may call, and Rules those that a program has added.
	Functions *function.Registry
	Rules     []plan.Rule

	Memory      *memory.Budget
	SpillFolder string
	// Cluster is nil without --spark, and Record for a statement that is only described.
	Cluster *spark.Cluster
	Record  *monitor.Run
}

// Optimize returns the plan to run.
func (r *Runner) Optimize(ctx context.Context, query *plan.Query) (*plan.Query, error) {
	return optimizer.Optimize(ctx, query, r.optimization())
}

func (r *Runner) optimization() optimizer.Options {
	return optimizer.Options{Env: r.Env, Functions: r.Functions, Extra: r.Rules, Disabled: r.Settings.DisabledRules}
}

// Execute runs an optimized query on an account of memory or, if that is nil, on one of its own.
func (r *Runner) Execute(ctx context.Context, account *memory.Account, query *plan.Query, emit Emit) error {
	if account == nil {
		account = r.Memory.Open()
		defer account.Close()
	}
	return r.delegating(ctx, query, func(query *plan.Query) error {
		placed, err := r.placeOnCluster(ctx, query)
		if err != nil {
			return err
		}
		return r.executeHere(ctx, account, placed.Query, nil, emit)
	})
}

func (r *Runner) executeHere(ctx context.Context, account *memory.Account, query *plan.Query, profile plan.Profile, emit Emit) error {
	meter, profile, keepProfile := r.watch(query, profile)
	defer keepProfile()
	return execution.Run(ctx, query, execution.Options{Env: r.Env, Parameters: r.Arguments, Memory: account, Profile: profile, Meter: meter,
		Threads: r.Settings.Threads, BatchSize: r.Settings.BatchRows, UseCache: r.Settings.Cache, Codegen: r.Settings.Codegen,
		Files: vfs.Local{}, SpillFolder: r.SpillFolder}, emit)
}

// watch returns the meter and the profile for one of a statement's queries, and what to call when that has run.
func (r *Runner) watch(query *plan.Query, profile plan.Profile) (*plan.Meter, plan.Profile, func()) {
	if r.Record == nil {
		return nil, profile, func() {}
	}
	r.Record.Meter.Begin(query.Root)
	if !r.Settings.Profile {
		return &r.Record.Meter, profile, func() {}
	}
	if profile == nil {
		profile = plan.Profile{}
	}
	return &r.Record.Meter, profile, func() { r.Record.Plan = explain.Graph(query.Root, profile) }
}

// maxRestarts is how often a query gives its memory up to others. After that it keeps it while it waits.
const maxRestarts = 3

// Query is [Runner.Execute] for a query with no effects, which starts again if others need its memory before its first row.
func (r *Runner) Query(ctx context.Context, query *plan.Query, emit Emit) (rows int64, err error) {
	for restarts := 0; ; restarts++ {
		if rows, err = r.tryQuery(ctx, query, restarts, emit); !errors.Is(err, memory.ErrCrowdedOut) {
			return rows, err
		}
	}
}

func (r *Runner) tryQuery(ctx context.Context, query *plan.Query, restarts int, emit Emit) (rows int64, err error) {
	account := r.Memory.Open()
	defer account.Close()
	if restarts > 0 {
		account.JoinLine()
	}
	if restarts < maxRestarts {
		account.AllowRestart()
	}
	err = r.Execute(ctx, account, query, func(batch vector.Batch) error {
		if err := account.ForbidRestart(); err != nil {
			return err
		}
		rows += int64(batch.Len)
		return emit(batch)
	})
	return rows, err
}
