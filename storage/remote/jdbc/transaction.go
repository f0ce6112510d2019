package jdbc

import (
	"context"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// transaction is the remote transaction of all that one of ours writes to a source.
type transaction struct {
	*source
	mutex sync.Mutex
	conn  database.Conn
	// lost is set when a failure has left the transaction in an unknown state. Nothing of it commits then.
	lost bool
	// savepoints counts those that have been made.
	savepoints int
}

func (s *source) begin(ctx context.Context, access database.Access) (*transaction, error) {
	conn, err := s.connect(ctx, access)
	if err != nil {
		return nil, err
	}
	if err := s.Call(ctx, conn.BeginWrite); err != nil {
		conn.Close()
		return nil, err
	}
	return &transaction{source: s, conn: conn}, nil
}

// heldBy returns the transaction in which some writers have written to the source, or nil.
func (s *source) heldBy(writers []catalog.Writer) (held *transaction, err error) {
	for _, earlier := range writers {
		w, ok := earlier.(*writer)
		switch {
		case !ok || w.table.Name != s.Name:
		case w.table.login != s.login || held != nil && held != w.tx: // It would miss those rows, and might wait for their locks.
			return nil, s.Blame(sqlerr.Unsupported("a second connection to a database that this transaction has written to").
				WithHint("Commit first, or give the tables the same URL and user."))
		default:
			held = w.tx
		}
	}
	return held, nil
}

// use lends the connection for as long as some work takes.
func (t *transaction) use(work func(database.Conn) error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.lost {
		return t.Blame(sqlerr.New(sqlerr.InFailedSQLTransaction, "the remote transaction was lost to an earlier failure").WithHint("Roll back."))
	}
	err := work(t.conn)
	t.lost = err != nil
	return err
}

// rollBackTo undoes a failure too, if the connection has survived it.
func (t *transaction) rollBackTo(ctx context.Context, savepoint string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.lost = t.exec(ctx, t.conn, "ROLLBACK TO SAVEPOINT "+savepoint) != nil
}
