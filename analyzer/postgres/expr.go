package postgres

import (
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (c *converter) exprs(nodes []*pg.Node) []ast.Expr { return each(nodes, c.expr) }

// expr converts an expression, or gives nil for none.
func (c *converter) expr(node *pg.Node) ast.Expr {
	switch n := node.GetNode().(type) {
	case nil:
		return nil
	case *pg.Node_AConst:
		return c.constant(n.AConst)
	case *pg.Node_ColumnRef:
		return c.column(n.ColumnRef)
	case *pg.Node_ParamRef:
		return &ast.Parameter{Position: c.seek(n.ParamRef.Location), Number: int(n.ParamRef.Number)}
	case *pg.Node_SetToDefault:
		return &ast.Default{Position: c.seek(n.SetToDefault.Location)}
	case *pg.Node_AExpr:
		return c.operation(n.AExpr)
	case *pg.Node_BoolExpr:
		return c.logic(n.BoolExpr)
	case *pg.Node_NullTest:
		test := n.NullTest
		return &ast.Is{Position: c.position(test.Location), Operand: c.expr(test.Arg), Negated: test.Nulltesttype == pg.NullTestType_IS_NOT_NULL}
	case *pg.Node_BooleanTest:
		return c.booleanTest(n.BooleanTest)
	case *pg.Node_JsonIsPredicate:
		return c.isJSON(n.JsonIsPredicate)
	case *pg.Node_SubLink:
		return c.subquery(n.SubLink)
	case *pg.Node_CaseExpr:
		return c.caseExpr(n.CaseExpr)
	case *pg.Node_TypeCast:
		return c.cast(n.TypeCast)
	case *pg.Node_CollateClause:
		collate := n.CollateClause
		return &ast.Collate{Position: c.position(collate.Location), Operand: c.expr(collate.Arg), Collation: c.identifiers(collate.Collname)}
	case *pg.Node_AArrayExpr:
		return &ast.Array{Position: c.seek(n.AArrayExpr.Location), Elements: c.exprs(n.AArrayExpr.Elements)}
	case *pg.Node_RowExpr:
		return &ast.Row{Position: c.seek(n.RowExpr.Location), Fields: c.exprs(n.RowExpr.Args)}
	case *pg.Node_AIndirection:
		return c.indirection(c.expr(n.AIndirection.Arg), n.AIndirection.Indirection)
	case *pg.Node_NamedArgExpr:
		named := n.NamedArgExpr
		return &ast.NamedArgument{Position: c.seek(named.Location), Name: c.identifier(named.Name), Value: c.expr(named.Arg)}
	}
	return c.call(node)
}

func (c *converter) constant(constant *pg.A_Const) ast.Expr {
	literal := &ast.Literal{Position: c.seek(constant.Location)}
	switch value := constant.Val.(type) {
	case *pg.A_Const_Ival:
		if constant.Location >= 0 && c.isBlank(c.cursor) {
			return lex.NumberLiteral(literal.Position, c.source.At(c.cursor).Value)
		}
		literal.Kind, literal.Text = ast.IntegerLiteral, strconv.Itoa(int(value.Ival.Ival))
	case *pg.A_Const_Fval:
		return lex.NumberLiteral(literal.Position, value.Fval.Fval)
	case *pg.A_Const_Boolval:
		literal.Kind, literal.Text = ast.BoolLiteral, strconv.FormatBool(value.Boolval.Boolval)
	case *pg.A_Const_Sval:
		literal.Kind, literal.Text = ast.StringLiteral, value.Sval.Sval
		if token := c.source.At(c.cursor); token.Kind == lex.String && constant.Location >= 0 {
			literal.Text = token.Value
		}
	case *pg.A_Const_Bsval:
		literal.Kind, literal.Text = ast.BitLiteral, value.Bsval.Bsval[1:]
		if value.Bsval.Bsval[0] == 'x' {
			literal.Kind = ast.HexLiteral
		}
	}
	return literal
}

func (c *converter) column(reference *pg.ColumnRef) ast.Expr {
	position, parts := c.seek(reference.Location), reference.Fields
	if last := len(parts) - 1; parts[last].GetAStar() != nil {
		return &ast.Star{Position: position, Qualifier: c.identifiers(parts[:last])}
	}
	return &ast.Column{Position: position, Name: c.identifiers(parts)}
}

// indirection applies subscripts, slices and field names to an operand.
func (c *converter) indirection(operand ast.Expr, steps []*pg.Node) ast.Expr {
	position := ast.Position(operand.Pos())
	for _, step := range steps {
		switch indexes := step.GetAIndices(); {
		case step.GetAStar() != nil:
			operand = &ast.Star{Position: position, Of: operand}
		case indexes == nil:
			operand = &ast.Field{Position: position, Operand: operand, Name: c.identifier(word(step))}
		case indexes.IsSlice:
			operand = &ast.Slice{Position: position, Operand: operand, Low: c.expr(indexes.Lidx), High: c.expr(indexes.Uidx)}
		default:
			operand = &ast.Subscript{Position: position, Operand: operand, Index: c.expr(indexes.Uidx)}
		}
	}
	return operand
}

func (c *converter) cast(cast *pg.TypeCast) ast.Expr {
	converted := &ast.Cast{Position: c.position(cast.Location), Operand: c.expr(cast.Arg)}
	operandAt := c.cursor
	converted.Type = c.typeName(cast.TypeName)
	if cast.Location < 0 && cast.TypeName.Location >= 0 {
		converted.Style, converted.Position = ast.TypedLiteral, converted.Type.Position
		c.cursor = operandAt
		// Under Spark's quoting, x "y" is a column and its alias, not a literal of type x.
		if c.source.StartsWith(operandAt, '"') && !isSparkLiteralType(converted.Type.Name) {
			c.fail(c.source.Unexpected(operandAt))
		}
	}
	return converted
}

func isSparkLiteralType(name string) bool {
	return name == "date" || name == "timestamp" || name == "interval"
}

func (c *converter) caseExpr(e *pg.CaseExpr) ast.Expr {
	return &ast.Case{
		Position: c.seek(e.Location),
		Operand:  c.expr(e.Arg),
		Whens: each(e.Args, func(node *pg.Node) ast.When {
			when := node.GetCaseWhen()
			return ast.When{Condition: c.expr(when.Expr), Result: c.expr(when.Result)}
		}),
		Else: c.expr(e.Defresult),
	}
}

func (c *converter) subquery(link *pg.SubLink) ast.Expr {
	position, left, query := c.position(link.Location), c.expr(link.Testexpr), c.query(link.Subselect)
	switch link.SubLinkType {
	case pg.SubLinkType_EXPR_SUBLINK:
		return &ast.Subquery{Position: position, Kind: ast.ScalarSubquery, Query: query}
	case pg.SubLinkType_EXISTS_SUBLINK:
		return &ast.Subquery{Position: position, Kind: ast.ExistsSubquery, Query: query}
	case pg.SubLinkType_ARRAY_SUBLINK:
		return &ast.Subquery{Position: position, Kind: ast.ArraySubquery, Query: query}
	case pg.SubLinkType_ANY_SUBLINK, pg.SubLinkType_ALL_SUBLINK:
		if len(link.OperName) == 0 {
			return &ast.In{Position: position, Operand: left, Query: query}
		}
		all := link.SubLinkType == pg.SubLinkType_ALL_SUBLINK
		return &ast.Quantified{Position: position, Symbol: lastWord(link.OperName), All: all, Left: left, Query: query}
	}
	c.fail(sqlerr.Internal("unexpected kind of subquery %v", link.SubLinkType))
	return left
}
