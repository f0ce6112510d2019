package grid

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// describe lists all that a grid can be asked.
func describe(g *Grid) string {
	g.DropEmptyRows()
	var columns [][]string
	for column := range 5 {
		cells := g.Column(nil, column)
		columns = append(columns, nil)
		for row, span := range cells.Spans {
			columns[column] = append(columns[column], fmt.Sprint(span.Len, string(cells.At(row))))
		}
	}
	return fmt.Sprintf("%v %v %q", g.Records, g.Unclosed, columns)
}

func randomText(random *rand.Rand) (text []byte) {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	fields := []string{"", "7", "some words", `"a,b"`, `""`, "\"a\nb\"", `" a "`, " a", "a\t", `"a""b"`, `"a\\b"`, `a"b`, `"a"b`, `"a\"b"`, ` "a"`, "#"}
	fields, lineEnds := fields[:1+random.IntN(len(fields))], []string{"\n", "\r\n", "\r", "\n\n", "\n \n", ",\n"}
	width, lineEnds := 1+random.IntN(4), lineEnds[:1+random.IntN(len(lineEnds))]
	for range random.IntN(12) {
		for range width {
			text = append(append(text, pick(fields)...), ',')
		}
		text = append(text[:len(text)-1], pick(lineEnds)...)
	}
	return text[:max(0, len(text)-random.IntN(2)*random.IntN(6))]
}

func TestBitmapsAgreeWithTheLoopOverMarks(t *testing.T) {
	random, regular := rand.New(rand.NewPCG(1, 2)), 0
	either := func() bool { return random.IntN(2) == 0 }
	a := vector.NewArena(nil)
	defer a.Free()
	const trials = 10_000
	for range trials {
		a.Reset()
		text, r := randomText(random), &Rules{BareEscape: serde.None, Comment: "#\xff"[random.IntN(2)], KeepsBlankLines: either()}
		r.Punctuation = serde.Punctuation{Separator: ",", Quote: '"', Escape: "\\\xff"[random.IntN(2)],
			Doubled: either(), MultiLine: either(), TrimLeading: either(), TrimTrailing: either()}
		if _, isRegular := r.outline(nil, text); isRegular {
			regular++
		}
		if got, want := describe(r.Split(a, text)), describe(r.split(nil, text, ',')); got != want {
			t.Fatalf("%q under %+v:\n got %s\nwant %s", text, r, got, want)
		}
		if got, want := r.Cut(nil, text), r.split(nil, text, serde.None).ended; r.MultiLine && slices.Contains(text, '"') && got != want {
			t.Fatalf("%q under %+v is cut at %d, and not at %d", text, r, got, want)
		}
	}
	if regular < trials/4 {
		t.Errorf("only %d texts were regular", regular)
	}
}
