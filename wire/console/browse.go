package console

import (
	"fmt"
	"math"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// This file has the endpoints that need no session.

func (c *Console) about(r *request) (any, error) {
	return map[string]any{"User": r.login.Name, "IsDemo": c.options.Demo, "MaxUpload": maxUpload}, nil
}

func listSchemas(r *request) (any, error) {
	if r.URL.Query().Get("dialect") == types.Spark.String() {
		return r.login.Schemas(types.Spark), nil
	}
	return r.login.Schemas(types.Postgres), nil
}

func listPartitions(r *request) (any, error) {
	return r.login.Storage(r.Context(), uint32(min(uint64(r.id()), math.MaxUint32)))
}

func listStreams(r *request) (any, error) { return r.login.Streams(), nil }

func listStatements(r *request) (any, error) {
	const shownText = 300
	statements := r.login.Statements(0)
	for i := range statements {
		statements[i].Text, statements[i].Plan = fmt.Sprintf("%.*s", shownText, statements[i].Text), nil
	}
	return statements, nil
}

func showStatement(r *request) (any, error) {
	if found := r.login.Statements(r.id()); len(found) > 0 {
		return found[0], nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedObject, "the statement is no longer in the history")
}

func cancelStatement(r *request) (any, error) { return nil, r.login.Cancel(r.id()) }
