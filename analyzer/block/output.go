package block

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/rowset"
	"github.com/emberhouse/emberhouse/analyzer/scope"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// AddOutput adds a column to the select list.
func (k *Block) AddOutput(column *scope.Column, position int, hasAlias bool) {
	output := &scope.Column{Name: column.Name, Value: column.Value, Origin: column.Origin}
	k.Outputs.Columns, k.positions = append(k.Outputs.Columns, output), append(k.positions, position)
	if hasAlias {
		k.Aliases.Columns = append(k.Aliases.Columns, output)
	}
}

// Hoist has an output computed ahead of the others, so that those who read it see one value.
func (k *Block) Hoist(output *scope.Column) {
	if rowset.Reads(output.Value).Intersects(k.generated) {
		return
	}
	column := k.b.Columns.New(output.Name, output.Value.Type())
	k.hoisted, output.Value = append(k.hoisted, plan.Item{Column: column, Value: output.Value}), column
	k.windowed.Add(column.ID) // It is ready at the same stage, so the same places may read it.
}

func (k *Block) addHoisted(input plan.Node, groups *regrouping) plan.Node {
	for _, item := range k.hoisted {
		item.Value = groups.expr(item.Value)
		input = rowset.Extend(input, item)
	}
	return input
}

// project computes the outputs, which it changes to columns. Open constants are left for later if they may be.
func (k *Block) project(p *rowset.Projection, mayStayOpen bool) {
	outputs := k.Outputs.Columns
	for i, output := range outputs {
		if _, isColumn := output.Value.(*expr.Column); mayStayOpen && !isColumn && isOpenConstant(output.Value) {
			continue
		}
		value := k.b.Settle(output.Value)
		// Two outputs are told apart even if they show one column, except that Spark sees no ambiguity in a repeated name.
		column, ok := value.(*expr.Column)
		if ok && p.Passes(column) && !(k.b.IsSpark() && slices.ContainsFunc(outputs[:i], func(other *scope.Column) bool {
			return other.Value == value && other.Name == output.Name
		})) {
			output.Value = p.Fresh(output.Name, value)
		} else {
			output.Value = p.Column(output.Name, value)
		}
	}
}

func isOpenConstant(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Literal, *expr.Parameter:
		return coerce.IsOpen(e.Type())
	}
	return false
}
