package postgres

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// operation converts everything that PostgreSQL's grammar counts as an operator.
func (c *converter) operation(e *pg.A_Expr) ast.Expr {
	position, symbol, left := c.position(e.Location), lastWord(e.Name), c.expr(e.Lexpr)
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_OP:
		c.checkPrecedence(e)
		return &ast.Operator{Position: position, Symbol: symbol, Left: left, Right: c.expr(e.Rexpr)}
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		all := e.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL
		return &ast.Quantified{Position: position, Symbol: symbol, All: all, Left: left, Array: c.expr(e.Rexpr)}
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return &ast.IsDistinct{Position: position, Left: left, Right: c.expr(e.Rexpr), Negated: e.Kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT}
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return ast.NewCall(position, "nullif", left, c.expr(e.Rexpr))
	case pg.A_Expr_Kind_AEXPR_IN:
		return &ast.In{Position: position, Operand: left, List: c.exprs(e.Rexpr.GetList().Items), Negated: symbol == "<>"}
	case pg.A_Expr_Kind_AEXPR_LIKE:
		return c.like(e, ast.LikePattern, left)
	case pg.A_Expr_Kind_AEXPR_ILIKE:
		return c.like(e, ast.ILikePattern, left)
	case pg.A_Expr_Kind_AEXPR_SIMILAR:
		return c.like(e, ast.SimilarPattern, left)
	}
	bounds := c.exprs(e.Rexpr.GetList().Items)
	return &ast.Between{
		Position: position, Operand: left, Low: bounds[0], High: bounds[1],
		Negated:   e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN || e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM,
		Symmetric: e.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN_SYM || e.Kind == pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM,
	}
}

// checkPrecedence refuses, in the Spark dialect, two operators that Spark would group the other way.
func (c *converter) checkPrecedence(e *pg.A_Expr) {
	if c.dialect != types.Spark || e.Lexpr == nil {
		return
	}
	outer, depth := lex.Precedence(lastWord(e.Name), types.Spark), c.source.At(c.index(e.Location)).Depth
	for side, operand := range [...]*pg.A_Expr{e.Lexpr.GetAExpr(), e.Rexpr.GetAExpr()} {
		if operand.GetKind() != pg.A_Expr_Kind_AEXPR_OP || operand.Lexpr == nil || c.source.At(c.index(operand.Location)).Depth != depth {
			continue
		}
		// Operators of one level group to the left, so the right operand must bind tighter still.
		if inner := lex.Precedence(lastWord(operand.Name), types.Spark); inner != lex.NotAnOperator && int(inner) < int(outer)+side {
			c.fail(sqlerr.Unsupported("mixing %s and %s in a query that needs PostgreSQL's grammar", lastWord(e.Name), lastWord(operand.Name)).
				WithHint("The dialects group these operators differently. Add parentheses.").At(c.position(e.Location).Pos()))
		}
	}
}

func (c *converter) like(e *pg.A_Expr, kind ast.PatternKind, operand ast.Expr) ast.Expr {
	like := &ast.Like{Position: c.position(e.Location), Kind: kind, Operand: operand, Negated: lastWord(e.Name)[0] == '!'}
	parts := []*pg.Node{e.Rexpr}
	// The grammar wraps the pattern and its escape in a call, which it places at the keyword.
	if wrapper := e.Rexpr.GetFuncCall(); wrapper != nil && wrapper.Location == e.Location {
		parts = wrapper.Args
	}
	like.Pattern = c.expr(parts[0])
	if len(parts) > 1 {
		like.Escape = c.expr(parts[1])
	}
	return like
}

func (c *converter) logic(e *pg.BoolExpr) ast.Expr {
	position, terms := c.position(e.Location), c.exprs(e.Args)
	switch e.Boolop {
	case pg.BoolExprType_AND_EXPR:
		return &ast.And{Position: position, Terms: terms}
	case pg.BoolExprType_OR_EXPR:
		return &ast.Or{Position: position, Terms: terms}
	}
	if in, ok := terms[0].(*ast.In); ok && in.Position == position { // The grammar's form of NOT IN (query).
		in.Negated = true
		return in
	}
	return &ast.Not{Position: position, Operand: terms[0]}
}

func (c *converter) booleanTest(e *pg.BooleanTest) ast.Expr {
	// PostgreSQL lists TRUE, FALSE and UNKNOWN as we do, each followed by its negation.
	rank := e.Booltesttype - pg.BoolTestType_IS_TRUE
	return &ast.Is{Position: c.position(e.Location), Operand: c.expr(e.Arg), Test: ast.IsTrue + ast.Test(rank/2), Negated: rank%2 == 1}
}
