package dataframe

import (
	"cmp"
	"errors"

	"github.com/emberhouse/emberhouse/dataframe/internal/native"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Function is Go code that SQL can call, from several goroutines at once. Its types are those that a
// [Dataset]'s fields may have. A row with a NULL argument is kept from the code, unless every parameter can be nil.
type Function struct {
	kind       function.Kind
	volatility function.Volatility
	params     []function.Param
	// isVariadic lets the last parameter be given any number of times.
	isVariadic bool
	code       function.Implementation
	err        error
}

// Volatile says that the same arguments may give another result, so that no call is folded or shared.
func (f Function) Volatile() Function {
	f.volatility = function.Volatile
	return f
}

// Register lets every session of the engine call a function by name, from SQL or with [Call].
// It replaces one that was registered under that name.
func (s *Session) Register(name string, f Function) error {
	if f.err == nil && (name == "" || f.code.Kernel == nil && f.code.Generate == nil && f.code.NewAccumulator == nil) {
		f.err = errors.New("a function needs a name and code")
	}
	if f.err == nil {
		f.err = s.engine.AddFunction(f.definition(ast.Fold(name), name))
	}
	return inStep("Register", f.err)
}

// definition declares the function, whose errors blame a step.
func (f Function) definition(name, step string) *function.Definition {
	code := f.code
	if code.Kernel != nil {
		code.Kernel = blaming(step, code.Kernel)
	} else if code.Generate != nil {
		code.Generate = blaming(step, code.Generate)
	}
	overload := function.Overload{Params: f.params, Bind: func(*function.Call) (function.Implementation, error) { return code, nil }}
	if f.isVariadic {
		overload = overload.Variadic(1)
	}
	return &function.Definition{Names: function.Both(name), Kind: f.kind, Volatility: f.volatility,
		Doc: "A function of the program that runs the engine.", Overloads: []function.Overload{overload}}
}

func blaming[R any](step string, kernel func(*function.Context, []*vector.Vector, int) (R, error)) func(*function.Context, []*vector.Vector, int) (R, error) {
	return func(c *function.Context, args []*vector.Vector, n int) (R, error) {
		result, err := kernel(c, args, n)
		return result, fromGoCode(step, err)
	}
}

func parameter[T any](f *Function) native.Codec[T] {
	codec, err := native.For[T]()
	if f.err = cmp.Or(f.err, err); err == nil {
		f.take(codec.Type(), codec.TakesNull())
	}
	return codec
}

// take adds a parameter.
func (f *Function) take(t types.Type, takesNull bool) {
	f.code.SeesNulls = takesNull && (f.code.SeesNulls || f.params == nil)
	f.params = append(f.params, function.Of(t))
}

func returning[T any](f *Function) native.Codec[T] {
	codec, err := native.For[T]()
	if f.err = cmp.Or(f.err, err); err == nil {
		f.code.Result = codec.Type()
	}
	return codec
}

// Func1 is a function of one value.
func Func1[A, R any](row func(A) R) Function {
	return Batch1(func(out []R, a []A) error {
		for i := range out {
			out[i] = row(a[i])
		}
		return nil
	})
}

// Func2 is a function of two values.
func Func2[A, B, R any](row func(A, B) R) Function {
	return Batch2(func(out []R, a []A, b []B) error {
		for i := range out {
			out[i] = row(a[i], b[i])
		}
		return nil
	})
}

// Func3 is a function of three values. [FuncN] takes any number.
func Func3[A, B, C, R any](row func(A, B, C) R) Function {
	type columns struct {
		a []A
		b []B
		c []C
	}
	var f Function
	first, second, third := parameter[A](&f), parameter[B](&f), parameter[C](&f)
	return scalar(f, func(c *function.Context, args []*vector.Vector, in *columns, out []R) error {
		var errs [3]error
		in.a, errs[0] = first.Borrow(c.Arena, args[0], in.a)
		in.b, errs[1] = second.Borrow(c.Arena, args[1], in.b)
		in.c, errs[2] = third.Borrow(c.Arena, args[2], in.c)
		if err := cmp.Or(errs[:]...); err != nil {
			return err
		}
		for i := range out {
			out[i] = row(in.a[i], in.b[i], in.c[i])
		}
		return nil
	})
}

// Batch1 is [Func1] for many rows at a time, which is faster and may fail. The slices are on loan.
func Batch1[A, R any](batch func(out []R, a []A) error) Function {
	var f Function
	first := parameter[A](&f)
	return scalar(f, func(c *function.Context, args []*vector.Vector, a *[]A, out []R) (err error) {
		if *a, err = first.Borrow(c.Arena, args[0], *a); err != nil {
			return err
		}
		return batch(out, *a)
	})
}

// Batch2 is [Batch1] for two arguments.
func Batch2[A, B, R any](batch func(out []R, a []A, b []B) error) Function {
	var f Function
	first, second := parameter[A](&f), parameter[B](&f)
	return scalar(f, func(c *function.Context, args []*vector.Vector, in *Pair[[]A, []B], out []R) (err error) {
		if in.Key, err = first.Borrow(c.Arena, args[0], in.Key); err != nil {
			return err
		}
		if in.Value, err = second.Borrow(c.Arena, args[1], in.Value); err != nil {
			return err
		}
		return batch(out, in.Key, in.Value)
	})
}

// scalar completes a function with code that fills out. Each worker keeps that, and the buffers in, between batches.
func scalar[In, R any](f Function, fill func(c *function.Context, args []*vector.Vector, in *In, out []R) error) Function {
	result := returning[R](&f)
	f.code.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		buffers := function.Local[struct {
			in  In
			out []R
		}](c)
		buffers.out = result.Scratch(c.Arena, n, buffers.out)
		if err := fill(c, args, &buffers.in, buffers.out); err != nil {
			return nil, err
		}
		return result.Encode(c.Arena, buffers.out), nil
	}
	return f
}
