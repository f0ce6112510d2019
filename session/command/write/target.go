package write

import (
	"context"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// target is a table that a statement changes, with its constraints ready to check.
type target struct {
	*warehouse.Entry
	// names are those by which the statement reached it.
	names   []catalog.Name
	columns []catalog.Column
	checks  []check
	keys    []*uniqueKey
	// version is what row IDs refer to. It is nil if no row is removed.
	version *table.Table
	// mode is for a connector's table, as are the positions of the columns that no INSERT gives.
	mode    catalog.WriteMode
	omitted map[int]bool
}

type check struct {
	name      string
	condition expr.Expr
	// inputs stand for the table's columns at positions.
	inputs    []*expr.Column
	positions []int
}

type uniqueKey struct {
	metastore.Constraint
	positions []int
}

func newTarget(ctx context.Context, s *task.Session, entry *warehouse.Entry) (*target, error) {
	t := &target{Entry: entry, columns: metastore.CatalogColumns(entry.Columns)}
	for _, constraint := range entry.Table.Constraints {
		positions := make([]int, len(constraint.Columns))
		for i, column := range constraint.Columns {
			positions[i] = entry.Position(column.ID)
		}
		if constraint.Kind != metastore.Check {
			t.keys = append(t.keys, &uniqueKey{constraint, positions})
		} else if err := t.bindCheck(ctx, s, constraint, positions); err != nil {
			return nil, sqlerr.New(sqlerr.From(err).State, "check constraint %q: %w", constraint.Name, err)
		}
	}
	return t, nil
}

// bindCheck analyzes a condition under the names that the table and its columns had when it was written.
func (t *target) bindCheck(ctx context.Context, s *task.Session, constraint metastore.Constraint, positions []int) error {
	s, options := s.ForStored(constraint.Condition)
	syntax, err := parse.Expression(constraint.Condition.Text, options)
	if err != nil {
		return err
	}
	columns, tableName := make([]catalog.Column, len(positions)), t.Name
	for i, position := range positions {
		columns[i] = catalog.Column{Name: constraint.Columns[i].Name, Type: t.columns[position].Type}
		ast.Walk(syntax, func(e ast.Expr) bool {
			if c, ok := e.(*ast.Column); ok && len(c.Name) == 2 && strings.EqualFold(c.Name[1].Text, columns[i].Name) {
				tableName = c.Name[0].In(s.Dialect())
			}
			return true
		})
	}
	condition, inputs, err := s.Analyzer(ctx).Expression(syntax, tableName, columns)
	t.checks = append(t.checks, check{constraint.Name, condition, inputs, positions})
	return err
}

// isStale reports whether the statement must be compiled again.
func (t *target) isStale(names *storage.Catalog) bool {
	for _, name := range t.names {
		if now := names.Find(name); now == nil || now.Object != t.Object || t.version != nil && now != t.Entry {
			return true
		}
	}
	return false
}
