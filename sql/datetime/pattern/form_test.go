package pattern

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/types"
)

// checkForm reads texts of a form, some of them damaged, with and without its help. It reports whether the form reads at all.
func checkForm(t *testing.T, random *rand.Rand, source string, f *form, parse func(string) (Parsed, error)) bool {
	if !f.isReadable {
		return false
	}
	const year1, tenMillennia = -719_162 * types.MicrosPerDay, 3_652_059 * types.MicrosPerDay
	for range 50 {
		text, _ := f.append(nil, types.WallClock(year1+random.Int64N(tenMillennia)))
		for range random.IntN(4) {
			text[random.IntN(len(text))] = "0000123469 -+t"[random.IntN(14)]
		}
		f.isReadable = true
		got, gotErr := parse(string(text))
		f.isReadable = false
		if want, wantErr := parse(string(text)); got != want || (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("%q by %q: got %v, %v; want %v, %v", text, source, got, gotErr, want, wantErr)
		}
	}
	return true
}

func TestFormsReadAsTheFullReadersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	format := func(tokens string) string {
		choices, source := strings.Split(tokens, "|"), ""
		for range 1 + random.IntN(8) {
			source += choices[random.IntN(len(choices))]
		}
		return source
	}
	templates, patterns := 0, 0
	for range 20_000 {
		source := format(`YYYY|YYYY|YY|MM|DD|HH24|MI|SS|-|-| | |+|1|é|"T"|" "|"-"`)
		template := CompileTemplate(source)
		templates += truth(checkForm(t, random, source, &template.form, template.Parse))
		source = format(`yyyy|yyyy|yy|MM|dd|HH|mm|ss|-|-| |+|1|é|'T'`)
		if java, err := CompileJavaParser(source); err == nil {
			patterns += truth(checkForm(t, random, source, &java.form, java.Parse))
		}
	}
	if templates < 1000 || patterns < 1000 {
		t.Errorf("only %d templates and %d patterns were read by their forms", templates, patterns)
	}
}
