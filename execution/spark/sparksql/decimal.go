package sparksql

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
)

// leastScale is how many places Spark keeps of a result that needs more than 38 digits.
const leastScale = 6

// A number is a value of a decimal type.
type number struct {
	text             string
	precision, scale int
}

func (n number) whole() int { return n.precision - n.scale }

// decimalOf gives an integer constant only the digits that it is written with, as both we and Spark do.
func decimalOf(operand printer.Operand) number {
	t := cast.AsDecimal(operand.Type())
	if constant := operand.Constant(); constant != nil && !constant.IsNull(0) && operand.Type().IsInteger() && operand.Type().Kind != types.KindInt8 {
		t = types.Decimal(max(constant.Int128At(0).Digits(), 1), 0)
	}
	return numberOf(operand.SQL, t)
}

func numberOf(value string, t types.Type) number {
	return number{As(value, t), int(t.Precision), int(t.Scale)}
}

// shifted multiplies by a power of ten, without losing a digit. It goes by way of text, as a product would be rounded.
func (n number) shifted(power, scale int) number {
	return numberOf(fmt.Sprintf("concat(%s, 'E%d')", plainDigits(n.text), power), types.Decimal(types.MaxPrecision, scale))
}

// A decimalOperation is exact, and then rounded half up to the scale of its result. So is Spark's, but to a scale of its own.
type decimalOperation struct {
	symbol, template string
	left, right      number
	result           types.Type
}

// text moves the point if Spark would round at another place than we do. With operands of 38 digits Spark
// keeps six places, so the point goes where our last place is the sixth, and afterwards back.
func (o decimalOperation) text() string {
	if o.roundsAt(int(o.result.Scale)) {
		return fill(o.template, o.left.text, o.right.text)
	}
	power := int(o.result.Scale) - leastScale
	shift := func(n number) number { return n.shifted(power, min(max(n.scale-power, 0), types.MaxPrecision)) }
	switch {
	case o.symbol == "*" && o.right.scale > o.left.scale:
		o.right = shift(o.right)
	case o.symbol == "*" || o.symbol == "/":
		o.left = shift(o.left)
	default:
		o.left, o.right = shift(o.left), shift(o.right)
	}
	if !o.roundsAt(leastScale) {
		return ""
	}
	return numberOf(fill(o.template, o.left.text, o.right.text), types.Decimal(types.MaxPrecision, leastScale)).shifted(-power, int(o.result.Scale)).text
}

// roundsAt reports whether Spark's result is either exact, or rounded at the given scale.
func (o decimalOperation) roundsAt(wanted int) bool {
	whole, scale := min(o.left.whole(), o.right.whole()), max(o.left.scale, o.right.scale)
	switch o.symbol {
	case "+", "-":
		whole = max(o.left.whole(), o.right.whole()) + 1
	case "*":
		whole, scale = o.left.whole()+o.right.whole()+1, o.left.scale+o.right.scale
	case "/":
		whole, scale = o.left.whole()+o.right.scale, max(leastScale, o.left.scale+o.right.precision+1)
	}
	kept := min(scale, max(types.MaxPrecision-whole, leastScale))
	return kept == wanted || kept == scale && o.symbol != "/"
}

// isMean reports whether a function is the division with which the optimizer finishes an average.
func isMean(f *function.Bound) bool { return f.Name == "/" && f.Variant.Overload < 0 }

// mean divides a sum by a count. Spark's own avg takes small decimals for doubles.
func mean(sum string, sumType types.Type, count string, result types.Type) string {
	count = "nullif(" + count + ", 0)"
	if result.IsFloat() {
		return "(" + As(sum, types.Float64) + " / " + count + ")"
	}
	total := types.Decimal(types.MaxPrecision, int(sumType.Scale))
	return decimalOperation{"/", "($1 / $2)", numberOf(sum, total), numberOf(count, cast.AsDecimal(types.Int64)), result}.text()
}
