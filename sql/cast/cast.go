// Package cast converts vectors from one type to another, by each dialect's rules.
//
// [Bind] picks a kernel from the two types. It says whether a cast exists at all; where one may be
// left unwritten is a question for the analyzer. A cast that only widens an integer copies nothing,
// and a vector's bounds stand in for checks on its rows wherever they can.
//
// The text that values are cast to comes from package output.
package cast

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Rules say how a cast acts.
type Rules struct {
	// Env gives the dialect, the time zone and whether ANSI mode is off.
	Env *function.Env
	// Assignment is for a value that is to be stored: a string that is too long is an error rather
	// than cut, and no failure is forgiven.
	Assignment bool
	// Try makes a row that fails NULL.
	Try bool
	// Saturate is for an exact number that gains places only to be compared. One that is then too large becomes
	// ±10^38 units, which lies beyond every decimal and so compares as the number itself would.
	Saturate bool
}

// Bind returns the cast between two types, whose result has exactly the second.
func Bind(from, to types.Type, rules Rules) (*function.Bound, error) {
	implementation := rules.choose(from, to)
	if implementation.Kernel == nil {
		dialect := rules.Env.Dialect
		return nil, sqlerr.New(sqlerr.CannotCoerce, "cannot cast type %s to %s", from.NameIn(dialect), to.NameIn(dialect))
	}
	implementation.Result = to
	bound := &function.Bound{Implementation: implementation, Name: function.CastName}
	bound.Variant = function.Variant{Dialect: rules.Env.Dialect, Lenient: rules.isLenient()}
	if from.NamesObjects() != to.NamesObjects() { // It may read the catalog.
		bound.Volatility = function.Stable
	}
	if rules.Assignment {
		bound.Variant.Overload = 1
	} else if rules.Saturate {
		bound.Variant.Overload = 2
	}
	if rules.Try || rules.isLenient() {
		bound.ErrorsAreNull = !bound.NeverFails
	}
	return bound, nil
}

// Target returns the type that a written cast gives. That is the type that it names, except that a
// cast to bare numeric keeps the scale of an exact input, or of a constant string. The constant may be nil.
func Target(from, to types.Type, constant *vector.Vector) types.Type {
	switch {
	case to.Flavor != types.FlavorNumeric:
		return to
	case from.IsExact():
		return AsDecimal(from)
	case from.Kind == types.KindString && constant != nil && !constant.IsNull(0):
		if value, scale, err := decimal.ParseExact(strings.TrimSpace(constant.StringAt(0))); err == nil {
			return types.Decimal(max(value.Digits(), scale, 1), scale)
		}
	}
	return to
}

// ReadsClock reports whether the cast of a constant, which may be nil, depends on when it runs. Such a
// cast must not be folded into a plan that is kept.
func ReadsClock(constant *vector.Vector, to types.Type) bool {
	for to.Kind == types.KindArray {
		to = to.Element()
	}
	return isTemporal(to) && to.Kind != types.KindInterval && constant != nil && constant.Type.Kind == types.KindString &&
		!constant.IsNull(0) && input.IsRelative(constant.StringAt(0), to.Kind)
}

// AsDecimal returns the decimal type that stands for an exact type. A bigint has 20 digits, as in Spark.
func AsDecimal(t types.Type) types.Type {
	if !t.IsInteger() {
		return t
	}
	return types.Decimal([...]int{3, 5, 10, 20}[t.Kind-types.KindInt8], 0)
}

func (r Rules) isSpark() bool { return r.Env.Dialect == types.Spark }

func (r Rules) isLenient() bool { return r.isSpark() && r.Env.Lenient && !r.Try && !r.Assignment }

func (r Rules) zone() *datetime.Zone { return datetime.ZoneOf(r.Env.Zone) }

// conversion is the code for one cast. It has no kernel if there is no such cast.
type conversion = function.Implementation

func (r Rules) choose(from, to types.Type) conversion {
	switch {
	case from.Kind == types.KindNull:
		return lossless(allNull)
	case from.Equal(to):
		return lossless(relabel)
	case from.NamesObjects() && to.Kind == types.KindString:
		return r.objectNames(from, to)
	case from.Kind == types.KindString && to.IsInteger() && to.NamesObjects():
		return objectIDs(to)
	case from.IsInteger() && from.Flavor == types.Plain && to.IsInteger() && to.Flavor != types.Plain:
		return toOID(from)
	case from.Kind == types.KindInt32 && to.Flavor == types.FlavorInternalChar:
		return eachRow(integerToOneByte)
	case from.Flavor == types.FlavorInternalChar && to.Kind == types.KindInt32:
		return eachRow(oneByteToInteger)
	case to.Kind == types.KindString:
		return r.toString(from, to)
	case from.Kind == types.KindString:
		return r.fromString(from, to)
	case from.IsNested():
		return r.nested(from, to)
	case from.Kind == types.KindJSON || from.Kind == types.KindJSONB:
		return r.fromJSON(from, to)
	case isTemporal(from) && isTemporal(to):
		return r.temporal(from, to)
	case isTemporal(from) || isTemporal(to):
		return r.elapsed(from, to)
	case from.Kind == types.KindBool || to.Kind == types.KindBool:
		return r.boolean(from, to)
	case from.IsNumeric() && to.IsNumeric():
		return r.number(from, to)
	case from.IsInteger() && to.Kind == types.KindBinary && r.isLenient():
		return integerBytes(from)
	}
	return conversion{}
}

func isTemporal(t types.Type) bool { return t.Kind >= types.KindDate && t.Kind <= types.KindInterval }

func lossless(kernel function.Kernel) conversion {
	return conversion{Kernel: kernel, NeverFails: true, Lossless: true}
}

func relabel(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
	return args[0].As(c.Arena, c.Result), nil
}

func allNull(c *function.Context, _ []*vector.Vector, n int) (*vector.Vector, error) {
	return vector.NewNulls(c.Arena, c.Result, n), nil
}

// eachRow converts one value at a time.
func eachRow[From, To function.Value](convert func(From) (To, error)) conversion {
	return conversion{Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		values := function.Arg[From](c, args, 0)
		return function.Collect(c, n, func(i int) (To, error) { return convert(values[i]) })
	}}
}

// inLoop converts a batch of values that cannot fail.
func inLoop[From, To vector.Fixed](loop func(out []To, values []From)) conversion {
	return conversion{NeverFails: true, Kernel: func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		out, results := vector.New[To](c.Arena, c.Result, n)
		loop(results, vector.Read[From](c.Arena, args[0]))
		return out, nil
	}}
}

// through makes one cast of two, by way of a middle type.
func through(first conversion, middle types.Type, second conversion) conversion {
	if first.Kernel == nil || second.Kernel == nil {
		return conversion{}
	}
	return conversion{NeverFails: first.NeverFails && second.NeverFails, Kernel: func(c *function.Context, args []*vector.Vector, _ int) (*vector.Vector, error) {
		halfway, err := apply(c, first, args[0], middle)
		if err != nil {
			return nil, err
		}
		return apply(c, second, halfway, c.Result)
	}}
}

// apply runs one cast within another, on a vector that may have NULLs.
func apply(c *function.Context, inner conversion, v *vector.Vector, to types.Type) (*vector.Vector, error) {
	a, n, outer := c.Arena, v.Len, c.Result
	var present vector.Selection
	if nulls := vector.ReadNulls(a, v); nulls != nil {
		marks := vector.Make[bool](a, n)
		for i, null := range nulls {
			marks[i] = !null
		}
		present = vector.Select(a, marks)
		v = present.Apply(a, v).Copy(a)
		v.Nulls = nil
	}
	if v.Len == 0 {
		return vector.NewNulls(a, to, n), nil
	}
	args := a.Vectors(1)
	args[0], c.Result = v, to
	out, err := inner.Kernel(c, args, v.Len)
	c.Result = outer
	if err != nil || present.IsAll() {
		return out, err
	}
	return vector.Interleave(a, to, n, vector.Part{Values: out, Rows: present.Rows}), nil
}
