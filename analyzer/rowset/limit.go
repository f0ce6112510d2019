package rowset

import (
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/analyzer/window"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Limit sorts rows and applies LIMIT and OFFSET, either of which may be nil.
func Limit(b *typing.Builder, input plan.Node, keys []plan.SortKey, count, offset expr.Expr, keepsTies bool) plan.Node {
	if keepsTies && count != nil {
		input, count = withTies(b, input, keys, count, offset), nil
	}
	if len(keys) > 0 {
		input = &plan.Sort{Input: input, Keys: keys}
	}
	if count == nil && offset == nil {
		return input
	}
	return &plan.Limit{Input: input, Count: count, Offset: offset}
}

// withTies keeps the rows up to the last one wanted, and those that tie with it.
func withTies(b *typing.Builder, input plan.Node, keys []plan.SortKey, count, offset expr.Expr) plan.Node {
	if offset == nil {
		offset = typing.Integer(0)
	}
	ranked, rank := Numbered(b, "rank", input, nil, keys)
	return plan.Where([]expr.Expr{b.Expand("$2 IS NULL OR $2 > 0 AND $1 - coalesce($3, 0) <= $2", rank, count, offset)}, ranked)
}

// Numbered adds a column that ranks each row in its partition.
func Numbered(b *typing.Builder, ranking string, input plan.Node, partitionBy []expr.Expr, orderBy []plan.SortKey) (plan.Node, *expr.Column) {
	call := plan.WindowCall{Column: b.Columns.New(ranking, types.Int64), Frame: window.DefaultFrame}
	call.Function, _ = b.BindBuiltin(ranking)
	return &plan.Window{Input: input, PartitionBy: partitionBy, OrderBy: orderBy, Calls: []plan.WindowCall{call}}, call.Column
}

// FirstRow is LIMIT 1.
func FirstRow(input plan.Node) plan.Node {
	return &plan.Limit{Input: input, Count: expr.NewLiteral(types.Int64, 1)}
}
