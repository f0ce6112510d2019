package vector

import "context"

// stretchRows take about a millisecond, even if each misses the processor's caches.
const stretchRows = 1 << 15

// InStretches makes one pass over any number of rows, and stops short if the statement is cancelled meanwhile.
// A pass over a few rows does not look at ctx.
func InStretches(ctx context.Context, rows int, work func(start, end int)) error {
	for start := 0; start < rows; start += stretchRows {
		if start > 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		work(start, min(start+stretchRows, rows))
	}
	return nil
}

// InPieces is [InStretches] for rows that lie in adjoining runs, some perhaps empty. It also cuts where each run ends.
func InPieces(ctx context.Context, rows int, endOf func(run int) int32, work func(run int, start, end int32)) error {
	run := 0
	return InStretches(ctx, rows, func(first, last int) {
		for start := int32(first); start < int32(last); {
			if end := min(endOf(run), int32(last)); end > start {
				work(run, start, end)
				start = end
			} else {
				run++
			}
		}
	})
}

// TakeInStretches is [Batch.Take] for so many rows that a cancel must not wait for it.
func (b Batch) TakeInStretches(ctx context.Context, a *Arena, rows []int32) (taken Batch, err error) {
	taken = Batch{Len: len(rows), Columns: a.Vectors(len(b.Columns))}
	for i := 0; i < len(b.Columns) && err == nil; i++ {
		taken.Columns[i], err = TakeInStretches(ctx, a, b.Columns[i], rows)
	}
	return taken, err
}

// TakeInStretches is [Take] for so many rows that a cancel must not wait for it.
func TakeInStretches(ctx context.Context, a *Arena, v *Vector, rows []int32) (*Vector, error) {
	if v.Form == Constant {
		return Take(a, v, rows), nil
	}
	out := roomLike(a, v, len(rows))
	return out, InStretches(ctx, len(rows), func(start, end int) { gatherAt(out, start, v, rows[start:end]) })
}
