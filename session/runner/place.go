package runner

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/execution/spark"
	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/optimizer/delegate"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// delegating calls use with an optimized query in which remote sources do what they can of the work.
// That query holds connections, and lasts only until use returns.
func (r *Runner) delegating(ctx context.Context, query *plan.Query, use func(*plan.Query) error) error {
	if !r.Settings.RemotePushdown || len(delegate.Scans(query.Root)) == 0 {
		return use(query)
	}
	run := &federation.Run{Scope: r.scope(ctx)}
	defer run.Close()
	delegated, err := delegate.ToSources(run, query, r.Functions)
	if err != nil {
		return err
	}
	return use(delegated)
}

// placeOnCluster decides what of an optimized plan runs on Spark. It is decided anew for each run, since a kept
// plan's parameters say which files it reads.
func (r *Runner) placeOnCluster(ctx context.Context, query *plan.Query) (spark.Placement, error) {
	if r.Cluster == nil {
		return spark.Placement{Query: query}, nil
	}
	return r.Cluster.Place(r.forCluster(ctx), query)
}

// FileMaker returns a way for the cluster to write an optimized query's rows, or nil if the query stays here. There must be a cluster.
func (r *Runner) FileMaker(ctx context.Context, query *plan.Query) (catalog.FileMaker, error) {
	return r.Cluster.FileMaker(r.forCluster(ctx), query)
}

func (r *Runner) forCluster(ctx context.Context) spark.Statement {
	return spark.Statement{Scope: r.scope(ctx), Settings: r.Settings,
		Unordered: func(query *plan.Query) *plan.Query { return r.unordered(ctx, query) }}
}

// unordered returns nil for a query that has been changed since it was optimized.
func (r *Runner) unordered(ctx context.Context, query *plan.Query) *plan.Query {
	if query.Origin == nil || query.Origin.Optimized != query.Root {
		return nil
	}
	analyzed, columns, options := *query.Origin.Analyzed, *query.Columns, r.optimization()
	analyzed.Columns = &columns // Other sessions may be running the same kept plan.
	options.Disabled = slices.Concat(options.Disabled, optimizer.RulesByCost())
	plain, err := optimizer.Optimize(ctx, &analyzed, options)
	if err != nil {
		return nil // The usual plan serves.
	}
	return plain
}

func (r *Runner) scope(ctx context.Context) eval.Scope {
	return eval.Scope{Context: ctx, Env: r.Env, Parameter: r.argument}
}

func (r *Runner) argument(index int) (*vector.Vector, error) {
	if index < 0 || index >= len(r.Arguments) {
		return nil, sqlerr.New(sqlerr.UndefinedParameter, "there is no parameter $%d", index+1)
	}
	return r.Arguments[index], nil
}
