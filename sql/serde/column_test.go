package serde

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// randomCells fills a form's 9s with digits, and now and then spoils a byte. Nothing sets the cells apart.
func randomCells(random *rand.Rand, forms []string, spoils bool) (cells Cells) {
	first := random.IntN(len(forms))
	forms = forms[first:min(len(forms), first+1+random.IntN(4))]
	for range 1 + random.IntN(12) {
		cell := []byte(forms[random.IntN(len(forms))])
		for i, c := range cell {
			if c == '9' {
				cell[i] = '0' + byte(random.IntN(10))
			}
		}
		if spoils && len(cell) > 0 && random.IntN(30) == 0 {
			cell[random.IntN(len(cell))] = "-.,0 x"[random.IntN(6)]
		}
		cells.Spans = append(cells.Spans, Null)
		if len(cell) > 0 {
			cells.Replace(len(cells.Spans)-1, append(cells.Text, cell...))
		}
	}
	return cells
}

var fieldForms = []string{"9", "", "-9", "999", "99999999", "-999999999", "99.9", "-9.999", "0.99999999", "9,99", "9999999999999999", "9999999999999999999",
	"9.9999999999999999", "99999999.9999999999", "true", "false", "2029-09-29", "2029-19-39 29:59:69", "2029-09-19T19:59:59.999Z", "2029-09-19 19:59:59.9999999"}

func TestColumnsReadAsSingleValuesDo(t *testing.T) {
	random, options := rand.New(rand.NewPCG(1, 2)), Defaults().In(time.FixedZone("", 3600))
	for _, kind := range []types.Type{types.Int8, types.Int64, types.Float64, types.Decimal(9, 3), types.Date, types.Timestamp, types.TimestampTZ} {
		parser, err := options.Parser(kind, Spelling{})
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			cells := randomCells(random, fieldForms, true)
			got, gotUnfit := parser.Column(nil, cells)
			want, wantUnfit := ByRow(kind, parser.Append)(nil, cells)
			if got, want := fmt.Sprint(got.Values(), gotUnfit), fmt.Sprint(want.Values(), wantUnfit); got != want {
				t.Fatalf("%s of %q %v:\n got %s\nwant %s", kind, cells.Text, cells.Spans, got, want)
			}
		}
	}
}

func TestSkippingUsualCellsChangesNoGuess(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		cells := randomCells(random, fieldForms, true)
		var skipping Evidence
		(&Typer{}).Observe(&skipping, cells.Text, cells.Spans, func(span vector.Span) []byte { return cells.Text[span.Offset:span.End()] })
		// A value that is the first of its column takes none of the quick ways.
		var merged guess.Column
		for row := range cells.Spans {
			var alone guess.Column
			if cell := cells.At(row); cell != nil {
				alone.Observe(string(cell))
			}
			merged.Merge(alone)
		}
		got, gotStyle := skipping.Decide(guess.Plain)
		if want, wantStyle := merged.Decide(guess.Plain); got.Kind != want.Kind || gotStyle != wantStyle {
			t.Fatalf("%q %v is %s in style %d, and not %s in style %d", cells.Text, cells.Spans, got, gotStyle, want, wantStyle)
		}
	}
}

func TestJSONColumnsReadAsSingleValuesDo(t *testing.T) {
	random, options := rand.New(rand.NewPCG(1, 2)), Defaults().In(time.UTC)
	forms := []string{`{"a":19,"b":[]}`, `{"b":["x",null,"\n"],"a":null}`, `null`, ``, `{"a":1,"\u0061":29,"c":{"d":"2029-01-19"}}`, `{}`,
		`{"c":{"d":"\u0032020-01-01","e":true}}`, `{"a":"9"}`, `{"c":{"e":9}}`, `{"b":[9,{"x": 9}]}`, `{"b":9}`, `[9]`, `{"a":true}`}
	inner := types.Struct(types.Field{Name: "d", Type: types.Date}, types.Field{Name: "e", Type: types.Bool})
	row := types.Struct(types.Field{Name: "a", Type: types.Int32}, types.Field{Name: "b", Type: types.Array(types.String)}, types.Field{Name: "c", Type: inner})
	readColumn, err := options.JSONColumnReader(row, Spelling{})
	if err != nil {
		t.Fatal(err)
	}
	readValue, _ := options.JSONReader(row, Spelling{})
	for range 3000 {
		cells := randomCells(random, forms, false)
		want, wantUnfit := vector.NewBuilder(nil, row, 0), []int32(nil)
		for i := range cells.Spans {
			if readValue(want, cells.At(i)) != Whole {
				wantUnfit = append(wantUnfit, int32(i))
			}
		}
		got, gotUnfit := readColumn(nil, cells)
		if got, want := fmt.Sprint(got.Values(), gotUnfit), fmt.Sprint(want.Vector().Values(), wantUnfit); got != want {
			t.Fatalf("%s:\n got %s\nwant %s", cells.Text, got, want)
		}
	}
}
