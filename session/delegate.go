package session

import (
	"context"

	"github.com/emberhouse/emberhouse/optimizer/delegate"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/jdbc"
	"github.com/emberhouse/emberhouse/storage/remote/search"
)

// addConnectors adds those that are built in.
func (e *Engine) addConnectors() {
	e.store.Connectors.Add("jdbc", jdbc.Connector{CheckPath: e.store.Tables.CheckPath, ParseColumns: ParseType})
	for _, name := range search.Names {
		e.store.Connectors.Add(name, search.Connector{})
	}
}

// delegating calls use with an optimized query in which remote sources do what they can of the work.
// That query holds connections, and lasts only until use returns.
func (t *task) delegating(ctx context.Context, query *plan.Query, use func(*plan.Query) error) error {
	if !t.settings.RemotePushdown || len(delegate.Scans(query.Root)) == 0 {
		return use(query)
	}
	run := &federation.Run{Scope: eval.Scope{Context: ctx, Env: &t.env, Parameter: t.argument}}
	defer run.Close()
	delegated, err := delegate.ToSources(run, query, Functions())
	if err != nil {
		return err
	}
	return use(delegated)
}

func (t *task) argument(index int) (*vector.Vector, error) {
	if index < 0 || index >= len(t.arguments) {
		return nil, sqlerr.New(sqlerr.UndefinedParameter, "there is no parameter $%d", index+1)
	}
	return t.arguments[index], nil
}
