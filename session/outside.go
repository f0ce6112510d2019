package session

import (
	"errors"
	"fmt"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/execution/spark"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/storage/remote/jdbc"
	"github.com/emberhouse/emberhouse/storage/remote/search"
)

// addConnectors adds the connectors that are built in.
func (e *Engine) addConnectors() {
	e.store.Connectors.Add("jdbc", jdbc.Connector{CheckPath: e.store.Tables.CheckPath, ParseColumns: ParseType})
	for _, name := range search.Names {
		e.store.Connectors.Add(name, search.Connector{})
	}
}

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
