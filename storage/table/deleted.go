package table

import (
	"context"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// HasDeletedRows reports whether the table's files hold rows that are no longer its own. Another program that read them would be wrong.
func (t *Table) HasDeletedRows() bool { return len(t.Deleted) > 0 }

// Rows counts a managed table's rows.
func (t *Table) Rows() (rows int64) {
	for _, file := range t.Files {
		rows += file.Rows - t.Deleted[file.File].Count()
	}
	for _, batch := range t.Gathered {
		rows += int64(batch.Len)
	}
	return rows
}

// Only returns some of the table's rows, with their IDs as in [Table.WithRowIDs].
func (t *Table) Only(rows *RowSet) catalog.Table { return someRows{withRowIDs{t}, rows} }

type someRows struct {
	withRowIDs
	rows *RowSet
}

func (t someRows) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	t.tendCache()
	s, err := t.scanOnly(ctx, request, t.rows)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// ReadOnly is [Table.ReadSources] of some rows, in the order of their IDs.
func (t *Table) ReadOnly(ctx context.Context, request catalog.ScanRequest, rows *RowSet, visit func(vector.Batch) error) error {
	s, err := t.scanOnly(ctx, request, rows)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.drain(ctx, s.parts, visit)
}

func (t *Table) scanOnly(ctx context.Context, request catalog.ScanRequest, rows *RowSet) (*scan, error) {
	s, err := t.scanSources(ctx, request, func(source int) bool { return rows.CountIn(source) > 0 })
	if err == nil {
		s.only = rows
	}
	return s, err
}

func (t someRows) Statistics(_ context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	return catalog.Statistics{Rows: float64(t.rows.Len()), Columns: make([]catalog.ColumnStatistics, len(request.Ordinals))}, nil
}

// selectShown works out which rows of the current batch the scan shows, and returns how many.
func (r *reader) selectShown() int {
	s, source, n := r.scan, r.current.source, r.end-r.start
	var deleted warehouse.RowMarks
	if r.shown = (vector.Selection{}); source < len(s.Files) {
		deleted = s.Deleted[s.Files[source].File]
	}
	if deleted == nil && s.only == nil && r.current.found == nil {
		return n
	}
	first, shown := r.current.firstRow+int64(r.start), r.shownRows[:0]
	if found := r.current.found; found != nil && s.only == nil {
		for i, _ := slices.BinarySearch(found, first); i < len(found) && found[i] < first+int64(n); i++ {
			if !deleted.Has(found[i]) {
				shown = append(shown, int32(found[i]-first))
			}
		}
	} else if s.only == nil {
		for row := range n {
			if !deleted.Has(first + int64(row)) {
				shown = append(shown, int32(row))
			}
		}
	} else {
		words := s.only.sources[source].bits
		for word := first / 64; word < int64(len(words)) && word*64 < first+int64(n); word++ {
			for set := words[word]; set != 0; set &= set - 1 {
				if row := word*64 + int64(bits.TrailingZeros64(set)) - first; row >= 0 && row < int64(n) {
					shown = append(shown, int32(row))
				}
			}
		}
	}
	if r.shownRows = shown; len(shown) < n {
		r.shown = vector.Only(shown)
	}
	return len(shown)
}
