package kernel

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

var lengths = []int{0, 1, 63, 64, 65, 128, 191, 300, 2048, 2077}

// agree runs a seeded check with every instruction set, and compares each result with plain Go's.
func agree(t *testing.T, name string, check func(random *rand.Rand, rows int) any) {
	t.Helper()
	defer func(best *routines) { active = best }(active)
	for _, rows := range lengths {
		for seed := range uint64(4) {
			active = &routines{}
			want := check(rand.New(rand.NewPCG(seed, 1)), rows)
			for _, active = range supported() {
				if got := check(rand.New(rand.NewPCG(seed, 1)), rows); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s of %d rows with %s:\n got %v\nwant %v", name, rows, active.name, got, want)
				}
			}
		}
	}
}

// integers mixes values from the whole range with small ones, so that some are equal.
func integers[T Int](random *rand.Rand, rows int) []T {
	values := make([]T, rows)
	for i := range values {
		values[i] = T(int64(random.Uint64()) >> (random.IntN(2) * 61))
	}
	return values
}

func randomMask(random *rand.Rand, rows int) []bool {
	mask, share := make([]bool, rows), random.IntN(5)
	for i := range mask {
		mask[i] = random.IntN(4) < share
	}
	return mask
}

// output gives a kernel room for its rows and more, so that a write past them shows.
func output[T any](rows int, kernel func(out []T)) []T {
	out := make([]T, rows+blockRows)
	kernel(out)
	return out
}

func TestAssemblyAgreesWithGo(t *testing.T) {
	t.Run("int8", checkWidth[int8])
	t.Run("int16", checkWidth[int16])
	t.Run("int32", checkWidth[int32])
	t.Run("int64", checkWidth[int64])
	t.Run("float32", checkFloats[float32])
	t.Run("float64", checkFloats[float64])
	for name, kernel := range map[string]func(out, a, b []bool){
		"And": And, "Or": Or, "AndNot": AndNot, "Not": func(out, a, _ []bool) { Not(out, a) },
	} {
		agree(t, name, func(random *rand.Rand, rows int) any {
			return output(rows, func(out []bool) { kernel(out, randomMask(random, rows), randomMask(random, rows)) })
		})
	}
	agree(t, "RunningSum", func(random *rand.Rand, rows int) any {
		values := integers[int64](random, rows+blockRows)
		return []any{RunningSum(values[:rows], random.Int64(), random.Int64()), values}
	})
	agree(t, "MatchBits", func(random *rand.Rand, rows int) any {
		text := make([]byte, rows)
		for i := range text {
			text[i] = byte(random.IntN(3) << random.IntN(8))
		}
		return output(rows, func(out []uint64) { MatchBits(out, text, byte(random.IntN(3)<<random.IntN(8))) })
	})
	agree(t, "MatchStringStops", func(random *rand.Rand, rows int) any {
		text, want := make([]byte, rows), make([]uint64, rows)
		for i := range text {
			if text[i] = byte(random.Uint32()); text[i] < ' ' || text[i] == '"' || text[i] == '\\' {
				want[i/64] |= 1 << (i % 64)
			}
		}
		got := make([]uint64, rows)
		if MatchStringStops(got, text); !slices.Equal(got, want) {
			t.Errorf("%q has the stops %x, and not %x", text, got, want)
		}
		return got
	})
	agree(t, "SetBits", func(random *rand.Rand, rows int) any {
		out, bitmap := make([]int32, rows+blockRows), make([]uint64, rows/64)
		for i := range bitmap {
			bitmap[i] = uint64(int64(random.Uint64()) >> random.IntN(80))
		}
		return []any{out[:SetBits(out, bitmap)], out[rows:]}
	})
	agree(t, "Rows", func(random *rand.Rand, rows int) any {
		out, mask := make([]int32, rows+blockRows), randomMask(random, rows)
		return []any{out[:Rows(out, mask)], out[rows:], Count(mask)}
	})
}

func floats[T Float](random *rand.Rand, rows int) []T {
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), -math.NaN(), math.MaxFloat64, 5e-324}
	values := make([]T, rows)
	for i := range values {
		if values[i] = T(random.NormFloat64()); random.IntN(4) == 0 {
			values[i] = T(special[random.IntN(len(special))])
		}
	}
	return values
}

func checkFloats[T Float](t *testing.T) {
	kernels := map[string]func(out, a, b []T){"Add": AddFloats[T], "Subtract": SubtractFloats[T], "Multiply": MultiplyFloats[T], "Divide": DivideFloats[T]}
	for name, kernel := range kernels {
		agree(t, name, func(random *rand.Rand, rows int) any { // As text, because NaN equals nothing.
			return fmt.Sprint(output(rows, func(out []T) { kernel(out, floats[T](random, rows), floats[T](random, rows)) }))
		})
	}
	agree(t, "RankFloats", func(random *rand.Rand, rows int) any {
		return output(rows, func(out []int64) { RankFloats(out, floats[T](random, rows)) })
	})
	agree(t, "ToFloats", func(random *rand.Rand, rows int) any {
		return output(rows, func(out []float64) { ToFloats(out, integers[int32](random, rows), 100) })
	})
}

func checkWidth[T Int](t *testing.T) {
	for name, kernel := range map[string]func(out, a, b []T){"Add": Add[T], "Subtract": Subtract[T], "Multiply": Multiply[T]} {
		agree(t, name, func(random *rand.Rand, rows int) any {
			return output(rows, func(out []T) { kernel(out, integers[T](random, rows), integers[T](random, rows)) })
		})
	}
	agree(t, "comparisons", func(random *rand.Rand, rows int) any {
		a, b, bounds := integers[T](random, rows), integers[T](random, rows), integers[T](random, 2)
		return [][]bool{
			output(rows, func(out []bool) { Less(out, a, b) }),
			output(rows, func(out []bool) { Equal(out, a, b) }),
			output(rows, func(out []bool) { InRange(out, a, slices.Min(bounds), slices.Max(bounds)) }),
			output(rows, func(out []bool) { TestBits(out, a, -70, []uint64{random.Uint64(), random.Uint64()}) }),
		}
	})
	agree(t, "reductions", func(random *rand.Rand, rows int) any {
		values := integers[T](random, rows)
		least, greatest := MinMax(values)
		return []any{least, greatest, Sum(values)}
	})
	agree(t, "maps", func(random *rand.Rand, rows int) any {
		values := integers[T](random, rows)
		return []any{
			output(rows, func(out []T) { Affine(out, values, T(random.Uint64()), T(random.Uint64())) }),
			output(rows, func(out []uint64) { Hash(out, values); HashInto(out, integers[T](random, rows)) }),
			output(rows, func(out []T) { Expand(out, values, randomMask(random, rows), 7) }),
			output(rows, func(out []int8) { Convert(out, values) }),
			output(rows, func(out []int16) { Convert(out, values) }),
			output(rows, func(out []int32) { Convert(out, values) }),
			output(rows, func(out []int64) { Convert(out, values) }),
		}
	})
	agree(t, "Compress in place", func(random *rand.Rand, rows int) any {
		values := integers[T](random, rows+blockRows)
		return []any{values[:Compress(values, values[:rows], randomMask(random, rows))], values[rows:]}
	})
	agree(t, "Gather", func(random *rand.Rand, rows int) any {
		return []any{
			gathered[int8, T](random, rows), gathered[int16, T](random, rows), gathered[float32, T](random, rows),
			gathered[int64, T](random, rows), gathered[[2]int64, T](random, rows), gathered[[3]int32, T](random, rows),
		}
	})
	checkUnpack[T](t)
}

func gathered[T any, I Int](random *rand.Rand, rows int) string {
	table, positions := make([]T, 1+random.IntN(1<<random.IntN(8))), make([]I, rows)
	bytes := unsafe.Slice((*int8)(unsafe.Pointer(&table[0])), len(table)*int(unsafe.Sizeof(table[0])))
	copy(bytes, integers[int8](random, len(bytes)))
	for i := range positions {
		positions[i] = I(random.IntN(len(table)))
	}
	return fmt.Sprint(output(rows, func(out []T) { Gather(out, table, positions) }))
}

func checkUnpack[T Int](t *testing.T) {
	defer func(best *routines) { active = best }(active)
	random := rand.New(rand.NewPCG(1, 2))
	for bits := 0; bits <= 8<<width[T](); bits++ {
		const rows = 1003
		want, packed := make([]T, rows), make([]byte, (rows*bits+7)/8)
		for bit := range rows * bits {
			value := random.IntN(2)
			want[bit/bits] |= T(value) << (bit % bits)
			packed[bit/8] |= byte(value) << (bit % 8)
		}
		for _, active = range supported() {
			got := make([]T, rows)
			if Unpack(got, packed, bits); !slices.Equal(got, want) {
				t.Fatalf("Unpack of %d bits with %s:\n got %v\nwant %v", bits, active.name, got, want)
			}
		}
	}
}

func TestIndexMatchesTheLibrary(t *testing.T) {
	defer func(best *routines) { active = best }(active)
	random := rand.New(rand.NewPCG(3, 4))
	text := func(length, letters int) string {
		bytes := make([]byte, length)
		for i := range bytes {
			bytes[i] = byte(random.IntN(letters))
		}
		return string(bytes)
	}
	for range 20000 {
		letters := 2 + random.IntN(8)
		haystack, needle := text(random.IntN(200), letters), text(random.IntN(7), letters)
		for _, active = range supported() {
			if got, want := Index(haystack, needle), strings.Index(haystack, needle); got != want {
				t.Fatalf("Index(%q, %q) with %s = %d, want %d", haystack, needle, active.name, got, want)
			}
		}
	}
}

func TestHashSpreadsRegularKeys(t *testing.T) {
	const buckets, keys = 256, 256 * 256
	for shift := 0; shift <= 47; shift++ {
		var low, high [buckets]int
		for key := range int64(keys) {
			hash := HashOne(key << shift)
			low[hash%buckets]++
			high[hash>>56]++
		}
		if fullest := max(slices.Max(low[:]), slices.Max(high[:])); fullest > keys/buckets*3/2 {
			t.Errorf("multiples of 2^%d put %d keys in one bucket", shift, fullest)
		}
	}
}

func TestFill(t *testing.T) {
	for _, rows := range lengths {
		got := output(rows, func(out []string) { Fill(out[:rows], "x") })
		if strings.Join(got, "") != strings.Repeat("x", rows) {
			t.Errorf("Fill of %d rows gave %q", rows, got)
		}
	}
}

func TestPackedIntegersComeBack(t *testing.T) {
	agree(t, "UnpackBigEndian", func(random *rand.Rand, rows int) any {
		size := 1 + random.IntN(57)
		want, packed := make([]int64, rows), make([]byte, rows*8+unpackOverread)
		for bit := range rows * size {
			value := random.IntN(2)
			want[bit/size], packed[bit/8] = want[bit/size]<<1|int64(value), packed[bit/8]|byte(value)<<(7-bit%8)
		}
		got := make([]int64, rows)
		if UnpackBigEndian(got, packed, size); !slices.Equal(got, want) {
			t.Errorf("%d values of %d bits came out as %v", rows, size, got)
		}
		Unzigzag(got)
		return got
	})
	agree(t, "Varints of four bytes", func(random *rand.Rand, rows int) any { return checkVarints[int32](t, random, rows, 28) })
	agree(t, "Varints of eight bytes", func(random *rand.Rand, rows int) any { return checkVarints[int64](t, random, rows, 56) })
}

// checkVarints decodes values that fit some bits, which are followed by one that does not and by many more.
func checkVarints[T int32 | int64](t *testing.T, random *rand.Rand, rows, size int) int {
	var data []byte
	want, spread := make([]T, rows), 1+random.IntN(size)
	for i := range want {
		want[i] = T(int64(random.Uint64()) >> (64 - size + random.IntN(spread)))
		data = binary.AppendVarint(data, int64(want[i]))
	}
	length := len(data)
	data = append(binary.AppendVarint(data, 1<<size), make([]byte, 200)...)
	got := make([]T, rows+random.IntN(2)*100)
	count, used := Varints(got, data[:length+random.IntN(2)*150])
	if used != length || !slices.Equal(got[:count], want) {
		t.Errorf("%d values in %d bytes came out as %d in %d: %v", rows, length, count, used, got)
	}
	return count
}
