package dataframe

import (
	"cmp"
	"iter"
	"reflect"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// TableFunc is a function that gives rows, in FROM or in a select list. Their columns are those of a [Dataset] of R.
func TableFunc[A, R any](rows func(A) iter.Seq[R]) Function {
	var f Function
	argument := parameter[A](&f)
	return generator(f, func(a *vector.Arena, args []*vector.Vector) (func(int) (iter.Seq[R], error), error) {
		in, err := argument.Decode(a, args[0], nil)
		return func(i int) (iter.Seq[R], error) { return rows(in[i]), nil }, err
	})
}

// TableFuncN is [TableFunc] for a function of any number of values, which returns an iter.Seq[R] and perhaps an error.
func TableFuncN[R any](rows any) Function {
	var f Function
	code := reflectOn(&f, rows, 0)
	code.expectResult(&f, reflect.TypeFor[iter.Seq[R]]())
	return generator(f, func(a *vector.Arena, args []*vector.Vector) (func(int) (iter.Seq[R], error), error) {
		batch, err := code.over(a, args)
		return func(i int) (sequence iter.Seq[R], err error) {
			err = batch.call(i, reflect.ValueOf(&sequence).Elem())
			return sequence, err
		}, err
	})
}

// generator completes a function with code that, given a batch of arguments, returns the rows of each.
func generator[R any](f Function, open func(*vector.Arena, []*vector.Vector) (func(int) (iter.Seq[R], error), error)) Function {
	result, err := recordOf[R]()
	f.kind, f.err, f.code.Result = function.Generator, cmp.Or(f.err, err), types.Struct(result.schema...)
	f.code.Generate = func(c *function.Context, args []*vector.Vector, n int) (function.Expansion, error) {
		rowsOf, err := open(c.Arena, args)
		counts, out := vector.Make[int64](c.Arena, n), []R(nil)
		for i := 0; i < n && err == nil; i++ {
			var rows iter.Seq[R]
			before := len(out)
			if rows, err = rowsOf(i); err == nil {
				out, err = appendWithinLimit(out, rows)
			}
			counts[i] = int64(len(out) - before)
		}
		if err != nil {
			return function.Expansion{}, err
		}
		return expansionOf(c.Arena, counts, result.encode(c.Arena, out)), nil
	}
	return f
}

func appendWithinLimit[R any](out []R, rows iter.Seq[R]) ([]R, error) {
	for row := range rows {
		if out = append(out, row); len(out) > function.MaxElements {
			return out, function.ErrTooManyElements
		}
	}
	return out, nil
}
