package dataframe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (s *Session) frameOf(step string, relation ast.Relation) *Frame {
	return s.newFrame(step, func(context.Context) (ast.Relation, error) { return relation, nil })
}

// Table reads a table or a view.
func (s *Session) Table(name string) *Frame {
	return s.frameOf("Table", &ast.Table{Name: dotted(name)})
}

// Range counts from start up to, but not including, end, in the column id.
func (s *Session) Range(start, end int64) *Frame {
	return s.frameOf("Range", &ast.TableFunction{Calls: []*ast.Call{Call("range", start, end).syntax.(*ast.Call)}})
}

// SQL is the frame of a query. It also takes SHOW, DESCRIBE and EXPLAIN, whose rows are those of the
// first action. Any other statement is for [Session.Exec].
func (s *Session) SQL(text string) *Frame {
	return s.newFrame("SQL", func(ctx context.Context) (ast.Relation, error) {
		statements, err := s.parse(text)
		if err != nil {
			return nil, err
		}
		if len(statements) != 1 {
			return nil, fmt.Errorf("a frame is one statement, and the text has %d", len(statements))
		}
		return s.relationOf(ctx, statements[0])
	})
}

func (s *Session) relationOf(ctx context.Context, statement session.Statement) (ast.Relation, error) {
	switch syntax := statement.Syntax().(type) {
	case *ast.Query:
		if statement.Dialect() == types.Spark { // A PostgreSQL query would mean something else inside a frame.
			return &ast.Derived{Query: syntax}, nil
		}
	case *ast.Show, *ast.ShowSetting, *ast.Describe, *ast.Explain:
	default:
		return nil, errors.New("the statement is not a query: run it with Exec")
	}
	var kept keeper
	err := s.run(ctx, statement, &kept)
	return kept.relation("result"), err
}

// FromRows makes a small frame of values that [Lit] takes, under a schema such as "name STRING, age INT".
func (s *Session) FromRows(schema string, rows ...Row) *Frame {
	rows = mapped(rows, slices.Clone[Row])
	return s.newFrame("FromRows", func(context.Context) (ast.Relation, error) {
		columns, err := parseSchema(schema)
		if err != nil || len(rows) == 0 {
			return &ast.Provided{Name: "rows", Table: &catalog.Rows{Schema: columns.columns()}}, err
		}
		var x expressions
		values := &ast.Values{Rows: make([][]ast.Expr, len(rows))}
		for i, row := range rows {
			if len(row) != len(columns) {
				return nil, fmt.Errorf("row %d has %d values for %d columns", i, len(row), len(columns))
			}
			for j, value := range row {
				values.Rows[i] = append(values.Rows[i], x.take(Lit(value).castTo(columns[j].Type)))
			}
		}
		return &ast.Renamed{Input: &ast.Derived{Query: &ast.Query{Body: values}}, Alias: ast.Alias{Columns: mapped(columns.Names(), identifier)}}, x.err
	})
}

func parseSchema(text string) (Schema, error) {
	t, err := session.ParseType(text)
	if err == nil && t.Kind != types.KindStruct {
		return nil, fmt.Errorf("schema %q names no column", text)
	}
	return t.Fields, err
}
