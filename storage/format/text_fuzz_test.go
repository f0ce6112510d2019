package format_test

import (
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// fuzzText reads each text as each kind of file. It must give rows or an error that is not an internal one.
func fuzzText(f *testing.F, kinds []textKind, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := fileWith(t, "data", text)
		for _, kind := range kinds {
			table, err := kind.open(t, path, nil)
			if err == nil {
				_, err = table.rows(table.fields)
			}
			if sqlerr.Is(err, sqlerr.InternalError) {
				t.Errorf("%v: %v\n%s", kind, err, sqlerr.From(err).Stack)
			}
		}
	})
}

func FuzzCSV(f *testing.F) {
	const columns = "a int, b string, c date, d decimal(9,2)"
	fuzzText(f, []textKind{anyCSV, anyCSV.with("linesep=;\n"), {"opencsv", "", columns}, {"csv", "linesep=1 comment=#", columns},
		{"csv", "header=true multiLine=true", columns}, {"csv", "inferSchema=true comment=#", ""}, {"textfile", "", columns + ", e map<string,array<int>>"}},
		"a,b,c,d\n1,\"x,\"\"y\"\"\nz\",2024-02-29,1.50\n,,,\n",
		"\xef\xbb\xbf# note\r\nid;when\r\n1;2024-01-01 10:00:00+01\r\n2;\r\n",
		"1\t'a'\t1e3\ttrue\n2\t\\\"b\t-0.5\tfalse",
		"1\x01x\x012024-01-01\x01\\N\x01k\x031\x042\x02l\x03\n",
	)
}

func FuzzJSON(f *testing.F) {
	const columns = "a int, b array<struct<c: string>>, d map<string,double>, e timestamp"
	fuzzText(f, []textKind{anyJSON, anyJSON.with("linesep=}}"), {"json", "", columns}, {"json", "multiLine=true mode=FAILFAST", columns}},
		`{"a":1,"b":[{"c":"\u00e9\ud83d\ude00\n"},null],"d":{"k":1e3},"e":"2024-01-01T10:00:00Z"}`+"\n"+`{"a":"x","b":{}}`,
		"[\n {\"a\": 12345678901234567890.5, \"b\": []},\n {'a': true}\n]",
		strings.Repeat(`{"b":[`, 20)+strings.Repeat("]}", 20),
	)
}
