package analyzer

import (
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// values analyzes rows written out. Each column takes the common type of its values.
func (b *binder) values(values *ast.Values) rowset.Rows {
	inner := b.within(&scope.Scope{}, nil).in(valuesClause)
	table := b.valueRows(values, inner.listItems)
	if b.Failed() {
		return rowset.None()
	}
	column := make([]expr.Expr, len(table))
	for i := range table[0] {
		for row := range table {
			column[row] = table[row][i]
		}
		b.UnifyBy(b.Widest, "VALUES", column)
		for row := range table {
			table[row][i] = column[row]
		}
	}
	return b.valuesOf(table, values.Rows[0])
}

func (b *binder) valueRows(values *ast.Values, bind func([]ast.Expr) []expr.Expr) [][]expr.Expr {
	table := make([][]expr.Expr, len(values.Rows))
	for i, row := range values.Rows {
		if b.IsCancelled() {
			break
		}
		if table[i] = bind(row); len(table[i]) != len(table[0]) {
			b.FailAt(values, sqlerr.SyntaxError, "VALUES lists must all be the same length")
		}
	}
	return table
}

func (b *binder) valuesOf(table [][]expr.Expr, firstRow []ast.Expr) rowset.Rows {
	prefix := "column"
	if b.IsSpark() {
		prefix = "col"
	}
	columns := make([]*expr.Column, len(table[0]))
	for i, value := range table[0] {
		name := prefix + strconv.Itoa(i+1)
		if aliased, ok := firstRow[min(i, len(firstRow)-1)].(*ast.Aliased); ok && len(firstRow) == len(columns) {
			name = aliased.Name.In(b.Dialect)
		}
		columns[i] = b.Columns.New(name, value.Type())
	}
	return rowset.Of(&plan.Values{Columns: columns, Rows: table})
}

// source analyzes the rows that INSERT stores. In a plain VALUES list each value is converted by
// itself, so that the values of a column need not have a common type.
func (b *binder) source(query *ast.Query, targets []catalog.Column) rowset.Rows {
	values, isValues := query.Body.(*ast.Values)
	if isValues && len(values.Rows) == 1 && isPlain(query) && b.callsGenerator(values.Rows[0]) {
		selection := &ast.Select{Position: values.Position}
		for _, e := range values.Rows[0] {
			selection.Items = append(selection.Items, ast.SelectItem{Expr: e})
		}
		query = &ast.Query{Body: selection}
	} else if isValues && isPlain(query) {
		inner := b.in(valuesClause)
		if constants := inner.literalRows(values.Rows, targets); constants != nil {
			return rowset.Scan(b.Builder, constants, "values", 0)
		}
		table := b.valueRows(values, func(row []ast.Expr) []expr.Expr { return inner.storedRow(row, targets) })
		if b.Failed() {
			return rowset.None()
		}
		return b.valuesOf(table, values.Rows[0])
	}
	result := b.query(withDefaults(query, targets))
	if len(result.Columns) > len(targets) {
		b.Fail(errTooManyValues.At(query.Body.Pos()))
		return rowset.None()
	}
	assigned := scope.Values(result.Columns)
	for i, value := range assigned {
		assigned[i] = b.Assign(value, targets[i])
	}
	return rowset.Showing(b.Builder, result, assigned)
}

func (b *binder) callsGenerator(row []ast.Expr) (found bool) {
	ast.Walk(&ast.Row{Fields: row}, func(e ast.Expr) bool {
		if call, ok := e.(*ast.Call); ok {
			callee := b.callee(call)
			found = found || callee.Definition != nil && callee.Kind == function.Generator
		}
		return !found
	})
	return found
}

var errTooManyValues = sqlerr.New(sqlerr.SyntaxError, "INSERT has more expressions than target columns")

func (b *binder) storedRow(row []ast.Expr, targets []catalog.Column) []expr.Expr {
	if len(row) > len(targets) {
		b.Fail(errTooManyValues.At(row[len(targets)].Pos()))
		return nil
	}
	values := make([]expr.Expr, len(row))
	for i, e := range row {
		values[i] = b.stored(e, targets[i])
	}
	return values
}

// withDefaults says which column each DEFAULT in a query's own select list is for.
func withDefaults(query *ast.Query, targets []catalog.Column) *ast.Query {
	selection, ok := query.Body.(*ast.Select)
	if !ok {
		return query
	}
	changedQuery, changed := *query, *selection
	changedQuery.Body, changed.Items = &changed, slices.Clone(selection.Items)
	for i, item := range changed.Items[:min(len(changed.Items), len(targets))] {
		switch e := item.Expr.(type) {
		case *ast.Star:
			return &changedQuery
		case *ast.Default:
			changed.Items[i].Expr = &ast.Stored{Position: e.Position, Value: e, Column: targets[i]}
		}
	}
	return &changedQuery
}

// stored analyzes a value, or DEFAULT, that is to be kept in a column.
func (b *binder) stored(e ast.Expr, target catalog.Column) expr.Expr {
	if _, ok := e.(*ast.Default); ok {
		return b.defaultOf(target)
	}
	value := b.Assign(b.expr(e), target)
	b.Locate(e.Pos())
	return value
}

func (b *binder) defaultOf(column catalog.Column) expr.Expr {
	if column.Default == nil {
		return b.Assign(typing.Null, column)
	}
	inner := b.entering(*column.Default, nil)
	return inner.Assign(inner.parsedExpr(column.Default.Text), column)
}
