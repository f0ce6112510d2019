package jsontext

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomObject(random *rand.Rand) []byte {
	keys := []string{`"a"`, `"a key of more than two words"`, `"\u0061"`, `"` + strings.Repeat("k", longestWay) + `"`, `""`}
	values := []string{`0`, `7`, `12345678`, `123456789`, `-1.5e3`, `12.25`, `1234567890123456.12345678`, `9223372036854775808`, `-5`, `false`, `"` + strings.Repeat("long ", 30) + `"`,
		`true`, `null`, `""`, `"a string of several words"`, `"é\n\""`, `[1, {"a": []}]`, `{}`}
	gap := []string{"", "", " ", " \t"}[random.IntN(4)]
	var members []string
	for i := range random.IntN(len(keys) + 1) {
		if random.IntN(10) == 0 {
			i = random.IntN(len(keys))
		}
		members = append(members, keys[i]+":"+gap+values[random.IntN(len(values))])
	}
	object := []byte("{" + strings.Join(members, ","+gap) + gap + "}")
	if at := random.IntN(2 * len(object)); at < len(object) {
		const marks = "\"\\,:{}0 .e\x01\xa2"
		object[at] = marks[random.IntN(len(marks))]
	}
	return object
}

func TestColumnsAgreeWithTheChecker(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var columns Columns
	for range 30_000 {
		object := randomObject(random)
		text := slices.Concat(object, []byte("\n"), randomObject(random), randomObject(random))
		var got, want []string
		valid, wantEnd := ParsePrefix(object), -1
		if valid.Kind() == Object {
			wantEnd = skipSpace(object, 0) + len(valid)
		}
		for key, value := range valid.Members() {
			want = append(want, fmt.Sprintf("%s=%s", key, value))
		}
		columns.Reset()
		end := columns.Take(text, 0, len(object), 0)
		for _, column := range columns.Filled() {
			for _, cell := range column.Cells {
				got = append(got, fmt.Sprintf("%s=%s", column.Key, cell.Value(text)))
				if form := formOf(cell.Value(text)); column.Forms&form != form {
					t.Fatalf("%q gives %s the forms %b", object, column.Key, column.Forms)
				}
			}
		}
		slices.Sort(got)
		if slices.Sort(want); end != wantEnd || !slices.Equal(got, want) {
			t.Fatalf("%q ends at %d with %q, and not at %d with %q", object, end, got, wantEnd, want)
		}
	}
}
