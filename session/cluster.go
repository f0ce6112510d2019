package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/execution/spark"
	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// joinCluster readies the cluster that --spark names, if any.
func (e *Engine) joinCluster(options *conf.Options) (err error) {
	switch {
	case options.Spark == "" && options.Settings.Engine == conf.EngineSpark:
		return errors.New("--set engine=spark needs --spark")
	case options.Spark == "":
		return nil
	}
	if e.cluster, err = spark.Open(options.Spark); err != nil {
		return fmt.Errorf("--spark: %w", err)
	}
	e.store.Connectors.SetFallback(spark.Connector{Cluster: e.cluster, CheckTree: e.store.Tables.CheckTree, SharedFolder: e.store.SharedFolder})
	return nil
}

func (e *Engine) leaveCluster() error {
	if e.cluster == nil {
		return nil
	}
	return e.cluster.Close()
}

// placeOnCluster decides what of an optimized plan runs on Spark. It is decided anew for each run, since a kept
// plan's parameters say which files it reads.
func (t *task) placeOnCluster(ctx context.Context, query *plan.Query) (spark.Placement, error) {
	if t.engine.cluster == nil {
		return spark.Placement{Query: query}, nil
	}
	return t.engine.cluster.Place(t.forCluster(ctx), query)
}

func (t *task) fileMaker(ctx context.Context, query *plan.Query) (catalog.FileMaker, error) {
	if t.engine.cluster == nil {
		return nil, nil
	}
	return t.engine.cluster.FileMaker(t.forCluster(ctx), query)
}

func (t *task) forCluster(ctx context.Context) spark.Statement {
	return spark.Statement{Scope: eval.Scope{Context: ctx, Env: &t.env, Parameter: t.argument}, Settings: t.settings,
		Unordered: func(query *plan.Query) *plan.Query { return t.unordered(ctx, query) }}
}

// unordered returns nil for a query that has been changed since it was optimized.
func (t *task) unordered(ctx context.Context, query *plan.Query) *plan.Query {
	if query.Origin == nil || query.Origin.Optimized != query.Root {
		return nil
	}
	analyzed, columns, options := *query.Origin.Analyzed, *query.Columns, t.optimization()
	analyzed.Columns = &columns // Other sessions may be running the same kept plan.
	options.Disabled = slices.Concat(options.Disabled, optimizer.RulesByCost())
	plain, err := optimizer.Optimize(ctx, &analyzed, options)
	if err != nil {
		return nil // The usual plan serves.
	}
	return plain
}

// javaFunction declares a function that is written in Java, after the cluster has loaded its class.
func (t *task) javaFunction(f *catalog.Function) (*function.Definition, error) {
	what := fmt.Sprintf("function %s, which is written in Java,", f.Name)
	switch {
	case t.engine.cluster == nil:
		return nil, catalog.NeedsCluster(what)
	case t.settings.Engine == conf.EngineLocal:
		return nil, spark.ErrLocalEngine(what)
	}
	return t.engine.cluster.Define(t.ctx, &t.env, f)
}
