package session

import (
	"context"

	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/session/supplied"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// CanRunBatch reports whether [Session.RunBatch] takes the statement.
func (p *Prepared) CanRunBatch() bool { return p.batchForm != nil }

// RunBatch has the effect of binding and executing the unnamed portal for each set of values, and is far faster. It returns
// the tag of each. That is empty, and nothing is done, if the tags would differ or any would fail: run singly, they show which.
func (s *Session) RunBatch(prepared *Prepared, rows [][]Value) (tag string, err error) {
	err = s.request(func(ctx context.Context) error {
		ctx, cancel := s.withTimeout(ctx)
		defer cancel()
		t := s.newTask(ctx, prepared.statement, nil)
		if _, err := t.compileCall(call{statement: prepared.statement, prepared: prepared}); err != nil || !prepared.batchForm.Suits(t.commandSession(t.catalog(), nil)) {
			return ctx.Err()
		}
		before, count := t.storedCatalog().Savepoint(), int64(len(rows))
		run := s.beginRun(prepared.Text)
		t.record = run
		err := s.observe(run, func() error {
			tag, err := t.runBatch(prepared, rows)
			run.Statements, run.Rows = count, countIn(tag)
			return err
		})
		if err != nil || run.Rows != count && run.Rows != 0 {
			t.stored.RollbackTo(before)
			return ctx.Err()
		}
		s.ClosePortal("")
		s.engine.monitor.Finish(run, nil)
		tag = countedTag(prepared.batchForm.Verb, run.Rows/count)
		return nil
	})
	return tag, err
}

func (t *task) runBatch(prepared *Prepared, rows [][]Value) (tag string, err error) {
	arena := vector.NewArena(nil)
	defer arena.Free()
	table, err := supplied.BatchRows(eval.Scope{Context: t.ctx, Env: &t.env, Arena: arena}, prepared.Parameters, rows)
	if err != nil {
		return "", err
	}
	whole, err := t.compileCommand(prepared.batchForm.Statement, supplied.WithRows(t.catalog(), table))
	if err != nil {
		return "", err
	}
	return whole.run(t, cursor.Discard)
}
