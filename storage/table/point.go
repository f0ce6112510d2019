package table

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/summary"
)

const (
	// indexCost is about how many scans of a file take as long as indexing it. It is indexed once lookups have cost that much.
	indexCost = 32
	// A key is indexed if it has a different value for one row in mostRowsPerValue.
	mostRowsPerValue = 8
)

// A point is the columns that a scan's filters give one value each. A file that is often asked for points gets a [keyIndex].
type point struct {
	key  indexedKey
	hash uint64
}

// findPoint returns nil if there is none.
func (s *scan) findPoint() *point {
	if !s.request.UseCache || s.host.cache == nil {
		return nil
	}
	var ordinals []int
	var values []*vector.Vector
	for i, column := range s.request.Columns {
		if ordinal := s.request.Ordinals[i]; s.IsStored(ordinal) {
			if value := summary.OnlyValue(s.request.Filters, column.ID); value != nil && hashAlike(value.Type, s.columns[ordinal].Type) {
				ordinals, values = append(ordinals, ordinal), append(values, value)
			}
		}
	}
	if values == nil {
		return nil
	}
	return &point{keyOf(ordinals), vector.Hash(nil, 1, values...)[0]}
}

func hashAlike(a, b types.Type) bool {
	isExact := a.Layout() == types.LayoutInteger || a.Kind == types.KindString || a.Kind == types.KindBinary || a.Kind == types.KindUUID
	return isExact && a.Scale == b.Scale && (a.Kind == b.Kind || a.IsInteger() && b.IsInteger())
}

// lookUpAll drops the files whose indexes lack the scan's point, and returns the rows that the other indexes have.
func (s *scan) lookUpAll(ctx context.Context, files []int) (left []int, found map[int][]int64, err error) {
	if s.point = s.findPoint(); s.point == nil {
		return files, nil, nil
	}
	left, found = files[:0], map[int][]int64{}
	for _, source := range files {
		rows, isIndexed, err := s.lookUp(ctx, source)
		if err != nil {
			return nil, nil, err
		}
		if rows != nil || !isIndexed {
			left, found[source] = append(left, source), rows
		}
	}
	return left, found, nil
}

// lookUp returns, in order, the rows of a file that may have the scan's point. It reports false if the file is to be scanned.
func (s *scan) lookUp(ctx context.Context, source int) (rows []int64, isIndexed bool, err error) {
	file := s.Files[source]
	if !file.IsOurs || file.Rows < vector.DefaultBatchSize {
		return nil, false, nil
	}
	if !s.host.cache.Holds(s.point.key.in(file)) {
		if file.searched.Load() < indexCost*file.Rows {
			return nil, false, nil
		}
		if file.searched.Store(0); !s.isSelective(file) || !s.host.cache.Wants(s.point.key.in(file)) {
			return nil, false, nil
		}
	}
	index, err := s.indexOf(ctx, source, s.point.key, s.request.Memory)
	if err != nil {
		return nil, false, err
	}
	index.each([]uint64{s.point.hash}, func(row int64) { rows = append(rows, row) })
	slices.Reverse(rows)
	return rows, true, nil
}

func (s *scan) isSelective(file *File) bool {
	values := 1.0
	for _, ordinal := range s.point.key.ordinals {
		var distinct summary.Counter
		distinct.Merge(s.Summary(file.File, ordinal).Sketch)
		values *= distinct.Estimate()
	}
	return values*mostRowsPerValue >= float64(file.Rows)
}

// noteSearched counts a part towards its file's index, if its format numbers rows without gaps, as the index does.
func (s *scan) noteSearched(p part, rows int) {
	if _, isExact := p.file.projection.(format.Index); isExact && s.point != nil {
		s.Files[p.source].searched.Add(int64(rows))
	}
}

// addFound adds the parts of a file that hold some rows, which are in order.
func (s *scan) addFound(source int, file *openFile, rows []int64) {
	for index, piece := range file.parts {
		if count, _ := slices.BinarySearch(rows, piece.FirstRow+int64(piece.Rows)); count > 0 {
			s.add(part{source: source, file: file, index: index, firstRow: piece.FirstRow, found: rows[:count]}, count)
			rows = rows[count:]
		}
	}
}
