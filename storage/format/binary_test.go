package format

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
)

var compressions = map[string][]string{
	"orc":  {"none", "snappy", "zlib", "zstd", "lz4", "brotli"},
	"avro": {"none", "snappy", "deflate", "zstandard", "bzip2", "xz"},
}

var storableTypes = []types.Type{
	types.Bool, types.Int8, types.Int16, types.Int32, types.Int64, types.Decimal(9, 2), types.Decimal(18, 0), types.Decimal(38, 10),
	types.Float32, types.Float64, types.String, types.Binary, types.Date, types.Time, types.Timestamp, types.TimestampTZ,
	types.Interval, types.JSON, types.Array(types.String), types.Array(types.Array(types.Bool)),
	types.Map(types.String, types.Array(types.Int64)),
	types.Struct(field("n", types.Int64), field("inner", types.Struct(field("s", types.String), field("t", types.Array(types.TimestampTZ))))),
}

// randomValues gives no map a NULL key.
func randomValues(source *vectortest.Source, t types.Type, n int) []any {
	values := source.Values(t, n)
	for i, value := range values {
		if entries, isMap := value.([]vector.Entry); isMap {
			values[i] = slices.DeleteFunc(entries, func(e vector.Entry) bool { return e.Key == nil })
		}
	}
	return values
}

func TestEveryTypeComesBack(t *testing.T) {
	for name, choices := range compressions {
		for seed := range 12 {
			source := vectortest.NewSource(seed)
			options := []string{"compression", choices[seed%len(choices)]}
			if name == "orc" {
				options = append(options, "orc.row.index.stride", vectortest.Pick(source, "7", "100", "10000"))
			}
			f := formatWith(name, cache.New(memory.NewBudget(1<<30)), options...)
			rows, gap := vectortest.Pick(source, 1, 60, 1300), vectortest.Pick(source, 1, 3, 450)
			keep := func(row int) bool { return row%gap == 0 }
			vectors, want := make([]*vector.Vector, len(storableTypes)), make([][]any, len(storableTypes))
			for i, sqlType := range storableTypes {
				vectors[i] = source.Disguise(vector.Of(sqlType, randomValues(source, sqlType, rows)...))
				for row := 0; row < rows; row += gap {
					want[i] = append(want[i], vectors[i].Value(row))
				}
			}
			file := written(f, columnsOf(vectors...), vectors...)
			for _, useCache := range []bool{false, true, true} {
				request := catalog.ScanRequest{BatchSize: vectortest.Pick(source, 3, 64, 4096), UseCache: useCache}
				got := must(reading{columnsOf(vectors...), request, keep}.of(f, file))
				for i := range got {
					expectSame(t, fmt.Sprint(name, options, seed, storableTypes[i]), got[i], want[i])
				}
			}
		}
	}
}

func TestFilesKnowTypesThatTheFormatLacks(t *testing.T) {
	vectors := []*vector.Vector{
		vector.Of(types.UUID, "sixteen  letters", nil), vector.Of(types.JSONB, nil, `{"a": 1}`), vector.Of(types.Null, nil, nil),
		vector.Of(types.YearMonth, types.Duration{Months: -14}, nil), vector.Of(types.DayTime, nil, types.Duration{Micros: 5}),
		vector.Of(types.Timestamp, -1, nil), vector.Of(types.Time, nil, 7),
	}
	for name := range compressions {
		f := formatWith(name, nil)
		file := written(f, columnsOf(vectors...), vectors...)
		expectSame(t, name, ownColumns(must(f.Open(file.Source()))), columnsOf(vectors...))
		for i, got := range must(reading{}.of(f, file)) {
			expectSame(t, name, got, vectors[i].Values())
		}
	}
}

func TestLargeFilesHavePartsAndAreCached(t *testing.T) {
	const rows = 200_000
	want := [][]any{
		sequence(rows, func(row int) any { return int64(row) * 7919 % 1_000_003 }),
		sequence(rows, func(row int) any { return []any{nil, "short", "a string that is not inline"}[row%3] }),
	}
	vectors := []*vector.Vector{vector.Of(types.Int64, want[0]...), vector.Of(types.String, want[1]...)}
	for name := range compressions {
		f := formatWith(name, cache.New(memory.NewBudget(1<<30)))
		file := written(f, columnsOf(vectors...), vectors...)
		if parts := must(f.Open(file.Source())).Parts(); len(parts) < 2 {
			t.Errorf("%s has parts %v", name, parts)
		}
		last := must(reading{keep: func(row int) bool { return row == rows-1 }}.of(f, file))
		expectSame(t, name, last, [][]any{want[0][rows-1:], want[1][rows-1:]})
		for _, isWarm := range []bool{false, true} {
			file.Read.Store(0)
			got := must(reading{request: catalog.ScanRequest{UseCache: true}}.of(f, file))
			if !slices.EqualFunc(got, want, slices.Equal) || isWarm != (file.Read.Load() == 0) {
				t.Errorf("%s differs, or read %d bytes", name, file.Read.Load())
			}
		}
	}
}

func TestDriftedColumnsAreMatched(t *testing.T) {
	vectors := []*vector.Vector{
		vector.Of(types.Int32, 1, nil),
		vector.Of(types.Array(types.Struct(field("a", types.Float32), field("b", types.String))), []any{[]any{1.5, "x"}, nil}, nil),
	}
	columns := columnsOf(vectors...)
	columns[0].ID, columns[1].ID = 1, 2
	for name := range compressions {
		f := formatWith(name, nil)
		file := written(f, columns, vectors...)
		got := must(reading{columns: []Column{
			{Name: "C1", Type: types.Array(types.Struct(field("added", types.Date), field("A", types.Float64)))},
			{Name: "renamed", ID: 1, Type: types.Int64},
			{Name: "c0", ID: 3, Type: types.Int32}, // It was dropped and added again.
			{Name: "c1", Type: types.Array(types.Struct(field("b", types.String)))},
		}}.of(f, file))
		expectSame(t, name, got, "[[[[<nil> 1.5] <nil>] <nil>] [1 <nil>] [<nil> <nil>] [[[x] <nil>] <nil>]]")
		if _, err := (reading{columns: []Column{{Name: "c0", Type: types.Date}}}).of(f, file); !sqlerr.Is(err, sqlerr.DataException) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// readDamaged fails unless the file reads, or is refused by name. A panic fails too.
func readDamaged(t *testing.T, name string, data []byte) error {
	t.Helper()
	f, file := formatWith(name, nil), filetest.New(data)
	opened, err := f.Open(file.Source())
	if err == nil {
		parts, columns := opened.Parts(), ownColumns(opened)
		if len(parts) == 0 || len(parts) > 20 || slices.ContainsFunc(parts, func(p Part) bool { return p.Rows > 1<<12 }) {
			return nil
		}
		if projection, err := opened.Project(columns); err == nil {
			describeFirstPart(projection, len(columns))
		}
		_, err = reading{request: catalog.ScanRequest{BatchSize: 4}, keep: func(row int) bool { return row%20 < 2 }}.of(f, file)
	}
	if err != nil && (sqlerr.Is(err, sqlerr.InternalError) || !strings.Contains(err.Error(), "the.file")) {
		t.Fatalf("got error %v", err)
	}
	return err
}

func describeFirstPart(projection Projection, columns int) {
	for i := range columns {
		projection.Summary(nil, i, 0)
		index, hasIndex := projection.(Index)
		if !hasIndex {
			continue
		}
		for _, zone := range index.Zones(i, 0) {
			if zone.MayContain != nil && zone.Min != nil {
				zone.MayContain(zone.Min)
			}
		}
	}
}

func damageable(name string) (files [][]byte) {
	for seed, sqlType := range storableTypes {
		options := []string{"compression", compressions[name][max(seed%8-4, 0)]}
		if name == "orc" {
			options = append(options, "orc.row.index.stride", "9")
		}
		source := vectortest.NewSource(seed)
		source.Nulls = 0.1
		v := vector.Of(sqlType, randomValues(source, sqlType, 45)...)
		files = append(files, written(formatWith(name, nil, options...), columnsOf(v), v).Data)
	}
	if name == "orc" {
		return append(files, hiveFile(), timestampFile("America/Los_Angeles"))
	}
	return append(files, container(unionsSchema, 2, unionsRows), severalBlocks())
}

func TestDamageNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name := range compressions {
		for _, data := range damageable(name) {
			for range 150 {
				damaged := bytes.Clone(data)
				damaged[random.IntN(len(data))] ^= 1 << random.IntN(8)
				_ = readDamaged(t, name, damaged)
			}
			if readDamaged(t, name, data[:len(data)-1-random.IntN(18)]) == nil {
				t.Errorf("a truncated %s file was read", name)
			}
		}
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...[]byte) {
	for _, data := range seeds {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = readDamaged(t, name, data) })
}

func FuzzORC(f *testing.F)          { fuzzFormat(f, "orc", damageable("orc")...) }
func FuzzAvro(f *testing.F)         { fuzzFormat(f, "avro", damageable("avro")...) }
func FuzzParquetIndex(f *testing.F) { fuzzFormat(f, "parquet", indexedParquet(40, 10)) }
