package session

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// maxAttempts is how often a statement that is a whole transaction is run while it loses conflicts.
const maxAttempts = 100

// Query runs the statements of a text, as one transaction unless they say otherwise.
func (s *Session) Query(text string) error {
	return s.request(func(ctx context.Context) error {
		s.noteText(text)
		s.ClosePortal("")
		s.ClosePrepared("")
		statements, err := s.parse(ctx, text, nil, false)
		if s.noteRefusal(text, err) == nil && len(statements) == 0 {
			s.client.Complete("")
			return s.endImplicitTransaction(ctx)
		}
		for isScript, singly := len(statements) > 1, 0; err == nil && len(statements) > 0; singly-- {
			if singly <= 0 { // The last statement is left, to end the transaction.
				var isDone bool
				if singly, isDone = s.runInserts(ctx, statements[:len(statements)-1]); isDone {
					statements, singly = statements[singly:], 0
				}
			}
			before, first := s.Settings(), statements[0]
			statements, s.transaction().isScript = statements[1:], isScript
			err = s.runForClient(ctx, call{statement: first, isLast: len(statements) == 0})
			if after := s.Settings(); err == nil && len(statements) > 0 && after.Dialect != before.Dialect {
				statements, err = reading{text: text, settings: after}.from(first.End)
			}
		}
		return err
	})
}

// Sync ends a round of the extended protocol, and with it a transaction that BEGIN did not open.
func (s *Session) Sync() error {
	err := s.request(s.endImplicitTransaction)
	if s.portals[""] == nil { // Not sooner: a statement that is run again has outlived its portal.
		s.argumentArena.Free()
	}
	return err
}

// A call is one request to run a statement.
type call struct {
	statement *statement
	arguments []*vector.Vector
	// prepared, if not nil, is what the client was told of the statement's types.
	prepared *Prepared
	// isLast says that an implicit transaction ends with this statement.
	isLast bool
}

func (s *Session) runForClient(ctx context.Context, c call) error {
	tag, err := s.run(ctx, c, s.client)
	if err == nil {
		s.client.Complete(tag)
	}
	return err
}

// runWithRetries starts a statement again when it loses a conflict, if it is a transaction by itself.
func (s *Session) runWithRetries(ctx context.Context, c call, out Output) (tag string, err error) {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	tx := s.transaction()
	isAlone := c.isLast && !tx.explicit && !tx.hasRun
	for attempt := 1; ; attempt++ {
		t := s.newTask(ctx, c.statement, c.arguments)
		tag, err = t.attempt(c, out)
		if !isAlone || t.hasSpoken || attempt == maxAttempts || !sqlerr.Is(err, sqlerr.SerializationFailure) {
			return tag, err
		}
		if s.rollback(); !backOff(ctx, attempt) {
			return "", ctx.Err()
		}
	}
}

// backOff waits a random while after a failed attempt, which keeps rivals from meeting again. It is false if ctx ends first.
func backOff(ctx context.Context, attempt int) bool {
	select {
	case <-time.After(rand.N(time.Duration(attempt) * time.Millisecond)):
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Session) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if limit := s.Settings().StatementTimeout; limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return ctx, func() {}
}

// attempt holds back the rows of a write until it has committed, so that it can still be run again.
func (t *task) attempt(c call, out Output) (tag string, err error) {
	compiled, err := t.compileCall(c)
	if err != nil {
		return "", err
	}
	destination, held := out, &collector{}
	if compiled.writes {
		destination = held
	}
	if compiled.columns != nil {
		destination.Start(compiled.columns)
	}
	t.hasSpoken = !compiled.writes
	_, isQuery := c.statement.AST.(*ast.Query)
	tag, err = compiled.run(t, emitterOf(destination, isQuery))
	if err = unlessEnough(err); err == nil && c.isLast {
		err = t.endImplicitTransaction(t.ctx)
	}
	if err != nil || !compiled.writes || compiled.columns == nil {
		return tag, err
	}
	out.Start(compiled.columns)
	return tag, unlessEnough(out.Rows(held.Batch()))
}

// compileCall readies a statement that is about to run.
func (t *task) compileCall(c call) (*compiled, error) {
	defer t.notePlanning(time.Now())
	compiled, err := t.compile(c.statement)
	if err != nil {
		return nil, err
	}
	t.tx.hasRun = true
	if c.prepared != nil {
		if err := c.prepared.checkUnchanged(compiled); err != nil {
			return nil, err
		}
	}
	if compiled.writes && t.settings.ReadOnly {
		return nil, sqlerr.New(sqlerr.ReadOnlySQLTransaction, "cannot write in a read-only transaction")
	}
	return compiled, nil
}
