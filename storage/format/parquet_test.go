package format

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
)

type indexedRow struct {
	Even  int32
	Label string
	Late  *float64
}

// indexedParquet has another program's page indexes and Bloom filters. Late is NULL in the first half, and ends with NaN.
func indexedParquet(rows, pageRows int) []byte {
	var out bytes.Buffer
	w := library.NewGenericWriter[indexedRow](&out, library.PageBufferSize(1),
		library.BloomFilters(library.SplitBlockFilter(30, "Even"), library.SplitBlockFilter(30, "Label")))
	var page []indexedRow
	for row := range rows {
		next := indexedRow{Even: int32(2*row - 10), Label: fmt.Sprint("label ", 2*row)}
		if row == rows-1 {
			next.Late = new(math.NaN())
		} else if row >= rows/2 {
			next.Late = new(float64(row))
		}
		if page = append(page, next); len(page) == pageRows {
			must(w.Write(page))
			page = nil
		}
	}
	must(0, w.Close())
	return out.Bytes()
}

func TestPageIndexesAndBloomFiltersDescribeZones(t *testing.T) {
	const rows, pageRows = 200, 20
	f, file := formatWith("parquet", nil), filetest.New(indexedParquet(rows, pageRows))
	columns := []Column{{Name: "Even", Type: types.Int64}, {Name: "Label", Type: types.String}, {Name: "Late", Type: types.Float64}}
	index, values := must(must(f.Open(file.Source())).Project(columns)).(Index), must(reading{columns: columns}.of(f, file))
	for i, column := range columns {
		zones := index.Zones(i, 0)
		expectSame(t, "zones", len(zones), rows/pageRows)
		for page, zone := range zones {
			expectEnclosed(t, zone, vector.Of(column.Type, values[i][page*pageRows:][:pageRows]...))
		}
	}
	even, label := index.Zones(0, 0)[1], index.Zones(1, 0)[1]
	expectSame(t, "bounds", []any{even.Min.Value(0), even.Max.Value(0)}, "[30 68]")
	for n := range 2 * rows {
		expectSame(t, fmt.Sprint("contains ", n), even.MayContain(vector.Of(types.Int64, n-10)), n%2 == 0)
		expectSame(t, fmt.Sprint("contains label ", n), label.MayContain(vector.Of(types.String, fmt.Sprint("label ", n))), n%2 == 0)
	}
}

// Another program's reader finds our pages and our values by the indexes that we write.
func TestOurIndexesAreRightForAnotherReader(t *testing.T) {
	const rows, pageRows = 70_000, 1 << 15
	numbers := vector.Of(types.Int64, sequence(rows, func(row int) any { return 2 * row })...)
	late := vector.Of(types.String, sequence(rows, func(row int) any { return []any{nil, fmt.Sprint("n", row)}[row/pageRows%2] })...)
	lists := vector.Of(types.Array(types.Int32), sequence(rows, func(row int) any { return []any{row, row, row}[:row%4] })...)
	floats := vector.Of(types.Float64, sequence(rows, func(row int) any { return []any{1.5, math.NaN()}[row/(rows-1)] })...)
	f := formatWith("parquet", nil, "parquet.bloom.filter.enabled", "true", "parquet.bloom.filter.enabled#c3", "false")
	file := written(f, columnsOf(numbers, late, lists, floats), numbers, late, lists, floats)
	chunks := must(library.OpenFile(file, int64(len(file.Data)))).RowGroups()[0].ColumnChunks()

	bounds := must(chunks[0].ColumnIndex())
	expectSame(t, "bounds", []any{bounds.NumPages(), bounds.MinValue(1), bounds.MaxValue(1)}, "[3 65536 131070]")
	bounds = must(chunks[1].ColumnIndex())
	expectSame(t, "strings", []any{bounds.NullPage(0), bounds.NullCount(0), bounds.MinValue(1), bounds.NullPage(2)}, "[true 32768 n32768 true]")
	if _, err := chunks[3].ColumnIndex(); err == nil || chunks[3].BloomFilter() != nil {
		t.Error("the column that has a NaN has bounds or a filter")
	}
	pages := chunks[2].Pages()
	defer pages.Close()
	must(0, pages.SeekToRow(60_001))
	first := make([]library.Value, 1)
	must(must(pages.ReadPage()).Values().ReadValues(first))
	expectSame(t, "the value sought", first[0], 60_001)

	passed := 0
	for n := range 2 * rows {
		if mayContain := must(chunks[0].BloomFilter().Check(library.ValueOf(int64(n)))); mayContain {
			passed++
		} else if n%2 == 0 {
			t.Fatalf("the filter lacks %d", n)
		}
	}
	if passed > rows*102/100 || !must(chunks[1].BloomFilter().Check(library.ValueOf("n40000"))) {
		t.Errorf("the filter passed %d absent numbers, or that of the strings lacks one", passed-rows)
	}
}
