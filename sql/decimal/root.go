package decimal

import (
	"math"
	"math/big"
)

// Root returns the square root of a, which is not negative, rounded to some places. Those are at most 18.
func Root(a Int128, scale, places int) Int128 {
	// The root of a * 10^shift is wanted. What a guess of 50 bits leaves of that fits 128 bits, so wrapping does no harm.
	const guessLimit = 0x1p87
	shift := 2*places - scale
	if guess := math.Sqrt(a.roughly() * math.Pow10(shift)); shift >= 0 && guess >= 1 && guess < guessLimit {
		square, root := a.Mul(powers[shift]), wholePartOf(guess)
		root = root.Add(FromInt64(int64(math.RoundToEven(square.Sub(root.Mul(root)).roughly() / (2 * guess)))))
		// The squares of the root less a half and plus a half are its own, a quarter, and the root taken off or added.
		if rest := square.Sub(root.Mul(root)); root.Neg().Less(rest) && !root.Less(rest) {
			return root
		}
	}
	// One more than twice the root, halved, is the root rounded.
	twice := new(big.Int).Lsh(powers[places].Big(), 1)
	twice.Mul(twice, twice).Mul(twice, a.Big()).Quo(twice, powers[scale].Big()).Sqrt(twice)
	root, _ := FromRatio(twice.Rsh(twice.Add(twice, big.NewInt(1)), 1), big.NewInt(1), 0)
	return root
}
