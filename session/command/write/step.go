package write

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// query is optimized when it first runs, by which time the held rows that it reads are there to count.
type query struct {
	analyzed, optimized *plan.Query
}

func (q *query) optimize(ctx context.Context, s *task.Session) (err error) {
	if q.optimized == nil {
		q.optimized, err = s.Optimize(ctx, q.analyzed)
	}
	return err
}

func (q *query) run(ctx context.Context, s *task.Session, emit task.Emit) error {
	if err := q.optimize(ctx, s); err != nil {
		return err
	}
	return s.Execute(ctx, q.optimized, emit)
}

// count is run, and returns the number of rows.
func (q *query) count(ctx context.Context, s *task.Session, emit task.Emit) (rows int64, err error) {
	err = q.run(ctx, s, func(batch vector.Batch) error {
		rows += int64(batch.Len)
		return emit(batch)
	})
	return rows, err
}

// heldRows carry rows from one query of a statement to another.
type heldRows struct {
	catalog.Rows
	count int64
}

// ordinalName names a hidden last column that numbers held rows.
const ordinalName = "#ordinal"

func withOrdinal(columns []catalog.Column) []catalog.Column {
	return append(slices.Clip(columns), catalog.Column{Name: ordinalName, Type: types.Int64, Hidden: true})
}

// addCounting is add for rows that have an ordinal.
func (h *heldRows) addCounting(out *sink, batch vector.Batch) error {
	ordinal, values := vector.New[int64](out.scratch, types.Int64, batch.Len)
	for i := range values {
		values[i] = h.count + int64(i)
	}
	h.count += int64(batch.Len)
	batch.Columns = append(slices.Clip(batch.Columns), ordinal)
	return h.add(out, batch)
}

// add keeps a copy of some rows until the sink is closed.
func (h *heldRows) add(out *sink, batch vector.Batch) error {
	if batch.Len > 0 {
		h.Batches = append(h.Batches, batch.Clone(out.lasting))
	}
	return out.session.Memory.Err()
}

func (h *heldRows) clear() { h.Batches, h.count = nil, 0 }

// step is a query whose rows change the target. Its columns are the ID of a row if it removes, then
// the target's columns if it adds or RETURNING needs them, then whatever else RETURNING needs.
type step struct {
	query         *query
	removes, adds bool
	// numbered are the columns in which a NULL stands for the next value of a sequence.
	numbered []int
	// revised, if it is set, are the only columns that change, and the rows may stay where they are. Other columns may be NULL.
	revised []int
	// once names a statement for which it is an error to reach a row twice. Any other ignores the second time.
	once string
	// arbiters are the keys by which a row is left out if an earlier one of the statement has the same.
	arbiters []*uniqueKey
}

func (st *step) run(ctx context.Context, s *task.Session, out *sink, changed *changedRows) (count int64, err error) {
	if count, isDone, err := st.delegate(ctx, s, out, changed); isDone {
		return count, err
	}
	err = st.query.run(ctx, s, func(batch vector.Batch) (err error) {
		defer out.scratch.Reset()
		if batch, err = st.admit(out, batch); err != nil {
			return err
		}
		var ids *vector.Vector
		if st.removes {
			ids, batch.Columns = batch.Columns[0], batch.Columns[1:]
		}
		if st.adds {
			if batch, err = out.number(batch, st.numbered); err != nil {
				return err
			}
			if rows := (vector.Batch{Len: batch.Len, Columns: batch.Columns[:len(out.Columns)]}); st.revised != nil {
				err = out.revise(ctx, st, ids, rows)
			} else {
				err = out.add(ctx, rows)
			}
			if err != nil {
				return err
			}
		}
		count += int64(batch.Len)
		return changed.add(out, batch)
	})
	return count, err
}

// admit returns the rows that are to take effect.
func (st *step) admit(out *sink, batch vector.Batch) (vector.Batch, error) {
	var admitted []bool
	switch {
	case st.removes:
		admitted = out.remove(batch.Columns[0])
	case st.arbiters != nil:
		admitted = out.firstOfEachKey(batch, st.arbiters)
	default:
		return batch, nil
	}
	rows := vector.Select(out.scratch, admitted)
	if st.once != "" && rows.Len(batch.Len) < batch.Len {
		return batch, sqlerr.New(sqlerr.CardinalityViolation, "%s command cannot affect row a second time", st.once).
			WithHint("Ensure that not more than one source row matches any one target row.")
	}
	return batch.Filter(out.scratch, rows), nil
}
