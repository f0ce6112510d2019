package session

import (
	"context"

	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/session/supplied"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// CanInsertBatch reports whether [Session.InsertBatch] takes the statement.
func (p *Prepared) CanInsertBatch() bool { return p.batchForm != nil }

// InsertBatch has the effect of binding and executing the unnamed portal for each set of values, and is
// far faster. It reports false, having done nothing, if any would fail: run singly, they show which.
func (s *Session) InsertBatch(prepared *Prepared, rows [][]Value) (inserted bool, err error) {
	err = s.request(func(ctx context.Context) error {
		ctx, cancel := s.withTimeout(ctx)
		defer cancel()
		t := s.newTask(ctx, prepared.statement, nil)
		if _, err := t.compileCall(call{statement: prepared.statement, prepared: prepared}); err != nil {
			return ctx.Err()
		}
		before := t.storedCatalog().Savepoint()
		t.record = s.beginRun(prepared.Text)
		if inserted = s.observe(t.record, func() error { return t.insertBatch(prepared, rows) }) == nil; !inserted {
			t.stored.RollbackTo(before)
			return ctx.Err()
		}
		s.ClosePortal("")
		t.record.Statements, t.record.Rows = int64(len(rows)), int64(len(rows))
		s.engine.monitor.Finish(t.record, nil)
		return nil
	})
	return inserted, err
}

func (t *task) insertBatch(prepared *Prepared, rows [][]Value) error {
	arena := vector.NewArena(nil)
	defer arena.Free()
	table, err := supplied.BatchRows(eval.Scope{Context: t.ctx, Env: &t.env, Arena: arena}, prepared.Parameters, rows)
	if err != nil {
		return err
	}
	insert, err := t.compileCommand(prepared.batchForm, supplied.WithRows(t.catalog(), table))
	if err == nil {
		_, err = insert.run(t, cursor.Discard)
	}
	return err
}
