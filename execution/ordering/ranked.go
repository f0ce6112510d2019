package ordering

import (
	"math"
	"slices"

	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// maxLeaders bounds the values that one worker keeps for all partitions together.
const maxLeaders = 1 << 18

// RankingKey returns the first key that tells a partition's rows apart, if the window drops rows by it as they arrive.
func RankingKey(window *plan.Window) (key plan.SortKey, ok bool) {
	if window.Top == 0 || window.Top > vector.DefaultBatchSize || !expr.IsDeterministic(expr.AllOf(plan.Exprs(window)...)) {
		return key, false
	}
	for _, key := range window.OrderBy {
		if !slices.ContainsFunc(window.PartitionBy, func(value expr.Expr) bool { return expr.Same(value, key.Value) }) {
			return key, true
		}
	}
	return key, false
}

// contenders is the operator that drops a row once its partition has Top others that sort before it on the [RankingKey].
func (n Window) contenders(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
	key, ok := RankingKey(n.Node)
	if !ok {
		return next
	}
	a, state, top := w.Arena, w.NewArena(), n.Node.Top
	values := append([]expr.Expr{key.Value, expr.True}, n.Node.PartitionBy...)
	program, partitions := eval.Compile(w.Scope, n.Input, values...), keys.NewTable(state, expr.TypesOf(values[1:])...)
	var leaders []int64 // Each partition's least values so far, in order.
	return func(batch vector.Batch) error {
		if len(leaders) > maxLeaders {
			return next(batch)
		}
		columns, err := program.Evaluate(batch)
		if err != nil {
			return err
		}
		places, ok := placesOf(a, key, columns[0])
		if !ok {
			return next(batch)
		}
		numbers, known := partitions.Insert(a, columns[1:]...), len(leaders)
		leaders = vector.Extend(state, leaders, partitions.Len()*top)
		kernel.Fill(leaders[known:], math.MaxInt64)
		rows := vector.Make[int32](a, batch.Len)[:0]
		for row, place := range places {
			if own := leaders[int(numbers[row])*top:][:top]; place <= own[top-1] {
				at, _ := slices.BinarySearch(own, place)
				copy(own[at+1:], own[at:])
				own[at], rows = place, append(rows, int32(row))
			}
		}
		if len(rows) == 0 {
			return nil
		}
		return next(batch.Take(a, rows))
	}
}

// placesOf returns integers that ascend, if not strictly, as the key sorts. It reports false for a key that is not a number.
func placesOf(a *vector.Arena, key plan.SortKey, values *vector.Vector) ([]int64, bool) {
	values = vector.Flatten(a, vector.Ranked(a, values))
	if values.Type.Layout() != types.LayoutInteger || values.Width > 8 {
		return nil, false
	}
	places, factor, offset, null := vector.Make[int64](a, values.Len), int64(1), int64(0), int64(math.MaxInt64)
	if key.Descending {
		factor, offset = -1, -1 // This cannot overflow, as negating could.
	}
	if key.NullsFirst {
		null = math.MinInt64
	}
	kernel.Affine(places, vector.Read[int64](a, values), factor, offset)
	for row, isNull := range values.Nulls {
		if isNull {
			places[row] = null
		}
	}
	return places, true
}
