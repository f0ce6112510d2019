package format

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// formatWith takes options as keys and values in turn.
func formatWith(name string, columnCache *cache.Cache, options ...string) Format {
	given := map[string]string{}
	for pair := range slices.Chunk(options, 2) {
		given[pair[0]] = pair[1]
	}
	return must(New(name, given, columnCache))
}

// columnsOf names vectors c0, c1 and so on.
func columnsOf(vectors ...*vector.Vector) []Column {
	columns := make([]Column, len(vectors))
	for i, v := range vectors {
		columns[i] = Column{Name: fmt.Sprint("c", i), Position: i, Type: v.Type}
	}
	return columns
}

func written(f Format, columns []Column, vectors ...*vector.Vector) *filetest.File {
	var out bytes.Buffer
	encoder := must(f.NewEncoder(&out, columns, Resources{Threads: 2}))
	must(0, encoder.Write(vector.Batch{Len: vectors[0].Len, Columns: vectors}))
	must(0, encoder.Close())
	return filetest.New(out.Bytes())
}

// A reading is how a file is scanned. The zero value reads all of its own columns.
type reading struct {
	columns []Column
	request catalog.ScanRequest
	// keep picks rows. A batch without any is not asked for.
	keep func(row int) bool
}

func ownColumns(file File) (columns []Column) {
	for i, field := range file.Fields() {
		columns = append(columns, Column{Name: field.Name, Position: i, Type: field.Type})
	}
	return columns
}

// of returns the boxed rows of each column.
func (r reading) of(f Format, data *filetest.File) ([][]any, error) {
	file, err := f.Open(data.Source())
	if err != nil {
		return nil, err
	}
	if r.columns == nil {
		r.columns = ownColumns(file)
	}
	projection, err := file.Project(r.columns)
	if err != nil {
		return nil, err
	}
	r.request.BatchSize = cmp.Or(r.request.BatchSize, vector.DefaultBatchSize)
	reader, arena, values, row := f.NewReader(r.request), vector.NewArena(nil), make([][]any, len(r.columns)), 0
	defer arena.Free()
	defer reader.Close()
	for part := range file.Parts() {
		reader.Open(projection, part)
		for n, err := reader.Next(); n > 0 || err != nil; n, err = reader.Next() {
			if err != nil {
				return nil, err
			}
			mask := make([]bool, n)
			for i := range mask {
				mask[i] = r.keep == nil || r.keep(row+i)
			}
			for i := 0; i < len(values) && slices.Contains(mask, true); i++ {
				v, err := reader.Column(arena, i, vector.Select(arena, mask))
				if err != nil {
					return nil, err
				}
				values[i] = append(values[i], v.Values()...)
			}
			row += n
			arena.Reset()
		}
	}
	return values, nil
}

// expectSame goes by how values print, in which NaN equals itself.
func expectSame(t *testing.T, what string, got, want any) {
	t.Helper()
	if got, want := fmt.Sprint(got), fmt.Sprint(want); got != want {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		at = max(at-40, 0)
		t.Errorf("%s:\n got %.200s\nwant %.200s", what, got[at:], want[at:])
	}
}

func field(name string, t types.Type) types.Field { return types.Field{Name: name, Type: t} }

func sequence(n int, value func(row int) any) []any {
	values := make([]any, n)
	for row := range values {
		values[row] = value(row)
	}
	return values
}
