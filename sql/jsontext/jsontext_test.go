package jsontext

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func TestNormalizedTextIsPostgres(t *testing.T) {
	for given, want := range map[string]string{
		` {"bb":1,"a":[ ],"c":{ },"a":[1 ,2]} `:      `{"a": [1, 2], "c": {}, "bb": 1}`,
		`[1e2,1.50,1.5e-3,-0,-0.0,1.25E+1,0e2,-1e0]`: `[100, 1.50, 0.0015, 0, 0.0, 12.5, 0, -1]`,
		`"\u00e9\/\ud83d\ude80\u001F\n"`:             `"é/🚀\u001f\n"`,
		`{"\u0061":1,"a":2,"[":"{"}`:                 `{"[": "{", "a": 2}`,
	} {
		if got, err := AppendNormalized(nil, []byte(given)); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for given, want := range map[string]sqlerr.State{
		``:                         sqlerr.InvalidTextRepresentation,
		`[1,]`:                     sqlerr.InvalidTextRepresentation,
		`"\ud83d"`:                 sqlerr.InvalidTextRepresentation,
		`"\u0000"`:                 sqlerr.UntranslatableCharacter,
		`["\u0000", ]`:             sqlerr.InvalidTextRepresentation,
		`1e999999`:                 sqlerr.NumericValueOutOfRange,
		strings.Repeat("[", 50000): sqlerr.StatementTooComplex,
	} {
		if _, err := AppendNormalized(nil, []byte(given)); !sqlerr.Is(err, want) {
			t.Errorf("%.20s: got %v, want %s", given, err, want)
		}
	}
}

func TestParseAgreesWithTheStandardLibrary(t *testing.T) {
	tokens := strings.Split(`{|}|[|]|,|:|"a"|"\n"|"\x"|"|1|0|-|.|e|true|nul|null| |"k":`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		var text []byte
		for range random.IntN(7) {
			text = append(text, tokens[random.IntN(len(tokens))]...)
		}
		_, err := Parse(text)
		if (err == nil) != json.Valid(text) {
			t.Fatalf("%s: got %v", text, err)
		}
		if _, normalizing := AppendNormalized(nil, text); !reflect.DeepEqual(normalizing, err) {
			t.Fatalf("%s: normalizing gives %v, and parsing %v", text, normalizing, err)
		}
	}
}

// randomDocument returns a value with random spacing, order of keys and escapes, and its normalized text.
func randomDocument(random *rand.Rand, depth int) (loose, normalized string) {
	space := func() string { return []string{"", "", " ", " ", "\t", " \n"}[random.IntN(6)] }
	scalars := [][2]string{{"null", "null"}, {"-0", "0"}, {"-0.5", "-0.5"}, {"1e2", "100"}, {`"x\/"`, `"x/"`}, {`"a longer string"`, `"a longer string"`}}
	keys := [][2]string{{`""`, `""`}, {`"\u000a"`, `"\n"`}, {`"\u0061"`, `"a"`}, {`"b"`, `"b"`}, {`"aa"`, `"aa"`}} // In order.
	kind := random.IntN(3)
	if depth == 0 || kind == 0 {
		scalar := scalars[random.IntN(len(scalars))]
		return space() + scalar[0] + space(), scalar[1]
	}
	brackets, written, kept := "[]", []string{}, make([]string, len(keys))
	for range random.IntN(12) {
		value, want := randomDocument(random, depth-1)
		if k := random.IntN(len(keys)); kind == 1 {
			brackets, value, kept[k] = "{}", space()+keys[k][0]+space()+":"+value, keys[k][1]+": "+want
		} else {
			kept = append(kept, want)
		}
		written = append(written, value)
	}
	kept = slices.DeleteFunc(kept, func(entry string) bool { return entry == "" })
	return space() + brackets[:1] + strings.Join(written, ",") + space() + brackets[1:] + space(), brackets[:1] + strings.Join(kept, ", ") + brackets[1:]
}

func TestNormalizingAnySpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		loose, want := randomDocument(random, 3)
		for _, given := range []string{loose, want} {
			if got, err := AppendNormalized([]byte("before"), []byte(given)); err != nil || string(got) != "before"+want {
				t.Fatalf("%s: got %s, %v; want %s", given, got, err, want)
			}
		}
	}
}

func TestNavigation(t *testing.T) {
	document := Trusted([]byte(` { "a" : [1, {"b": "]\"}"}, null ], "k": 1, "\u006b": 2 } `))
	list := document.Field([]byte("a"))
	for _, c := range []struct{ got, want string }{
		{string(list.Element(1).Field([]byte("b")).Text()), `]"}`},
		{string(list.Element(-1)), "null"},
		{string(list.Element(-4)), ""},
		{string(document.Field([]byte("k"))), "1"},
		{string(Value(`{"k": null, "k": 1, "k": 2}`).PresentField([]byte("k"))), "1"},
		{string(document.LastField([]byte("k"))), "2"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestOrder(t *testing.T) {
	ascending := strings.Split(`[]|null|"a"|"b"|-10|-2.5|0|2.05|2.5|10|false|true|[9]|[1, 1]|{}|{"b": 1}|{"a": 1, "b": 1}`, "|")
	for i := 1; i < len(ascending); i++ {
		if a, b := Value(ascending[i-1]), Value(ascending[i]); Compare(a, b) >= 0 || Compare(b, a) <= 0 {
			t.Errorf("%s should sort before %s", a, b)
		}
	}
	a, b := Value(`{"1.0": [10.00, 1.50]}`), Value(`{"1.0": [10, 1.5]}`)
	if Compare(a, b) != 0 {
		t.Errorf("%s should equal %s", a, b)
	}
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		whole, part string
		want        bool
	}{
		{`[1, [2, 3]]`, `[[3]]`, true},
		{`[1, [2, 3]]`, `[3]`, false},
		{`["x"]`, `"x"`, true},
		{`{"a": ["x"]}`, `{"a": "x"}`, false},
		{`{"a": 1.0, "b": 2}`, `{"a": 1}`, true},
	} {
		if got := Contains(Value(c.whole), Value(c.part)); got != c.want {
			t.Errorf("%s @> %s: got %v", c.whole, c.part, got)
		}
	}
}
