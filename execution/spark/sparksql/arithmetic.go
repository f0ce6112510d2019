package sparksql

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// operators has the operation that each name stands for.
var operators = map[string]string{
	"+": "+", "-": "-", "*": "*", "/": "/", "%": "%", "div": "div", "pmod": "pmod", "negative": "-", "positive": "+",
	"try_add": "+", "try_subtract": "-", "try_multiply": "*", "try_divide": "/", "try_mod": "%",
}

var (
	errFloatRange   = sqlerr.New(sqlerr.NumericValueOutOfRange, "value out of range: overflow or underflow")
	errNegativeRoot = sqlerr.New(sqlerr.InvalidArgumentForPower, "cannot take square root of a negative number")
)

func (d Dialect) arithmetic(call printer.Call) string {
	name, result := call.Function.Name, call.Function.Result
	symbol, isTry := operators[name], strings.HasPrefix(name, "try_")
	template := "($1 " + symbol + " $2)"
	if isTry || name == "pmod" {
		template = name + "($1, $2)"
	}
	switch {
	case fits("long", call.Args) && symbol == "-":
		return fill("(CASE WHEN $1 < 0 THEN substring($2, 2) ELSE concat('-', $2) END)", call.Args[0].SQL, plainDigits(call.Args[0].SQL))
	case fits("number", call.Args):
		return "(" + symbol + call.Args[0].SQL + ")"
	case len(call.Args) != 2 || isTry && isPostgres(call):
		return ""
	case fits("float, float", call.Args):
		return floating(call, symbol, fill(template, call.Texts()...))
	case fits("integer, integer", call.Args):
		return integral(call, symbol, template)
	case fits("exact, exact", call.Args) && symbol == "div" && result.IsInteger():
		if decimalOf(call.Args[0]).whole()+decimalOf(call.Args[1]).scale > types.MaxInt64Precision { // Spark's quotient would wrap around.
			return ""
		}
		return fill(template, call.Texts()...)
	case fits("exact, exact", call.Args) && symbol != "div":
		return decimalOperation{symbol, template, decimalOf(call.Args[0]), decimalOf(call.Args[1]), result}.text()
	case isTry:
		return ""
	}
	return d.temporal(call, symbol)
}

// integral widens both operands, since Spark does so too late for some and too far for others.
func integral(call printer.Call, symbol, template string) string {
	result := call.Function.Result
	switch {
	case !result.IsInteger():
		result = types.Decimal(20, 0)
	case symbol == "/":
		template = "($1 div $2)"
	}
	return fill(template, As(call.Args[0].SQL, result), As(call.Args[1].SQL, result))
}

// floating adds PostgreSQL's checks for a result that is too large or too small.
func floating(call printer.Call, symbol, value string) string {
	if !isPostgres(call) || symbol == "%" || symbol == "pmod" {
		return value
	}
	lost := "IN (double('Infinity'), 0)"
	if symbol == "+" || symbol == "-" {
		lost = "IN (double('Infinity'))"
	}
	value = As(value, call.Function.Result)
	condition := fill("abs($1) "+lost+" AND abs($2) NOT "+lost+" AND abs($3) NOT "+lost, value, call.Args[0].SQL, call.Args[1].SQL)
	return failingIf(condition, errFloatRange, value)
}
