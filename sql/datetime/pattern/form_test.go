package pattern

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

// checkForm writes texts and reads them, some damaged, with and without a form's help. It reports whether the form reads at all.
func checkForm(t *testing.T, random *rand.Rand, source string, f *form, format compiled) bool {
	if f.isUnfit {
		return false
	}
	isReadable, parse := f.isReadable, format.Parse
	const year1, tenMillennia = -719_162 * types.MicrosPerDay, 3_652_059 * types.MicrosPerDay
	for range 50 {
		instant := types.Instant(year1 + random.Int64N(tenMillennia))
		f.isUnfit = true
		written := format.Append(nil, instant, datetime.UTC)
		f.isUnfit = false
		text := format.Append(nil, instant, datetime.UTC)
		if string(text) != string(written) {
			t.Fatalf("%q wrote %q, not %q", source, text, written)
		}
		for range random.IntN(4) {
			text[random.IntN(len(text))] = "0000123469 -+tAP"[random.IntN(16)]
		}
		f.isReadable = isReadable
		got, gotErr := parse(string(text))
		f.isReadable = false
		if want, wantErr := parse(string(text)); got != want || (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("%q by %q: got %v, %v; want %v, %v", text, source, got, gotErr, want, wantErr)
		}
	}
	return isReadable
}

func TestFormsAgreeWithTheFullWritersAndReaders(t *testing.T) {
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
		source := format(`YYYY|YYYY|YY|MM|DD|HH24|MI|SS|Mon|MON|mon|MS|US|FF2|HH12|PM|HH12 a.m.|-|-| | |+|1|é|"T"|" "|"-"`)
		template := CompileTemplate(source)
		templates += truth(checkForm(t, random, source, &template.form, template))
		source = format(`yyyy|yyyy|yy|MM|dd|HH|mm|ss|MMM|S|SSS|hh|a|hh a|SSSSSSSSS|-|-| |+|1|é|'T'`)
		if java, err := CompileJavaParser(source); err == nil {
			patterns += truth(checkForm(t, random, source, &java.form, java))
		}
	}
	if templates < 500 || patterns < 500 {
		t.Errorf("only %d templates and %d patterns were read by their forms", templates, patterns)
	}
}
