package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/from"
	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/sql/ast"
)

// query analyzes a query that stands where b does, and so may read any name that b sees.
func (b *binder) query(query *ast.Query) rowset.Rows {
	return b.with(query.With, func(b *binder) rowset.Rows { return b.body(query) })
}

// body analyzes all of a query but its WITH clause.
func (b *binder) body(query *ast.Query) rowset.Rows {
	if b.Failed() {
		return rowset.None()
	}
	defer b.Locate(query.Body.Pos())
	var result rowset.Rows
	switch body := query.Body.(type) {
	case *ast.Select:
		return b.selectFrom(b.fromList(body.From), body, query)
	case *ast.Query:
		if isPlain(body) {
			unwrapped := *query
			unwrapped.Body = body.Body
			return b.body(&unwrapped)
		}
		result = b.query(body)
	case *ast.Values:
		result = b.values(body)
	case *ast.SetOperation:
		result = b.setOperation(body)
	}
	if !isArranged(query) || b.Failed() {
		return result
	}
	result = rowset.Closed(b.Builder, result)
	everything := &ast.Select{Items: []ast.SelectItem{{Expr: &ast.Star{}}}}
	return b.selectFrom(from.Nameless(result), everything, query)
}

// isArranged reports whether a query orders or limits the rows of its body.
func isArranged(query *ast.Query) bool {
	return len(query.OrderBy)+len(query.SortBy)+len(query.DistributeBy) > 0 || query.Limit != nil || query.Offset != nil
}

// isPlain reports whether a query is nothing but its body.
func isPlain(query *ast.Query) bool { return query.With == nil && !isArranged(query) }

func (b *binder) setOperation(operation *ast.SetOperation) rowset.Rows {
	queries := operands(operation)
	inputs := make([]rowset.Rows, len(queries))
	for i, query := range queries {
		inputs[i] = b.query(query)
	}
	return rowset.Combine(b.Builder, operation, inputs)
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
