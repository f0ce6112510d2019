package jsonfile

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestObjectsEndWhateverTheirStringsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{`\\`, `\"`, `{`, `}`, `words`}
	for range 200 {
		var text []byte
		var want []int
		for range random.IntN(100) {
			text = append(text, `, {"a": {"`...)
			for range random.IntN(10) {
				text = append(text, pieces[random.IntN(len(pieces))]...)
			}
			text = append(text, `": 1}}`...)
			want = append(want, len(text))
		}
		if got := slices.Collect(objectEnds(append(text, `{"}`...))); !slices.Equal(got, want) {
			t.Fatalf("the objects of %s end at %v, and not at %v", text, got, want)
		}
	}
}
