package parquet_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/write"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// columnsOf names vectors c0, c1 and so on, with IDs from 1.
func columnsOf(vectors ...*vector.Vector) []drift.Column {
	columns := make([]drift.Column, len(vectors))
	for i, v := range vectors {
		columns[i] = drift.Column{Name: fmt.Sprint("c", i), ID: int32(i + 1), Type: v.Type}
	}
	return columns
}

func written(t testing.TB, options write.Options, vectors ...*vector.Vector) *filetest.File {
	t.Helper()
	var out bytes.Buffer
	w := must(write.New(&out, columnsOf(vectors...), options))
	if err := w.Write(vector.Batch{Len: vectors[0].Len, Columns: vectors}); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return filetest.New(out.Bytes())
}

func ownColumns(file *parquet.File) []drift.Column {
	var columns []drift.Column
	for _, field := range file.Fields() {
		columns = append(columns, drift.Column{Name: field.Name, Type: field.Type})
	}
	return columns
}

// scan returns the rows of each column for which keep is true. A batch with none is not decoded.
func scan(file *parquet.File, columns []drift.Column, options datafile.ReadOptions, keep func(row int) bool) ([][]any, error) {
	projection, err := file.Project(columns)
	if err != nil {
		return nil, err
	}
	reader, arena, values, row := parquet.NewReader(options), vector.NewArena(options.Memory), make([][]any, len(columns)), 0
	defer arena.Free()
	defer reader.Close()
	for part := range file.Parts {
		reader.Open(projection, part)
		for n := must(reader.Next()); n > 0; n = must(reader.Next()) {
			arena.Reset()
			mask := make([]bool, n)
			for i := range mask {
				mask[i], row = keep(row), row+1
			}
			for i, rows := 0, vector.Select(arena, mask); i < len(columns) && rows.Len(n) > 0; i++ {
				v, err := reader.Column(arena, i, rows)
				if err != nil {
					return nil, err
				}
				checkBounds(v)
				values[i] = append(values[i], v.Values()...)
			}
		}
	}
	return values, nil
}

func checkBounds(v *vector.Vector) {
	if v.Type.Layout() != types.LayoutInteger {
		return
	}
	least, greatest, ok := v.Bounds()
	for row := range v.Len {
		if ok && !v.IsNull(row) && (v.IntAt(row) < least || v.IntAt(row) > greatest) {
			panic(fmt.Sprintf("%d is outside the bounds [%d, %d]", v.IntAt(row), least, greatest))
		}
	}
}

func everyRow(int) bool { return true }

func readAll(f *filetest.File, columns ...drift.Column) ([][]any, error) {
	file, err := parquet.Open(f.Source(), nil)
	if err != nil {
		return nil, err
	}
	if columns == nil {
		columns = ownColumns(file)
	}
	return scan(file, columns, datafile.ReadOptions{BatchSize: 1000}, everyRow)
}

// expectSame compares printed values, so that NaN equals itself and zero differs from minus zero.
func expectSame(t *testing.T, what string, got, want []any) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d rows, want %d", what, len(got), len(want))
	}
	for row := range want {
		if got, want := fmt.Sprint(got[row]), fmt.Sprint(want[row]); got != want {
			t.Fatalf("%s, row %d: got %s, want %s", what, row, got, want)
		}
	}
}

var scalarTypes = []types.Type{
	types.Bool, types.Int8, types.Int16, types.Int32, types.Int64, types.Float32, types.Float64,
	types.Decimal(9, 2), types.Decimal(18, 0), types.Decimal(38, 6), types.String, types.Binary, types.UUID, types.JSON, types.JSONB,
	types.Date, types.Time, types.Timestamp, types.TimestampTZ, types.Interval, types.YearMonth, types.DayTime, types.Null,
}

var nestedTypes = []types.Type{
	types.Array(types.Int32), types.Array(types.Array(types.String)), types.Map(types.String, types.Array(types.Float64)),
	types.Struct(types.Field{Name: "a", Type: types.Struct(types.Field{Name: "b", Type: types.Date})}, types.Field{Name: "c", Type: types.Bool}),
	types.Array(types.Struct(types.Field{Name: "m", Type: types.Map(types.Int64, types.Interval)}, types.Field{Name: "n", Type: types.Null})),
}

// randomVector draws rows from a pool of the given size, of which about one in nullOneIn is NULL.
func randomVector(random *rand.Rand, t types.Type, rows, pool, nullOneIn int) *vector.Vector {
	values, picks := make([]any, pool), make([]int32, rows)
	for i := range values {
		values[i] = randomValue(random, t, nullOneIn)
	}
	for i := range picks {
		picks[i] = random.Int32N(int32(pool))
	}
	return vector.Take(nil, vector.Of(t, values...), picks)
}

func randomValue(random *rand.Rand, t types.Type, nullOneIn int) any {
	if t.Kind == types.KindNull || random.IntN(nullOneIn) == 0 {
		return nil
	}
	bits := int64(random.Uint64())
	switch {
	case t.IsNested():
		return randomNested(random, t, nullOneIn)
	case t.IsFloat():
		return []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), random.NormFloat64()}[min(random.IntN(50), 4)]
	case t.Kind == types.KindUUID:
		return fmt.Sprintf("%016x", uint64(bits))
	case t.Layout() == types.LayoutBytes:
		return (fmt.Sprint(bits) + strings.Repeat("x", 80))[:random.IntN(1<<random.IntN(7))]
	case t.Flavor == types.FlavorYearMonth:
		return types.Duration{Months: int32(bits)}
	case t.Flavor == types.FlavorDayTime:
		return types.Duration{Micros: bits}
	case t.Kind == types.KindInterval:
		return types.Duration{Months: int32(bits % 2), Days: int32(bits % 3 * 30), Micros: bits >> 60}
	case t.Width() == 16:
		return decimal.Int128{Hi: bits >> 8, Lo: random.Uint64()}
	case t.Kind == types.KindBool:
		return bits > 0
	case t.Kind == types.KindDecimal:
		_, greatest := t.Range()
		return bits % greatest
	}
	return bits >> (64 - 8*t.Width())
}

func randomNested(random *rand.Rand, t types.Type, nullOneIn int) any {
	values, entries := []any{}, []vector.Entry{}
	if t.Kind == types.KindStruct {
		for _, field := range t.Fields {
			values = append(values, randomValue(random, field.Type, nullOneIn))
		}
		return values
	}
	for range random.IntN(4) {
		values = append(values, randomValue(random, t.Fields[len(t.Fields)-1].Type, nullOneIn))
		entries = append(entries, vector.Entry{Key: randomValue(random, t.Fields[0].Type, math.MaxInt), Value: values[len(values)-1]})
	}
	if t.Kind == types.KindMap {
		return entries
	}
	return values
}
