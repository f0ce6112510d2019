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
		count := int64(len(rows))
		changed, isDone := t.runAsOne(count, func() (string, error) { return t.runBatch(prepared, rows) },
			func(changed int64) bool { return changed == count || changed == 0 })
		if !isDone {
			return ctx.Err()
		}
		s.ClosePortal("")
		tag = countedTag(prepared.batchForm.Verb, changed/count)
		return nil
	})
	return tag, err
}

// runAsOne does the work of some statements, and undoes it if it fails or changes a number of rows that is not right.
func (t *task) runAsOne(statements int64, work func() (tag string, err error), isRight func(changed int64) bool) (changed int64, isDone bool) {
	before, run := t.storedCatalog().Savepoint(), t.beginRun(t.statement.Text)
	t.record = run
	err := t.observe(run, func() error {
		tag, err := work()
		changed = countIn(tag)
		return err
	})
	if err != nil || !isRight(changed) {
		t.stored.RollbackTo(before)
		return 0, false
	}
	run.Statements, run.Rows, t.lastPlan = statements, changed, nil
	t.engine.monitor.Finish(run, nil)
	return changed, true
}

// leastJoined is the number of a script's inserts from which they are run as one.
const leastJoined = 4

// runInserts runs as one the inserts that some statements start with. It returns how many there are, and whether it ran them.
func (s *Session) runInserts(ctx context.Context, statements []*statement) (count int, isDone bool) {
	var joined supplied.JoinedInserts
	for count < len(statements) && joined.Add(statements[count].AST) {
		count++
	}
	if count < leastJoined {
		return count, false
	}
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	whole := statements[0].inner(joined.Statement())
	t := s.newTask(ctx, whole, nil)
	_, isDone = t.runAsOne(int64(count), func() (string, error) {
		insert, err := t.compileCall(call{statement: whole})
		if err != nil {
			return "", err
		}
		return insert.run(t, cursor.Discard)
	}, func(int64) bool { return true })
	for i := 0; isDone && i < count; i++ {
		s.client.Complete(countedTag("INSERT 0", joined.Counts[i]))
	}
	return count, isDone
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
