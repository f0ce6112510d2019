package function

import (
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Overload is one way to call a function.
type Overload struct {
	// Dialect marks a form that only one dialect has. The other falls back on it if none of its own fits.
	Dialect types.Dialect
	Params  []Param
	// Optional is how many of the last parameters may be left out.
	Optional int
	// Repeat is how many of the last parameters may be given again and again.
	Repeat int
	// Bind picks the code for a call whose arguments have been cast to fit Params.
	Bind func(call *Call) (Implementation, error)
	// Expansion stands in place of Bind for a function that is only another way to write an
	// expression. It is Spark SQL in which $1, $2 and so on are the arguments. In an aggregate's
	// expansion, the call's DISTINCT, FILTER and OVER apply to each aggregate inside.
	Expansion string
}

// Call is what is known of a call before it runs.
type Call struct {
	// Env holds the settings that the call is written under. Its Now must be read from the kernel's context instead.
	Env *Env
	// Name is the name that was used.
	Name string
	// Args are the arguments' types. A lambda's is that of its body.
	Args []types.Type
	// Constants has the value of each argument that is constant, in one row, and nil for the others.
	Constants []*vector.Vector
	// Labels has the alias or column name of each argument that has one, and "" for the others.
	Labels []string
	// Descending is the direction of WITHIN GROUP (ORDER BY ...), whose keys come first among the arguments.
	Descending bool
	// IgnoreNulls is set by IGNORE NULLS.
	IgnoreNulls bool
	// Variadic says that the last argument is an array marked VARIADIC, whose elements stand for arguments.
	Variadic bool
	// ParseType reads a Spark type, or a list of columns as a struct, for a function that takes a schema.
	ParseType func(source string) (types.Type, error)
}

// ConstantString returns argument i if it is a constant that is not NULL.
func (c *Call) ConstantString(i int) (string, bool) {
	if v := c.Constants[i]; v != nil && !v.IsNull(0) {
		return v.Value(0).(string), true
	}
	return "", false
}

// ConstantInt returns argument i if it is a constant that is not NULL.
func (c *Call) ConstantInt(i int) (int64, bool) {
	if v := c.Constants[i]; v != nil && !v.IsNull(0) {
		return v.IntAt(0), true
	}
	return 0, false
}

// Implementation is the code for one call. It has the kind of code that its definition's kind needs.
// An aggregate may have a window kernel too.
type Implementation struct {
	// Result is the result's type. A generator's is a struct with a field for each column.
	Result types.Type

	Kernel         Kernel
	NewAccumulator func(state *vector.Arena) Accumulator
	Window         WindowKernel
	Generate       GeneratorKernel

	// SeesNulls passes NULL arguments to the code. Without it, a row with a NULL argument is kept from
	// the code: a scalar gives NULL, an aggregate skips it and a generator gives no rows.
	SeesNulls bool
	// NeverFails lets the optimizer move the call, and lets it be run on rows whose result is not needed.
	NeverFails bool
	// ErrorsAreNull makes a row that fails on its data (class 22) NULL, as try_cast does.
	ErrorsAreNull bool
	// Lossless marks a cast that keeps distinct values distinct and in order.
	Lossless bool
	// OrderMatters marks an aggregate whose result depends on the order of its rows.
	OrderMatters bool
	// Sequential marks a scalar whose result depends on the rows before, and must be repeatable. Its statement runs on one worker.
	Sequential bool
	// Totals marks an aggregate whose accumulator is [Totalling].
	Totals bool
	// Weighted, if not nil, is the same aggregate with one more argument, a bigint that says how many times to count the row.
	Weighted func(state *vector.Arena) Accumulator
}

// CastName is the name of every bound cast.
const CastName = "cast"

// Bound is a function that is ready to run on arguments of known types. It is immutable and shared by all workers.
type Bound struct {
	Implementation
	Name       string
	Volatility Volatility
	// Variant tells apart calls of one name and the same arguments that act differently.
	Variant Variant
	// IsEarlyCopy marks a call in a filter that only drops rows sooner than a later condition would.
	IsEarlyCopy bool
}

// Variant is everything besides its arguments that picked a function's code.
type Variant struct {
	Dialect                                    types.Dialect
	Overload                                   int
	Lenient, Descending, IgnoreNulls, Variadic bool
}

// Bind binds one of the definition's overloads.
func (d *Definition) Bind(overload int, call *Call) (*Bound, error) {
	implementation, err := d.Overloads[overload].Bind(call)
	if err != nil {
		return nil, err
	}
	variant := Variant{call.Env.Dialect, overload, call.Env.Lenient, call.Descending, call.IgnoreNulls, call.Variadic}
	return &Bound{Implementation: implementation, Name: d.Name(), Volatility: d.Volatility, Variant: variant}, nil
}

// AsWeighted returns the aggregate that [Implementation.Weighted] runs. Its name is one that no other engine is asked for.
func (b *Bound) AsWeighted() *Bound {
	weighted := *b
	weighted.Name, weighted.NewAccumulator, weighted.Weighted = "weighted "+b.Name, b.Weighted, nil
	return &weighted
}

// Equal reports whether two bound functions do the same to the same arguments.
func (b *Bound) Equal(other *Bound) bool {
	return b == other || b.Name == other.Name && b.Variant == other.Variant &&
		b.ErrorsAreNull == other.ErrorsAreNull && b.Result.Equal(other.Result)
}

// Expands declares an overload by its [Overload.Expansion].
func Expands(expansion string, params ...Param) Overload {
	return Overload{Params: params, Expansion: expansion}
}

// Choose declares an overload that picks an adapter once the call is known, for example by its
// dialect, its time zone or a constant pattern.
func Choose(params []Param, choose func(call *Call) (Overload, error)) Overload {
	return Overload{Params: params, Bind: func(call *Call) (Implementation, error) {
		chosen, err := choose(call)
		if err != nil {
			return Implementation{}, err
		}
		return chosen.Bind(call)
	}}
}

// In sets [Overload.Dialect].
func (o Overload) In(dialect types.Dialect) Overload {
	o.Dialect = dialect
	return o
}

// LongerInSpark splits an overload whose optional parameters only Spark has.
func (o Overload) LongerInSpark() []Overload {
	short := o
	short.Params, short.Optional = o.Params[:len(o.Params)-o.Optional], 0
	return []Overload{short, o.In(types.Spark)}
}

// Taking replaces the parameters that an adapter inferred with others of the same Go types, such as jsonb for text.
func (o Overload) Taking(params ...Param) Overload {
	o.Params = params
	return o
}

// Returning replaces the result type that an adapter inferred with another of the same Go type.
func (o Overload) Returning(result types.Type) Overload {
	return o.Adjust(func(_ *Call, i *Implementation) { i.Result = result })
}

// OrNull makes a row that fails NULL.
func (o Overload) OrNull() Overload {
	return o.Adjust(func(_ *Call, i *Implementation) { i.ErrorsAreNull = true })
}

// OrNullIfLenient makes a row that fails NULL when ANSI mode is off.
func (o Overload) OrNullIfLenient() Overload {
	return o.Adjust(func(call *Call, i *Implementation) { i.ErrorsAreNull = call.Env.Lenient })
}

// Adjust changes the implementation after it is bound.
func (o Overload) Adjust(change func(*Call, *Implementation)) Overload {
	bind := o.Bind
	o.Bind = func(call *Call) (Implementation, error) {
		implementation, err := bind(call)
		if err == nil {
			change(call, &implementation)
		}
		return implementation, err
	}
	return o
}
