package stream

import (
	"bytes"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/storage/codec"
)

var plain = Compression{Codec: codec.None}

func readerOf(compression Compression, data []byte) *Reader {
	return NewReader(nil, bytes.NewReader(data), compression, Extent{Length: int64(len(data))})
}

func TestTheSpecificationsExamples(t *testing.T) {
	for _, c := range []struct {
		open    func(*Reader, Sign) *Runs[int64]
		encoded string
		want    []int64
	}{
		{NewIntegersV1, "01ff64", []int64{100, 99, 98, 97}},
		{NewIntegersV1, "fb020304070b", []int64{2, 3, 4, 7, 11}},
		{NewIntegersV2, "0a2710", []int64{10000, 10000, 10000, 10000, 10000}},
		{NewIntegersV2, "5e035ca1ab1edeadbeef", []int64{23713, 43806, 57005, 48879}},
		{NewIntegersV2, "8e132b2107d01e00147028323c46505a646e78828c96a0aab4befce8",
			[]int64{2030, 2000, 2020, 1000000, 2040, 2050, 2060, 2070, 2080, 2090, 2100, 2110, 2120, 2130, 2140, 2150, 2160, 2170, 2180, 2190}},
		{NewIntegersV2, "c609020222424246", []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}},
	} {
		data, _ := hex.DecodeString(c.encoded)
		runs := c.open(readerOf(plain, data), Unsigned)
		if got, err := runs.Next(nil, len(c.want)); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v", c.encoded, got, err)
		}
		if _, err := runs.Next(nil, 1); err == nil {
			t.Errorf("%s has more values", c.encoded)
		}
	}
}

// TestRowGroupsComeBackInAnyOrder has chunks so small that most runs cross from one to the next.
func TestRowGroupsComeBackInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := range 65 {
		compression := []Compression{plain, {codec.Snappy, 50}, {codec.Zstd, 1000}}[width%3]
		var integerWriter, varintWriter Writer
		groups, wide := make([][]int64, 8), make([][]decimal.Int128, 8)
		for g := range groups {
			value := int64(0)
			for range random.IntN(700) {
				noise := int64(random.Uint64()) >> (64 - width)
				value = []int64{noise, value + noise&math.MaxInt64>>(64-width), value - 3, value + noise*int64(random.IntN(60)/59)}[g%4]
				groups[g], wide[g] = append(groups[g], value), append(wide[g], decimal.Mul64(value, 1<<(g/4*62)))
			}
			integerWriter.Integers(groups[g], Signed)
			varintWriter.Mark()
			varintWriter.WideVarints(wide[g])
		}
		integerIndex, varintIndex := make([][]uint64, len(groups)), make([][]uint64, len(groups))
		integerData, _ := integerWriter.Finish(compression, nil, integerIndex)
		varintData, _ := varintWriter.Finish(compression, nil, varintIndex)
		runs, varints := NewIntegersV2(readerOf(compression, integerData), Signed), readerOf(compression, varintData)
		for _, g := range random.Perm(len(groups)) {
			runs.MoveTo(integerIndex[g])
			if got, err := runs.Next(nil, len(groups[g])); err != nil || !slices.Equal(got, groups[g]) {
				t.Fatalf("integers of %d bits in group %d differ: %v", width, g, err)
			}
			varints.MoveTo(varintIndex[g])
			if got, err := readVarints(varints, len(wide[g])); err != nil || !slices.Equal(got, wide[g]) {
				t.Fatalf("varints of %d bits in group %d differ: %v", width, g, err)
			}
		}
	}
}

// expectSmallAgree reads runs both ways, as far as they are valid.
func expectSmallAgree(t *testing.T, data []byte, n int) {
	t.Helper()
	wide, small := NewIntegersV2(readerOf(plain, data), Signed), NewSmallIntegers(readerOf(plain, data), true)
	for step := 1; n > 0; n, step = n-step, step*3 {
		want, err := wide.Next(nil, step)
		if err != nil {
			return
		}
		got, err := small.Next(nil, step)
		if err != nil || !slices.EqualFunc(got, want, func(a int8, b int64) bool { return int64(a) == max(math.MinInt8, min(b, math.MaxInt8)) }) {
			t.Fatalf("%x:\n got %v, %v\nwant %v", data, got, err, want)
		}
	}
}

func TestSmallIntegersAgreeWithWideOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int) byte { return byte(random.IntN(n)) }
	for range 300 {
		var data []byte
		for range 100 {
			width, count := 1+int(some(10)), 1+int(some(11))
			direct := []byte{directRun<<6 | byte(width-1)<<1, byte(count - 1)}
			for range (width*count + 7) / 8 {
				direct = append(direct, some(256))
			}
			data = append(data, [][]byte{
				direct, direct, {some(8), some(256)}, {8 | some(8), some(2), some(256)},
				{deltaRun<<6 | some(8)/7, some(256), some(128), some(12) / 10}, {deltaRun << 6, some(40), 0x80 | some(128), some(3), 0},
			}[some(6)]...)
		}
		expectSmallAgree(t, data, 4000)
	}
}

func readVarints(r *Reader, n int) ([]decimal.Int128, error) {
	short, wide := make([]int64, n), make([]decimal.Int128, n)
	done, _ := ShortVarints(r, short)
	for i := range done {
		wide[i] = decimal.FromInt64(short[i])
	}
	return wide, r.WideVarints(wide[done:])
}

func TestPositionsMayBeWithinARun(t *testing.T) {
	bits := NewBooleans(readerOf(plain, []byte{0xfd, 0x00, 0x0f, 0x80}))
	bits.MoveTo([]uint64{0, 1, 3})
	if got, err := bits.Next(nil, 7); err != nil || !slices.Equal(got, []bool{false, true, true, true, true, true, false}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzRuns(f *testing.F) {
	for _, seed := range []string{"01ff64", "0a2710", "5e035ca1ab1edeadbeef", "8e132b2107d01e00147028323c46505a646e78828c96a0aab4befce8", "c609020222424246"} {
		data, _ := hex.DecodeString(seed)
		f.Add(data, uint16(3))
	}
	f.Fuzz(func(t *testing.T, data []byte, count uint16) {
		expectSmallAgree(t, data, int(count%2000))
		for _, compression := range []Compression{plain, {codec.Snappy, 100}} {
			n := int(count % 2000)
			_, _ = NewIntegersV1(readerOf(compression, data), Signed).Next(nil, n)
			_, _ = NewBooleans(readerOf(compression, data)).Next(nil, n)
			_, _ = readVarints(readerOf(compression, data), n)
			whole, err := NewIntegersV2(readerOf(compression, data), Signed).Next(nil, n)
			singly := NewIntegersV2(readerOf(compression, data), Signed)
			for i := 0; i < n && err == nil; i++ {
				if one, _ := singly.Next(nil, 1); one[0] != whole[i] {
					t.Fatalf("value %d is %d or %d", i, one[0], whole[i])
				}
			}
		}
	})
}
