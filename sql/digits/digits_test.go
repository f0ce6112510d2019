package digits

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestLeadingAgreesWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text []byte
		for range random.IntN(19) {
			text = append(text, '0'+byte(random.IntN(10)))
		}
		number := string(text)
		if other := byte(random.IntN(256)); other-'0' > 9 && random.IntN(4) > 0 {
			text = append(append(text, other), "9\xff1234567"[:random.IntN(10)]...)
		}
		want, _ := strconv.ParseInt("0"+number, 10, 64)
		if value, count := Leading(string(text)); value != want || count != len(number) {
			t.Fatalf("%q starts with %d in %d digits", text, value, count)
		}
	}
}
