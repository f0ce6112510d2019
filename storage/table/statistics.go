package table

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/parallel"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// estimates is what has been worked out about a whole table, each part when it is first asked for.
type estimates struct {
	lock parallel.Lock
	// rows has an entry for each partition.
	rows    []float64
	columns map[int]estimate
}

type estimate struct {
	summary.Column
	distinct float64
}

// Statistics implements [catalog.Estimator].
func (t *Table) Statistics(ctx context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	keys, err := t.keys()
	if err != nil {
		return catalog.Statistics{}, err
	}
	if err := t.estimates.lock.Acquire(ctx); err != nil {
		return catalog.Statistics{}, err
	}
	defer t.estimates.lock.Release()
	if err := t.countRows(ctx); err != nil {
		return catalog.Statistics{}, err
	}
	kept := t.KeptPartitions(ctx, request, keys)
	statistics := catalog.Statistics{Rows: t.rowsIn(kept), Columns: make([]catalog.ColumnStatistics, len(request.Ordinals))}
	keys = keys.Filter(nil, vector.Select(nil, kept))
	if len(t.KeyColumns) > 0 {
		statistics.Partitions, statistics.TotalPartitions = keys.Len, len(t.Partitions)
	}
	for i, ordinal := range request.Ordinals {
		column := estimate{distinct: statistics.Rows}
		if t.IsStored(ordinal) {
			column, err = t.estimateColumn(ctx, ordinal)
		} else if ordinal < len(t.columns) {
			column = t.estimateFrom(ordinal, nil, keys.Columns[t.keyOf[ordinal]])
		}
		if err != nil {
			return statistics, err
		}
		statistics.Columns[i] = column.scaledTo(statistics.Rows)
	}
	return statistics, nil
}

func (e estimate) scaledTo(rows float64) catalog.ColumnStatistics {
	statistics := catalog.ColumnStatistics{Min: e.Min, Max: e.Max}
	if e.Nulls > 0 {
		statistics.Nulls = rows * float64(e.Nulls) / float64(e.Rows)
	}
	statistics.Distinct = min(e.distinct, rows-statistics.Nulls)
	if e.Min != nil && e.Min.Type.Layout() == types.LayoutInteger && e.Min.Int128At(0).IsInt64() && e.Max.Int128At(0).IsInt64() {
		statistics.Distinct = min(statistics.Distinct, float64(e.Max.IntAt(0))-float64(e.Min.IntAt(0))+1)
	}
	return statistics
}

// rowsIn counts the rows of the marked partitions, or of all if there are no marks, and those gathered.
func (t *Table) rowsIn(kept []bool) (rows float64) {
	for partition, count := range t.estimates.rows {
		if kept == nil || kept[partition] {
			rows += count
		}
	}
	for _, batch := range t.Gathered {
		rows += float64(batch.Len)
	}
	return rows
}

// countRows goes by size for the files that are not ours and not in the sample.
func (t *Table) countRows(ctx context.Context) error {
	if t.estimates.rows != nil {
		return nil
	}
	rowsPerByte, err := t.measureRowsPerByte(ctx)
	if err != nil {
		return err
	}
	t.estimates.rows, t.estimates.columns = make([]float64, len(t.Partitions)), map[int]estimate{}
	for i, file := range t.Files {
		if file.IsOurs {
			t.estimates.rows[t.PartitionOf[i]] += float64(file.Rows)
		} else {
			t.estimates.rows[t.PartitionOf[i]] += float64(file.Size) * rowsPerByte
		}
	}
	return nil
}

func (t *Table) estimateColumn(ctx context.Context, ordinal int) (column estimate, err error) {
	if column, known := t.estimates.columns[ordinal]; known {
		return column, nil
	}
	if slices.ContainsFunc(t.Files, func(file *File) bool { return !file.IsOurs }) {
		column, err = t.sample(ctx, ordinal)
	} else {
		column = t.estimateFrom(ordinal, t.Files, nil)
	}
	if err == nil {
		t.estimates.columns[ordinal] = column
	}
	return column, err
}

// estimateFrom sums up a column over some files of ours, some values, and the gathered rows.
func (t *Table) estimateFrom(ordinal int, files []*File, values *vector.Vector) estimate {
	var collector summary.Collector
	if values != nil {
		collector.Add(nil, values)
	}
	for _, batch := range t.Gathered {
		collector.Add(nil, batch.Columns[ordinal].Slice(nil, 0, min(batch.Len, sampleRows)))
	}
	merged := collector.Column()
	var distinct summary.Counter
	distinct.Merge(merged.Sketch)
	for _, file := range files {
		column := t.asWritten(file, ordinal)
		if column.Rows == 0 { // The file is older than the column.
			column = summary.Column{Rows: file.Rows, Nulls: file.Rows}
		}
		merged = merged.Merge(column)
		distinct.Merge(column.Sketch)
	}
	return estimate{merged, distinct.Estimate()}
}
