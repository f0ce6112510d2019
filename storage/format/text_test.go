package format_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/cache"
)

func TestHivesText(t *testing.T) {
	commas := textKind{"textfile", "field.delim=,", "n int, s string"}
	checkTextCases(t, []textCase{
		{"no row is an error", commas, "1,a,extra\n2\n\nx,\\N\n3.9,\"q\"\r\n 4,\n", `1|a / 2|∅ / ∅|∅ / ∅|∅ / 3|"q" / ∅|`},
		{"collections", textKind{"textfile", "", "a array<int>, m map<string,array<int>>, s struct<x:int,y:string>"},
			"1\x02\\N\x01k\x031\x042\x02k\x039\x02j\x015\n\x01\x01\\N\n", "[1, null]|{k -> [1, 2], j -> null}|{5, null} / []|{}|∅"},
		{"a date needs its day", textKind{"textfile", "field.delim=,", "d date, t timestamp"}, "45306,2024\n2024-01,2024-01\n2024-1-2,2024-01-02\n", "∅|∅ / ∅|∅ / 2024-01-02|2024-01-02 00:00:00"},
		{"escapes", commas.with(`escape.delim=\`), `1,a\,b\\\n` + "\n", "1|a,b\\\n"},
		{"a delimiter's code", textKind{"textfile", "field.delim=9 serialization.null.format=", "a string, b string"}, "\tb\n", "∅|b"},
		{"the rest", commas.with("serialization.last.column.takes.rest=true"), "1,a,b\n", "1|a,b"},
		{"header and footer", commas.with("skip.header.line.count=1 skip.footer.line.count=2"), "h\n1,a\nf\r\nf\r\n", "1|a"},
		{"OpenCSV", textKind{"opencsv", "separatorchar=;", "a string, b string, c string"}, `"x;""y\"";` + "\n", `x;"y"||∅`},
		{"a pattern", textKind{"regex", `input.regex=(\d+)(?:-(\w+))?`, "n int, s string"}, "1-a\n2\n3-c!\n", "1|a / 2|∅ / ∅|∅"},
		{"too few groups", textKind{"regex", `input.regex=(.*)`, "n int, s string"}, "1\n", `error: could not read text file "FILE": input.regex has 1 groups…`},
		{"lines", textKind{name: "text"}, "a,\"\n\nb", `value string: a," /  / b`},
		{"a whole file", textKind{"text", "wholetext=true", ""}, "a\nb\n", "value string: a\nb\n"},
	})
}

// manyRows fills several blocks with rows whose lengths vary, so that the blocks end in many different places.
func manyRows(row func(i int, padding string) (text, want string)) (text string, want []string) {
	var all strings.Builder
	for i := 0; all.Len() < 1700<<10; i++ {
		text, printed := row(i, strings.Repeat("é", i*i%97))
		all.WriteString(text)
		want = append(want, printed)
	}
	return all.String(), want
}

func TestEachRowIsReadOnceWhereverBlocksEnd(t *testing.T) {
	for _, c := range []struct {
		kind                     textKind
		before, row, after, want string
	}{
		{anyCSV, "n,s\n", "%d,\"%s\n1,\"\"x\"\"\r\n\"\r\n", "", "%d|%s\n1,\"x\"\r\n"},
		{textKind{"csv", "", "n int, s string"}, "", "%d,x%s\r", "", "%d|x%s"},
		{textKind{"textfile", "", "n int, s string"}, "", "%d\x01%s\r\n", "", "%d|%s"},
		{textKind{"textfile", "skip.footer.line.count=2", "n int, s string"}, "", "%d\x01%s\n", "end\nend", "%d|%s"},
		{anyJSON, "", `{"n":%d,"s":"%s"}` + "\n", "", "%d|%s"},
		{anyCSV.with("linesep=|\n"), "n,s|\n", "%d,\"%s|\n\"|\n", "", "%d|%s|\n"},
		{textKind{"csv", "linesep=§", "n int, s string"}, "", "%d,x%s\ny§", "\n", "%d|x%s\ny"},
		{textKind{"text", "linesep=||", ""}, "", "|%d\n%sx||", "", "|%d\n%sx"},
		{anyJSON.with("linesep=\x1e"), "\x1e", `{"n":%d,` + "\n" + `"s":"%s"}` + "\n\x1e", "", "%d|%s"},
		{anyJSON, "[", `{"n":%d,` + "\n" + `"s":"%s\"},{"}][`, "]", `%d|%s"},{`},
	} {
		text, want := manyRows(func(i int, padding string) (string, string) {
			return fmt.Sprintf(c.row, i, padding), fmt.Sprintf(c.want, i, padding)
		})
		table, err := c.kind.open(t, fileWith(t, "many", c.before+text+c.after), nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		parts, err := table.scan(table.fields, func(batch vector.Batch) { got = append(got, printRows(batch)...) })
		if err != nil || parts < 3 || !slices.Equal(got, want) {
			t.Errorf("%q: got %d rows of %d in %d parts: %v", c.row, len(got), len(want), parts, err)
		}
	}
}

func TestALineEndOrALongLineAtABlocksEnd(t *testing.T) {
	const block = 512 << 10
	for _, length := range []int{block - 2, block - 1, block, block + 1, 3 * block} {
		want := []string{strings.Repeat("x", length), "", "y"}
		table, _ := textKind{name: "text"}.open(t, fileWith(t, "long", strings.Join(want, "\r\n")), nil)
		if got, err := table.rows(table.fields); err != nil || !slices.Equal(got, want) {
			t.Errorf("after %d bytes: got %d rows: %v", length, len(got), err)
		}
	}
}

func TestOtherLineEnds(t *testing.T) {
	checkTextCases(t, []textCase{
		{"CSV", textKind{"csv", "linesep=|", ""}, "a,b\nx|c,d|\n", "_c0 string, _c1 string: a|b\nx / c|d"},
		{"within quotes", textKind{"csv", "linesep=| multiline=true", ""}, `a,"b|x"|c,d`, "_c0 string, _c1 string: a|b|x / c|d"},
		{"found by looking", anyCSV.with("linesep=~ skip=1"), "title~n;day~1;2024-01-02~", "n bigint, day date: 1|2024-01-02"},
		{"text", textKind{"text", "linesep=||", ""}, "a\nb|||c||||d||\n", "value string: a\nb / |c /  / d / \n"},
		{"JSON", textKind{"json", "linesep=;", ""}, "{\"a\":\n1};{\"a\":2};\n", "a bigint: 1 / 2"},
		{"a fault's line", anyCSV.with("linesep=~~"), "a,b~~" + strings.Repeat("1,2~~", 40_000) + "3~~", `error: file "FILE", line 40002: the row has 1 fields…`},
	})
	for _, kind := range []textKind{{"csv", "linesep=,,", ""}, {"csv", `linesep="`, ""}, {"json", "linesep=", ""}, {"text", `linesep=\n`, ""}, {"textfile", "line.delim=;", ""}} {
		if _, err := kind.format(nil); err == nil {
			t.Errorf("%v was accepted", kind)
		}
	}
	batch := vector.Batch{Len: 1, Columns: []*vector.Vector{vector.Of(types.String, "a;b")}}
	if _, err := (textKind{"json", "linesep=;", "s string"}).write(t, batch); !sqlerr.Is(err, sqlerr.DataException) {
		t.Errorf("a value with the line end in it gave %v", err)
	}
}

func TestTheLastRowCounts(t *testing.T) {
	const rows = 100_000
	csv, json := "a,b,c\n"+strings.Repeat("1,1,02/03/2024\n", rows), strings.Repeat(`{"a":1}`+"\n", rows)
	checkTextCases(t, []textCase{
		{"types", anyCSV, csv + "x,0.5,12/31/2024\n", "a string, b double, c date: 1|1.0|2024-02-03…"},
		{"a key", anyJSON, json + `{"a":0.5,"b":true}`, "a double, b boolean: 1.0|∅…"},
		{"a fault", anyCSV, csv + "1\n", `error: file "FILE", line 100002: the row has 1 fields…`},
		{"bytes", anyJSON, json + "\xff", `error: file "FILE", line 100001: some bytes…`},
	})
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	const scalars = "s string, x double, d decimal(20,2), t timestamp"
	const nested = scalars + ", m map<string,array<int>>, b binary"
	for _, kind := range []textKind{
		{"csv", "multiline=true nullvalue=NULL header=true", scalars},
		{"csv", `multiline=true nullvalue=NULL escape=" sep=|| encoding=utf-16le bom=true`, scalars},
		{"csv", "multiline=true nullvalue=NULL header=true linesep=b", scalars},
		{"json", "", nested},
		{"json", "linesep=;;", nested},
		{"textfile", `field.delim=, escape.delim=\ serialization.escape.crlf=true skip.header.line.count=1`, nested},
	} {
		fields, batch := kind.fields(t), vector.Batch{Len: 4}
		for i, values := range [][]any{
			{" a,\"b\"\\\r\n||", "", nil, `\N`}, {math.NaN(), -1e-7, nil, math.Inf(-1)}, {nil, nil, nil, nil},
			{types.Instant(1), nil, types.Instant(-1_000_000), types.Instant(1_700_000_000_123_000)},
			{[]vector.Entry{{Key: "k\x03", Value: []any{int64(1), nil}}}, nil, []vector.Entry{}, nil}, {"\xff\n", nil, "", "a"},
		}[:len(fields)] {
			batch.Columns = append(batch.Columns, vector.Of(fields[i].Type, values...))
		}
		for _, compression := range []string{"none", "gzip", "zstd", "deflate", "snappy", "lz4"} {
			path, err := kind.with("compression="+compression).write(t, batch)
			if got, want := kind.describe(t, path), strings.Join(printRows(batch), " / "); err != nil || got != want {
				t.Errorf("%v, %s: %v\n got %q\nwant %q", kind, compression, err, got, want)
			}
			if whole, _ := os.ReadFile(path); compression != "none" {
				_ = os.WriteFile(path, whole[:len(whole)-3], 0o600)
				if got := kind.describe(t, path); !strings.HasPrefix(got, `error: could not read text file "FILE"`) {
					t.Errorf("%v, %s, cut short: %q", kind, compression, got)
				}
			}
		}
	}
}

func TestWrittenText(t *testing.T) {
	batch := vector.Batch{Len: 3, Columns: []*vector.Vector{vector.Of(types.String, "=1+1", "a,\"b", nil), vector.Of(types.Int32, int64(-1), nil, int64(3))}}
	for _, c := range [][3]string{
		{"csv", "", "=1+1,-1\n\"a,\\\"b\",\n,3\n"},
		{"csv", "escapeformulas=true escape=\" header=true linesep=\r\n", "s,n\r\n'=1+1,-1\r\n\"a,\"\"b\",\r\n,3\r\n"},
		{"json", "", `{"s":"=1+1","n":-1}` + "\n" + `{"s":"a,\"b"}` + "\n" + `{"n":3}` + "\n"},
		{"textfile", "", "=1+1\x01-1\na,\"b\x01\\N\n\\N\x013\n"},
	} {
		path, err := textKind{c[0], c[1], "s string, n int"}.write(t, batch)
		if got, _ := os.ReadFile(path); err != nil || string(got) != c[2] {
			t.Errorf("%q: got %q, %v", c, got, err)
		}
	}
	if _, err := (textKind{"textfile", "field.delim=,", "s string, n int"}).write(t, batch); !sqlerr.Is(err, sqlerr.DataException) {
		t.Errorf("a value with a delimiter in it gave %v", err)
	}
}

func TestCachedColumnsNeedNoFile(t *testing.T) {
	numbers := make([]any, 150_000)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	column := vector.Of(types.Int32, numbers...)
	for _, kind := range []textKind{{"csv", "", "a int, b int"}, {"csv", "compression=gzip", "a int, b int"}} {
		path, _ := kind.write(t, vector.Batch{Len: column.Len, Columns: []*vector.Vector{column, column}})
		table, _ := kind.open(t, path, cache.New(memory.NewBudget(1<<30)))
		first, _ := table.rows(table.fields[:1])
		second, _ := table.rows(table.fields[1:]) // The blocks' extents are cached, but this column is not.
		table.source.Open = func() (vfs.File, error) { return nil, os.ErrNotExist }
		both, err := table.rows(table.fields)
		if err != nil || len(first) != column.Len || !slices.Equal(first, second) || both[column.Len-1] != "149999|149999" {
			t.Errorf("%v: got %d, %d and %d rows: %v", kind, len(first), len(second), len(both), err)
		}
	}
}

// Whatever a file holds, no reader panics, and every value fits the type that was found from it.
func TestRandomText(t *testing.T) {
	pieces := [][]string{
		{"1", "0", "234", "2024", "13", ".", ",", "-", "+", "e", " ", "'", "−", "/", ":", "T", "Z", "May", "pm", "inf", "2024-01-02", "10:20:30", "\n"},
		{",", ",", ";", "\n", "\n", "\r", `"`, `""`, `\`, " ", "a", "1", "# ", "\t", "sep=", "\x02", "\x03"},
		{`{"a":`, `{"b":`, "}", "}", "[", "]", ",", "\n", "1", "1e400", "NaN", `"x"`, `"1/13/2024"`, "null", "{}", `{"a":[]}`, `"a":`, "'"},
	}
	kinds := []textKind{anyCSV, anyCSV.with("sep=|"), anyCSV.with("mode=permissive"), anyJSON, anyJSON.with("mode=permissive"),
		{"csv", "header=true inferschema=true sep=|", ""}, {"textfile", `field.delim=, escape.delim=\`, "a int, m map<int,struct<x:date>>"}}
	random, path := rand.New(rand.NewPCG(1, 2)), fileWith(t, "random", "")
	for round := range 300 {
		from, text := pieces[round%len(pieces)], [...]string{"v\n", "", ""}[round%len(pieces)]
		for range 1 + random.IntN(4+round%17) {
			text += from[random.IntN(len(from))]
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, kind := range kinds {
			if got := kind.describe(t, path); strings.Contains(got, " is of type ") || strings.Contains(got, "runtime error") {
				t.Errorf("%v, %q: %s", kind, text, got)
			}
		}
	}
}
