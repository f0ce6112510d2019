package table

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
)

// rowBits is how many of a row ID's low bits count rows within a source. The rest number the source.
const rowBits = 36

// reader reads a morsel's parts one after another.
type reader struct {
	scan      *scan
	files     format.Reader
	remaining []part

	isOpen  bool
	current part
	// skipped is what is still ahead of skippedInPart.
	skipped, skippedInPart []rowRange
	// The current batch is these rows of the current part.
	start, end int
	// shown leaves out those of them that are deleted, or not asked for. It is kept in shownRows.
	shown     vector.Selection
	shownRows []int32
	// narrowed has the filter of [reader.Narrow], or is empty.
	narrowed []expr.Expr
	// ruledOut is the last part that failed it. Other pieces of the same part need no test.
	ruledOut part
}

// Narrow implements [catalog.Narrower]. It skips whole parts.
func (r *reader) Narrow(filter expr.Expr) { r.narrowed = append(r.narrowed[:0], filter) }

func (r *reader) Open(_ context.Context, morsel int) error {
	s := r.scan
	r.remaining, r.isOpen = s.parts[s.starts[morsel]:], false
	if morsel+1 < len(s.starts) {
		r.remaining = s.parts[s.starts[morsel]:s.starts[morsel+1]]
	}
	return nil
}

func (r *reader) Next() (rows int, err error) {
	for rows == 0 && err == nil && (r.isOpen || r.openNext()) {
		if r.current.file != nil {
			rows, err = r.files.Next()
		} else {
			rows = min(r.scan.request.BatchSize, r.gathered().Len-r.end)
		}
		if r.start, r.end, r.isOpen = r.end, r.end+rows, rows > 0; r.isSkipped() {
			rows = 0
		} else if rows > 0 {
			rows = r.selectShown()
		}
	}
	return rows, err
}

func (r *reader) openNext() bool {
	for len(r.remaining) > 0 && r.isRuledOut(r.remaining[0]) {
		r.ruledOut, r.remaining = r.remaining[0], r.remaining[1:]
	}
	if len(r.remaining) == 0 {
		return false
	}
	previous := r.current
	if r.current, r.remaining, r.end = r.remaining[0], r.remaining[1:], 0; r.current.file == nil {
		r.skippedInPart = nil
	} else if r.files.Open(r.current.file.projection, r.current.index); !r.current.isPieceWith(previous) {
		r.skippedInPart = r.scan.skippedRows(r.current)
	}
	r.skipped = r.skippedInPart
	return true
}

func (r *reader) isRuledOut(p part) bool {
	if len(r.narrowed) == 0 || p.file == nil {
		return false
	}
	return p.isPieceWith(r.ruledOut) || !r.scan.partMayPass(nil, r.narrowed, p.file, p.index)
}

func (r *reader) gathered() vector.Batch { return r.scan.Gathered[r.current.source-len(r.scan.Files)] }

func (r *reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	s, n := r.scan, r.end-r.start
	rows = r.shown.Then(a, rows)
	switch ordinal := s.request.Ordinals[i]; {
	case ordinal == len(s.columns):
		return rows.Apply(a, r.rowIDs(a, n)), nil
	case ordinal > len(s.columns):
		return r.fileNames(a, rows.Len(n)), nil
	case r.current.file == nil:
		return rows.Apply(a, r.gathered().Columns[ordinal].Slice(a, r.start, n)), nil
	case s.slots[i] < 0:
		return vector.Repeat(a, s.values.Columns[s.keyOf[ordinal]], int(s.PartitionOf[r.current.source]), rows.Len(n)), nil
	}
	return r.files.Column(a, s.slots[i], rows)
}

func (r *reader) rowIDs(a *vector.Arena, n int) *vector.Vector {
	v, ids := vector.New[int64](a, types.Int64, n)
	first := FirstRowID(r.current.source) + r.current.firstRow + int64(r.start)
	for i := range ids {
		ids[i] = first + int64(i)
	}
	return v
}

func (r *reader) Close() { r.files.Close() }
