package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A groupingCall is grouping or grouping_id, and the column that stands for it until the keys are known.
type groupingCall struct {
	column *expr.Column
	keys   []expr.Expr
}

// AddGrouping returns what stands for a call to grouping or grouping_id, whose value is worked out when the keys are known.
func (k *Block) AddGrouping(name string, keys []expr.Expr) expr.Expr {
	result := types.Int32
	switch {
	case name == "grouping_id":
		result = types.Int64
	case len(keys) == 0 || len(keys) >= 32:
		return k.b.Failf(sqlerr.UndefinedFunction, "grouping takes from 1 to 31 arguments")
	case k.b.IsSpark() && len(keys) == 1:
		result = types.Int8
	}
	for _, known := range k.groupings {
		if known.column.Name == name && slices.EqualFunc(known.keys, keys, expr.Same) {
			return known.column
		}
	}
	column := k.b.Columns.New(name, result)
	k.groupings = append(k.groupings, groupingCall{column, keys})
	k.aggregated.Add(column.ID)
	return column
}

// groupingValue has a bit for each of the call's keys, which is set in the rows of sets that leave it out.
func (k *Block) groupingValue(call groupingCall, node *plan.Aggregate) expr.Expr {
	positions := make([]int, len(call.keys))
	for i, key := range call.keys {
		positions[i] = k.findKey(key)
	}
	isID := call.column.Name == "grouping_id"
	if isID && len(positions) == 0 {
		positions = rowset.Ordinals(len(k.keys))
	}
	switch {
	case slices.Contains(positions, -1), isID && k.b.IsSpark() && !slices.Equal(positions, rowset.Ordinals(len(k.keys))):
		return k.b.Failf(sqlerr.GroupingError, "arguments to %s must be the grouping expressions of its query", call.column.Name)
	case k.b.IsSpark() && !k.hasSetSyntax:
		return k.b.Failf(sqlerr.GroupingError, "%s needs GROUPING SETS, ROLLUP or CUBE", call.column.Name)
	}
	value := &expr.Case{Else: expr.NewLiteral(call.column.Type(), 0)}
	for number, set := range node.Sets {
		bits := 0
		for _, position := range positions {
			if bits <<= 1; !slices.Contains(set, position) {
				bits++
			}
		}
		if bits != 0 {
			when := expr.NewCompare(expr.Equal, node.SetNumber, typing.Integer(number))
			value.Branches = append(value.Branches, expr.Branch{When: when, Then: expr.NewLiteral(call.column.Type(), bits)})
		}
	}
	if len(value.Branches) == 0 {
		return value.Else
	}
	return value
}
