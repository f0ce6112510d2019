package command

import (
	"context"

	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// repair has nothing to do for an external table, whose folder is listed for every statement.
func repair(ctx context.Context, s *Session, statement *ast.Repair) error {
	entry, err := s.Table(statement.Table)
	if err != nil {
		return err
	}
	if entry.Table.DeclaredOnly {
		return s.Edit(entry).Repair(ctx, statement.Add, statement.Drop)
	}
	return adopt(ctx, s, entry, statement.Add, statement.Drop)
}

func refresh(ctx context.Context, s *Session, statement *ast.Refresh) error {
	if statement.Table == nil {
		return nil // Nothing that is cached of a path can be stale.
	}
	entry, err := s.Relation(statement.Table)
	if err != nil {
		return err
	}
	if entry.IsConnected() {
		return define.Reconnect(ctx, s, entry)
	}
	return adopt(ctx, s, entry, true, false)
}

// adopt takes in what someone else did to a managed table's folder, unless its rows come from a query.
func adopt(ctx context.Context, s *Session, entry *warehouse.Entry, adds, drops bool) error {
	if entry.IsMaintained() {
		return nil
	}
	intake, err := s.Edit(entry).Adopt(ctx, adds, drops)
	if err != nil {
		return err
	}
	if intake.Forgotten > 0 {
		s.Notify("table %q lost the rows of %d files that were removed from its folder", entry.Name, intake.Forgotten)
	}
	if intake.Replaced > 0 {
		s.Notify("table %q took in %d files that were replaced in its folder", entry.Name, intake.Replaced)
	}
	if intake.Strays > 0 {
		s.Notify("table %q took in %d files that were put in its folder", entry.Name, intake.Strays)
	} else if intake.Replaced == 0 {
		return nil
	}
	return write.Validate(ctx, s, s.Store.Entry(entry.ID))
}

func optimize(ctx context.Context, s *Session, statement *ast.Optimize) error {
	entry, err := s.ManagedTable(statement.Table, "OPTIMIZE")
	if err != nil {
		return err
	}
	if entry.IsMaintained() {
		s.Store.Hold(entry.ID)
	}
	return s.Edit(entry).Compact(ctx)
}

// analyze only checks its names: statistics are gathered as rows are written or first read.
func analyze(ctx context.Context, s *Session, statement *ast.Analyze) error {
	if statement.Schema != nil {
		if _, err := s.Schema(statement.Schema); err != nil {
			return err
		}
	}
	for _, name := range statement.Tables {
		entry, err := s.Relation(name)
		if err != nil {
			return err
		}
		if _, err := s.Columns(entry.Object, statement.Columns); err != nil {
			return err
		}
		if _, err := s.Partition(ctx, entry.Object, statement.Partition); err != nil {
			return err
		}
	}
	return nil
}

// cache pins a table's columns in the column cache or, for a view, those of the tables under it.
func cache(ctx context.Context, s *Session, statement *ast.Cache) error {
	if statement.Query != nil {
		view := &ast.CreateView{Name: statement.Table, Persistence: ast.Temporary, Query: statement.Query, Text: statement.Text}
		if err := define.CreateView(ctx, s, view); err != nil {
			return err
		}
	}
	query, err := pin(ctx, s, statement.Table, true)
	if err != nil || statement.Lazy {
		return err
	}
	return s.Query(ctx, query, func(vector.Batch) error { return nil })
}

func uncache(ctx context.Context, s *Session, statement *ast.Uncache) error {
	if statement.Table == nil {
		s.Tables().ClearCache()
		return nil
	}
	if statement.IfExists && s.Store.Find(s.Name(statement.Table)) == nil {
		return nil
	}
	_, err := pin(ctx, s, statement.Table, false)
	return err
}

// pin pins or unpins the tables that a relation reads, and returns a query of all its rows.
func pin(ctx context.Context, s *Session, name ast.Name, pinned bool) (*plan.Query, error) {
	result, err := s.Analyzer(ctx).Query(task.SelectAll(name))
	if err != nil {
		return nil, err
	}
	plan.Walk(result.Root, func(node plan.Node) bool {
		if scan, ok := node.(*plan.Scan); ok {
			if files, ok := scan.Table.(interface{ Pin(bool) }); ok {
				files.Pin(pinned)
			}
		}
		return true
	})
	return result.Query, nil
}
