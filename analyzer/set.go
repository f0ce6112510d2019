package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (b *binder) setOperation(operation *ast.SetOperation) rows {
	queries := operands(operation)
	inputs := make([]rows, len(queries))
	for i, query := range queries {
		inputs[i] = b.query(query)
	}
	return b.combine(operation, inputs)
}

// operands lists the inputs of a chain of like unions, which become one node.
func operands(operation *ast.SetOperation) []*ast.Query {
	queries := []*ast.Query{operation.Right}
	for {
		left, ok := operation.Left.Body.(*ast.SetOperation)
		if !ok || !isPlain(operation.Left) || left.Operator != ast.Union || operation.Operator != ast.Union || left.All != operation.All {
			queries = append(queries, operation.Left)
			slices.Reverse(queries)
			return queries
		}
		queries, operation = append(queries, left.Right), left
	}
}

func (b *binder) combine(operation *ast.SetOperation, inputs []rows) rows {
	if !b.haveSameWidth(operation, inputs) {
		return noRows()
	}
	columns := make([]*expr.Column, len(inputs[0].columns))
	table, rules := make([][]expr.Expr, len(inputs)), b.Rules
	rules.ByPosition = true
	for i, first := range inputs[0].columns {
		values := make([]expr.Expr, len(inputs))
		for j, input := range inputs {
			values[j] = input.columns[i].Value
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
		branches[i] = b.branch(input, table[i])
	}
	var node plan.Node = &plan.Union{Columns: columns, Branches: branches}
	if operation.Operator != ast.Union {
		node = &plan.SetOperation{Except: operation.Operator == ast.Except, All: operation.All, Columns: columns, Left: branches[0], Right: branches[1]}
	} else if !operation.All {
		node = distinct(node, columns)
	}
	return rows{node, scope.Naming(columns)}
}

func (b *binder) haveSameWidth(operation *ast.SetOperation, inputs []rows) bool {
	for _, input := range inputs {
		if len(input.columns) != len(inputs[0].columns) {
			b.failAt(operation.Right, sqlerr.SyntaxError, "each %s query must have the same number of columns", operation.Operator)
		}
	}
	return !b.Failed()
}

func (b *binder) branch(input rows, values []expr.Expr) plan.Branch {
	converted := b.showing(input, values)
	return plan.BranchOf(converted.plan, converted.planColumns())
}

// distinct keeps one row for each value of some columns, and only those columns.
func distinct(input plan.Node, columns []*expr.Column) plan.Node {
	if len(columns) == 0 {
		return firstRow(input)
	}
	return &plan.Aggregate{Input: input, Keys: plan.PassThrough(columns)}
}
