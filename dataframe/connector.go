package dataframe

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// RegisterSource lets every session of the engine name a source of rows as it would a format: after USING,
// or in [Reader.Format]. The function is called for each scan, with the options, whose keys are in lower case.
func RegisterSource[T any](s *Session, name string, read func(ctx context.Context, options map[string]string, needs Pushdown) iter.Seq2[T, error]) error {
	r, err := recordOf[T]()
	if err != nil {
		return inStep("RegisterSource", err)
	}
	return s.RegisterConnector(name, &sourceConnector[T]{r, read})
}

// RegisterConnector is [RegisterSource] by the interface of the built-in sources, which also has parallel
// scans, statistics, writes, and columns that depend on the options.
func (s *Session) RegisterConnector(name string, connector catalog.Connector) error {
	return inStep("RegisterConnector", s.engine.AddConnector(ast.Fold(name), connector))
}

type sourceConnector[T any] struct {
	record[T]
	read func(context.Context, map[string]string, Pushdown) iter.Seq2[T, error]
}

func (c *sourceConnector[T]) Open(_ context.Context, definition catalog.Definition) (catalog.Table, error) {
	agrees := func(column catalog.Column, field types.Field) bool {
		return strings.EqualFold(column.Name, field.Name) && column.Type.Equal(field.Type)
	}
	if definition.Columns != nil && !slices.EqualFunc(definition.Columns, c.schema, agrees) {
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "the rows of the data source %s are %s", definition.Connector, types.Struct(c.schema...)).
			WithHint("Leave out the list of columns.")
	}
	return &sourceTable[T]{c.record, definition.Connector, func(ctx context.Context, needs Pushdown) iter.Seq2[T, error] {
		return c.read(ctx, maps.Clone(definition.Options), needs)
	}}, nil
}
