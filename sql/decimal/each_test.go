package decimal

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The reference is the arithmetic on one row, which is tested against rationals. A loop may decline, but not often.
func TestLoopsAgreeWithSingleRows(t *testing.T) {
	const trials, rows = 20_000, 3
	r, done := rand.New(rand.NewPCG(3, 4)), map[string]int{}
	word := func() int64 {
		edges := []int64{math.MaxInt64, math.MinInt64 + 1, -1, 0, 1, 2, 10240}
		if r.IntN(4) == 0 {
			return edges[r.IntN(len(edges))]
		}
		return random(r).Int64() >> r.IntN(64)
	}
	for range trials {
		out, a, words, b, shift := make([]Int128, rows), make([]Int128, rows), make([]int64, rows), make([]int64, rows), r.IntN(42)-1
		var size int64
		for i := range rows {
			a[i], words[i], b[i] = random(r), word()>>r.IntN(40), word()
			size = max(size, words[i], -words[i])
		}
		if r.IntN(20) == 0 {
			b[1] = math.MinInt64
		}
		expect := func(name string, isDone bool, row func(i int) (Int128, bool)) {
			for i := 0; isDone && i < rows; i++ {
				done[name]++
				if want, fits := row(i); !fits || !want.Fits(MaxDigits) || out[i] != want {
					t.Fatalf("%s of %v or %v, and %v, with shift %d: row %d is %v, want %v, %v", name, a, words, b, shift, i, out[i], want, fits)
				}
			}
		}
		expect("MultiplyEach", MultiplyEach(out, a, b), func(i int) (Int128, bool) { return Multiply(a[i], FromInt64(b[i]), 0) })
		expect("DivideEachByWords", DivideEachByWords(out, a, b, shift), func(i int) (Int128, bool) { return Divide(a[i], FromInt64(b[i]), shift) })
		expect("DivideEachBy", DivideEachBy(out, words, size, b[0], shift), func(i int) (Int128, bool) { return Divide(FromInt64(words[i]), FromInt64(b[0]), shift) })
	}
	if min(done["MultiplyEach"], done["DivideEachByWords"], done["DivideEachBy"]) < trials*rows/20 {
		t.Errorf("too few rows were computed: %v", done)
	}
}

// A guessed digit is too high, or the greatest there is, only for words near the ends of their range.
func TestLongDivisionAtTheEdges(t *testing.T) {
	r, edges := rand.New(rand.NewPCG(5, 6)), []uint64{0, 1, 2, 1<<63 - 1, 1 << 63, 1<<63 + 1, math.MaxUint64 - 1, math.MaxUint64}
	word := func() uint64 { return edges[r.IntN(len(edges))] >> (r.IntN(4) / 3 * r.IntN(64)) }
	for range 100_000 {
		dividend, divisor := wide{word(), word(), word(), word()}, wide{w0: word(), w1: max(word(), 1)}
		quotient, rest := dividend.dividedBy(divisor)
		low, _ := quotient.times(divisor.w0)
		high, _ := quotient.times(divisor.w1)
		if !rest.less(divisor) || low.plus(wide{0, high.w0, high.w1, high.w2}).plus(rest) != dividend {
			t.Fatalf("%x / %x gave %x and a rest of %x", dividend, divisor, quotient, rest)
		}
	}
}
