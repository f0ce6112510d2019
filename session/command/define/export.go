package define

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/export"
)

// Export writes a query's rows to a path, as the files of a table that is never created.
type Export struct {
	// Verb is the command tag without its count.
	Verb string
	ast.Storage
	Query       *ast.Query
	PartitionBy []string
	// IsFile says that the location names one file, and not a folder.
	IsFile bool
}

// InsertDirectory prepares INSERT OVERWRITE DIRECTORY, which writes Hive's text unless it is told otherwise.
func InsertDirectory(ctx context.Context, s *task.Session, statement *ast.InsertDirectory) (*task.Command, error) {
	command, err := Export{Verb: "INSERT 0", Storage: statement.Storage, Query: statement.Query}.Prepare(ctx, s)
	if err == nil {
		command.Writes = true
	}
	return command, err
}

// Prepare analyzes the export. As in PostgreSQL, a read-only transaction may run it.
func (e Export) Prepare(ctx context.Context, s *task.Session) (*task.Command, error) {
	a := s.Analyzer(ctx)
	result, err := a.Query(e.Query)
	if err != nil {
		return nil, err
	}
	command := &task.Command{Plan: result.Query, Parameters: a.Parameters()}
	command.Run = func(ctx context.Context, s *task.Session, _ task.Emit) (string, error) {
		rows, err := e.run(ctx, s, command.Plan)
		return fmt.Sprint(e.Verb, " ", rows), err
	}
	return command, nil
}

func (e Export) run(ctx context.Context, s *task.Session, query *plan.Query) (rows int64, err error) {
	d := &draft{s, &metastore.Object{Name: "export", Table: metastore.Table{Format: "textfile"}}}
	if query, err = e.declare(ctx, d, query); err != nil {
		return 0, err
	}
	job := export.Job{Table: d.table, Memory: s.Memory, Threads: s.Settings.Threads, Rows: func(write task.Emit) error {
		return s.Query(ctx, query, func(batch vector.Batch) error {
			rows += int64(batch.Len)
			return write(batch)
		})
	}}
	if e.IsFile {
		err = s.Store.Store.Exports.File(ctx, job)
	} else {
		err = s.Store.Store.Exports.Folder(ctx, job)
	}
	return rows, err
}

// declare fills in the table that the files would make, and returns the query of its rows.
func (e Export) declare(ctx context.Context, d *draft, query *plan.Query) (*plan.Query, error) {
	if err := d.setStorage(e.Storage, true); err != nil {
		return nil, err
	}
	named := *query
	if d.table.Table.Format == "textfile" { // Its files keep no names, so they need not differ.
		named.Names = slices.Clone(named.Names)
		for i, name := range named.Names {
			if slices.Contains(query.Names[:i], name) {
				named.Names[i] = fmt.Sprint(name, "#", i)
			}
		}
	}
	if _, err := d.addQueryColumns(&named, nil); err != nil {
		return nil, err
	}
	for _, name := range e.PartitionBy {
		if err := d.partitionBy(loosely(name)); err != nil {
			return nil, err
		}
	}
	a, values := d.Analyzer(ctx), make([]expr.Expr, len(query.Result))
	for i, column := range d.table.Columns {
		var err error
		if values[i], err = a.Assign(query.Result[i], catalog.Column{Name: column.Name, Type: column.Type.Type}); err != nil {
			return nil, err
		}
	}
	return write.WithResult(query, values), d.checkHasStoredColumn()
}
