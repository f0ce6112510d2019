package session

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/session/supplied"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Portal is a statement with its arguments, whose rows can be taken a few at a time. The protocol's
// Bind and SQL's DECLARE share one set of names. It lasts until its transaction ends, unless it is held.
type Portal struct {
	// Text is what the positions of its errors refer to.
	Text string
	// Columns is nil when the statement gives no rows.
	Columns []Column

	call call
	// rows is nil until the statement has started.
	rows *cursor.Cursor
	// run is set while a query has more rows for the protocol's Execute.
	run *monitor.Run
	// tag is that of a statement that is not a query, once it has run.
	tag          string
	hold, scroll bool
	// source and created are for pg_cursors.
	source  string
	created time.Time
}

// Value is a parameter's value as a client sent it.
type Value = supplied.Value

// Bind makes a portal. There must be a value for each parameter. The result's formats are none for
// text, one for all columns, or one for each.
func (s *Session) Bind(name string, prepared *Prepared, values []Value, binaryResults []bool) error {
	return s.request(func(context.Context) (err error) {
		if err := s.checkNotFailed(prepared.node()); err != nil {
			return err
		}
		s.transaction()
		if fetch, ok := prepared.node().(*ast.Fetch); ok { // Its cursor may have come, or changed, since it was prepared.
			prepared.Columns = s.compileFetch(fetch).columns
		}
		portal := &Portal{Text: prepared.Text, source: prepared.Text, call: call{statement: prepared.statement, prepared: prepared}}
		if portal.Columns, err = withFormats(prepared.Columns, binaryResults); err != nil {
			return err
		}
		if name == "" {
			s.ClosePortal("")
			s.argumentArena.Reset()
		} else {
			defer s.argumentArena.Rewind(s.argumentArena.Mark())
		}
		if portal.call.arguments, err = s.decodeArguments(prepared, values); err != nil {
			return err
		}
		if name != "" {
			portal.call.arguments = supplied.Lasting(portal.call.arguments)
		}
		return s.keepPortal(name, portal)
	})
}

// decodeArguments returns vectors in the session's argument arena, so that a batch of small inserts makes little garbage.
func (s *Session) decodeArguments(prepared *Prepared, values []Value) ([]*vector.Vector, error) {
	if len(values) == 0 {
		return nil, nil
	}
	s.argumentEnv.Zone, s.argumentEnv.Now = s.Settings().TimeZone, s.transaction().began
	return prepared.decoder.Decode(eval.Scope{Context: s.life, Env: &s.argumentEnv, Arena: s.argumentArena}, prepared.Parameters, values)
}

func withFormats(columns []Column, binary []bool) ([]Column, error) {
	if len(binary) > 1 && len(binary) != len(columns) {
		return nil, sqlerr.New(sqlerr.ProtocolViolation, "bind message has %d result formats but query has %d columns", len(binary), len(columns))
	}
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Binary = len(binary) > 0 && binary[i%len(binary)]
	}
	return columns, nil
}

func (s *Session) keepPortal(name string, portal *Portal) error {
	if s.portals[name] != nil {
		return sqlerr.New(sqlerr.DuplicateCursor, "cursor %q already exists", name)
	}
	portal.created = s.activity.since
	s.locked(func() { s.portals[name] = portal })
	return nil
}

// Portal finds a portal.
func (s *Session) Portal(name string) (*Portal, error) {
	if portal := s.portals[name]; portal != nil {
		return portal, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidCursorName, "cursor %q does not exist", name)
}

// ClosePortal stops and forgets a portal, if there is one.
func (s *Session) ClosePortal(name string) {
	if portal := s.portals[name]; portal != nil {
		s.locked(func() { delete(s.portals, name) })
		if portal.rows != nil {
			portal.rows.Close()
		}
		s.finishRun(portal, nil)
	}
}

func (s *Session) closePortals(chosen func(*Portal) bool) {
	for name, portal := range s.portals {
		if chosen(portal) {
			s.ClosePortal(name)
		}
	}
}

// keepHeldCursors readies the portals for a commit: those that are held read the rest of their rows, and the others go.
func (s *Session) keepHeldCursors(ctx context.Context) error {
	s.closePortals(func(portal *Portal) bool { return !portal.hold })
	for _, portal := range s.portals {
		if err := portal.rows.ReadAhead(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) hasRunningCursor() bool {
	for _, portal := range s.portals {
		if portal.rows != nil && portal.rows.IsRunning() {
			return true
		}
	}
	return false
}

// Execute sends the client a portal's next rows: all of them when limit is zero. It reports whether it
// stopped at the limit. Knowing that a Sync comes next lets a lone write commit now, and be retried.
func (s *Session) Execute(portal *Portal, limit int64, syncFollows bool) (suspended bool, err error) {
	err = s.request(func(ctx context.Context) error {
		c := portal.call
		s.noteText(portal.source)
		switch {
		case portal.rows != nil:
		case c.statement == nil:
			s.client.Complete("")
			return nil
		case limit == 0 || portal.Columns == nil:
			portal.rows, c.isLast = &cursor.Cursor{}, syncFollows
			return s.runForClient(ctx, c)
		default:
			if err := s.start(ctx, portal); err != nil {
				return err
			}
		}
		resume := func() (err error) {
			suspended, err = s.resume(ctx, portal, limit)
			return err
		}
		if portal.run == nil {
			return resume()
		}
		err := s.observe(portal.run, resume)
		if !suspended {
			s.finishRun(portal, err)
		}
		return err
	})
	return suspended, err
}

// start readies a query to run as its rows are asked for. Any other statement runs to its end now.
func (s *Session) start(ctx context.Context, portal *Portal) (err error) {
	if _, isQuery := portal.call.statement.AST.(*ast.Query); !isQuery {
		rows := &collector{}
		portal.tag, err = s.run(ctx, portal.call, rows)
		portal.rows = cursor.Over(rows.Batch())
		return err
	}
	portal.run = s.beginRun(portal.call.statement.Text)
	err = s.observe(portal.run, func() error {
		t := s.newTask(ctx, portal.call.statement, portal.call.arguments)
		query, err := t.compileCall(portal.call)
		if err == nil {
			portal.rows = t.openCursor(query)
		}
		return err
	})
	if err != nil {
		s.finishRun(portal, err)
	}
	return err
}

func (s *Session) resume(ctx context.Context, portal *Portal, limit int64) (suspended bool, err error) {
	if err := s.checkNotFailed(nil); err != nil {
		return false, err
	}
	if portal.Columns == nil {
		return false, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the portal has already been run")
	}
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	if limit == 0 {
		limit = math.MaxInt64
	}
	s.client.Start(portal.Columns)
	rows, err := portal.rows.Forward(ctx, limit, s.client.Rows)
	if portal.run != nil {
		portal.run.Rows += rows
	}
	if err != nil || rows == limit {
		return err == nil, err
	}
	s.client.Complete(cmp.Or(portal.tag, countedTag("SELECT", rows)))
	return false, nil
}

// openCursor readies a query, which may outlive the task.
func (t *task) openCursor(query *compiled) *cursor.Cursor {
	lasting := *t
	lasting.arguments = supplied.Lasting(t.arguments)
	return cursor.Open(t.life, t.engine.memory.Open(), typesOf(query.columns), func(ctx context.Context, emit emitter) error {
		lasting.ctx = ctx
		_, err := query.run(&lasting, emit)
		return err
	})
}
