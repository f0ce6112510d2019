package textscan

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func randomText(random *rand.Rand, length int) string {
	letters := []rune("aaabbAZz@[`{\x00\x0cÉȺ")[:2+random.IntN(15)]
	text := make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func TestBatchesAgreeWithSingleStrings(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		all := vector.NewBuilder(nil, types.String, 0)
		for range 300 {
			all.AppendString(randomText(random, random.IntN(1+int(seed%50))))
		}
		var rows []int32
		for row := 0; row < all.Len(); row += 1 + random.IntN(1+int(seed%7)) {
			rows = append(rows, int32(row))
		}
		if seed%5 == 0 {
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		}
		a, v, literal := vector.NewArena(nil), vector.Take(nil, all.Vector(), rows), randomText(random, random.IntN(7))
		texts := vector.ReadStrings(a, v)
		containing, notASCII := Containing(a, texts, literal), NotASCII(a, texts)
		starting, ending := StartingWith(a, texts, literal), EndingWith(a, texts, literal)
		lowered := ChangeCase(a, v, 'A', func(dst []byte, s string) []byte { return AppendMapped(dst, s, unicode.ToLower) })
		for row := range rows {
			text := texts.At(row)
			if starting[row] != strings.HasPrefix(text, literal) || ending[row] != strings.HasSuffix(text, literal) {
				t.Fatalf("seed %d: %q starts with %q: %v, ends with it: %v", seed, text, literal, starting[row], ending[row])
			}
			if containing[row] != strings.Contains(text, literal) || notASCII[row] != strings.ContainsAny(text, "ÉȺ") || lowered.StringAt(row) != strings.ToLower(text) {
				t.Fatalf("seed %d: %q has %q: %v, is not ASCII: %v, lowers to %q", seed, text, literal, containing[row], notASCII[row], lowered.StringAt(row))
			}
		}
	}
}
