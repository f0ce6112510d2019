package function

import "github.com/emberhouse/emberhouse/sql/vector"

// The adapters in this file infer an overload's signature from a Go function's. Go has no variadic
// type parameters, so each comes once for each number of arguments.

// Unary adapts a loop over fixed-width values that cannot fail. It is the fastest adapter.
func Unary[A, R Value](loop func(out []R, a []A)) Overload {
	return declare[R](true, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := newResults[R](c, n)
		loop(results, Arg[A](c, args, 0))
		return out, nil
	}, ParamOf[A]())
}

// Binary is [Unary] for two arguments.
func Binary[A, B, R Value](loop func(out []R, a []A, b []B)) Overload {
	return declare[R](true, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := newResults[R](c, n)
		loop(results, Arg[A](c, args, 0), Arg[B](c, args, 1))
		return out, nil
	}, ParamOf[A](), ParamOf[B]())
}

// Pure1 adapts a function of one row that cannot fail, whatever values it is given.
func Pure1[A, R Value](row func(A) R) Overload {
	return declare[R](true, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a := Arg[A](c, args, 0)
		return Collect(c, n, func(i int) (R, error) { return row(a[i]), nil })
	}, ParamOf[A]())
}

// Pure2 is [Pure1] for two arguments.
func Pure2[A, B, R Value](row func(A, B) R) Overload {
	return declare[R](true, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b := Arg[A](c, args, 0), Arg[B](c, args, 1)
		return Collect(c, n, func(i int) (R, error) { return row(a[i], b[i]), nil })
	}, ParamOf[A](), ParamOf[B]())
}

// Pure3 is [Pure1] for three arguments.
func Pure3[A, B, C, R Value](row func(A, B, C) R) Overload {
	return declare[R](true, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b, d := Arg[A](c, args, 0), Arg[B](c, args, 1), Arg[C](c, args, 2)
		return Collect(c, n, func(i int) (R, error) { return row(a[i], b[i], d[i]), nil })
	}, ParamOf[A](), ParamOf[B](), ParamOf[C]())
}

// Row1 adapts a function of one row that may fail, or return [ErrNull].
func Row1[A, R Value](row func(A) (R, error)) Overload {
	return declare[R](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a := Arg[A](c, args, 0)
		return Collect(c, n, func(i int) (R, error) { return row(a[i]) })
	}, ParamOf[A]())
}

// Row2 is [Row1] for two arguments.
func Row2[A, B, R Value](row func(A, B) (R, error)) Overload {
	return declare[R](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b := Arg[A](c, args, 0), Arg[B](c, args, 1)
		return Collect(c, n, func(i int) (R, error) { return row(a[i], b[i]) })
	}, ParamOf[A](), ParamOf[B]())
}

// Row3 is [Row1] for three arguments.
func Row3[A, B, C, R Value](row func(A, B, C) (R, error)) Overload {
	return declare[R](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b, d := Arg[A](c, args, 0), Arg[B](c, args, 1), Arg[C](c, args, 2)
		return Collect(c, n, func(i int) (R, error) { return row(a[i], b[i], d[i]) })
	}, ParamOf[A](), ParamOf[B](), ParamOf[C]())
}

// Row4 is [Row1] for four arguments.
func Row4[A, B, C, D, R Value](row func(A, B, C, D) (R, error)) Overload {
	return declare[R](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b, d, e := Arg[A](c, args, 0), Arg[B](c, args, 1), Arg[C](c, args, 2), Arg[D](c, args, 3)
		return Collect(c, n, func(i int) (R, error) { return row(a[i], b[i], d[i], e[i]) })
	}, ParamOf[A](), ParamOf[B](), ParamOf[C](), ParamOf[D]())
}

// Text1 is [Row1] for a function that appends its result to a buffer, and so need not allocate.
func Text1[A Value](row func([]byte, A) ([]byte, error)) Overload {
	return declare[string](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a := Arg[A](c, args, 0)
		return CollectText(c, n, func(dst []byte, i int) ([]byte, error) { return row(dst, a[i]) })
	}, ParamOf[A]())
}

// Text2 is [Text1] for two arguments.
func Text2[A, B Value](row func([]byte, A, B) ([]byte, error)) Overload {
	return declare[string](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b := Arg[A](c, args, 0), Arg[B](c, args, 1)
		return CollectText(c, n, func(dst []byte, i int) ([]byte, error) { return row(dst, a[i], b[i]) })
	}, ParamOf[A](), ParamOf[B]())
}

// Text3 is [Text1] for three arguments.
func Text3[A, B, C Value](row func([]byte, A, B, C) ([]byte, error)) Overload {
	return declare[string](false, func(c *Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b, d := Arg[A](c, args, 0), Arg[B](c, args, 1), Arg[C](c, args, 2)
		return CollectText(c, n, func(dst []byte, i int) ([]byte, error) { return row(dst, a[i], b[i], d[i]) })
	}, ParamOf[A](), ParamOf[B](), ParamOf[C]())
}
