package jdbc

import (
	"context"
	"sync"

	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// link has the connections by which one query reads one source. It is safe for concurrent use.
type link struct {
	*source
	// held, if set, is the transaction that has written to the source. Its connection is then the only one.
	held *transaction
	// scans counts those of the query that have joined.
	scans int

	mutex sync.Mutex
	// idle connections are in a read-only transaction.
	idle []database.Conn
	// keeper holds the snapshot open, and runs nothing: a query that is cut short takes its connection with it.
	keeper   database.Conn
	snapshot string
}

// use lends a connection for as long as some work takes.
func (l *link) use(ctx context.Context, work func(database.Conn) error) error {
	if l.held != nil {
		return l.held.use(work)
	}
	conn, err := l.take(ctx)
	if err != nil {
		return err
	}
	if err := work(conn); err != nil {
		conn.Close()
		return err
	}
	l.giveBack(conn)
	return nil
}

// take returns a connection for the caller to give back or close.
func (l *link) take(ctx context.Context) (conn database.Conn, err error) {
	l.mutex.Lock()
	if last := len(l.idle) - 1; last >= 0 {
		conn, l.idle = l.idle[last], l.idle[:last]
	}
	snapshot := l.snapshot
	if l.mutex.Unlock(); conn != nil {
		return conn, nil
	}
	if conn, err = l.connect(ctx, database.Read); err != nil {
		return nil, err
	}
	if err := l.Call(ctx, func(ctx context.Context) error { return conn.BeginRead(ctx, snapshot) }); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (l *link) giveBack(conn database.Conn) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.idle = append(l.idle, conn)
}

// share makes all later connections see one snapshot, if the database can. It is called before they are needed.
func (l *link) share(ctx context.Context) error {
	if l.held != nil || l.keeper != nil {
		return nil
	}
	conn, err := l.take(ctx)
	if err != nil {
		return err
	}
	var snapshot string
	err = l.Call(ctx, func(ctx context.Context) (err error) {
		snapshot, err = conn.ShareSnapshot(ctx)
		return err
	})
	if snapshot == "" {
		l.giveBack(conn)
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.keeper, l.snapshot = conn, snapshot
	return nil
}

func (l *link) Close() {
	for _, conn := range l.idle {
		conn.Close()
	}
	if l.keeper != nil {
		l.keeper.Close()
	}
}
