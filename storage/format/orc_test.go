package format

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
	"github.com/emberhouse/emberhouse/storage/summary"
)

type handStream struct {
	column uint64
	kind   layout.StreamKind
	data   string
}

// handMade returns an uncompressed file of one stripe from Java's writer, with version 1 of every encoding.
func handMade(rows uint64, zone string, schema []layout.Type, streams ...handStream) []byte {
	out, directory := layout.Magic, layout.StripeFooter{Encodings: make([]layout.Encoding, len(schema)), TimeZone: zone}
	for _, s := range streams {
		out, directory.Streams = out+s.data, append(directory.Streams, layout.Stream{Kind: s.kind, Column: s.column, Length: uint64(len(s.data))})
	}
	stripe := layout.Stripe{Offset: 3, DataLength: uint64(len(out) - 3), FooterLength: uint64(len(layout.Encode(directory))), Rows: rows}
	footer := layout.Encode(layout.Footer{Stripes: []layout.Stripe{stripe}, Types: schema, Rows: rows})
	script := layout.Encode(layout.PostScript{FooterLength: uint64(len(footer)), Magic: layout.Magic})
	return append([]byte(out+string(layout.Encode(directory))+string(footer)+string(script)), byte(len(script)))
}

// literals is a version 1 run of signed integers.
func literals(values ...int64) string {
	return string([]byte{byte(-len(values))}) + varints(values...)
}

func varints(values ...int64) string {
	var out []byte
	for _, value := range values {
		out = binary.AppendVarint(out, value)
	}
	return string(out)
}

// hiveFile has what only old Hive writes.
func hiveFile() []byte {
	return handMade(2, "", []layout.Type{
		{Kind: layout.Struct, Children: []uint64{1, 2, 3, 4}, Names: []string{"_col0", "_col1", "_col2", "_col3"}},
		{Kind: layout.Date}, {Kind: layout.Char}, {Kind: layout.Decimal},
		{Kind: layout.Union, Children: []uint64{5, 6}}, {Kind: layout.Int}, {Kind: layout.Boolean},
	},
		handStream{1, layout.Data, literals(-719_164, -141_428)}, // 0001-01-01 and 1582-10-04 in the Julian calendar.
		handStream{2, layout.Data, "ab  c   "}, handStream{2, layout.Lengths, "\xfe\x04\x04"},
		handStream{3, layout.Data, varints(-15, 1_000_000_000_000_000_005)}, handStream{3, layout.Secondary, literals(1, 11)},
		handStream{4, layout.Data, "\xfe\x01\x00"}, handStream{5, layout.Data, literals(7)}, handStream{6, layout.Data, "\xff\x80"},
	)
}

func TestOldHiveFilesAreReadByPosition(t *testing.T) {
	f, file := formatWith("orc", nil), filetest.New(hiveFile())
	got := must(reading{}.of(f, file))
	expectSame(t, "own columns", got, [][]any{
		{datetime.Date(1, 1, 1), datetime.Date(1582, 10, 4)}, {"ab", "c"},
		{decimal.FromInt64(-15_000_000_000), decimal.FromInt64(100_000_000_000_000_001)},
		{[]any{1, nil, true}, []any{0, 7, nil}},
	})
	declared := []Column{{Name: "label", Position: 1, Type: types.String}, {Name: "added", Position: 4, Type: types.Bool}}
	expectSame(t, "declared", must(reading{columns: declared}.of(f, file)), "[[ab c] [<nil> <nil>]]")
}

// timestampFile has noon on 1 January and 1 July 2015 in a zone that keeps daylight saving time as the USA does.
func timestampFile(zone string) []byte {
	const noon, july = 12 * 3600, 181*86400 - 3600
	return handMade(2, zone, []layout.Type{{Kind: layout.Struct, Children: []uint64{1}, Names: []string{"t"}}, {Kind: layout.Timestamp}},
		handStream{1, layout.Data, literals(noon, july+noon)}, handStream{1, layout.Secondary, "\xfe\x00\x2f"}) // 5 and eight zeros.
}

func TestTimestampsKeepTheirWritersClock(t *testing.T) {
	want := []any{time.Date(2015, 1, 1, 12, 0, 0, 0, time.UTC).UnixMicro(), time.Date(2015, 7, 1, 12, 0, 0, 5e8, time.UTC).UnixMicro()}
	for _, zone := range []string{"America/Los_Angeles", "US/Eastern", "PST"} {
		expectSame(t, zone, must(reading{}.of(formatWith("orc", nil), filetest.New(timestampFile(zone))))[0], want)
	}
}

func TestTheLastSecondOf1969ComesBack(t *testing.T) {
	f := formatWith("orc", nil)
	for _, hours := range []int{1, 3, 24} { // Each rules out one more time zone.
		want := append(sequence(hours, func(hour int) any { return int64(hour)*types.MicrosPerHour - 500_000 }),
			int64(-1), int64(-1_000_001), int64(-1_999_999), int64(500_000), int64(math.MinInt64), int64(math.MaxInt64))
		v := vector.Of(types.TimestampTZ, want...)
		expectSame(t, "timestamps", must(reading{}.of(f, written(f, columnsOf(v), v)))[0], want)
	}
}

func TestStatisticsEncloseEveryRowGroup(t *testing.T) {
	const groupRows, rows = 10, 200
	f := formatWith("orc", nil, "orc.row.index.stride", fmt.Sprint(groupRows))
	for seed := range 10 {
		for _, sqlType := range storableTypes {
			v := vector.Of(sqlType, randomValues(vectortest.NewSource(seed), sqlType, rows)...)
			projection := must(must(f.Open(written(f, columnsOf(v), v).Source())).Project(columnsOf(v)))
			expectEnclosed(t, projection.Summary(nil, 0, 0), v)
			zones := projection.(Index).Zones(0, 0)
			expectSame(t, "zones", len(zones), rows/groupRows)
			for i, zone := range zones {
				expectEnclosed(t, zone, v.Slice(nil, i*groupRows, groupRows))
				if sqlType.IsExact() && zone.Nulls < zone.Rows && zone.Min == nil {
					t.Errorf("%s has no bounds", sqlType)
				}
			}
		}
	}
}

// expectEnclosed takes NaN for the greatest number, as SQL does.
func expectEnclosed(t *testing.T, described summary.Column, v *vector.Vector) {
	t.Helper()
	if nulls := kernel.Count(v.Nulls); described.Rows != int64(v.Len) || described.Nulls >= 0 && described.Nulls != int64(nulls) {
		t.Errorf("%s has %d rows and %d NULLs, but is described as %+v", v.Type, v.Len, nulls, described)
	}
	for row := 0; row < v.Len && described.Min != nil; row++ {
		if !v.IsNull(row) && (vector.Compare(described.Min, 0, v, row, vector.NullsLeast) > 0 || vector.Compare(described.Max, 0, v, row, vector.NullsLeast) < 0) {
			t.Errorf("%s %v is outside %v to %v", v.Type, v.Value(row), described.Min.Value(0), described.Max.Value(0))
		}
	}
}
