package session

import (
	"context"
	"slices"
	"strconv"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Status says where a session stands. The values are the protocol's.
type Status byte

// The statuses.
const (
	Idle          Status = 'I'
	InTransaction Status = 'T'
	Failed        Status = 'E'
)

// A transaction is begun by any statement. Unless BEGIN makes it explicit, it ends with the client's
// round of messages, or with the first error.
type transaction struct {
	// stored is nil until a statement needs a snapshot.
	stored *storage.Transaction
	began  types.Instant
	// start is what ROLLBACK returns to.
	start      savepoint
	savepoints []savepoint

	explicit, failed bool
	// isScript says that it runs a message of several statements.
	isScript bool
	hasRun   bool
}

type savepoint struct {
	name     string
	settings settingsState
	// stored is set once the transaction has a snapshot.
	stored storage.Savepoint
	// portals are those that were open.
	portals []*Portal
}

// Status says whether a transaction is open.
func (s *Session) Status() Status {
	switch {
	case s.tx == nil:
		return Idle
	case s.tx.failed:
		return Failed
	}
	return InTransaction
}

// transaction returns the open transaction, beginning one if there is none.
func (s *Session) transaction() *transaction {
	if s.tx == nil {
		s.tx = &transaction{began: instantOf(s.activity.since), start: s.mark("")}
	}
	return s.tx
}

// isolations leaves out the levels that are READ COMMITTED.
var isolations = map[string]warehouse.Isolation{"repeatable read": warehouse.RepeatableRead, "serializable": warehouse.Serializable}

// snapshot returns the storage transaction as the next statement is to see it. Under READ COMMITTED
// that is at the latest commit, unless a cursor still reads the files of an earlier one.
func (s *Session) snapshot() *storage.Transaction {
	tx, isolation := s.transaction(), isolations[s.Settings().Isolation]
	if tx.stored == nil {
		tx.stored = s.workspace.Begin(isolation)
		for i := range tx.savepoints {
			tx.savepoints[i].stored = tx.stored.Savepoint()
		}
	} else if isolation == warehouse.ReadCommitted && !s.hasRunningCursor() {
		tx.stored.Refresh()
	}
	return tx.stored
}

func (s *Session) checkNotFailed(node ast.Statement) error {
	if s.Status() != Failed {
		return nil
	}
	if control, ok := node.(*ast.Transaction); ok && (control.Kind == ast.Commit || control.Kind == ast.Rollback || control.Kind == ast.RollbackTo) {
		return nil
	}
	return sqlerr.New(sqlerr.InFailedSQLTransaction, "current transaction is aborted, commands ignored until end of transaction block")
}

func (s *Session) endImplicitTransaction(ctx context.Context) error {
	if s.tx == nil || s.tx.explicit {
		return nil
	}
	return s.commit(ctx)
}

// commit ends the transaction one way or the other.
func (s *Session) commit(ctx context.Context) error {
	err := s.keepHeldCursors(ctx)
	if err == nil && s.tx.stored != nil {
		err = s.commitChanges(ctx)
	}
	if err != nil {
		s.rollback()
		return err
	}
	s.tx = nil
	s.restoreSettings(s.settingsState().committed())
	return nil
}

func (s *Session) rollback() {
	if s.tx == nil {
		return
	}
	if s.returnTo(s.tx.start); s.tx.stored != nil {
		s.tx.stored.Rollback()
	}
	s.tx = nil
}

func (s *Session) mark(name string) savepoint {
	point := savepoint{name: name, settings: s.settingsState()}
	for _, portal := range s.portals {
		point.portals = append(point.portals, portal)
	}
	if s.tx != nil && s.tx.stored != nil {
		point.stored = s.tx.stored.Savepoint()
	}
	return point
}

// returnTo undoes what the session itself has done since a savepoint.
func (s *Session) returnTo(point savepoint) {
	s.closePortals(func(portal *Portal) bool { return !slices.Contains(point.portals, portal) })
	s.restoreSettings(point.settings)
}

func (t *task) controlTransaction(node *ast.Transaction) (tag string, err error) {
	switch node.Kind {
	case ast.Begin:
		return "BEGIN", t.begin(node)
	case ast.StartTransaction:
		return "START TRANSACTION", t.begin(node)
	case ast.Commit, ast.Rollback:
		return t.end(node)
	case ast.SetTransaction:
		t.warnOutsideBlock("SET TRANSACTION")
		return "SET", t.setModes(node, "")
	case ast.SetSessionCharacteristics:
		return "SET", t.setModes(node, "default_")
	}
	return t.controlSavepoint(node)
}

func (t *task) begin(node *ast.Transaction) error {
	if t.tx.explicit {
		t.notice(sqlerr.New(sqlerr.ActiveSQLTransaction, "there is already a transaction in progress"))
	}
	t.tx.explicit = true
	return t.setModes(node, "")
}

func (t *task) setModes(node *ast.Transaction, prefix string) (err error) {
	if node.Isolation != "" {
		err = t.SetSetting(prefix+"transaction_isolation", node.Isolation, false)
	}
	if node.ReadOnly != nil && err == nil {
		err = t.SetSetting(prefix+"transaction_read_only", strconv.FormatBool(*node.ReadOnly), false)
	}
	return err
}

func (t *task) end(node *ast.Transaction) (tag string, err error) {
	if !t.tx.explicit && node.Chain {
		return "", outsideBlock("AND CHAIN")
	}
	if !t.tx.explicit {
		t.notice(sqlerr.New(sqlerr.NoActiveSQLTransaction, "there is no transaction in progress"))
	}
	if node.Kind == ast.Commit && !t.tx.failed {
		tag, err = "COMMIT", t.commit(t.ctx)
	} else {
		tag = "ROLLBACK"
		t.rollback()
	}
	if node.Chain && err == nil {
		t.transaction()
		err = t.begin(&ast.Transaction{Isolation: t.settings.Isolation, ReadOnly: &t.settings.ReadOnly})
	}
	return tag, err
}

func (t *task) controlSavepoint(node *ast.Transaction) (tag string, err error) {
	tx := t.tx
	if !tx.explicit {
		return "", outsideBlock("a savepoint")
	}
	if node.Kind == ast.Savepoint {
		tx.savepoints = append(tx.savepoints, t.mark(node.Savepoint))
		return "SAVEPOINT", nil
	}
	for i, point := range slices.Backward(tx.savepoints) {
		switch {
		case point.name != node.Savepoint:
		case node.Kind == ast.Release:
			tx.savepoints = tx.savepoints[:i]
			return "RELEASE", nil
		default:
			if t.returnTo(point); tx.stored != nil {
				tx.stored.RollbackTo(point.stored)
			}
			tx.savepoints, tx.failed = tx.savepoints[:i+1], false
			return "ROLLBACK", nil
		}
	}
	return "", sqlerr.New(sqlerr.InvalidSavepoint, "savepoint %q does not exist", node.Savepoint)
}

func (tx *transaction) isBlock() bool { return tx.explicit || tx.isScript }

func outsideBlock(what string) *sqlerr.Error {
	return sqlerr.New(sqlerr.NoActiveSQLTransaction, "%s can only be used in transaction blocks", what)
}

func (t *task) warnOutsideBlock(what string) {
	if !t.tx.isBlock() {
		t.notice(outsideBlock(what))
	}
}
