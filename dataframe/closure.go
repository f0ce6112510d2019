package dataframe

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// closures numbers the functions that have no name, since the optimizer tells calls apart by name.
var closures atomic.Int64

// call calls a function that is not registered.
func (f Function) call(step string, arguments ...any) Column {
	if f.err != nil {
		return Column{err: f.err}
	}
	definition := f.definition(fmt.Sprint(ast.Fold(step), "#", closures.Add(1)), step)
	return Call(definition.Name(), arguments...).modifyCall(step, func(_ *expressions, call *ast.Call) { call.Definition = definition })
}

// transform runs a closure as a generator, whose first row of each batch gives all that the batch does.
func transform[T, U any](d Dataset[T], step string, appendChanged func(out []U, in []T) ([]U, error)) Dataset[U] {
	if d.record.schema == nil {
		return Dataset[U]{Frame: d.Frame} // Its actions fail.
	}
	return newDataset(d.session, step, func(result record[U]) *Frame {
		generate := func(c *function.Context, args []*vector.Vector, n int) (_ function.Expansion, err error) {
			buffers := function.Local[Pair[[]T, []U]](c)
			if buffers.Key, err = d.record.decode(c.Arena, vector.Batch{Len: n, Columns: args}, buffers.Key); err != nil {
				return function.Expansion{}, err
			}
			if buffers.Value, err = appendChanged(buffers.Value[:0], buffers.Key); err != nil {
				return function.Expansion{}, err
			}
			counts := vector.Zeroed[int64](c.Arena, n)
			counts[0] = int64(len(buffers.Value))
			return expansionOf(c.Arena, counts, result.encode(c.Arena, buffers.Value)), nil
		}
		f := Function{kind: function.Generator, volatility: function.Volatile,
			params: slices.Repeat([]function.Param{function.Any}, len(d.record.schema)),
			code:   function.Implementation{Result: types.Struct(result.schema...), Generate: generate, SeesNulls: true}}
		return d.Select(f.call(step, d.record.arguments()...))
	})
}

// expansionOf deals out generated rows, which are in the order of the rows that gave them.
func expansionOf(a *vector.Arena, counts []int64, generated vector.Batch) function.Expansion {
	starts, total := vector.Make[int64](a, len(counts)), int64(0)
	for i, count := range counts {
		starts[i], total = total, total+count
	}
	return function.Expansion{Counts: counts, Values: func(a *vector.Arena, rows []int32, positions []int64) ([]*vector.Vector, error) {
		picked := vector.Make[int32](a, len(rows))
		for i, row := range rows {
			picked[i] = int32(starts[row] + positions[i])
		}
		return generated.Take(a, picked).Columns, nil
	}}
}
