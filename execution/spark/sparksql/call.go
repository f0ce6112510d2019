package sparksql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
)

// maxCallText bounds the growth of nested calls that write an argument more than once.
const maxCallText = 1 << 18

// Call implements [printer.Dialect].
func (d Dialect) Call(call printer.Call) (string, error) {
	f := call.Function
	if _, err := TypeName(f.Result); err != nil {
		return "", err
	}
	// A session has one ANSI mode, but an INSERT's casts are strict under either, and so is a view in PostgreSQL's dialect.
	isOtherMode := f.Variant.Lenient != d.lenient && (f.Variant.Lenient || !f.NeverFails) && !isMean(f)
	text := d.call(call)
	switch {
	case text == "" || isOtherMode || f.Variant.Variadic:
		return "", call.Refuse()
	case len(text) > maxCallText:
		return "", printer.Cannot("an expression of that size")
	case f.Result.Kind == types.KindBool:
		return text, nil
	}
	return As(text, f.Result), nil
}

// call returns no text for a call that Spark does not have. So do the functions that it turns to.
func (d Dialect) call(call printer.Call) string {
	name := call.Function.Name
	switch {
	case call.Kind != function.Scalar:
		return d.aggregate(call)
	case name == function.CastName:
		return d.cast(call)
	case isMean(call.Function):
		return mean(call.Args[0].SQL, call.Args[0].Type(), call.Args[1].SQL, call.Function.Result)
	case operators[name] != "":
		return d.arithmetic(call)
	case strings.HasPrefix(name, ".") && len(call.Args) == 1:
		return call.Args[0].SQL + "." + Name(name[1:])
	case !takesAlike(call):
		return ""
	case name == "like":
		return like(call)
	case (name == "extract" || name == "date_part") && fits("text!, moment", call.Args):
		return extract(call)
	case name == "date_trunc" && isPostgres(call):
		return d.truncate(call)
	}
	return listed(scalars()[name], call)
}

func isPostgres(call printer.Call) bool { return call.Function.Variant.Dialect != types.Spark }

// A form is one way to call a function that Spark has.
type form struct {
	// dialect is the one in which the form holds, or any.
	dialect types.Dialect
	// params has a class for each argument, and commas between. A class ends in ! if the argument must be
	// a constant that is not NULL, and then in ? if it may be left out, or * if it may also be repeated.
	params string
	// template has $1, $2 and so on for the arguments, or $* for all. Empty, it is a call of the same name.
	template string
}

func listed(forms []form, call printer.Call) string {
	for _, f := range forms {
		if f.dialect != types.AnyDialect && f.dialect != call.Function.Variant.Dialect || !fits(f.params, call.Args) {
			continue
		}
		if f.template == "" {
			return call.Apply(call.Function.Name, call.Texts()...)
		}
		return fill(f.template, call.Texts()...)
	}
	return ""
}

func fill(template string, args ...string) string {
	pairs := []string{"$*", strings.Join(args, ", ")}
	for i, arg := range args {
		pairs = append(pairs, "$"+strconv.Itoa(i+1), arg)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

func fits(params string, args []printer.Operand) bool {
	for param := range strings.SplitSeq(params, ", ") {
		isRepeated := strings.HasSuffix(param, "*")
		class, mustBeConstant := strings.CutSuffix(strings.TrimRight(param, "?*"), "!")
		matches := func(arg printer.Operand) bool {
			return classes[class](arg.Type()) && (!mustBeConstant || arg.Constant() != nil && !arg.Constant().IsNull(0))
		}
		switch {
		case isRepeated:
			return !slices.ContainsFunc(args, func(arg printer.Operand) bool { return !matches(arg) })
		case len(args) == 0:
			return param == "" || strings.HasSuffix(param, "?")
		case param == "" || !matches(args[0]):
			return false
		}
		args = args[1:]
	}
	return len(args) == 0
}

func ofKind(kinds ...types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return slices.Contains(kinds, t.Kind) }
}

var isMoment = ofKind(types.KindDate, types.KindTimestamp, types.KindTimestampTZ)

// isScalar reports whether Spark compares and orders a type's values as we do.
func isScalar(t types.Type) bool {
	return !t.IsNested() && !isCalendarInterval(t) && t.Kind != types.KindNull
}

var classes = map[string]func(types.Type) bool{
	"any": func(types.Type) bool { return true }, "scalar": isScalar, "boolean": ofKind(types.KindBool),
	"int": ofKind(types.KindInt8, types.KindInt16, types.KindInt32), "integer": types.Type.IsInteger,
	"word": ofKind(types.KindInt32, types.KindInt64), "exact": types.Type.IsExact, "number": types.Type.IsNumeric,
	"double": ofKind(types.KindFloat64), "float": types.Type.IsFloat,
	"string": ofKind(types.KindString), "binary": ofKind(types.KindBinary),
	"date": ofKind(types.KindDate), "instant": ofKind(types.KindTimestampTZ), "moment": isMoment,
	"array": ofKind(types.KindArray), "map": ofKind(types.KindMap),
	// Spark rounds a decimal to 34 digits when it changes its sign.
	"long": func(t types.Type) bool { return t.Kind == types.KindDecimal && t.Precision > 34 },
	// Some functions see the padding of a char(n), so text leaves it out.
	"text": func(t types.Type) bool { return t.Kind == types.KindString && t.Flavor != types.FlavorChar },
	// Spark's functions on sets do not agree with each other on NaN and -0.
	"key": func(t types.Type) bool { return isScalar(t) && !t.IsFloat() },
	"keys": func(t types.Type) bool {
		return t.Kind == types.KindArray && isScalar(t.Element()) && !t.Element().IsFloat()
	},
	"list": func(t types.Type) bool { return t.Kind == types.KindArray && t.Element().Kind != types.KindArray },
	"texts": func(t types.Type) bool {
		return t.Kind == types.KindArray && t.Element().Kind == types.KindString && t.Element().Flavor != types.FlavorChar
	},
}
