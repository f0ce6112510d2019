package expr

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
)

// NeedsGuard reports whether e must see no rows beyond those that the query gives it: it is volatile, or
// it can fail in a way that people write conditions against, like a / b or a cast from text.
//
// Overflow does not count. As in PostgreSQL and Spark, a.x + 1 > 5 runs before a is joined.
func NeedsGuard(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		call, ok := e.(*Call)
		if !ok {
			return false
		}
		f := call.Function
		return f.Volatility == function.Volatile || !f.NeverFails && !f.ErrorsAreNull && !failsOnlyByOverflow(call)
	})
}

func failsOnlyByOverflow(call *Call) bool {
	switch call.Function.Name {
	case "+", "-", "*", "abs", "round":
		return isQuantity(call.Args[0].Type())
	case "/", "%", "div":
		_, constant := call.Args[1].(*Literal)
		return constant // A zero would fail on every row alike.
	case "exists", "string_to_array": // A lambda is looked at apart.
		return true
	case "split", "regexp_split_to_array":
		return !slices.ContainsFunc(call.Args[1:], func(arg Expr) bool { return !is[*Literal](arg) })
	case function.CastName:
		return isQuantity(call.Args[0].Type())
	}
	return false
}

func isQuantity(t types.Type) bool {
	return t.IsNumeric() || t.Kind >= types.KindDate && t.Kind <= types.KindInterval
}
