package function

import "github.com/emberhouse/emberhouse/sql/types"

// Shape is how a parameter matches an argument.
type Shape uint8

// The shapes.
const (
	ShapeExact    Shape = iota // The argument is cast to Type. A string of any flavor is text as it is.
	ShapeKind                  // An argument of Type's kind is taken as it is; others are cast to that kind.
	ShapeAny                   // The argument is taken as it is, if Accepts has no objection.
	ShapeVariable              // All arguments that share the variable are cast to their common type.
	ShapeArray                 // An array whose element matches Parts[0].
	ShapeMap                   // A map whose key and value match Parts.
	ShapeLambda                // A lambda whose body matches Parts[0].
)

// Param is a pattern for one argument.
type Param struct {
	Shape Shape
	// Name is for docs and for named arguments.
	Name     string
	Type     types.Type
	Variable string
	Parts    []Param
	// Accepts narrows ShapeExact, ShapeAny and ShapeVariable to arguments of some types.
	Accepts func(types.Type) bool
	// LambdaArgs gives the types of a lambda's arguments, from the types of the call's other arguments
	// and the number that it was written with. A result of another length refuses the lambda.
	LambdaArgs func(args []types.Type, arity int) []types.Type
	// Default, if not nil, is the boxed value of Type, or the expression, for an argument that is left out.
	Default any
	// MustBeConstant refuses an argument that is not in [Call.Constants].
	MustBeConstant bool
	// IsStrict refuses an argument that has a type, and would have to be cast to another kind.
	IsStrict bool
	// NeedsType refuses a NULL of no type.
	NeedsType bool
}

// The usual parameters.
var (
	Any         = Param{Shape: ShapeAny}
	AnyDecimal  = Param{Shape: ShapeKind, Type: types.Numeric} // An integer becomes the decimal that just holds its type.
	AnyInterval = Param{Shape: ShapeKind, Type: types.Interval}
	AnyStruct   = Where(func(t types.Type) bool { return t.Kind == types.KindStruct })
	T           = Param{Shape: ShapeVariable, Variable: "T"}
	K           = Param{Shape: ShapeVariable, Variable: "K"}
	V           = Param{Shape: ShapeVariable, Variable: "V"}
)

// Of matches one type.
func Of(t types.Type) Param { return Param{Type: t} }

// Params matches one type for each argument.
func Params(each ...types.Type) []Param {
	params := make([]Param, len(each))
	for i, t := range each {
		params[i] = Of(t)
	}
	return params
}

// Where matches, without a cast, any type that passes the test.
func Where(accepts func(types.Type) bool) Param { return Param{Shape: ShapeAny, Accepts: accepts} }

// ArrayOf matches an array.
func ArrayOf(element Param) Param { return Param{Shape: ShapeArray, Parts: []Param{element}} }

// MapOf matches a map.
func MapOf(key, value Param) Param { return Param{Shape: ShapeMap, Parts: []Param{key, value}} }

// LambdaOf matches a lambda.
func LambdaOf(args func(args []types.Type, arity int) []types.Type, body Param) Param {
	return Param{Shape: ShapeLambda, LambdaArgs: args, Parts: []Param{body}}
}

// Named gives the parameter a name.
func (p Param) Named(name string) Param {
	p.Name = name
	return p
}

// Constant requires a constant argument.
func (p Param) Constant() Param {
	p.MustBeConstant = true
	return p
}

// Strictly sets [Param.IsStrict].
func (p Param) Strictly() Param {
	p.IsStrict = true
	return p
}

// Typed sets [Param.NeedsType].
func (p Param) Typed() Param {
	p.NeedsType = true
	return p
}
