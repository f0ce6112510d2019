package jdbc

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// writer is one statement's write. The first of a transaction begins the remote one, and sends rows as they come,
// while the statement reads through other connections. A later one's statement reads through the same
// connection, and must not see its own rows, so those wait in memory until it has finished.
type writer struct {
	table   *table
	request catalog.WriteRequest
	tx      *transaction
	// into is the table and its columns, as INSERT names them.
	into string

	// waiting and arena are set for a later writer, and savepoint once it has begun to send.
	waiting   []vector.Batch
	arena     *vector.Arena
	savepoint string
	// madeTable is set if the table was made outside the transaction.
	madeTable bool
}

// NewWriter implements [catalog.Writable].
func (t *table) NewWriter(ctx context.Context, request catalog.WriteRequest) (_ catalog.Writer, err error) {
	if t.relation.Name == nil || len(request.Ordinals) == 0 {
		return nil, sqlerr.Unsupported("writing to a remote query, or a remote row of only defaults,").WithHint("Name a table in option dbtable, and give a value.")
	}
	w := &writer{table: t, request: request, tx: t.held}
	if t.held != nil {
		w.arena = vector.NewArena(request.Memory)
		return w, nil
	}
	access := database.Write
	if request.Mode == catalog.Create {
		access = database.Create
	}
	if w.tx, err = t.begin(ctx, access); err != nil {
		return nil, err
	}
	if err := w.tx.use(func(conn database.Conn) error { return w.prepare(ctx, conn) }); err != nil {
		w.Abort()
		return nil, err
	}
	return w, nil
}

// prepare readies the table for the rows.
func (w *writer) prepare(ctx context.Context, conn database.Conn) error {
	t := w.table
	if w.request.Mode == catalog.Create {
		if err := w.create(ctx, conn); err != nil {
			return err
		}
	}
	description, err := t.describeOn(ctx, conn, t.relation)
	if err != nil {
		return err
	}
	if description.LacksTransactions {
		return t.Blame(sqlerr.Unsupported("writing to %s, whose storage engine has no transactions,", t.relation.SQL).WithHint("Use InnoDB."))
	}
	names := make([]string, len(w.request.Ordinals))
	for i, ordinal := range w.request.Ordinals {
		name := t.columns[ordinal].Name
		if position := find(description.Columns, name, nameOfColumn); position >= 0 {
			name = description.Columns[position].Name
		}
		names[i] = t.driver.Quote(name)
	}
	if w.into = t.relation.SQL + " (" + strings.Join(names, ", ") + ")"; w.request.Mode != catalog.Overwrite {
		return nil
	}
	return t.Call(ctx, func(ctx context.Context) error { return conn.Empty(ctx, t.relation) })
}

func (w *writer) create(ctx context.Context, conn database.Conn) error {
	t := w.table
	columns, err := withTypes(slices.Clone(t.columns), t.createTypes)
	if err != nil {
		return err
	}
	definitions := make([]string, len(columns))
	for i, column := range columns {
		typeName, ok := t.driver.TypeName(column.Type)
		if !ok {
			return t.Blame(sqlerr.Unsupported("column %q of type %s", column.Name, column.Type).WithHint("Cast it, or use to_json."))
		}
		definitions[i] = t.driver.Quote(column.Name) + " " + typeName
	}
	statement := fmt.Sprintf("CREATE TABLE %s (%s) %s", t.relation.SQL, strings.Join(definitions, ", "), t.createOptions)
	if t.driver.Features().TransactionalDDL {
		return t.exec(ctx, conn, statement)
	}
	err = t.execApart(ctx, statement)
	w.madeTable = err == nil
	return err
}

// execApart runs a statement on a connection of its own.
func (s *source) execApart(ctx context.Context, statement string) error {
	conn, err := s.connect(ctx, database.Write)
	if err != nil {
		return err
	}
	defer conn.Close()
	return s.exec(ctx, conn, statement)
}

func (w *writer) Write(ctx context.Context, batch vector.Batch) error {
	if w.arena != nil {
		w.waiting = append(w.waiting, batch.Clone(w.arena))
		return w.request.Memory.Err()
	}
	return w.send(ctx, batch)
}

func (w *writer) send(ctx context.Context, batch vector.Batch) error {
	return w.tx.use(func(conn database.Conn) error {
		return w.table.Call(ctx, func(ctx context.Context) error { return conn.Insert(ctx, w.into, batch) })
	})
}

func (w *writer) Finish(ctx context.Context) error {
	if w.arena == nil {
		return nil
	}
	defer w.dropWaiting()
	err := w.tx.use(func(conn database.Conn) error {
		w.tx.savepoints++
		savepoint := fmt.Sprint("write", w.tx.savepoints)
		if err := w.table.exec(ctx, conn, "SAVEPOINT "+savepoint); err != nil {
			return err
		}
		w.savepoint = savepoint
		return w.prepare(ctx, conn)
	})
	for i := 0; i < len(w.waiting) && err == nil; i++ {
		err = w.send(ctx, w.waiting[i])
	}
	return err
}

func (w *writer) dropWaiting() {
	if w.arena != nil {
		w.arena.Free()
	}
	w.waiting, w.arena = nil, nil
}

func (w *writer) isFirst() bool { return w.table.held == nil }

// Commit has nothing to do for a later writer, whose rows went with the first's.
func (w *writer) Commit(ctx context.Context) error {
	if !w.isFirst() {
		return nil
	}
	defer w.tx.conn.Close()
	err := w.tx.use(func(conn database.Conn) error { return w.table.Call(ctx, conn.Commit) })
	if sqlerr.Is(err, sqlerr.ConnectionFailure) || sqlerr.Is(err, sqlerr.QueryCanceled) {
		return w.table.Blame(sqlerr.New(sqlerr.StatementCompletionUnknown, "it is not known whether the write was committed").WithDetail("%s", err))
	}
	return err
}

func (w *writer) Abort() {
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if w.dropWaiting(); w.isFirst() {
		w.tx.conn.Close()
	} else if w.savepoint != "" {
		w.tx.rollBackTo(ctx, w.savepoint)
	}
	if w.madeTable {
		_ = w.table.execApart(ctx, "DROP TABLE "+w.table.relation.SQL) // At worst an empty table stays.
	}
}
