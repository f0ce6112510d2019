package statistic

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// exactSpread is PostgreSQL's variance or standard deviation of integers and decimals, which is a numeric.
type exactSpread struct {
	correction int64
	root       bool
}

func (e exactSpread) overload() function.Overload {
	return function.Overload{
		Dialect: types.Postgres,
		Params:  []function.Param{function.Where(types.Type.IsExact)},
		Bind: func(call *function.Call) (function.Implementation, error) {
			scale := int(call.Args[0].Scale)
			fold := aggregate.Fold[powerSums]{Add: addPowers, Combine: powerSums.combine}
			fold.Finish = func(c *function.Context, states []powerSums) (*vector.Vector, error) {
				return function.Collect(c, len(states), func(i int) (decimal.Int128, error) { return e.result(&states[i], scale) })
			}
			return fold.Implementation(types.Numeric), nil
		},
	}
}

// result computes (n * Σx² - (Σx)²) / (n * (n - correction)), or its root.
func (e exactSpread) result(sums *powerSums, scale int) (value decimal.Int128, err error) {
	const rootDigits = 16
	if sums.count <= e.correction {
		return value, function.ErrNull
	}
	resultScale, divisor := int(types.Numeric.Scale), decimal.Mul64(sums.count, sums.count-e.correction)
	dividend, fits := sums.narrowDividend()
	switch {
	case fits && e.root:
		value, fits = decimal.FromFloat(math.Sqrt(dividend.Float64(0)/divisor.Float64(0))/math.Pow10(scale), rootDigits, resultScale)
	case fits && 2*scale <= decimal.MaxDigits:
		value, fits = decimal.Divide(dividend, divisor, resultScale-2*scale)
	default:
		unit := decimal.Pow10(scale).Big()
		above, below := sums.wideDividend(), unit.Mul(unit, unit).Mul(unit, divisor.Big())
		if value, fits = decimal.FromRatio(above, below, resultScale); e.root {
			variance, _ := new(big.Rat).SetFrac(above, below).Float64()
			value, fits = decimal.FromFloat(math.Sqrt(variance), rootDigits, resultScale)
		}
	}
	if !fits || !value.Fits(types.MaxPrecision) {
		return value, sqlerr.From(cast.OutOfRange(types.Numeric)).WithHint("Cast the values to double precision.")
	}
	return value, nil
}

// powerSums has the count, sum and sum of squares of some unscaled decimals, in enough bits for any.
type powerSums struct {
	count        int64
	sum, squares wide
}

// wide is a two's-complement integer, with its low word first.
type wide [5]uint64

// add adds a 128-bit number, moved up by some words and extended with a word of zeros or ones.
func (w *wide) add(at int, low, high, extension uint64) {
	var carry uint64
	w[at], carry = bits.Add64(w[at], low, 0)
	w[at+1], carry = bits.Add64(w[at+1], high, carry)
	for i := at + 2; i < len(w) && extension+carry != 0; i++ {
		w[i], carry = bits.Add64(w[i], extension, carry)
	}
}

func (w *wide) addWord(word uint64) {
	if w[0] += word; w[0] < word {
		w.add(1, 1, 0, 0)
	}
}

func (w *wide) addProduct(at int, a, b uint64) {
	high, low := bits.Mul64(a, b)
	w.add(at, low, high, 0)
}

func (w wide) plus(other wide) wide {
	var carry uint64
	for i := range w {
		w[i], carry = bits.Add64(w[i], other[i], carry)
	}
	return w
}

func (w *wide) narrow() (decimal.Int128, bool) {
	sign := uint64(int64(w[1]) >> 63)
	return decimal.Int128{Lo: w[0], Hi: int64(w[1])}, w[2] == sign && w[3] == sign && w[4] == sign
}

func (w *wide) big() *big.Int {
	value := big.NewInt(int64(w[len(w)-1]))
	for i := len(w) - 2; i >= 0; i-- {
		value.Lsh(value, 64).Add(value, new(big.Int).SetUint64(w[i]))
	}
	return value
}

func addPowers(c *function.Context, states []powerSums, groups []int32, args []*vector.Vector) {
	if least, greatest, isNarrow := args[0].Bounds(); isNarrow && least >= 0 && greatest <= math.MaxUint32 { // Most measurements are.
		for i, value := range vector.Read[int64](c.Arena, args[0]) {
			sums := &states[groups[i]]
			sums.count++
			sums.sum.addWord(uint64(value))
			sums.squares.addWord(uint64(value) * uint64(value))
		}
		return
	}
	for i, value := range vector.Read[decimal.Int128](c.Arena, args[0]) {
		sums, size := &states[groups[i]], value.Abs()
		sums.count++
		sums.sum.add(0, value.Lo, uint64(value.Hi), uint64(value.Hi>>63))
		sums.squares.addProduct(0, size.Lo, size.Lo)
		if high := uint64(size.Hi); high != 0 {
			sums.squares.addProduct(1, 2*high, size.Lo)
			sums.squares.addProduct(2, high, high)
		}
	}
}

func (p powerSums) combine(other powerSums) powerSums {
	return powerSums{p.count + other.count, p.sum.plus(other.sum), p.squares.plus(other.squares)}
}

// narrowDividend returns n * Σx² - (Σx)² if its first term fits 128 bits, for then the second does.
func (p *powerSums) narrowDividend() (decimal.Int128, bool) {
	sum, _ := p.sum.narrow()
	squares, isNarrow := p.squares.narrow()
	first, fits := squares.MulChecked(decimal.FromInt64(p.count))
	return first.Sub(sum.Mul(sum)), isNarrow && fits
}

func (p *powerSums) wideDividend() *big.Int {
	sum, squares := p.sum.big(), p.squares.big()
	return squares.Mul(squares, big.NewInt(p.count)).Sub(squares, sum.Mul(sum, sum))
}
