package session

import (
	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (t *task) compileDeclare(node *ast.DeclareCursor) (*compiled, error) {
	query, err := t.compileQuery(node.Query)
	if err != nil {
		return nil, err
	}
	declare := action("DECLARE CURSOR", func(t *task) error { return t.declare(node, query) })
	declare.parameters = query.parameters
	return declare, nil
}

func (t *task) declare(node *ast.DeclareCursor, query *compiled) error {
	if !node.Hold && !t.tx.isBlock() {
		return outsideBlock("DECLARE CURSOR")
	}
	columns, err := withFormats(query.columns, []bool{node.Binary})
	if err != nil {
		return err
	}
	portal := &Portal{Columns: columns, hold: node.Hold, scroll: node.Scroll, source: t.statement.Text}
	if err := t.keepPortal(node.Name, portal); err != nil {
		return err
	}
	portal.rows = t.openCursor(query)
	if node.Scroll {
		return portal.rows.Scroll(t.ctx)
	}
	return nil
}

// compileFetch leaves it to the run to miss the cursor, since a driver may prepare a FETCH first.
func (s *Session) compileFetch(node *ast.Fetch) *compiled {
	fetch := &compiled{run: func(t *task, emit emitter) (string, error) {
		if node.Move {
			return t.fetch("MOVE", node, cursor.Discard)
		}
		return t.fetch("FETCH", node, emit)
	}}
	if portal := s.portals[node.Cursor]; portal != nil && !node.Move {
		fetch.columns = portal.Columns
	}
	return fetch
}

func (t *task) fetch(verb string, node *ast.Fetch, emit emitter) (string, error) {
	portal, err := t.Portal(node.Cursor)
	if err != nil {
		return "", err
	}
	if portal.rows == nil { // It comes from Bind.
		if _, isQuery := portal.call.prepared.node().(*ast.Query); !isQuery {
			return "", sqlerr.New(sqlerr.InvalidCursorState, "portal %q does not hold a query", node.Cursor)
		}
		if err := t.start(t.ctx, portal); err != nil {
			return "", sqlerr.Unplaced(err)
		}
	}
	rows, err := portal.rows.Fetch(t.ctx, node.Direction, node.Count, emit)
	return countedTag(verb, rows), sqlerr.Unplaced(err)
}

func compileClose(node *ast.CloseCursor) *compiled {
	if node.Name == "" {
		return action("CLOSE CURSOR ALL", func(t *task) error {
			t.closePortals(func(*Portal) bool { return true })
			return nil
		})
	}
	return action("CLOSE CURSOR", func(t *task) error {
		_, err := t.Portal(node.Name)
		t.ClosePortal(node.Name)
		return err
	})
}
