package from

import (
	"cmp"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

var joinKinds = [...]plan.JoinKind{
	ast.InnerJoin: plan.InnerJoin, ast.CrossJoin: plan.InnerJoin, ast.LeftJoin: plan.LeftJoin, ast.RightJoin: plan.RightJoin,
	ast.FullJoin: plan.FullJoin, ast.SemiJoin: plan.SemiJoin, ast.AntiJoin: plan.AntiJoin,
}

// Join joins two relations. It is lateral if the left one's names have been used. If it has an ON condition,
// on is to analyze that under the names of both.
func Join(b *typing.Builder, join *ast.Join, left, right Relation, on func(*scope.Scope) expr.Expr) Relation {
	node := &plan.Join{Kind: joinKinds[join.Kind], Left: left.Plan, Right: right.Plan, Lateral: left.Names.Used}
	if node.Lateral && (node.Kind == plan.RightJoin || node.Kind == plan.FullJoin) {
		b.FailAt(join.Right, sqlerr.InvalidColumnReference, "the right side of a RIGHT or FULL JOIN cannot refer to its left side")
	}
	checkTableNames(b, left.Names, right.Names, join)
	names := scope.Join(left.Names, right.Names)
	switch {
	case join.On != nil:
		node.Conditions = expr.Conjuncts(on(names))
	case join.Natural:
		joinUsing(b, node, names, left.Names, right.Names, commonNames(b, left.Names, right.Names))
	case len(join.Using) > 0:
		merged := joinUsing(b, node, names, left.Names, right.Names, join.Using)
		if !join.UsingAlias.IsZero() {
			names.Tables = append(names.Tables, scope.Of("", join.UsingAlias.In(b.Dialect), merged).Tables...)
		}
	}
	if node.Kind == plan.SemiJoin || node.Kind == plan.AntiJoin {
		names.Tables = left.Names.Tables
		names.Columns = slices.DeleteFunc(names.Columns, func(column *scope.Column) bool { return slices.Contains(right.Names.Columns, column) })
	}
	if generate := generateInPlace(node); generate != nil {
		if generate.Outer {
			mayBePadded(right.Names, func() expr.Expr {
				generate.Ordinality = cmp.Or(generate.Ordinality, b.Columns.New("present", types.Int64))
				return generate.Ordinality
			})
		}
		return Relation{generate, names}.Where(node.Conditions...)
	}
	if node.Kind == plan.LeftJoin || node.Kind == plan.FullJoin {
		mayBePadded(right.Names, marker(b, &node.Right))
	}
	if node.Kind == plan.RightJoin || node.Kind == plan.FullJoin {
		mayBePadded(left.Names, marker(b, &node.Left))
	}
	return Relation{node, names}
}

// mayBePadded lets a whole-row reference tell a missing row from one of NULLs. Only if one asks
// does mark add the column that is NULL in the padding alone.
func mayBePadded(names *scope.Scope, mark func() expr.Expr) {
	presence := sync.OnceValue(mark)
	for _, table := range names.Tables {
		if table.Presence == nil {
			table.Presence = presence
		}
	}
}

func marker(b *typing.Builder, input *plan.Node) func() expr.Expr {
	return func() expr.Expr {
		present := plan.Item{Column: b.Columns.New("present", types.Bool), Value: expr.True}
		*input = rowset.Extend(*input, present)
		return present.Column
	}
}

// checkTableNames refuses two tables of one name, as PostgreSQL does. Spark waits until a reference is ambiguous.
func checkTableNames(b *typing.Builder, left, right *scope.Scope, join *ast.Join) {
	for _, added := range right.Tables {
		for _, table := range left.Tables {
			if table.Name == added.Name && table.Name != "" && !b.IsSpark() && (table.Schema == added.Schema || table.Schema == "" || added.Schema == "") {
				b.FailAt(join.Right, sqlerr.DuplicateAlias, "table name %q specified more than once", table.Name)
			}
		}
	}
}

// generateInPlace turns a lateral join to a generator into a generator over the left side, which is
// still to be filtered by the join's conditions. It returns nil for any other join.
func generateInPlace(join *plan.Join) *plan.Generate {
	generate, ok := join.Right.(*plan.Generate)
	if !ok || !join.Lateral {
		return nil
	}
	unconditional := len(join.Conditions) == 0 || len(join.Conditions) == 1 && expr.Same(join.Conditions[0], expr.True)
	if !rowset.IsOneRow(generate.Input) || generate.Outer || join.Kind != plan.InnerJoin && (join.Kind != plan.LeftJoin || !unconditional) {
		return nil
	}
	return &plan.Generate{Input: join.Left, Generators: generate.Generators, Ordinality: generate.Ordinality, Outer: join.Kind == plan.LeftJoin}
}

// commonNames returns those that a natural join is on. In PostgreSQL "Id" and id are two names.
func commonNames(b *typing.Builder, left, right *scope.Scope) []ast.Identifier {
	var common []ast.Identifier
	for _, column := range left.Visible() {
		name := ast.Identifier{Text: column.Name, Quoting: ast.Backticks}
		found, err := right.Find(catalog.Identifier{Text: column.Name, Exact: !b.IsSpark()})
		if (err != nil || found != nil && !found.Hidden) && !slices.Contains(common, name) {
			common = append(common, name)
		}
	}
	return common
}

// joinUsing equates the named columns, and puts one merged column for each pair first among the join's. It returns those.
func joinUsing(b *typing.Builder, join *plan.Join, joined, left, right *scope.Scope, names []ast.Identifier) []*scope.Column {
	var merged []*scope.Column
	used := map[*scope.Column]bool{}
	for _, name := range names {
		fromLeft, fromRight := usingColumn(b, left, "left", name), usingColumn(b, right, "right", name)
		if used[fromLeft] {
			b.FailAt(name, sqlerr.DuplicateColumn, "column name %q appears more than once in USING clause", name.Text)
		}
		if b.Failed() {
			return nil
		}
		used[fromLeft], used[fromRight] = true, true
		join.Conditions = append(join.Conditions, b.Compare(expr.Equal, fromLeft.Value, fromRight.Value))
		merged = append(merged, mergedColumn(b, join.Kind, fromLeft, fromRight))
	}
	joined.Columns = slices.Concat(merged, slices.DeleteFunc(joined.Columns, func(column *scope.Column) bool { return used[column] }))
	return merged
}

func usingColumn(b *typing.Builder, side *scope.Scope, which string, name ast.Identifier) *scope.Column {
	column, err := side.Find(name.ForCatalog(b.Dialect))
	if err != nil && b.IsSpark() {
		return side.First(name.ForCatalog(b.Dialect))
	} else if err != nil {
		b.FailAt(name, sqlerr.AmbiguousColumn, "common column name %q appears more than once in %s table", name.Text, which)
	} else if column == nil {
		b.FailAt(name, sqlerr.UndefinedColumn, "column %q specified in USING clause does not exist in %s table", name.Text, which)
	}
	return column
}

func mergedColumn(b *typing.Builder, kind plan.JoinKind, left, right *scope.Column) *scope.Column {
	values := []expr.Expr{left.Value, right.Value}
	if kind == plan.FullJoin {
		return &scope.Column{Name: left.Name, Value: b.Coalesce(values...)}
	}
	if !b.IsSpark() {
		b.Unify("JOIN/USING", values)
	}
	if kind == plan.RightJoin {
		return &scope.Column{Name: left.Name, Value: values[1], Origin: right.Origin}
	}
	return &scope.Column{Name: left.Name, Value: values[0], Origin: left.Origin}
}
