package table

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	// fewRows is the size up to which rewriting a file costs about as little as marking its rows.
	fewRows = 16 << 10
	// A file is rewritten once one row in deletedShare is deleted, so that each deletion pays for a few rows.
	deletedShare = 4
)

// HasDeletedRows reports whether the table's files hold rows that are no longer its own. Another program that read them would be wrong.
func (t *Table) HasDeletedRows() bool { return len(t.deleted) > 0 }

// Supersede is [Editor.Delete] at a cost that follows the number of rows removed: in a large file they are only marked.
func (e Editor) Supersede(ctx context.Context, t *Table, rows *RowSet) error {
	rewritten, deleted := &RowSet{sources: slices.Clone(rows.sources)}, maps.Clone(t.deleted)
	if deleted == nil {
		deleted = map[*warehouse.File]warehouse.RowMarks{}
	}
	for source, file := range t.files {
		gone := rows.countIn(source)
		if gone == 0 || file.Rows <= fewRows || (gone+t.deleted[file.File].Count())*deletedShare >= file.Rows {
			continue
		}
		marks := slices.Clone(t.deleted[file.File])
		for word, set := range rows.sources[source].bits {
			for ; set != 0; set &= set - 1 {
				marks = marks.With(int64(word*64 + bits.TrailingZeros64(set)))
			}
		}
		deleted[file.File], rewritten.sources[source] = marks, sourceRows{}
	}
	e.change(func(c *warehouse.Contents) { c.Deleted = deleted })
	return e.Delete(ctx, t, rewritten)
}

// deletedIn returns the marks of those files that are still the table's.
func deletedIn(files []*warehouse.File, deleted map[*warehouse.File]warehouse.RowMarks) map[*warehouse.File]warehouse.RowMarks {
	kept := maps.Clone(deleted)
	maps.DeleteFunc(kept, func(file *warehouse.File, _ warehouse.RowMarks) bool { return !slices.Contains(files, file) })
	return kept
}

// Rows counts a managed table's rows.
func (t *Table) Rows() (rows int64) {
	for _, file := range t.files {
		rows += file.Rows - t.deleted[file.File].Count()
	}
	for _, batch := range t.gathered {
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
	s, err := t.scanSources(ctx, request, func(source int) bool { return t.rows.countIn(source) > 0 })
	if err != nil {
		return nil, err
	}
	s.only = t.rows
	return s, nil
}

func (t someRows) Statistics(_ context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	return catalog.Statistics{Rows: float64(t.rows.Len()), Columns: make([]catalog.ColumnStatistics, len(request.Ordinals))}, nil
}

// Len is the number of rows in the set.
func (s *RowSet) Len() (rows int64) {
	for _, source := range s.sources {
		rows += source.count
	}
	return rows
}

// selectShown works out which rows of the current batch the scan shows, and returns how many.
func (r *reader) selectShown() int {
	s, source, n := r.scan, r.current.source, r.end-r.start
	var deleted warehouse.RowMarks
	if r.shown = (vector.Selection{}); source < len(s.files) {
		deleted = s.deleted[s.files[source].File]
	}
	if deleted == nil && s.only == nil {
		return n
	}
	first, shown := r.current.firstRow+int64(r.start), r.shownRows[:0]
	if s.only == nil {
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
