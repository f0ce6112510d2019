package parquet_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	arrow "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/write"
)

// revised copies a file, and takes some of its columns from vectors that have a place for all.
func revised(original *filetest.File, options write.Options, vectors []*vector.Vector, changed ...int) *filetest.File {
	var out bytes.Buffer
	w := must(write.NewRevision(&out, must(parquet.Open(original.Source(), nil)), nil, columnsOf(vectors...), changed, options))
	must(0, w.Write(vector.Batch{Len: vectors[0].Len, Columns: vectors}.Pick(nil, changed)))
	must(0, w.Close())
	return filetest.New(out.Bytes())
}

// Being the same bytes covers the statistics, page indexes, Bloom filters and checksums.
func TestRevisionIsWhatWritingAfreshGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	filtered := func([]string) float64 { return 0.01 }
	for _, c := range []struct {
		rows    int
		options write.Options
	}{
		{10, write.Options{}},
		{3000, write.Options{GroupRows: 700, Threads: 3, Compression: "zstd"}},
		{70_000, write.Options{GroupRows: 34_000, BloomFilter: filtered}},
	} {
		var vectors []*vector.Vector
		for _, sqlType := range slices.Concat(nestedTypes, scalarTypes) {
			vectors = append(vectors, randomVector(random, sqlType, c.rows, []int{3, 9000}[random.IntN(2)], 10))
		}
		file := written(t, c.options, vectors...)
		for range 3 {
			changed := slices.Sorted(slices.Values(random.Perm(len(vectors))[:1+random.IntN(8)]))
			for _, i := range changed {
				vectors[i] = randomVector(random, vectors[i].Type, c.rows, []int{3, 9000}[random.IntN(2)], 2)
			}
			if file = revised(file, c.options, vectors, changed...); !bytes.Equal(file.Data, written(t, c.options, vectors...).Data) {
				t.Fatalf("%d rows differ after columns %v were revised", c.rows, changed)
			}
		}
	}
}

func TestRevisionMayHaveMorePages(t *testing.T) {
	numbers := vector.Of(types.Int32, 1, nil, 3)
	long := vector.Of(types.String, strings.Repeat("a", 1<<20), nil, strings.Repeat("c", 1<<20))
	file := revised(written(t, write.Options{}, numbers, vector.Of(types.String, "a", "b", nil)), write.Options{}, []*vector.Vector{numbers, long}, 1)
	expectSame(t, "the copied column", arrowRead(file, 0, same[int32]), []any{"0 1 1", "0 0 <nil>", "0 1 3"})
	expectSame(t, "the revised column", arrowRead(file, 1, func(b arrow.ByteArray) any { return len(b) }),
		[]any{fmt.Sprint("0 1 ", 1<<20), "0 0 <nil>", fmt.Sprint("0 1 ", 1<<20)})
}

func TestOnlyOurOwnLayoutIsRevisable(t *testing.T) {
	numbers := vector.Of(types.Int32, 1)
	ours, renamed, renumbered := written(t, write.Options{}, numbers), columnsOf(numbers), columnsOf(numbers)
	renamed[0].Name, renumbered[0].ID = "other", 7
	theirs := foreign[int32]{node: schema.NewInt32Node("c0", arrow.Repetitions.Optional, 1), values: []int32{1}, definition: []int16{1}}.write()
	open := func(f *filetest.File) *parquet.File { return must(parquet.Open(f.Source(), nil)) }
	expectSame(t, "revisable", []any{
		write.IsRevisable(open(ours), columnsOf(numbers)), write.IsRevisable(open(theirs), columnsOf(numbers)),
		write.IsRevisable(open(ours), renamed), write.IsRevisable(open(ours), renumbered),
		write.IsRevisable(open(ours), columnsOf(numbers, numbers)), write.IsRevisable(open(ours), columnsOf(vector.Of(types.Date, 1))),
	}, []any{true, false, false, false, false, false})
}
