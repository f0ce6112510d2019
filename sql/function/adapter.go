package function

import (
	"errors"
	"fmt"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Bytes is a binary value, held as a string since it is immutable.
type Bytes string

// Value is a Go type that stands for a SQL type in an adapter. A [decimal.Int128] is the unscaled
// value of any decimal. A string argument dies with the batch.
type Value interface {
	bool | int8 | int16 | int32 | int64 | float32 | float64 | decimal.Int128 | string | Bytes |
		types.Day | types.TimeOfDay | types.WallClock | types.Instant | types.Duration
}

// ErrNull is what a row function returns to give NULL.
var ErrNull = errors.New("the result is NULL")

// TypeOf is the SQL type that T stands for.
func TypeOf[T Value]() types.Type {
	var zero T
	switch any(zero).(type) {
	case bool:
		return types.Bool
	case int8:
		return types.Int8
	case int16:
		return types.Int16
	case int32:
		return types.Int32
	case int64:
		return types.Int64
	case float32:
		return types.Float32
	case float64:
		return types.Float64
	case decimal.Int128:
		return types.Numeric
	case string:
		return types.String
	case Bytes:
		return types.Binary
	case types.Day:
		return types.Date
	case types.TimeOfDay:
		return types.Time
	case types.WallClock:
		return types.Timestamp
	case types.Instant:
		return types.TimestampTZ
	case types.Duration:
		return types.Interval
	}
	panic(fmt.Sprintf("function: no SQL type for %T", zero))
}

// ParamOf is the parameter that T stands for.
func ParamOf[T Value]() Param {
	switch t := TypeOf[T](); t.Kind {
	case types.KindDecimal:
		return AnyDecimal
	case types.KindInterval:
		return AnyInterval
	default:
		return Of(t)
	}
}

// Arg returns argument i as a Go value for each row. The slice must not be changed.
func Arg[T Value](c *Context, args []*vector.Vector, i int) []T {
	v := args[i]
	if v.Type.Layout() != types.LayoutBytes {
		return memory.Cast[T](vector.Resize(c.Arena, v, memory.SizeOf[T]()).Data)
	}
	for len(c.strings) <= i {
		c.strings = append(c.strings, nil)
	}
	if cap(c.strings[i]) < v.Len {
		c.strings[i] = make([]string, v.Len)
	}
	texts, views := c.strings[i][:v.Len], vector.Stored[vector.View](v)
	if v.Form == vector.Constant {
		text := v.StringAt(0)
		for row := range texts {
			texts[row] = text
		}
	} else {
		for row := range views {
			texts[row] = views[row].String(v.Heap)
		}
	}
	return memory.Cast[T](texts)
}

// Fail deals with one row's error: it returns nil if the row is to be NULL, and otherwise the error.
func (c *Context) Fail(err error) error {
	if err == ErrNull || errors.Is(err, ErrNull) || c.ErrorsAreNull && sqlerr.IsData(err) { //nolint:errorlint // Most rows may be NULL, and errors.Is is slow.
		return nil
	}
	return err
}

// ErrAt looks for a cancel every few rows, since a row of long values can take a while.
func (c *Context) ErrAt(row int) error {
	const rowsBetween = 8
	if row%rowsBetween != 0 || c.Context == nil {
		return nil
	}
	return c.Context.Err()
}

// Collect makes a kernel's result from a function that computes one row.
func Collect[R Value](c *Context, n int, row func(i int) (R, error)) (*vector.Vector, error) {
	if c.Result.Layout() == types.LayoutBytes {
		return collectStrings(c, n, row)
	}
	out, results := newResults[R](c, n)
	for i := range results {
		err := c.ErrAt(i)
		if err != nil {
			return nil, err
		}
		if results[i], err = row(i); err != nil {
			if err = c.Fail(err); err != nil {
				return nil, err
			}
			out.SetNull(c.Arena, i)
		}
	}
	return out, nil
}

func newResults[R Value](c *Context, n int) (*vector.Vector, []R) {
	out, data := vector.New[int8](c.Arena, c.Result, n*memory.SizeOf[R]())
	out.Width, out.Len = uint8(memory.SizeOf[R]()), n
	return out, memory.Cast[R](data)
}

func collectStrings[R Value](c *Context, n int, row func(i int) (R, error)) (*vector.Vector, error) {
	var result [1]R
	return CollectText(c, n, func(dst []byte, i int) (_ []byte, err error) {
		result[0], err = row(i)
		return append(dst, memory.Cast[string](result[:])[0]...), err
	})
}

// CollectText makes a kernel's result from a function that appends one row's bytes to dst, which is empty.
func CollectText(c *Context, n int, row func(dst []byte, i int) ([]byte, error)) (*vector.Vector, error) {
	out, views := vector.New[vector.View](c.Arena, c.Result, n)
	const usualLength = 32
	heap := vector.Make[byte](c.Arena, (n+8)*usualLength)[:0]
	for i := range views {
		if err := c.ErrAt(i); err != nil {
			return nil, err
		}
		start := len(heap)
		text, err := row(heap[start:], i)
		if err != nil {
			if err = c.Fail(err); err != nil {
				return nil, err
			}
			out.SetNull(c.Arena, i)
			text = nil
		}
		views[i] = vector.ViewOf(vector.AsString(text), start)
		if len(text) <= vector.MaxInline {
			continue
		}
		if cap(heap)-start >= len(text) && &heap[:start+1][start] == &text[0] {
			heap = heap[:start+len(text)] // It was written in place.
			continue
		}
		if len(text) > MaxValueBytes || start > MaxBatchBytes {
			return nil, ErrValueTooLong
		}
		if err := c.ErrAt(0); err != nil {
			return nil, err
		}
		// Room for one more of the same length keeps the next row from outgrowing the heap too.
		heap = append(vector.Extend(c.Arena, heap, start+2*len(text))[:start], text...)
	}
	out.Heap = heap
	return out, nil
}

func declare[R Value](neverFails bool, kernel Kernel, params ...Param) Overload {
	return Overload{Params: params, Bind: func(*Call) (Implementation, error) {
		return Implementation{Result: TypeOf[R](), Kernel: kernel, NeverFails: neverFails}, nil
	}}
}
