package dataframe

import (
	"fmt"
	"reflect"

	"github.com/emberhouse/emberhouse/dataframe/internal/native"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// FuncN is a Go function of any number of values, variadic or not, which returns one value and perhaps an
// error. It is called directly if it has one or two parameters, and each is an int, int32, int64, float64 or string,
// as is its result, unless that is a bool. Of two, neither may be variadic. Any other is called by
// reflection, so that [Func1] to [Func3] are many times faster.
func FuncN(row any) Function {
	var f Function
	code := reflectOn(&f, row, 0)
	if f.err != nil {
		return f
	}
	result, err := native.ForType(code.Type().Out(0))
	if err != nil {
		return Function{err: err}
	}
	f.code.Result = result.Type()
	callEach := directLoop(row)
	if callEach == nil {
		callEach = reflectedBatch.callEach
	}
	f.code.Kernel = func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		batch, err := code.over(c.Arena, args)
		if err != nil {
			return nil, err
		}
		out := result.Scratch(c.Arena, n)
		if err := callEach(batch, out); err != nil {
			return nil, err
		}
		return result.Encode(c.Arena, out), nil
	}
	return f
}

// reflected is a Go function whose type is known only when the program runs.
type reflected struct {
	reflect.Value
	// leading counts the first parameters, which SQL does not supply, and params has the others.
	leading int
	params  []native.Dynamic
}

// reflectOn gives f the parameters of some code, or else an error.
func reflectOn(f *Function, code any, leading int) reflected {
	r := reflected{Value: reflect.ValueOf(code), leading: leading}
	if r.Kind() != reflect.Func || r.IsNil() {
		f.err = fmt.Errorf("a %T is not a function", code)
		return r
	}
	t := r.Type()
	if t.NumOut() != 1 && (t.NumOut() != 2 || t.Out(1) != reflect.TypeFor[error]()) {
		f.err = fmt.Errorf("a %s does not return one value, and perhaps an error", t)
	}
	for i := leading; i < t.NumIn() && f.err == nil; i++ {
		param := t.In(i)
		if f.isVariadic = t.IsVariadic() && i == t.NumIn()-1; f.isVariadic {
			param = param.Elem()
		}
		var codec native.Dynamic
		if codec, f.err = native.ForType(param); f.err == nil {
			r.params = append(r.params, codec)
			f.take(codec.Type(), codec.TakesNull())
		}
	}
	return r
}

func (r reflected) expectResult(f *Function, wanted reflect.Type) {
	if f.err == nil && !r.Type().Out(0).AssignableTo(wanted) {
		f.err = fmt.Errorf("a %s does not return a %s", r.Type(), wanted)
	}
}

func (r reflected) expectFirst(f *Function, wanted reflect.Type) {
	if f.err == nil && (r.Type().NumIn() == 0 || r.Type().In(0) != wanted || r.Type().IsVariadic() && r.Type().NumIn() == 1) {
		f.err = fmt.Errorf("a %s does not take a %s first", r.Type(), wanted)
	}
}

// reflectedBatch calls a function for rows of arguments.
type reflectedBatch struct {
	reflected
	columns, in []reflect.Value
}

func (r reflected) over(a *vector.Arena, args []*vector.Vector) (_ reflectedBatch, err error) {
	batch := reflectedBatch{r, make([]reflect.Value, len(args)), make([]reflect.Value, r.leading+len(args))}
	for i := 0; i < len(args) && err == nil; i++ {
		batch.columns[i], err = r.params[min(i, len(r.params)-1)].Borrow(a, args[i])
	}
	return batch, err
}

// callEach is the [rowLoop] for any function.
func (b reflectedBatch) callEach(out reflect.Value) (err error) {
	for i := 0; i < out.Len() && err == nil; i++ {
		err = b.call(i, out.Index(i))
	}
	return err
}

// call sets result to what the function returns for one row.
func (b *reflectedBatch) call(row int, result reflect.Value, leading ...reflect.Value) error {
	copy(b.in, leading)
	for i, column := range b.columns {
		b.in[b.leading+i] = column.Index(row)
	}
	out := b.Call(b.in)
	if len(out) > 1 && !out[1].IsNil() {
		return out[1].Interface().(error)
	}
	result.Set(out[0])
	return nil
}
