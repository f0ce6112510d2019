package parquet_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	arrow "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	arrowfile "github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/write"
)

// Arrow's implementation is the independent reader and writer in these tests.

// arrowRead returns a leaf of the first row group as "repetition definition value" for each entry.
func arrowRead[T any](f *filetest.File, leaf int, box func(T) any) []any {
	group := must(arrowfile.NewParquetReader(bytes.NewReader(f.Data))).RowGroup(0)
	column, n := must(group.Column(leaf)), must(group.MetaData().ColumnChunk(leaf)).NumValues()
	var entries []any
	for int64(len(entries)) < n {
		values, definition, repetition := make([]T, 1), make([]int16, 1), make([]int16, 1)
		_, stored, err := column.(interface {
			ReadBatch(int64, []T, []int16, []int16) (int64, int, error)
		}).ReadBatch(1, values, definition, repetition)
		var value any
		if must(stored, err) == 1 {
			value = box(values[0])
		}
		entries = append(entries, fmt.Sprint(repetition[0], " ", definition[0], " ", value))
	}
	return entries
}

func same[T any](value T) any { return value }

func TestArrowReadsWhatWeWrite(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, c := range []struct {
		sqlType types.Type
		read    func(*filetest.File) []any
	}{
		{types.Bool, func(f *filetest.File) []any { return arrowRead(f, 0, same[bool]) }},
		{types.Int32, func(f *filetest.File) []any { return arrowRead(f, 0, same[int32]) }},
		{types.TimestampTZ, func(f *filetest.File) []any { return arrowRead(f, 0, same[int64]) }},
		{types.Float64, func(f *filetest.File) []any { return arrowRead(f, 0, same[float64]) }},
		{types.String, func(f *filetest.File) []any { return arrowRead(f, 0, func(b arrow.ByteArray) any { return string(b) }) }},
		{types.Decimal(38, 0), func(f *filetest.File) []any {
			return arrowRead(f, 0, func(b arrow.FixedLenByteArray) any {
				return decimal.Int128{Hi: int64(binary.BigEndian.Uint64(b)), Lo: binary.BigEndian.Uint64(b[8:])}
			})
		}},
	} {
		for _, pool := range []int{1, 10, 5000} {
			v := randomVector(random, c.sqlType, 5000, pool, 10)
			want := v.Values()
			for i, value := range want {
				if want[i] = fmt.Sprint("0 1 ", value); value == nil {
					want[i] = "0 0 <nil>"
				}
			}
			expectSame(t, fmt.Sprint(c.sqlType, " from a pool of ", pool), c.read(written(t, write.Options{}, v)), want)
		}
	}
}

func TestArrowSeesNestedLevels(t *testing.T) {
	file := written(t, write.Options{}, vector.Of(types.Array(types.Array(types.Int32)), []any{[]any{1, nil}, nil, []any{}, []any{2}}, nil, []any{}))
	expectSame(t, "levels", arrowRead(file, 0, same[int32]), []any{"0 5 1", "2 4 <nil>", "1 2 <nil>", "1 3 <nil>", "1 5 2", "0 0 <nil>", "0 1 <nil>"})
}

// A foreign file is one column for Arrow to write.
type foreign[T any] struct {
	node                   schema.Node
	values                 []T
	definition, repetition []int16
	properties             map[string]string
}

func (f foreign[T]) write(options ...arrow.WriterProperty) *filetest.File {
	var out bytes.Buffer
	root := must(schema.NewGroupNode("schema", arrow.Repetitions.Required, schema.FieldList{f.node}, -1))
	w := arrowfile.NewParquetWriter(&out, root, arrowfile.WithWriterProps(arrow.NewWriterProperties(options...)))
	for key, value := range f.properties {
		must(0, w.AppendKeyValueMetadata(key, value))
	}
	must(must(w.AppendRowGroup().NextColumn()).(interface {
		WriteBatch([]T, []int16, []int16) (int64, error)
	}).WriteBatch(f.values, f.definition, f.repetition))
	must(0, w.Close())
	return filetest.New(out.Bytes())
}

func leaf(repetition arrow.Repetition, physical arrow.Type, size int, logical schema.LogicalType) schema.Node {
	return must(schema.NewPrimitiveNodeLogical("x", repetition, logical, physical, size, -1))
}

// foreignFiles writes values with each encoding, page version and codec. Every third row is NULL.
func foreignFiles[T any](physical arrow.Type, size int, value func(i int) (T, any), encodings ...arrow.Encoding) (files []*filetest.File, want []any) {
	f := foreign[T]{node: leaf(arrow.Repetitions.Optional, physical, size, schema.NoLogicalType{})}
	for i := range 900 {
		stored, boxed := value(i)
		if f.definition = append(f.definition, int16(min(i%3, 1))); i%3 == 0 {
			want = append(want, nil)
		} else {
			f.values, want = append(f.values, stored), append(want, boxed)
		}
	}
	codecs := []compress.Compression{compress.Codecs.Uncompressed, compress.Codecs.Snappy, compress.Codecs.Gzip, compress.Codecs.Uncompressed, compress.Codecs.Zstd}
	for _, version := range []arrow.DataPageVersion{arrow.DataPageV1, arrow.DataPageV2} {
		add := func(options ...arrow.WriterProperty) {
			files = append(files, f.write(append([]arrow.WriterProperty{
				arrow.WithDataPageVersion(version), arrow.WithBatchSize(200), arrow.WithDataPageSize(100), arrow.WithCompression(codecs[len(files)%len(codecs)]),
			}, options...)...))
		}
		add()
		add(arrow.WithDictionaryPageSizeLimit(1500))
		for _, how := range append(encodings, arrow.Encodings.Plain) {
			pageSize := int64(100)
			if how == arrow.Encodings.DeltaByteArray {
				pageSize = 1 << 20 // Arrow wrongly shares a prefix with the page before.
			}
			add(arrow.WithDictionaryDefault(false), arrow.WithEncoding(how), arrow.WithDataPageSize(pageSize))
		}
	}
	return files, want
}

func eachForeignFile(visit func(file *filetest.File, want []any)) {
	e := arrow.Encodings
	visitAll := func(files []*filetest.File, want []any) {
		for _, file := range files {
			visit(file, want)
		}
	}
	visitAll(foreignFiles(arrow.Types.Boolean, -1, func(i int) (bool, any) { return i%7 < 2, i%7 < 2 }))
	visitAll(foreignFiles(arrow.Types.Int32, -1, func(i int) (int32, any) { return int32(i*i - 999), i*i - 999 }, e.DeltaBinaryPacked))
	visitAll(foreignFiles(arrow.Types.Int64, -1, func(i int) (int64, any) { return int64(i%500) << 40, (i % 500) << 40 }, e.DeltaBinaryPacked))
	visitAll(foreignFiles(arrow.Types.Double, -1, func(i int) (float64, any) { return float64(i) / 7, float64(i) / 7 }))
	visitAll(foreignFiles(arrow.Types.ByteArray, -1, func(i int) (arrow.ByteArray, any) {
		text := fmt.Sprint(strings.Repeat("ab", i%11), i)
		return []byte(text), text
	}, e.DeltaLengthByteArray, e.DeltaByteArray))
	visitAll(foreignFiles(arrow.Types.FixedLenByteArray, 13, func(i int) (arrow.FixedLenByteArray, any) {
		return fmt.Appendf(nil, "%013d", i), fmt.Sprintf("%013d", i)
	}))
}

func TestWeReadWhatArrowWrites(t *testing.T) {
	count := 0
	eachForeignFile(func(file *filetest.File, want []any) {
		count++
		got, err := readAll(file)
		if err != nil {
			t.Fatal("file ", count, ": ", err)
		}
		expectSame(t, fmt.Sprint("file ", count), got[0], want)
	})
}

func micros(text string) int64 { return must(time.Parse(time.DateTime, text)).UnixMicro() }

func days(text string) int64 { return micros(text+" 00:00:00") / types.MicrosPerDay }

func TestLogicalTypesAndOldLayouts(t *testing.T) {
	required, repeated, physical := arrow.Repetitions.Required, arrow.Repetitions.Repeated, arrow.Types
	oldSpark := map[string]string{"org.apache.spark.version": "2.4.8"}
	twoLevels := must(schema.NewGroupNodeConverted("a", required, schema.FieldList{leaf(repeated, physical.Int32, -1, schema.NoLogicalType{})}, schema.ConvertedTypes.List, -1))
	for _, c := range []struct {
		file    *filetest.File
		sqlType types.Type
		want    []any
	}{
		{foreign[int32]{node: leaf(required, physical.Int32, -1, schema.NewIntLogicalType(32, false)), values: []int32{-1}}.write(), types.Int64, []any{math.MaxUint32}},
		{foreign[int64]{node: leaf(required, physical.Int64, -1, schema.NewIntLogicalType(64, false)), values: []int64{-1}}.write(), types.Decimal(20, 0), []any{decimal.Int128{Lo: math.MaxUint64}}},
		{foreign[int64]{node: leaf(required, physical.Int64, -1, schema.NewTimestampLogicalType(true, schema.TimeUnitNanos)), values: []int64{-1, 1999}}.write(), types.TimestampTZ, []any{-1, 1}},
		{foreign[int32]{node: leaf(required, physical.Int32, -1, schema.NewTimeLogicalType(true, schema.TimeUnitMillis)), values: []int32{86_399_999}}.write(), types.Time, []any{86_399_999_000}},
		{foreign[arrow.Int96]{node: leaf(required, physical.Int96, -1, schema.NoLogicalType{}), values: []arrow.Int96{ // Nanoseconds since 1970 would overflow.
			arrow.NewInt96([3]uint32{0, 0, 1_721_426}), arrow.NewInt96([3]uint32{1000, 0, 5_373_484})}}.write(), types.TimestampTZ,
			[]any{time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro(), time.Date(9999, 12, 31, 0, 0, 0, 1000, time.UTC).UnixMicro()}},
		{foreign[arrow.Int96]{node: leaf(required, physical.Int96, -1, schema.NoLogicalType{}), values: []arrow.Int96{arrow.NewInt96([3]uint32{5000, 0, 2_440_589})}}.write(), types.TimestampTZ, []any{types.MicrosPerDay + 5}},
		{foreign[arrow.FixedLenByteArray]{node: leaf(required, physical.FixedLenByteArray, 2, schema.NewDecimalLogicalType(4, 1)), values: []arrow.FixedLenByteArray{{0xFF, 0x85}}}.write(), types.Decimal(4, 1), []any{decimal.FromInt64(-123)}},
		{foreign[arrow.ByteArray]{node: leaf(required, physical.ByteArray, -1, schema.NewDecimalLogicalType(30, 0)), values: []arrow.ByteArray{{0xFF, 0, 0, 0, 0, 0, 0, 0, 1}}}.write(), types.Decimal(30, 0), []any{decimal.Int128{Hi: -1, Lo: 1}}},
		{foreign[arrow.FixedLenByteArray]{node: leaf(required, physical.FixedLenByteArray, 2, schema.Float16LogicalType{}), values: []arrow.FixedLenByteArray{{0, 0xC0}, {0, 0x80}, {0, 0x7C}}}.write(), types.Float32, []any{-2, "-0", "+Inf"}},
		{foreign[bool]{node: leaf(required, physical.Boolean, -1, schema.NoLogicalType{}), values: []bool{true, false, true}}.write(arrow.WithEncoding(arrow.Encodings.RLE)), types.Bool, []any{true, false, true}},
		// 0001-01-01 and 1582-10-04 in the Julian calendar.
		{foreign[int32]{node: leaf(required, physical.Int32, -1, schema.DateLogicalType{}), values: []int32{-719_164, -141_428, 0}, properties: oldSpark}.write(), types.Date, []any{days("0001-01-01"), days("1582-10-04"), 0}},
		{foreign[int64]{node: leaf(required, physical.Int64, -1, schema.NewTimestampLogicalType(true, schema.TimeUnitMicros)), values: []int64{-141_428*types.MicrosPerDay + types.MicrosPerHour}, properties: oldSpark}.write(), types.TimestampTZ, []any{micros("1582-10-04 01:00:00")}},
		{foreign[int32]{node: twoLevels, values: []int32{1, 2}, definition: []int16{1, 1, 0}, repetition: []int16{0, 1, 0}}.write(), types.Array(types.Int32), []any{[]any{1, 2}, []any{}}},
		{foreign[int32]{node: leaf(repeated, physical.Int32, -1, schema.NoLogicalType{}), values: []int32{3}, definition: []int16{0, 1}, repetition: []int16{0, 0}}.write(), types.Array(types.Int32), []any{[]any{}, []any{3}}},
	} {
		if got := must(parquet.Open(c.file.Source(), nil)).Fields()[0].Type; !got.Equal(c.sqlType) {
			t.Errorf("got type %s, want %s", got, c.sqlType)
		}
		expectSame(t, c.sqlType.String(), must(readAll(c.file))[0], c.want)
	}
}

func TestAnotherWritersFloatsMayHideNaN(t *testing.T) {
	file := must(parquet.Open(foreign[float64]{node: leaf(arrow.Repetitions.Required, arrow.Types.Double, -1, schema.NoLogicalType{}), values: []float64{1, math.NaN(), 2}}.write().Source(), nil))
	s := must(file.Project(ownColumns(file))).Statistics(0)
	expectSame(t, "bounds", []any{s.Min.Value(0), s.Max.Value(0)}, []any{1, math.NaN()})
}
