package math

import (
	"math/rand/v2"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func randoms() []*function.Definition {
	const scaled = "$1 + (double($2) - $1) * "
	aNumber := function.Where(types.Type.IsNumeric)
	anInt := function.Where(func(t types.Type) bool { return t.IsInteger() && t.Kind != types.KindInt64 })
	definitions := []*function.Definition{
		define(function.Both("random").Spark("rand"),
			"Gives a random double from 0 up to 1 or, between two integers, either of them or one between. With a seed, the query runs on one core and gives the numbers of Spark's first partition.",
			"rand(0)", "0.7604953758285915",
			append(drawing((*generator).uniform).LongerInSpark(), function.Row2(between[int32]), function.Row2(between[int64]))...),
		define(function.Spark("randn"), "Gives a random double from the standard normal distribution.", "randn(0)", "1.6034991609278433", drawing((*generator).normal)),
		define(function.Spark("randstr"), "Gives a string of random letters and digits of a given length. A seed may follow.", "randstr(5, 0)", "ceV0P",
			seeded(types.String, drawStrings, function.Of(types.Int32))),
		define(function.Postgres("random_normal"), "Gives a random double from the normal distribution with a mean and a standard deviation, by default 0 and 1.",
			"random_normal(5, 0)", "5",
			function.Expands("randn()"), function.Expands("$1 + randn()", function.Of(types.Float64)),
			function.Expands("$1 + $2 * randn()", function.Params(types.Float64, types.Float64)...)),
		define(function.Spark("uniform"), "Gives a random number from the first bound up to the second, which is whole if both are. A seed may follow.",
			"uniform(10, 20, 0)", "17",
			function.Expands("int("+scaled+"rand())", anInt, anInt), function.Expands("int("+scaled+"rand($3))", anInt, anInt, seed),
			function.Expands("bigint("+scaled+"rand())", anInteger, anInteger), function.Expands("bigint("+scaled+"rand($3))", anInteger, anInteger, seed),
			function.Expands(scaled+"rand()", aNumber, aNumber), function.Expands(scaled+"rand($3)", aNumber, aNumber, seed)),
	}
	for _, definition := range definitions {
		definition.Volatility = function.Volatile
	}
	return definitions
}

var seed = function.Of(types.Int64).Constant()

// A drawer is a kernel that is given its worker's generator.
type drawer func(c *function.Context, source *generator, args []*vector.Vector, n int) (*vector.Vector, error)

// seeded declares a function whose parameters a seed may follow. A NULL seed is 0.
func seeded(result types.Type, draw drawer, params ...function.Param) function.Overload {
	return function.Overload{Params: append(params, seed), Optional: 1, Bind: func(call *function.Call) (function.Implementation, error) {
		nextSeed := func(*function.Env) int64 { return rand.Int64() }
		hasSeed := len(call.Args) > len(params)
		if hasSeed {
			first, _ := call.ConstantInt(len(params))
			nextSeed = (&seeds{first: first}).next
		}
		kernel := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			source := function.Local[generator](c)
			if source.state == 0 {
				source.seed(nextSeed(c.Env))
			}
			return draw(c, source, args, n)
		}
		return function.Implementation{Result: result, Kernel: kernel, SeesNulls: true, Sequential: hasSeed}, nil
	}}
}

// drawing declares a function that draws one number a row.
func drawing(draw func(*generator) float64) function.Overload {
	return seeded(types.Float64, func(c *function.Context, source *generator, _ []*vector.Vector, n int) (*vector.Vector, error) {
		return function.Collect(c, n, func(int) (float64, error) { return draw(source), nil })
	}).Infallible()
}

func drawStrings(c *function.Context, source *generator, args []*vector.Vector, n int) (*vector.Vector, error) {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lengths := function.Arg[int32](c, args, 0)
	return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) {
		switch {
		case args[0].IsNull(i):
			return nil, function.ErrNull
		case lengths[i] < 0:
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the length must not be negative")
		case lengths[i] > function.MaxValueBytes:
			return nil, function.ErrValueTooLong
		}
		for range lengths[i] {
			pick := int(int32(source.bits(32))) % len(alphabet)
			dst = append(dst, alphabet[max(pick, -pick)])
		}
		return dst, nil
	})
}

func between[T int32 | int64](low, high T) (T, error) {
	if low > high {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "lower bound must be less than or equal to upper bound")
	}
	if choices := uint64(high) - uint64(low) + 1; choices != 0 {
		return low + T(rand.Uint64N(choices)), nil
	}
	return T(rand.Uint64()), nil
}
