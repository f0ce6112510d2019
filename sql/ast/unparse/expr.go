package unparse

import (
	"fmt"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// expr is empty for nil. Whatever has an operator is in parentheses.
func (w *writer) expr(e ast.Expr) string {
	switch e := e.(type) {
	case nil:
		return ""
	case *ast.Literal:
		return w.literal(e)
	case *ast.Column:
		return name(e.Name)
	case *ast.Star:
		of := name(e.Qualifier) + w.expr(e.Of)
		return when(of != "", of+".") + "*" + when(len(e.Except) > 0, " EXCEPT ("+list(e.Except, name)+")")
	case *ast.Call:
		return w.call(e)
	case *ast.NamedArgument:
		return identifier(e.Name) + " => " + w.expr(e.Value)
	case *ast.Aliased:
		return w.expr(e.Value) + " AS " + identifier(e.Name)
	case *ast.Lambda:
		return "(" + list(e.Parameters, identifier) + ") -> " + w.expr(e.Body)
	case *ast.Cast:
		return w.cast(e)
	case *ast.Case:
		branch := func(b ast.When) string { return " WHEN " + w.expr(b.Condition) + " THEN " + w.expr(b.Result) }
		return "CASE " + w.expr(e.Operand) + joined(e.Whens, branch, "") + clause("ELSE", w.expr(e.Else)) + " END"
	case *ast.Row:
		return "struct(" + list(e.Fields, w.expr) + ")"
	case *ast.Subscript:
		return w.expr(e.Operand) + "[" + w.expr(e.Index) + "]"
	case *ast.Field:
		return "(" + w.expr(e.Operand) + ")." + identifier(e.Name)
	case *ast.GroupingSet:
		return [...]string{ast.GroupingList: "", ast.Rollup: "ROLLUP", ast.Cube: "CUBE", ast.GroupingSets: "GROUPING SETS"}[e.Kind] + "(" + list(e.Items, w.expr) + ")"
	case *ast.Subquery:
		return [...]string{ast.ScalarSubquery: "", ast.ExistsSubquery: "EXISTS", ast.ArraySubquery: "ARRAY"}[e.Kind] + "(" + w.query(e.Query) + ")"
	}
	return "(" + w.operation(e) + ")"
}

func (w *writer) operation(e ast.Expr) string {
	not := func(isNegated bool) string { return when(isNegated, " NOT") }
	switch e := e.(type) {
	case *ast.Operator:
		return w.expr(e.Left) + " " + e.Symbol + " " + w.expr(e.Right)
	case *ast.And:
		return joined(e.Terms, w.expr, " AND ")
	case *ast.Or:
		return joined(e.Terms, w.expr, " OR ")
	case *ast.Not:
		return "NOT " + w.expr(e.Operand)
	case *ast.Is:
		return w.expr(e.Operand) + " IS" + not(e.Negated) + [...]string{ast.IsNull: " NULL", ast.IsTrue: " TRUE", ast.IsFalse: " FALSE", ast.IsUnknown: " UNKNOWN"}[e.Test]
	case *ast.IsDistinct:
		return w.expr(e.Left) + " IS" + not(e.Negated) + " DISTINCT FROM " + w.expr(e.Right)
	case *ast.Between:
		return w.expr(e.Operand) + not(e.Negated) + " BETWEEN " + when(e.Symmetric, "SYMMETRIC ") + w.expr(e.Low) + " AND " + w.expr(e.High)
	case *ast.In:
		if e.Query != nil {
			return w.expr(e.Operand) + not(e.Negated) + " IN (" + w.query(e.Query) + ")"
		}
		return w.expr(e.Operand) + not(e.Negated) + " IN (" + list(e.List, w.expr) + ")"
	case *ast.Like:
		keyword := [...]string{ast.LikePattern: " LIKE ", ast.ILikePattern: " ILIKE ", ast.SimilarPattern: " SIMILAR TO "}[e.Kind]
		return w.expr(e.Operand) + not(e.Negated) + keyword + w.expr(e.Pattern) + clause("ESCAPE", w.expr(e.Escape))
	}
	return w.refuse("this kind of expression")
}

func (w *writer) literal(l *ast.Literal) string {
	switch l.Kind {
	case ast.NullLiteral:
		return "NULL"
	case ast.StringLiteral:
		return quoted(l.Text)
	case ast.HexLiteral:
		return "X" + quoted(l.Text)
	case ast.BitLiteral:
		return "B" + quoted(l.Text)
	}
	if l.Text == "NaN" || l.Text == "+Inf" || l.Text == "-Inf" {
		return "CAST(" + quoted(l.Text) + " AS " + map[string]string{"F": "float", "D": "double"}[l.Suffix] + ")"
	}
	return l.Text + l.Suffix
}

func (w *writer) cast(c *ast.Cast) string {
	switch c.Style {
	case ast.TypedLiteral:
		return c.Type.Name + " " + w.expr(c.Operand) + units(c.Type)
	case ast.TryCast:
		return "TRY_CAST(" + w.expr(c.Operand) + " AS " + typeName(c.Type) + ")"
	}
	return "CAST(" + w.expr(c.Operand) + " AS " + typeName(c.Type) + ")"
}

func units(t *ast.TypeName) string {
	return when(t.From != types.NoUnit, " "+t.From.String()) + when(t.To != t.From, " TO "+t.To.String())
}

func typeName(t *ast.TypeName) string {
	field := func(f ast.TypeField) string {
		return when(!f.Name.IsZero(), identifier(f.Name)+": ") + typeName(f.Type)
	}
	return t.Name + when(len(t.Modifiers) > 0, "("+list(t.Modifiers, strconv.Itoa)+")") + when(len(t.Fields) > 0, "<"+list(t.Fields, field)+">") + units(t)
}

func (w *writer) call(c *ast.Call) string {
	if c.Definition != nil {
		return w.refuse("a Go function without a name")
	}
	text := name(c.Name)
	if c.Niladic {
		return c.Name.String()
	}
	if c.Dialect == types.Postgres {
		return w.trim(c)
	}
	order := when(len(c.OrderBy) > 0, " ORDER BY "+list(c.OrderBy, w.sortKey))
	text += "(" + when(c.Distinct, "DISTINCT ") + list(c.Arguments, w.expr) + when(!c.WithinGroup, order) + ")" + when(c.WithinGroup, " WITHIN GROUP ("+order+")") +
		when(c.Filter != nil, " FILTER (WHERE "+w.expr(c.Filter)+")") + when(c.IgnoreNulls, " IGNORE NULLS")
	if c.Over == nil {
		return text
	}
	return text + " OVER (" + clause("PARTITION BY", list(c.Over.PartitionBy, w.expr)) + clause("ORDER BY", list(c.Over.OrderBy, w.sortKey)) + w.frame(c.Over.Frame) + ")"
}

// trim writes the one kind of call that Spark's grammar gives to a function of PostgreSQL's.
func (w *writer) trim(c *ast.Call) string {
	side := map[string]string{"ltrim": "LEADING", "rtrim": "TRAILING", "btrim": "BOTH"}[c.Name.String()]
	if side == "" || len(c.Arguments) == 0 {
		return w.refuse("PostgreSQL's " + c.Name.String())
	}
	return "trim(" + side + " " + list(c.Arguments[1:], w.expr) + " FROM " + w.expr(c.Arguments[0]) + ")"
}

func (w *writer) frame(f *ast.Frame) string {
	if f == nil {
		return ""
	}
	if f.Exclude != ast.ExcludeNothing {
		w.refuse("a frame's EXCLUDE")
	}
	bound := func(b ast.Bound) string {
		return w.expr(b.Offset) + [...]string{ast.UnboundedPreceding: "UNBOUNDED PRECEDING", ast.Preceding: " PRECEDING", ast.CurrentRow: "CURRENT ROW",
			ast.Following: " FOLLOWING", ast.UnboundedFollowing: "UNBOUNDED FOLLOWING"}[b.Kind]
	}
	unit := [...]string{ast.RowsFrame: "ROWS", ast.RangeFrame: "RANGE", ast.GroupsFrame: "GROUPS"}[f.Unit]
	return fmt.Sprintf(" %s BETWEEN %s AND %s", unit, bound(f.Start), bound(f.End))
}

func (w *writer) sortKey(key ast.SortKey) string {
	return w.expr(key.Expr) + when(key.Descending, " DESC") + [...]string{ast.NullsDefault: "", ast.NullsFirst: " NULLS FIRST", ast.NullsLast: " NULLS LAST"}[key.Nulls]
}
