package from

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/construct"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Unpivot turns each group of columns into a row, beside the columns that are in no group. The analyzer is to find each column.
func Unpivot(b *typing.Builder, input Relation, unpivot *ast.Unpivot, find func(ast.Expr) expr.Expr) Relation {
	width := len(unpivot.ValueColumns)
	names, table := make([]expr.Expr, len(unpivot.Groups)), make([][]expr.Expr, width)
	var mentioned []expr.Expr
	for i, group := range unpivot.Groups {
		if len(group.Columns) != width {
			b.Failf(sqlerr.InvalidColumnReference, "each group of an UNPIVOT must have %d columns", width)
			return OneRow()
		}
		for j, column := range group.Columns {
			table[j] = append(table[j], find(column))
			mentioned = append(mentioned, table[j][i])
		}
		names[i] = expr.NewLiteral(types.String, groupName(b, group))
	}
	arguments := []expr.Expr{typing.Integer(len(names))}
	for _, values := range table {
		b.UnifyBy(b.Widest, "UNPIVOT", values)
	}
	for i, name := range names {
		arguments = append(arguments, name)
		for _, values := range table {
			arguments = append(arguments, values[i])
		}
	}
	stack := rowset.GeneratorCall(b, b.Lookup("stack"), typing.Positional(arguments...))
	if b.Failed() {
		return OneRow()
	}
	var node plan.Node = &plan.Generate{Input: input.Plan, Generators: []plan.GeneratorCall{stack}}
	if !unpivot.IncludeNulls {
		var present []expr.Expr
		for _, column := range stack.Columns[1:] {
			present = append(present, construct.NoneIsNull(column))
		}
		node = plan.Where([]expr.Expr{expr.AnyOf(present...)}, node)
	}
	kept := slices.DeleteFunc(input.Names.Visible(), func(column *scope.Column) bool { return slices.Contains(mentioned, column.Value) })
	added := rowset.Rename(b, scope.Naming(stack.Columns), ast.Alias{Columns: append([]ast.Identifier{unpivot.NameColumn}, unpivot.ValueColumns...)})
	return Relation{node, scope.Of("", "", append(kept, added...))}
}

func groupName(b *typing.Builder, group ast.UnpivotGroup) string {
	if !group.Alias.IsZero() {
		return group.Alias.Text
	}
	parts := make([]string, len(group.Columns))
	for i, column := range group.Columns {
		parts[i] = column.Name.Last().In(b.Dialect)
	}
	return strings.Join(parts, "_")
}
