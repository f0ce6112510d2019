package table

import (
	"fmt"
	"testing"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/storage/format"
)

// striped has stripes of ten parts.
type striped struct{ format.Projection }

func (striped) Overlaps(part int) bool { return part%10 > 0 }

func TestRunsEndWithAStripeAndShortenTowardTheEnd(t *testing.T) {
	for _, c := range []struct {
		threads, columns int
		want             string
	}{
		{2, 4, "[0 4 8 10 13 16 18 20 22 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39]"},
		{2, 9, "40"}, {8, 1, "40"}, {1, 1, "40"},
	} {
		s := &scan{request: catalog.ScanRequest{Threads: c.threads}, wanted: make([]format.Column, c.columns)}
		file := &openFile{projection: striped{}}
		for index := range 40 {
			file.parts = append(file.parts, format.Part{Rows: 120_000})
			s.add(part{file: file, index: index}, 120_000)
		}
		s.joinMorsels()
		got := fmt.Sprint(s.starts)
		if len(s.starts) == len(s.parts) {
			got = fmt.Sprint(len(s.starts))
		}
		if got != c.want {
			t.Errorf("%d threads and %d columns: got %s, want %s", c.threads, c.columns, got, c.want)
		}
	}
}
