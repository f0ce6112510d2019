package supplied

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// BatchForm rewrites an insert of one row so that it inserts a row for each set of arguments.
//
//	INSERT INTO t VALUES ($1, 'a', $2::date) => INSERT INTO t SELECT "1", 'a', "2"::date FROM client
//
// It returns nil unless that has the same effect. An upsert would not, as its rows can meet one
// another, and nor would a row that reads the table.
func BatchForm(node ast.Statement) *ast.Insert {
	insert, ok := node.(*ast.Insert)
	if !ok || insert.Query == nil {
		return nil
	}
	values, ok := insert.Query.Body.(*ast.Values)
	plain := &ast.Insert{Table: insert.Table, Columns: insert.Columns, Query: &ast.Query{Position: insert.Query.Position, Body: values}}
	if !ok || len(values.Rows) != 1 || !reflect.DeepEqual(insert, plain) {
		return nil
	}
	block := &ast.Select{From: []ast.Relation{Table(ast.Identifier{})}}
	for _, value := range values.Rows[0] {
		if value = overArguments(value); value == nil {
			return nil
		}
		block.Items = append(block.Items, ast.SelectItem{Expr: value})
	}
	plain.Query = &ast.Query{Body: block}
	return plain
}

// overArguments returns nil for anything but the few forms that drivers write.
func overArguments(value ast.Expr) ast.Expr {
	switch value := value.(type) {
	case *ast.Literal:
		return value
	case *ast.Parameter:
		return &ast.Column{Name: ast.NewName(0, strconv.Itoa(value.Number))}
	case *ast.Cast:
		cast := *value
		if cast.Operand = overArguments(value.Operand); cast.Operand != nil {
			return &cast
		}
	}
	return nil
}

// BatchRows returns the table that a [BatchForm] reads, which has a column for each parameter.
func BatchRows(scope eval.Scope, parameters []types.Type, rows [][]Value) (catalog.Table, error) {
	table, batch := &catalog.Rows{}, vector.Batch{Len: len(rows)}
	for i, parameter := range parameters {
		column, err := decodeColumn(scope, parameter, rows, i)
		if err != nil {
			return nil, err
		}
		table.Schema = append(table.Schema, catalog.Column{Name: strconv.Itoa(i + 1), Type: parameter})
		batch.Columns = append(batch.Columns, column)
	}
	table.Batches = []vector.Batch{batch}
	return table, nil
}

func decodeColumn(scope eval.Scope, t types.Type, rows [][]Value, i int) (*vector.Vector, error) {
	// A driver may give NULL any format, so it is the first value that decides.
	binary := rows[max(slices.IndexFunc(rows, func(row []Value) bool { return row[i].Data != nil }), 0)][i].Binary
	decoder, err := pgtypes.NewDecoder(scope, t, binary)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row[i].Data != nil && row[i].Binary != binary {
			return nil, sqlerr.Unsupported("a batch of mixed formats")
		}
		if err := decoder.Append(row[i].Data); err != nil {
			return nil, err
		}
	}
	column, _, err := decoder.Finish()
	return column, err
}
