package execution

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func (e *executor) values(node *plan.Values, wanted []*expr.Column) pipeline.Stream {
	positions := pipeline.Positions(wanted, node.Columns)
	source := e.runner.Ranges(len(node.Rows), func(w *pipeline.Worker) func(start, n int) (vector.Batch, error) {
		return func(start, n int) (batch vector.Batch, err error) {
			batch = vector.Batch{Len: n, Columns: w.Arena.Vectors(len(wanted))}
			for i, position := range positions {
				if batch.Columns[i], err = evaluateCells(w.Scope, wanted[i], node.Rows[start:start+n], position); err != nil {
					break
				}
			}
			return batch, err
		}
	})
	return func(sink pipeline.Sink) error { return e.runner.Run(source, sink) }
}

func evaluateCells(scope eval.Scope, column *expr.Column, rows [][]expr.Expr, position int) (*vector.Vector, error) {
	if len(rows) == 1 {
		return evaluateCell(scope, column, rows[0][position])
	}
	values := vector.NewBuilder(scope.Arena, column.Type(), len(rows))
	for _, row := range rows {
		value, err := scope.Constant(row[position])
		if err != nil {
			return nil, err
		}
		values.AppendRow(value, 0)
	}
	return values.Vector(), nil
}

// evaluateCell copies nothing, since an INSERT of one row may run a million times.
func evaluateCell(scope eval.Scope, column *expr.Column, cell expr.Expr) (*vector.Vector, error) {
	switch cell := cell.(type) {
	case *expr.Literal:
		return cell.Value.As(scope.Arena, column.Type()), nil
	case *expr.Parameter:
		return scope.Parameter(cell.Index)
	}
	values, err := eval.Compile(scope, nil, cell).Evaluate(vector.Batch{Len: 1})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}
