package postgres

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// call converts a function call, or keywords that stand for one. It refuses any other node.
func (c *converter) call(node *pg.Node) *ast.Call {
	switch n := node.GetNode().(type) {
	case *pg.Node_FuncCall:
		return c.functionCall(n.FuncCall)
	case *pg.Node_CoalesceExpr:
		return c.callAt(n.CoalesceExpr.Location, n.CoalesceExpr.Args)
	case *pg.Node_MinMaxExpr:
		return c.callAt(n.MinMaxExpr.Location, n.MinMaxExpr.Args)
	case *pg.Node_GroupingFunc:
		return c.callAt(n.GroupingFunc.Location, n.GroupingFunc.Args)
	case *pg.Node_SqlvalueFunction:
		call := c.callAt(n.SqlvalueFunction.Location, nil)
		call.Niladic = true
		if precision := n.SqlvalueFunction.Typmod; precision >= 0 {
			call.Arguments = []ast.Expr{&ast.Literal{Position: call.Position, Kind: ast.IntegerLiteral, Text: strconv.Itoa(int(precision))}}
		}
		return call
	}
	if call := c.jsonSyntax(node); call != nil {
		return call
	}
	c.refuse("this kind of expression (%s)", nodeKind(node))
	return ast.NewCall(0, "")
}

// nodeKind returns PostgreSQL's name for a node, such as xml_expr.
func nodeKind(node *pg.Node) string {
	message := node.ProtoReflect()
	return string(message.WhichOneof(message.Descriptor().Oneofs().Get(0)).Name())
}

// callAt makes a call named by the keyword at a location.
func (c *converter) callAt(location int32, arguments []*pg.Node) *ast.Call {
	position := c.seek(location)
	name := c.source.At(c.cursor).Value
	c.cursor++
	return ast.NewCall(position, name, c.exprs(arguments)...)
}

func (c *converter) functionCall(f *pg.FuncCall) *ast.Call {
	if f.Funcformat == pg.CoercionForm_COERCE_SQL_SYNTAX {
		return c.syntaxCall(f)
	}
	call := &ast.Call{
		Position: c.seek(f.Location), Name: c.identifiers(f.Funcname), Arguments: c.exprs(f.Args),
		Variadic: f.FuncVariadic, Distinct: f.AggDistinct, WithinGroup: f.AggWithinGroup,
		OrderBy: c.sortKeys(f.AggOrder), Filter: c.expr(f.AggFilter), Over: c.over(f.Over),
	}
	c.usesCatalog = c.usesCatalog || len(f.Funcname) > 1 && isCatalog(word(f.Funcname[0]))
	if f.AggStar {
		call.Arguments = []ast.Expr{&ast.Star{Position: call.Position}}
	}
	return call
}

// syntaxCall converts a call that was written with keywords, such as EXTRACT(f FROM x).
func (c *converter) syntaxCall(f *pg.FuncCall) *ast.Call {
	name := lastWord(f.Funcname)
	call := ast.NewCall(c.position(f.Location), name, c.exprs(f.Args)...)
	switch name {
	case "position":
		slices.Reverse(call.Arguments)
	case "btrim", "ltrim", "rtrim":
		call.Dialect = types.Postgres
	}
	return call
}

func (c *converter) sortKeys(nodes []*pg.Node) []ast.SortKey {
	return each(nodes, func(node *pg.Node) ast.SortKey {
		by := node.GetSortBy()
		key := ast.SortKey{Expr: c.expr(by.Node), Descending: by.SortbyDir == pg.SortByDir_SORTBY_DESC}
		if len(by.UseOp) > 0 {
			symbol := lastWord(by.UseOp)
			c.refuseIf(symbol != "<" && symbol != ">", "ORDER BY ... USING "+symbol)
			key.Descending = symbol == ">"
		}
		switch by.SortbyNulls {
		case pg.SortByNulls_SORTBY_NULLS_FIRST:
			key.Nulls = ast.NullsFirst
		case pg.SortByNulls_SORTBY_NULLS_LAST:
			key.Nulls = ast.NullsLast
		}
		return key
	})
}
