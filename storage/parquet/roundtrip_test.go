package parquet_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/write"
)

func TestEveryTypeComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	compressions := []string{"", "none", "snappy", "zstd", "lz4", "gzip", "brotli"}
	for i, sqlType := range slices.Concat(scalarTypes, nestedTypes) {
		const rows = 1500
		vectors := []*vector.Vector{
			randomVector(random, sqlType, rows, rows, math.MaxInt), randomVector(random, sqlType, rows, rows, 4),
			randomVector(random, sqlType, rows, 130, math.MaxInt), randomVector(random, sqlType, rows, 20, 4),
			randomVector(random, sqlType, rows, 1, math.MaxInt), vector.NewNulls(nil, sqlType, rows),
		}
		options := write.Options{Compression: compressions[i%len(compressions)], GroupRows: 700, Threads: i % 3}
		file := must(parquet.Open(written(t, options, vectors...).Source(), cache.New(memory.NewBudget(1<<30))))
		if got := file.Fields()[0].Type; !got.Equal(sqlType) {
			t.Errorf("%s came back as %s", sqlType, got)
		}
		for _, useCache := range []bool{false, true} {
			got := must(scan(file, columnsOf(vectors...), datafile.ReadOptions{BatchSize: 1 + random.IntN(900), UseCache: useCache}, everyRow))
			for column, want := range vectors {
				expectSame(t, fmt.Sprint(sqlType, " column ", column), got[column], want.Values())
			}
		}
	}
}

func TestLargeRowGroupsAreReadInPartsAndPages(t *testing.T) {
	const rows = 400_000
	random := rand.New(rand.NewPCG(3, 4))
	vectors := []*vector.Vector{
		vector.Wrap(nil, types.Int32, vector.Sequence(nil, 0, rows)), randomVector(random, types.String, rows, 300, 9),
		randomVector(random, types.Int64, rows, 300, 9), randomVector(random, types.Array(types.Int8), rows, 50, 9),
	}
	budget := memory.NewBudget(1 << 30)
	account, c := budget.Open(), cache.New(budget)
	file := must(parquet.Open(written(t, write.Options{GroupRows: rows, Memory: account}, vectors...).Source(), c))
	if len(file.Parts) != 3 || file.Rows() != rows {
		t.Fatalf("got parts %v", file.Parts)
	}
	keep := func(row int) bool { return row%101 == 0 && row/50_000%3 != 1 }
	for _, useCache := range []bool{false, true} {
		got := must(scan(file, columnsOf(vectors...), datafile.ReadOptions{BatchSize: 5000, UseCache: useCache, Memory: account}, keep))
		for column, v := range vectors {
			var want []any
			for row := range rows {
				if keep(row) {
					want = append(want, v.Value(row))
				}
			}
			expectSame(t, v.Type.String(), got[column], want)
		}
	}
	if held := budget.Used() - c.Usage().Bytes; held != 0 {
		t.Errorf("the writer and readers still hold %d bytes", held)
	}
}

func TestOnlyWhatIsNeededIsRead(t *testing.T) {
	const rows = 120_000
	v := randomVector(rand.New(rand.NewPCG(5, 6)), types.Float64, rows, rows, math.MaxInt)
	stored := written(t, write.Options{}, v)
	file := must(parquet.Open(stored.Source(), cache.New(memory.NewBudget(1<<30))))
	bytesRead := func(useCache bool, keep func(int) bool) int64 {
		stored.Read.Store(0)
		must(scan(file, columnsOf(v), datafile.ReadOptions{BatchSize: 4096, UseCache: useCache}, keep))
		return stored.Read.Load()
	}
	last := func(row int) bool { return row == rows-1 }
	if got := bytesRead(false, last); got > stored.Identity().Size/3 {
		t.Errorf("the last row took %d bytes of %d", got, stored.Identity().Size)
	}
	if bytesRead(true, last) == 0 {
		t.Error("a scan with the cache off filled it")
	}
	if got := bytesRead(true, last); got != 0 {
		t.Errorf("a warm scan read %d bytes", got)
	}
	if bytesRead(false, last) == 0 {
		t.Error("a scan with the cache off used it")
	}
}

func TestColumnsAreMatchedAndWidened(t *testing.T) {
	record := types.Struct(types.Field{Name: "X", Type: types.Int8}, types.Field{Name: "y", Type: types.String})
	file := written(t, write.Options{},
		vector.Of(types.Int32, 300, nil), vector.Of(types.Float32, 0.5, nil), vector.Of(types.Date, 2, nil),
		vector.Of(record, []any{7, "a"}, nil), vector.Of(types.Decimal(5, 2), 150, nil))
	newField := types.Field{Name: "z", Type: types.Int64}
	for _, c := range []struct {
		column drift.Column
		want   any
		state  sqlerr.State
	}{
		{column: drift.Column{Name: "C0", Type: types.Int64}, want: 300},
		{column: drift.Column{Name: "renamed", ID: 1, Type: types.Int32}, want: 300},
		{column: drift.Column{Name: "c0", ID: 99, Type: types.Int32}},
		{column: drift.Column{Name: "missing", Type: record}},
		{column: drift.Column{Name: "c0", Type: types.Decimal(30, 2)}, want: decimal.FromInt64(30000)},
		{column: drift.Column{Name: "c0", Type: types.Float64}, want: 300.0},
		{column: drift.Column{Name: "c1", Type: types.Float64}, want: 0.5},
		{column: drift.Column{Name: "c2", Type: types.Timestamp}, want: 2 * types.MicrosPerDay},
		{column: drift.Column{Name: "c3", Type: types.Struct(newField, types.Field{Name: "x", Type: types.Int64})}, want: []any{nil, 7}},
		{column: drift.Column{Name: "c3", Type: types.Struct(newField)}, want: []any{nil}},
		{column: drift.Column{Name: "c4", Type: types.Decimal(5, 1)}, want: decimal.FromInt64(15)},
		{column: drift.Column{Name: "c4", Type: types.Int64}, state: sqlerr.NumericValueOutOfRange},
		{column: drift.Column{Name: "c0", Type: types.Int8}, state: sqlerr.NumericValueOutOfRange},
		{column: drift.Column{Name: "c0", Type: types.String}, state: sqlerr.DataException},
		{column: drift.Column{Name: "c3", Type: types.Array(types.Int8)}, state: sqlerr.DataException},
	} {
		got, err := readAll(file, c.column)
		switch {
		case c.state != "" && !sqlerr.Is(err, c.state), c.state == "" && err != nil:
			t.Errorf("%v: got error %v, want state %q", c.column, err, c.state)
		case c.state == "":
			expectSame(t, fmt.Sprint(c.column), got[0], []any{c.want, nil})
		}
	}
}

func TestStatisticsBoundEachRowGroup(t *testing.T) {
	long := strings.Repeat("é", 20) + strings.Repeat("a", 100)
	vectors := []*vector.Vector{
		vector.Of(types.Int32, 5, -3, nil, nil), vector.Of(types.Float64, 1.5, 2.5, 1.0, math.NaN()), vector.Of(types.String, "", "é", long, nil),
	}
	columns := append(columnsOf(vectors...), drift.Column{Name: "missing", Type: types.Date})
	columns[0].Type = types.Float64
	projection := must(must(parquet.Open(written(t, write.Options{GroupRows: 2}, vectors...).Source(), nil)).Project(columns))
	for i, want := range []string{
		"[-3 <nil>] [5 <nil>] [0 2]",
		"[1.5 <nil>] [2.5 <nil>] [0 0]",
		fmt.Sprintf("[ %s] [é %sb] [0 1]", long[:64], long[:63]),
		"[<nil> <nil>] [<nil> <nil>] [2 2]",
	} {
		s := projection.Statistics(i)
		if got := fmt.Sprint(s.Min.Values(), s.Max.Values(), s.Nulls); got != want {
			t.Errorf("column %d: got %s, want %s", i, got, want)
		}
	}
}

func TestWriterRefusals(t *testing.T) {
	if _, err := write.New(nil, columnsOf(vector.Of(types.Int8)), write.Options{Compression: "rar"}); !sqlerr.Is(err, sqlerr.InvalidParameterValue) {
		t.Errorf("an unknown codec gave %v", err)
	}
	if _, err := write.New(nil, []drift.Column{{Name: "s", Type: types.Struct()}}, write.Options{}); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		t.Errorf("an empty struct gave %v", err)
	}
	v := vector.Of(types.Map(types.Int8, types.Int8), []vector.Entry{{Value: 1}})
	w := must(write.New(new(bytes.Buffer), columnsOf(v), write.Options{}))
	if err := w.Write(vector.Batch{Len: 1, Columns: []*vector.Vector{v}}); err != nil || !sqlerr.Is(w.Close(), sqlerr.NullValueNotAllowed) {
		t.Errorf("a NULL key was not refused on closing: %v", err)
	}
}
