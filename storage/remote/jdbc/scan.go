package jdbc

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// scan has a query for each morsel.
type scan struct {
	connections *link
	request     catalog.ScanRequest
	queries     []string
	// sent are the types that the driver gives, and wanted those of the table.
	sent, wanted []types.Type
}

func (s *scan) Morsels() int { return len(s.queries) }
func (s *scan) Close()       {}

func (s *scan) NewReader() catalog.Reader {
	return &reader{scan: s, arena: vector.NewArena(s.request.Memory), kept: vector.NewArena(s.request.Memory)}
}

// cursor is a query that is running.
type cursor struct {
	*remote.Exchange
	rows database.Rows
}

func (s *scan) start(ctx context.Context, conn database.Conn, morsel int) (*cursor, error) {
	c := &cursor{Exchange: s.connections.Begin(ctx)}
	err := c.Wait(func(ctx context.Context) (err error) {
		c.rows, err = conn.Query(ctx, s.queries[morsel], s.sent)
		return err
	})
	if err != nil {
		c.End()
		return nil, err
	}
	return c, nil
}

func (s *scan) next(c *cursor, arena *vector.Arena) (batch vector.Batch, err error) {
	err = c.Wait(func(ctx context.Context) (err error) {
		batch, err = c.rows.Next(database.NewScope(ctx, arena), s.request.BatchSize)
		// A column that was declared with another type is cast to it, under the session's time zone.
		declared := eval.Scope{Context: ctx, Env: &function.Env{Dialect: types.Postgres, Zone: s.request.Env.Zone}, Arena: arena}
		for i := 0; i < len(batch.Columns) && err == nil; i++ {
			batch.Columns[i], err = database.Convert(declared, batch.Columns[i], s.wanted[i])
		}
		return err
	})
	return batch, err
}

// close cancels a query that has rows left, after which its connection is of no use.
func (c *cursor) close(isAtEnd bool) {
	if !isAtEnd {
		c.End()
	}
	c.rows.Close()
	c.End()
}

type reader struct {
	*scan
	arena   *vector.Arena
	current vector.Batch
	// conn and cursor are set while a query has rows to send.
	conn   database.Conn
	cursor *cursor
	// batches, which live in kept, are the rows left of a query that was read at once.
	batches []vector.Batch
	kept    *vector.Arena
}

func (r *reader) Open(ctx context.Context, morsel int) (err error) {
	if r.abandon(); r.connections.held != nil {
		return r.connections.use(ctx, func(conn database.Conn) error { return r.readAll(ctx, conn, morsel) })
	}
	if r.conn, err = r.connections.take(ctx); err != nil {
		return err
	}
	r.cursor, err = r.start(ctx, r.conn, morsel)
	return err
}

// readAll reads through the connection of a transaction, which other scans need too, and which must outlast a LIMIT.
func (r *reader) readAll(ctx context.Context, conn database.Conn, morsel int) error {
	c, err := r.start(ctx, conn, morsel)
	if err != nil {
		return err
	}
	for {
		r.arena.Reset()
		batch, err := r.next(c, r.arena)
		if err == nil {
			err = r.request.Memory.Err()
		}
		if err != nil || batch.Len == 0 {
			c.close(err == nil)
			return err
		}
		r.batches = append(r.batches, batch.Clone(r.kept))
	}
}

func (r *reader) Next() (rows int, err error) {
	r.current = vector.Batch{}
	if len(r.batches) > 0 {
		r.current, r.batches = r.batches[0], r.batches[1:]
	}
	if r.cursor == nil {
		return r.current.Len, nil
	}
	r.arena.Reset()
	if r.current, err = r.next(r.cursor, r.arena); err == nil && r.current.Len == 0 {
		r.cursor.close(true)
		r.connections.giveBack(r.conn)
		r.conn, r.cursor = nil, nil
	}
	return r.current.Len, err
}

func (r *reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	return rows.Apply(a, r.current.Columns[r.request.Ordinals[i]]), nil
}

func (r *reader) abandon() {
	if r.cursor != nil {
		r.cursor.close(false)
	}
	if r.conn != nil {
		r.conn.Close()
	}
	r.conn, r.cursor, r.batches = nil, nil, nil
}

func (r *reader) Close() {
	r.abandon()
	r.arena.Free()
	r.kept.Free()
}
