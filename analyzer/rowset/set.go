package rowset

import (
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Combine applies UNION to any number of inputs, or INTERSECT or EXCEPT to two.
func Combine(b *typing.Builder, operation *ast.SetOperation, inputs []Rows) Rows {
	if !haveSameWidth(b, operation, inputs) {
		return None()
	}
	columns := make([]*expr.Column, len(inputs[0].Columns))
	table, rules := make([][]expr.Expr, len(inputs)), b.Rules
	rules.ByPosition = true
	for i, first := range inputs[0].Columns {
		values := make([]expr.Expr, len(inputs))
		for j, input := range inputs {
			values[j] = input.Columns[i].Value
		}
		columns[i] = b.Columns.New(first.Name, b.UnifyBy(rules.Common, operation.Operator.String(), values))
		for j, value := range values {
			table[j] = append(table[j], value)
		}
		if operation.Operator != ast.Union || !operation.All {
			b.Key(columns[i])
		}
	}
	branches := make([]plan.Branch, len(inputs))
	for i, input := range inputs {
		branches[i] = branch(b, input, table[i])
	}
	var node plan.Node = &plan.Union{Columns: columns, Branches: branches}
	if operation.Operator != ast.Union {
		node = &plan.SetOperation{Except: operation.Operator == ast.Except, All: operation.All, Columns: columns, Left: branches[0], Right: branches[1]}
	} else if !operation.All {
		node = Distinct(node, columns)
	}
	return Rows{node, scope.Naming(columns)}
}

func haveSameWidth(b *typing.Builder, operation *ast.SetOperation, inputs []Rows) bool {
	for _, input := range inputs {
		if len(input.Columns) != len(inputs[0].Columns) {
			b.FailAt(operation.Right, sqlerr.SyntaxError, "each %s query must have the same number of columns", operation.Operator)
		}
	}
	return !b.Failed()
}

func branch(b *typing.Builder, input Rows, values []expr.Expr) plan.Branch {
	return Showing(b, input, values).Branch()
}

// Distinct keeps one row for each value of some columns, and only those columns.
func Distinct(input plan.Node, columns []*expr.Column) plan.Node {
	if len(columns) == 0 {
		return FirstRow(input)
	}
	return &plan.Aggregate{Input: input, Keys: plan.PassThrough(columns)}
}
