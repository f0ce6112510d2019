package session

import (
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/session/variables"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// compileImmediate compiles EXECUTE IMMEDIATE. Its text is worked out here, since that decides its columns, so it is never kept.
func (t *task) compileImmediate(node *ast.ExecuteImmediate) (*compiled, error) {
	values, err := t.evaluateRow(slices.Concat([]ast.SelectItem{{Expr: node.Text}}, node.Arguments))
	if err != nil {
		return nil, err
	}
	text, arguments := values[0], values[1:]
	if text.Type.Kind != types.KindString || text.IsNull(0) {
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "EXECUTE IMMEDIATE takes a string that is not NULL").At(node.Text.Pos())
	}
	inner, err := t.parseImmediate(text.StringAt(0), node, arguments)
	if err != nil {
		return nil, sqlerr.Unplaced(err)
	}
	target, err := t.nested(inner, nil).compileCall(call{statement: inner})
	if err != nil {
		return nil, sqlerr.Unplaced(err)
	}
	for i, inferred := range target.parameters[:min(len(target.parameters), len(arguments))] {
		if arguments[i].Type.Kind == types.KindNull {
			arguments[i] = expr.Null(inferred).Value
		}
	}
	return &compiled{columns: target.columns, writes: target.writes, run: func(t *task, emit emitter) (string, error) {
		tag, err := target.run(t.nested(inner, arguments), emit)
		return tag, sqlerr.Unplaced(err)
	}}, nil
}

func (t *task) parseImmediate(text string, node *ast.ExecuteImmediate, arguments []*vector.Vector) (*statement, error) {
	names, declared := make([]string, len(arguments)), make([]types.Type, len(arguments))
	for i, item := range node.Arguments {
		names[i], declared[i] = item.Alias.Lower(), arguments[i].Type
		if variable, ok := item.Expr.(*ast.Column); ok && item.Alias.IsZero() {
			names[i] = variables.Key(variable.Name)
		}
	}
	text, err := parse.NumberMarkers(text, names, t.settings.Dialect)
	if err != nil {
		return nil, err
	}
	statements, err := t.parse(t.ctx, text, declared, true)
	switch {
	case err != nil:
		return nil, err
	case len(statements) != 1:
		return nil, sqlerr.New(sqlerr.SyntaxError, "EXECUTE IMMEDIATE takes one statement")
	case statements[0].Parameters > len(arguments):
		return nil, sqlerr.New(sqlerr.UndefinedParameter, "there is no parameter $%d", statements[0].Parameters)
	}
	switch syntax := statements[0].AST.(type) {
	case *ast.ExecuteImmediate, *ast.Execute, *ast.Prepare, *ast.Copy, *ast.Transaction:
		return nil, sqlerr.Unsupported("EXECUTE IMMEDIATE of this kind of statement")
	case *ast.Query:
		if node.Into != nil {
			return statements[0].inner(selectInto(syntax, node.Into)), nil
		}
	}
	if node.Into != nil {
		return nil, sqlerr.New(sqlerr.SyntaxError, "only a query can be executed INTO variables")
	}
	return statements[0], nil
}

// selectInto sets variables to the columns of a query's row.
func selectInto(query *ast.Query, variables []ast.Name) *ast.SetVariable {
	row := &ast.Derived{Query: query}
	set := &ast.SetVariable{From: []ast.Relation{row}}
	for i, name := range variables {
		column := ast.Identifier{Text: "#" + strconv.Itoa(i)}
		row.Alias.Columns = append(row.Alias.Columns, column)
		set.Set = append(set.Set, ast.Assignment{Target: &ast.Column{Name: name}, Value: &ast.Column{Name: ast.Name{column}}})
	}
	return set
}

// evaluateRow computes some expressions, which may have subqueries.
func (t *task) evaluateRow(items []ast.SelectItem, from ...ast.Relation) (values []*vector.Vector, err error) {
	analyzed, err := analyzer.New(t.ctx, t.analysis(t.catalog())).Query(&ast.Query{Body: &ast.Select{Items: items, From: from}})
	if err != nil {
		return nil, err
	}
	optimized, err := t.runner().Optimize(t.ctx, analyzed.Query)
	if err != nil {
		return nil, err
	}
	rows := 0
	err = t.runner().Execute(t.ctx, nil, optimized, func(batch vector.Batch) error {
		rows, values = rows+batch.Len, values[:0]
		for _, column := range batch.Columns {
			values = append(values, expr.LiteralOf(column, 0).Value)
		}
		return nil
	})
	if err == nil && (rows != 1 || len(values) != len(items)) {
		err = sqlerr.New(sqlerr.CardinalityViolation, "a variable takes exactly one value")
	}
	return values, err
}
