package format

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
)

func sized(text string) string { return varints(int64(len(text))) + text }

// container returns an uncompressed file of one block. Properties are keys and values in turn.
func container(schema string, count int64, rows string, properties ...string) []byte {
	const marker = "0123456789abcdef"
	header := "Obj\x01" + varints(int64(1+len(properties)/2))
	for _, text := range append(properties, "avro.schema", schema) {
		header += sized(text)
	}
	return []byte(header + "\x00" + marker + varints(count) + sized(rows) + marker)
}

const unionsSchema = `{"type": "record", "name": "row", "namespace": "a.b", "fields": [
	{"name": "whole", "type": ["int", "null", "long"]},
	{"name": "real", "type": ["float", "double"]},
	{"name": "either", "type": ["null", "string", {"type": "enum", "name": "suit", "symbols": ["CLUBS", "HEARTS"]}]},
	{"name": "suits", "type": {"type": "array", "items": "a.b.suit"}},
	{"name": "price", "type": {"type": "fixed", "name": "price", "size": 2, "logicalType": "decimal", "precision": 4, "scale": 1}},
	{"name": "seen", "type": {"type": "long", "logicalType": "local-timestamp-millis"}},
	{"name": "odd", "type": {"type": "string", "logicalType": "date"}}]}`

// unionsRows has a list in two runs, the first of which gives its size.
var unionsRows = varints(0, 7, 0) + "\x00\x00\xc0\x3f" + varints(1) + sized("x") + varints(-2, 2, 1, 0, 1, 1, 0) + "\xff\xfe" + varints(-3) + sized("a") +
	varints(1, 1) + "\x00\x00\x00\x00\x00\x00\x04\x40" + varints(2, 1, 0) + "\x01\x00" + varints(4) + sized("")

func TestUnionsAndLogicalTypesAreReadAsSparkDoes(t *testing.T) {
	f, file := formatWith("avro", nil), filetest.New(container(unionsSchema, 2, unionsRows))
	opened := must(f.Open(file.Source()))
	expectSame(t, "types", opened.Fields(), []types.Field{
		field("whole", types.Int64), field("real", types.Float64), field("either", types.Struct(field("member0", types.String), field("member1", types.String))),
		field("suits", types.Array(types.String)), field("price", types.Decimal(4, 1)), field("seen", types.Timestamp), field("odd", types.String),
	})
	want := [][]any{
		{7, nil}, {1.5, 2.5}, {[]any{"x", nil}, []any{nil, "HEARTS"}}, {[]any{"HEARTS", "CLUBS", "HEARTS"}, []any{}},
		{decimal.FromInt64(-2), decimal.FromInt64(256)}, {-3000, 4000}, {"a", ""},
	}
	expectSame(t, "all", must(reading{}.of(f, file)), want)
	for i, column := range ownColumns(opened) {
		expectSame(t, column.Name+" alone", must(reading{columns: []Column{column}}.of(f, file))[0], want[i])
	}
}

const shortDecimals = `{"type": "bytes", "logicalType": "decimal", "precision": 9}`

func TestDecimalsMayHaveMoreBytesThanTheyNeed(t *testing.T) {
	rows := sized("") + sized("\x80") + sized(strings.Repeat("\xff", 15)+"\xfe") + sized(strings.Repeat("\x00", 70)+"\x80")
	got := must(reading{}.of(formatWith("avro", nil), filetest.New(container(shortDecimals, 4, rows))))
	expectSame(t, "values", got[0], []any{decimal.FromInt64(0), decimal.FromInt64(-128), decimal.FromInt64(-2), decimal.FromInt64(128)})
}

// severalBlocks has blocks of one, no and three rows.
func severalBlocks() []byte {
	const schema = `{"type": "record", "name": "row", "fields": [{"name": "n", "type": ["null", "long"]}, {"name": "s", "type": ["string", "null"]}]}`
	first := container(schema, 1, varints(1, -1<<63, 1))
	marker, rows := string(first[len(first)-16:]), varints(0, 0)+sized("b")+varints(1, 3, 0)+sized(strings.Repeat("c", 70))+"\x80\x00"+varints(1)
	return append(first, varints(0, 0)+marker+varints(3)+sized(rows)+marker...)
}

// The last row spells a choice in two bytes, as no writer does but the specification allows.
func TestBlocksOfAnyLengthKeepTheirOrder(t *testing.T) {
	got := must(reading{}.of(formatWith("avro", nil), filetest.New(severalBlocks())))
	expectSame(t, "rows", got, [][]any{{-1 << 63, nil, 3, nil}, {nil, "b", strings.Repeat("c", 70), nil}})
}

func TestOldSparksCalendarIsConverted(t *testing.T) {
	for version, want := range map[string]types.Day{"2.4.8": datetime.Date(1, 1, 1), "3.5.0": datetime.Date(0, 12, 30)} {
		data := container(`{"type": "int", "logicalType": "date"}`, 1, varints(-719_164), "org.apache.spark.version", version)
		expectSame(t, version, must(reading{}.of(formatWith("avro", nil), filetest.New(data)))[0][0], want)
	}
}

func TestAvroRefusals(t *testing.T) {
	for _, c := range []struct {
		data []byte
		want sqlerr.State
	}{
		{container(`{"type": "record", "name": "r", "fields": [{"name": "next", "type": ["null", "r"]}]}`, 1, "\x00"), sqlerr.FeatureNotSupported},
		{container(`"int"`, 1, "\x00", "avro.codec", "rot13"), sqlerr.FeatureNotSupported},
		{container(`{"type": "array", "items": "null"}`, 1, varints(1<<40, 0)), sqlerr.ProgramLimitExceeded},
		{container(`"int"`, 1, varints(1<<40)), sqlerr.NumericValueOutOfRange},
		{container(shortDecimals, 1, sized("\x01\x00\x00\x00\x00\x00\x00\x00\x05")), sqlerr.NumericValueOutOfRange},
		{container(`"int"`, 1, varints(1, 2)), sqlerr.DataException},
		{container(`"int"`, 3, varints(1, 2)), sqlerr.DataException},
	} {
		if err := readDamaged(t, "avro", c.data); !sqlerr.Is(err, c.want) {
			t.Errorf("%q: got %v, want %s", c.data, err, c.want)
		}
	}
}

func TestAGivenSchemaHasAliasesAndDefaults(t *testing.T) {
	const inner = `{"type": "record", "name": "inner", "fields": [{"name": "x", "type": "int"}%s]}`
	const row = `{"type": "record", "name": "row", "fields": [{"name": "inner", "type": ` + inner + `}, %s]}`
	file := filetest.New(container(fmt.Sprintf(row, "", `{"name": "old", "type": "int"}`), 1, varints(1, 2)))
	given := `{"name": "new", "type": "long", "aliases": ["older", "old"]}, {"name": "label", "type": "string", "default": "none"},
		{"name": "count", "type": ["int", "null"], "default": 3}, {"name": "note", "type": ["null", "string"], "default": null}`
	f := formatWith("avro", nil, "avroschema", fmt.Sprintf(row, "", given))
	expectSame(t, "rows", must(reading{}.of(f, file)), "[[[1]] [2] [none] [3] [<nil>]]")
	f = formatWith("avro", nil, "avroschema", fmt.Sprintf(row, `, {"name": "y", "type": "int", "default": 4}`, given))
	if _, err := (reading{}).of(f, file); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Errorf("a nested default: got %v", err)
	}
}
