package table

import (
	"context"
	"errors"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// Files that others wrote are judged by the footers of a few, and by the first rows of a few parts of those.
const (
	sampleFiles = 32
	sampleParts = 4
	sampleRows  = 8192
)

// sampleScan scans a column, or none, in a few files that are spread over the table.
func (t *Table) sampleScan(ctx context.Context, ordinals ...int) (*scan, error) {
	step := (len(t.Files) + sampleFiles - 1) / sampleFiles
	return t.scanSources(ctx, catalog.ScanRequest{Ordinals: ordinals, BatchSize: sampleRows}, func(source int) bool {
		return source < len(t.Files) && !t.Files[source].IsOurs && source%step == 0
	})
}

func (t *Table) measureRowsPerByte(ctx context.Context) (float64, error) {
	s, err := t.sampleScan(ctx)
	if err != nil {
		return 0, unlessDamaged(ctx, err)
	}
	defer s.Close()
	var rows, bytes float64
	for _, p := range s.parts {
		if rows += float64(p.file.parts[p.index].Rows); p.index == 0 {
			bytes += float64(t.Files[p.source].Size)
		}
	}
	return rows / max(bytes, 1), nil
}

// unlessDamaged leaves a bad file for the scan to report, if it is ever read. A store that fails is not waited for again.
func unlessDamaged(ctx context.Context, err error) error {
	if sqlerr.Is(err, sqlerr.IOError) {
		return err
	}
	return ctx.Err()
}

var errSampled = errors.New("the sample is complete")

func (t *Table) sample(ctx context.Context, ordinal int) (column estimate, err error) {
	s, err := t.sampleScan(ctx, ordinal)
	if err != nil {
		return column, unlessDamaged(ctx, err)
	}
	defer s.Close()
	for _, p := range s.parts {
		column.Column = column.Merge(p.file.projection.Summary(nil, 0, p.index))
	}
	var hashes []int64
	var values summary.Collector
	for i, taken := 0, min(len(s.parts), sampleParts); i < taken && !t.columns[ordinal].Type.IsNested(); i++ {
		at := i * len(s.parts) / taken
		err := s.drain(ctx, s.parts[at:at+1], func(batch vector.Batch) error {
			values.Add(nil, batch.Columns[0])
			for _, hash := range vector.Hash(nil, batch.Len, batch.Columns[0]) {
				hashes = append(hashes, int64(hash))
			}
			return errSampled
		})
		if !errors.Is(err, errSampled) {
			return column, unlessDamaged(ctx, err)
		}
	}
	if sampled := values.Column(); column.Min == nil || column.Min.Type.IsFloat() {
		column.Min, column.Max = sampled.Min, sampled.Max // A footer gives no upper bound for floats.
	}
	column.distinct = extrapolateDistinct(hashes, t.rowsIn(nil))
	return column, nil
}

// extrapolateDistinct estimates a table's distinct values by capture and recapture: the more that
// the two halves of a sample have in common, the fewer there are. That holds for clustered values
// too, on which the estimators that count singletons fail.
func extrapolateDistinct(hashes []int64, rows float64) float64 {
	if len(hashes) < 2 {
		return float64(len(hashes))
	}
	half := len(hashes) / 2
	first, second, both := countDistinct(hashes[:half]), countDistinct(hashes[half:]), countDistinct(hashes)
	linear := both * max(1, rows/float64(len(hashes)))
	if shared := first + second - both; shared > 0 {
		return min(linear, first*second/shared)
	}
	return linear
}

func countDistinct(hashes []int64) float64 {
	distinct := keys.NewTable(nil, types.Int64)
	distinct.Insert(nil, vector.Wrap(nil, types.Int64, hashes))
	return float64(distinct.Len())
}
