package typing

import (
	"slices"
	"strings"
	"unicode"

	"github.com/emberhouse/emberhouse/analyzer/overload"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Callee is a function, and how a call found it.
type Callee struct {
	*function.Definition
	// Called is the name that was used, and Dialect the one whose meaning that name has.
	Called  string
	Dialect types.Dialect
}

// IsOperator reports whether the function is named by a symbol, and written beside its operands.
func (c Callee) IsOperator() bool {
	return c.Called == "div" || !strings.HasSuffix(c.Called, "]=") && !strings.ContainsFunc(c.Called, unicode.IsLetter)
}

// Lookup finds a function by its lower-case name. The definition is nil if there is none.
func (b *Builder) Lookup(name string) Callee {
	definition, dialect := b.Functions.Lookup(name, b.Dialect)
	if dialect == types.AnyDialect {
		dialect = b.Dialect
	}
	return Callee{definition, name, dialect}
}

// Argument is one argument of a call: a value, or a lambda that is still to be analyzed.
type Argument struct {
	Value expr.Expr
	// Name is the parameter that it was given for, and Label its alias or column name.
	Name, Label string
	// Lambda analyzes a lambda of Arity parameters, once their types are known.
	Lambda func(parameters []types.Type) *expr.Lambda
	Arity  int
}

// Positional makes arguments of values.
func Positional(values ...expr.Expr) []Argument {
	arguments := make([]Argument, len(values))
	for i, value := range values {
		arguments[i].Value = value
	}
	return arguments
}

// Values returns the arguments' values.
func Values(arguments []Argument) []expr.Expr {
	values := make([]expr.Expr, len(arguments))
	for i, argument := range arguments {
		values[i] = argument.Value
	}
	return values
}

// Fitted is a call whose overload has been chosen, with its arguments converted and in order.
type Fitted struct {
	Callee
	Overload int
	Args     []expr.Expr
	Labels   []string
}

// Fit chooses an overload. It returns nil after a fault.
func (b *Builder) Fit(callee Callee, arguments []Argument) *Fitted {
	fitted := b.TryFit(callee, arguments)
	if fitted == nil && !b.Failed() {
		b.Fail(b.NoFunction(callee, arguments))
	}
	return fitted
}

// TryFit is [Builder.Fit] for which it is no fault if no overload takes the arguments.
func (b *Builder) TryFit(callee Callee, arguments []Argument) *Fitted {
	if b.Failed() {
		return nil
	}
	if len(arguments) == 2 && arguments[0].Lambda == nil && arguments[1].Lambda == nil && b.IsSpark() && arithmetic[callee.Called] != "" {
		left, right, symbol := arguments[0].Value, arguments[1].Value, arithmetic[callee.Called]
		arguments = Positional(b.promote(symbol, left, right.Type()), b.promote(symbol, right, left.Type()))
	}
	if callee.Called == "+" && len(arguments) == 2 && !b.IsSpark() {
		left, right := arguments[0].Value, arguments[1].Value
		arguments = Positional(b.addend(left, right.Type()), b.addend(right, left.Type()))
	}
	match := b.match(callee, arguments)
	switch {
	case match == nil:
		return nil
	case match.Ambiguous && !b.IsSpark() && b.hasOpenText(arguments):
		b.Fail(sqlerr.New(sqlerr.AmbiguousFunction, "operator is not unique: %s", b.operation(callee.Called, Values(arguments))).
			WithHint("Could not choose a best candidate operator. You might need to add explicit type casts."))
		return nil
	}
	fitted := &Fitted{callee, match.Overload, make([]expr.Expr, len(match.Slots)), make([]string, len(match.Slots))}
	for i, slot := range match.Slots {
		if slot.Argument < 0 {
			fitted.Args[i] = defaultOf(slot.Param)
		} else if argument := arguments[slot.Argument]; slot.Param.Shape != function.ShapeLambda {
			fitted.Args[i], fitted.Labels[i] = b.pass(argument.Value, slot, callee), argument.Label
		} else {
			fitted.Args[i] = Null
		}
	}
	for i, slot := range match.Slots {
		if slot.Param.Shape == function.ShapeLambda {
			fitted.Args[i] = b.passLambda(arguments[slot.Argument], slot.Param, match, fitted)
		}
	}
	if b.Failed() {
		return nil
	}
	return fitted
}

func defaultOf(param *function.Param) expr.Expr {
	if value, ok := param.Default.(expr.Expr); ok {
		return value
	}
	return expr.NewLiteral(param.Type, param.Default)
}

func (b *Builder) hasOpenText(arguments []Argument) bool {
	return slices.ContainsFunc(arguments, func(argument Argument) bool {
		_, isLiteral := argument.Value.(*expr.Literal)
		return isLiteral && argument.Value.Type().Flavor == types.FlavorUnknown
	})
}

func (b *Builder) match(callee Callee, arguments []Argument) *overload.Match {
	if callee.Definition == nil {
		return nil
	}
	return overload.Resolve(callee.Overloads, b.describe(callee, arguments))
}

func (b *Builder) describe(callee Callee, arguments []Argument) overload.Call {
	call := overload.Call{
		Arguments: make([]overload.Argument, len(arguments)), Rules: b.Rules,
		Dialect: callee.Dialect, IsOperator: callee.IsOperator(), Ceiling: coerce.Impossible,
	}
	for i, argument := range arguments {
		if call.Arguments[i] = (overload.Argument{Name: argument.Name, IsLambda: argument.Lambda != nil}); argument.Lambda == nil {
			call.Arguments[i].Type = argument.Value.Type()
		}
	}
	switch {
	case arithmetic[callee.Called] != "" && len(arguments) == 2:
		call.Ceiling = coerce.Reinterpret
	case callee.Dialect == types.Spark:
		call.Rules.Dialect = types.Spark // Its functions take what they take at home.
	}
	return call
}

func (b *Builder) pass(value expr.Expr, slot overload.Slot, callee Callee) expr.Expr {
	if (slot.Param.Shape == function.ShapeKind || slot.Param.Shape == function.ShapeAny) && value.Type().Flavor == types.FlavorUnknown {
		return b.Adopt(value, slot.Type)
	}
	if value.Type().NamesObjects() && isPrinted(slot.Param, callee.Called) {
		return b.Convert(value, value.Type().WithNames())
	}
	converter := b
	if b.Cost(value.Type(), slot.Type) == coerce.Impossible {
		converter = b.In(callee.Dialect)
	}
	value = converter.Convert(value, slot.Type)
	if _, ok := value.(*expr.Literal); !ok && slot.Param.MustBeConstant {
		b.Failf(sqlerr.DatatypeMismatch, "argument %d of %s must be a constant", slot.Argument+1, callee.Called)
	}
	return value
}

// isPrinted reports whether a function writes an argument of any type as text, for which a regclass is its name.
func isPrinted(param *function.Param, callee string) bool {
	prints := callee == "format" || callee == "array_to_string" || strings.HasPrefix(callee, "concat") ||
		strings.HasPrefix(callee, "quote_") || strings.Contains(callee, "json")
	return prints && param.Shape != function.ShapeExact || callee == "||" && param.Shape == function.ShapeAny
}

func (b *Builder) passLambda(argument Argument, param *function.Param, match *overload.Match, fitted *Fitted) expr.Expr {
	if b.Failed() {
		return Null
	}
	lambda := &expr.Lambda{Body: argument.Value}
	if argument.Lambda != nil {
		parameters := param.LambdaArgs(expr.TypesOf(fitted.Args), argument.Arity)
		if len(parameters) != argument.Arity {
			return b.Failf(sqlerr.DatatypeMismatch, "%s cannot take a lambda of %d parameters", fitted.Called, argument.Arity)
		}
		lambda = argument.Lambda(parameters)
	}
	wanted, ok := match.FitBody(param, lambda.Type())
	if !ok {
		return b.Failf(sqlerr.DatatypeMismatch, "the lambda of %s gives %s, which does not fit", fitted.Called, b.NameOf(lambda.Type()))
	}
	return &expr.Lambda{Params: lambda.Params, Body: b.Convert(lambda.Body, wanted)}
}

// Bind returns the code for a fitted call, or nil after a fault. The options are those fields of
// a [function.Call] that come from clauses rather than from arguments.
func (b *Builder) Bind(fitted *Fitted, options function.Call) *function.Bound {
	call := options
	call.Env, call.Name, call.Args, call.Labels = b.In(fitted.Dialect).Env, fitted.Called, expr.TypesOf(fitted.Args), fitted.Labels
	call.Constants = make([]*vector.Vector, len(fitted.Args))
	for i, arg := range fitted.Args {
		call.Constants[i] = constantOf(arg)
	}
	bound, err := fitted.Bind(fitted.Overload, &call)
	if err != nil {
		b.Fail(err)
	}
	return bound
}

// NoFunction is the error for a call that nothing fits.
func (b *Builder) NoFunction(callee Callee, arguments []Argument) *sqlerr.Error {
	if callee.IsOperator() {
		return b.noOperator(callee.Called, Values(arguments))
	}
	parts := make([]string, len(arguments))
	for i, argument := range arguments {
		if parts[i] = "lambda"; argument.Lambda == nil {
			parts[i] = b.NameOf(argument.Value.Type())
		}
		if argument.Name != "" {
			parts[i] = argument.Name + " => " + parts[i]
		}
	}
	return sqlerr.New(sqlerr.UndefinedFunction, "function %s(%s) does not exist", callee.Called, strings.Join(parts, ", ")).
		WithHint("No function matches the given name and argument types. You might need to add explicit type casts.")
}

func (b *Builder) noOperator(symbol string, operands []expr.Expr) *sqlerr.Error {
	return sqlerr.New(sqlerr.UndefinedFunction, "operator does not exist: %s", b.operation(symbol, operands)).
		WithHint("No operator matches the given name and argument types. You might need to add explicit type casts.")
}

func (b *Builder) operation(symbol string, operands []expr.Expr) string {
	text := symbol + " " + b.NameOf(operands[len(operands)-1].Type())
	if len(operands) > 1 {
		return b.NameOf(operands[0].Type()) + " " + text
	}
	return text
}

// arithmetic has the operators whose operands Spark never narrows, nor reads as it pleases from strings, by all their names.
var arithmetic = map[string]string{
	"+": "+", "-": "-", "*": "*", "/": "/", "%": "%", "div": "div", "&": "&", "|": "|", "^": "^", "mod": "%", "pmod": "%",
	"try_add": "+", "try_subtract": "-", "try_multiply": "*", "try_divide": "/", "try_mod": "%",
}

// promote converts an operand of an arithmetic operator by the other's type, where Spark does.
func (b *Builder) promote(symbol string, operand expr.Expr, other types.Type) expr.Expr {
	switch {
	case operand.Type().Kind == types.KindNull && other.IsNumeric(),
		b.Lenient && operand.Type().IsInteger() && other.Kind == types.KindFloat32 && symbol != "/":
		return b.Convert(operand, other)
	case operand.Type().Kind != types.KindString:
		return operand
	case other.Kind == types.KindInterval && (symbol == "+" || symbol == "-"):
		return b.Convert(operand, types.TimestampTZ)
	case other.Kind == types.KindInterval, b.Lenient && (other.IsNumeric() || other.Kind == types.KindString):
		return b.Convert(operand, types.Float64)
	}
	if common, ok := b.Comparison(operand.Type(), other); ok {
		return b.Convert(operand, common)
	}
	return operand
}

// addend settles what is added to a time. An open constant is an interval, and of two times either could be.
func (b *Builder) addend(operand expr.Expr, other types.Type) expr.Expr {
	switch {
	case other.Kind != types.KindTime:
	case coerce.IsOpen(operand.Type()):
		return b.Convert(operand, types.Interval)
	case operand.Type().Kind == types.KindTime:
		return b.Failf(sqlerr.AmbiguousFunction, "operator is not unique: %s", b.operation("+", []expr.Expr{operand, operand}))
	}
	return operand
}
