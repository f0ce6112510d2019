package analyzer

import (
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/analyzer/block"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func (b *binder) ordering(selection *ast.Select, query *ast.Query) *block.Ordering {
	// All rows are in one partition, so DISTRIBUTE BY has nothing to move and SORT BY orders them all.
	for _, e := range query.DistributeBy {
		b.outputOrExpr(e)
	}
	keys := slices.Concat(query.OrderBy, query.SortBy)
	if b.isOrderByAll(keys) {
		keys = slices.Repeat(keys, len(b.block.Outputs.Columns))
		for i := range keys {
			keys[i].Expr = &ast.Literal{Kind: ast.IntegerLiteral, Text: strconv.Itoa(i + 1)}
		}
	}
	o := &block.Ordering{Distinct: selection.Distinct, Keys: b.sortKeys(keys, b.outputOrExpr)}
	for _, e := range selection.DistinctOn {
		o.DistinctOn = append(o.DistinctOn, b.Key(b.outputOrExpr(e)))
	}
	if !o.SortsByDistinctOnFirst() {
		b.FailAt(selection.DistinctOn[0], sqlerr.InvalidColumnReference, "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
	}
	return o
}

func (b *binder) isOrderByAll(keys []ast.SortKey) bool {
	if len(keys) != 1 {
		return false
	}
	name, ok := bareName(keys[0].Expr)
	if !ok || name.Quoting != ast.Bare || name.Lower() != "all" {
		return false
	}
	return !b.names.Has(b.identifier(name)) && b.outputNamed(name) == nil
}

func (b *binder) sortKeys(keys []ast.SortKey, bind func(ast.Expr) expr.Expr) []plan.SortKey {
	bound := make([]plan.SortKey, len(keys))
	for i, key := range keys {
		// NULL is the greatest value in PostgreSQL and the least in Spark.
		nullsFirst := key.Nulls == ast.NullsFirst || key.Nulls == ast.NullsDefault && key.Descending != b.IsSpark()
		bound[i] = plan.SortKey{Value: b.Key(bind(key.Expr)), Descending: key.Descending, NullsFirst: nullsFirst}
		b.Locate(key.Expr.Pos())
	}
	return bound
}

// outputOrExpr analyzes an item of ORDER BY, where an output's position or name comes first.
func (b *binder) outputOrExpr(e ast.Expr) expr.Expr {
	output := b.outputAt(e)
	if name, ok := bareName(e); ok {
		output = b.outputNamed(name)
	}
	if output == nil {
		return b.expr(e)
	}
	output.Value = b.Settle(output.Value)
	return output.Value
}

func bareName(e ast.Expr) (ast.Identifier, bool) {
	if column, ok := e.(*ast.Column); ok && len(column.Name) == 1 {
		return column.Name[0], true
	}
	return ast.Identifier{}, false
}

// outputNamed returns the output of a name, or nil. Of several, Spark groups by the first, and sorts by none.
func (b *binder) outputNamed(name ast.Identifier) *scope.Column {
	wanted := b.identifier(name)
	wanted.Exact = wanted.Exact || b.seesExactly(name) // In lower(name) AS "Name" ... ORDER BY name, it is the input.
	output, err := b.block.Outputs.Find(wanted)
	if err != nil && b.IsSpark() && b.clause == groupByClause {
		return b.block.Outputs.First(wanted)
	}
	if err != nil && !b.IsSpark() {
		b.FailAt(name, sqlerr.AmbiguousColumn, "%s %q is ambiguous", b.clause.name, name.Text)
	}
	return output
}

// outputAt returns the output whose position e is, or nil if e is not a number.
func (b *binder) outputAt(e ast.Expr) *scope.Column {
	literal, ok := e.(*ast.Literal)
	if !ok {
		return nil
	}
	position, err := strconv.ParseInt(literal.Text, 10, 32)
	switch outputs := b.block.Outputs.Columns; {
	case literal.Kind != ast.IntegerLiteral || literal.Suffix != "" || err != nil:
		if !b.IsSpark() {
			b.FailAt(e, sqlerr.SyntaxError, "non-integer constant in %s", b.clause.name)
		}
	case position < 1 || int(position) > len(outputs):
		b.FailAt(e, sqlerr.InvalidColumnReference, "%s position %d is not in select list", b.clause.name, position)
	default:
		return outputs[position-1]
	}
	return nil
}

// groupKey analyzes one key, which may be an output's position or, if the input has no such column, its name.
func (b *binder) groupKey(e ast.Expr) int {
	defer b.Locate(e.Pos())
	output := b.outputAt(e)
	if name, ok := bareName(e); ok {
		wanted := b.identifier(name)
		wanted.Exact = wanted.Exact || !b.IsSpark() && b.block.Outputs.Has(catalog.Identifier{Text: wanted.Text, Exact: true})
		if !b.names.Has(wanted) {
			output = b.outputNamed(name)
		}
	}
	if output == nil {
		return b.block.AddKey(b.expr(e))
	}
	return b.block.AddOutputAsKey(output)
}

// rowCount analyzes the number after LIMIT or OFFSET. It returns nil if there is none.
func (b *binder) rowCount(e ast.Expr, clause clause) expr.Expr {
	if e == nil {
		return nil
	}
	defer b.Locate(e.Pos())
	count := b.within(&scope.Scope{}, nil).in(clause).expr(e)
	if t := count.Type(); !t.IsInteger() && (b.IsSpark() && t.Flavor != types.FlavorUnknown || !t.IsNumeric() && !coerce.IsOpen(t)) {
		return b.Failf(sqlerr.DatatypeMismatch, "argument of %s must be an integer, not type %s", clause.name, b.NameOf(t))
	}
	count = b.Convert(count, types.Int64)
	literal, ok := count.(*expr.Literal)
	switch {
	case !ok:
	case b.IsSpark() && (literal.IsNull() || literal.Value.IntAt(0) < 0):
		b.Failf(sqlerr.DatatypeMismatch, "%s must not be NULL or negative", clause.name)
	case !literal.IsNull() && literal.Value.IntAt(0) < 0 && clause == limitClause:
		b.Failf(sqlerr.InvalidRowCountInLimit, "LIMIT must not be negative")
	case !literal.IsNull() && literal.Value.IntAt(0) < 0:
		b.Failf(sqlerr.InvalidRowCountInOffset, "OFFSET must not be negative")
	}
	return count
}
