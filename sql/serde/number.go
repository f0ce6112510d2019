package serde

import (
	"math"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// nonNumbers are the words for the floats that JSON lacks.
var nonNumbers = map[string]float64{
	"NaN": math.NaN(), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "+INF": math.Inf(1), "-Infinity": math.Inf(-1), "-INF": math.Inf(-1),
}

// numberParser reads columns with [guess.ReadNumbers] and single values with [guess.ShortNumber], as far as those go.
func (o *Options) numberParser(t types.Type, style guess.Style) Parser {
	switch {
	case t.IsInteger():
		return integerParser(t, style)
	case t.Kind == types.KindFloat32:
		add := func(out *vector.Builder, value float32) { out.AppendFloat(float64(value)) }
		return fixedParser[float32]{t: t, add: add, parse: func(text string) (float32, bool) {
			value, ok := o.parseFloat(style.Respell(text), 32)
			return float32(value), ok
		}}
	case t.IsFloat():
		return o.doubleParser(t, style)
	}
	return decimalParser(t, style)
}

func integerParser(t types.Type, style guess.Style) Parser {
	least, greatest := t.Range()
	p := integers(t, func(text string) (int64, bool) {
		value, scale, ok := guess.ShortNumber(text, style.Point())
		if !ok || scale > 0 {
			var err error
			value, err = strconv.ParseInt(style.Respell(text), 10, 64)
			ok = err == nil
		}
		return value, ok && value >= least && value <= greatest
	})
	p.readUsual = func(values []int64, scales []uint8, cells Cells) int {
		return guess.ReadNumbers(values, scales, cells.Text, cells.Spans, None, greatest)
	}
	return p
}

// doubleParser divides where both operands are exact, so that the quotient is correctly rounded.
func (o *Options) doubleParser(t types.Type, style guess.Style) Parser {
	const greatestExact = 1 << 53
	parse := func(text string) (float64, bool) {
		if value, scale, ok := guess.ShortNumber(text, style.Point()); ok && max(value, -value) <= greatestExact && (value != 0 || text[0] != '-') {
			return float64(value) / float64(digits.PowersOfTen[scale]), true
		}
		return o.parseFloat(style.Respell(text), 64)
	}
	return fixedParser[float64]{t, (*vector.Builder).AppendFloat, parse, func(values []float64, scales []uint8, cells Cells) int {
		unscaled := memory.Cast[int64](values)
		count := guess.ReadNumbers(unscaled, scales, cells.Text, cells.Spans, style.Point(), greatestExact)
		for row, scale := range scales[:count] {
			values[row] = float64(unscaled[row]) / float64(digits.PowersOfTen[scale])
		}
		return count
	}}
}

func (o *Options) parseFloat(text string, bits int) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), bits)
	for i := 0; err != nil && text != "" && i < len(o.floatWords); i++ {
		if text == o.floatWords[i] {
			return [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[i], true
		}
	}
	return value, err == nil
}

func decimalParser(t types.Type, style guess.Style) Parser {
	precision, scale := int(t.Precision), int(t.Scale)
	wide := func(text string) (decimal.Int128, bool) {
		value, err := decimal.Parse(strings.ReplaceAll(style.Respell(text), ",", ""), scale)
		return value, err == nil && value.Fits(precision)
	}
	if precision > types.MaxInt64Precision {
		return fixedParser[decimal.Int128]{t: t, add: (*vector.Builder).AppendInt128, parse: wide}
	}
	point := style.Point()
	return integers(t, func(text string) (int64, bool) {
		if value, given, ok := guess.ShortNumber(text, point); ok && given <= scale {
			return value * digits.PowersOfTen[scale-given], max(value, -value) < digits.PowersOfTen[precision-scale+given]
		}
		value, ok := wide(text)
		return value.Int64(), ok
	})
}
