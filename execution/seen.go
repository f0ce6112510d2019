package execution

import (
	"github.com/emberhouse/emberhouse/execution/pipeline"
	"github.com/emberhouse/emberhouse/execution/spill"
	"github.com/emberhouse/emberhouse/sql/keys"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// seenRows are the distinct rows of a recursive UNION. They are split by hash, so that little is held twice while a table grows.
type seenRows struct {
	arena  *vector.Arena
	tables [spill.Count]*keys.Table
}

// unseen is the operator that passes on, and remembers, the rows that are new. Workers must take turns.
func (s *seenRows) unseen(w *pipeline.Worker, next pipeline.Consumer) pipeline.Consumer {
	return func(batch vector.Batch) error {
		a := w.Arena
		order, starts := spill.SortByHash(a, vector.Hash(a, batch.Len, batch.Columns...), 0)
		isNew := vector.Zeroed[bool](a, batch.Len)
		for i := range s.tables {
			rows := order[starts[i]:starts[i+1]]
			if len(rows) == 0 {
				continue
			}
			if s.tables[i] == nil {
				s.tables[i] = keys.NewTable(s.arena, batch.Types()...).Until(w.Context)
			}
			for _, row := range s.tables[i].InsertNew(a, batch.Take(a, rows).Columns...).Numbers(a, rows) {
				isNew[row] = true
			}
			if err := w.Context.Err(); err != nil {
				return err
			}
		}
		if batch = batch.Filter(a, vector.Select(a, isNew)); batch.Len == 0 {
			return nil
		}
		return next(batch)
	}
}
