package define

import (
	"cmp"
	"context"
	"fmt"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CreateStream prepares CREATE STREAMING TABLE or CREATE MATERIALIZED VIEW.
func CreateStream(statement *ast.CreateStream) *task.Command {
	return &task.Command{Writes: true, Run: func(ctx context.Context, s *task.Session, _ task.Emit) (string, error) {
		entry, err := createStream(ctx, s, statement)
		switch {
		case !statement.Materialized:
			return "CREATE STREAMING TABLE", err
		case entry == nil || err != nil || statement.Table.WithNoData:
			return "CREATE MATERIALIZED VIEW", err
		}
		return fmt.Sprint("SELECT ", s.Store.Entry(entry.ID).Rows()), nil
	}}
}

// createStream returns nil if there was one already.
func createStream(ctx context.Context, s *task.Session, statement *ast.CreateStream) (*warehouse.Entry, error) {
	table, err := newObject(s, metastore.KindTable, statement.Table.Name, ast.Permanent)
	if err != nil {
		return nil, err
	}
	if old := rival(s, table); old != nil && old.IsMaintained() && old.Stream.Materialized == statement.Materialized {
		if statement.OrRefresh && old.View.SQL == s.SQL(statement.Text) {
			return nil, refreshAsDeclared(ctx, &draft{s, old.Clone()}, statement)
		} else if statement.OrRefresh {
			return nil, sqlerr.New(sqlerr.DuplicateTable, "%s %q already exists, with another query", old.KindName(), old.Name).
				WithHint("Drop it, or use CREATE OR REPLACE. Either starts over from what the sources hold now.")
		} else if statement.Table.OrReplace {
			s.Store.Drop(old.ID)
			succeed(table, old)
		}
	}
	if err := checkNameIsFree(s, table); err != nil {
		return nil, unlessExists(s, statement.Table.IfNotExists, err)
	}
	d := &draft{s, table}
	if err := d.declareStream(ctx, statement); err != nil {
		return nil, err
	}
	entry, err := d.put(ctx)
	switch {
	case err != nil:
		return nil, err
	case statement.Table.WithNoData:
		stream.Unpopulate(s, entry.ID)
		return entry, nil
	case entry.Stream.Trigger == metastore.OnRequest:
		return entry, stream.Refresh(ctx, s, entry.ID, false)
	}
	return entry, stream.Start(ctx, s, entry.ID)
}

func refreshAsDeclared(ctx context.Context, d *draft, statement *ast.CreateStream) error {
	d.Store.Hold(d.table.ID)
	d.table.Properties = withOptions(d.table.Properties, statement.Table.Properties)
	if statement.Trigger != nil {
		d.setTrigger(*statement.Trigger)
	}
	if err := d.save(ctx, nil); err != nil {
		return err
	}
	return stream.Refresh(ctx, d.Session, d.table.ID, false)
}

func (d *draft) declareStream(ctx context.Context, statement *ast.CreateStream) error {
	seen := &binder{store: d.Store}
	a, result, err := stream.Analyze(ctx, d.Session, statement.Table.Query, func(names catalog.Catalog) catalog.Catalog {
		seen.Catalog = published{names}
		return seen
	})
	if err != nil {
		return err
	}
	if len(a.Parameters()) > 0 {
		return sqlerr.New(sqlerr.UndefinedParameter, "a stored query cannot have parameters")
	}
	if _, err := d.declare(ctx, statement.Table, result.Query); err != nil {
		return err
	}
	d.table.View = metastore.Body{SQL: d.SQL(statement.Text), SearchPath: d.Store.SearchPath(), Bindings: seen.bindings}
	d.table.Stream = metastore.Stream{Materialized: statement.Materialized, Settings: map[string]string{}}
	for _, name := range []string{"TimeZone", "spark.sql.ansi.enabled"} {
		value, _ := d.Settings.Get(name)
		d.table.Stream.Settings[name] = value.Text
	}
	if east, isFixed := datetime.ZoneOf(d.Settings.TimeZone).FixedOffset(); isFixed && east != 0 {
		d.table.Stream.Settings["TimeZone"] = fmt.Sprint(float64(east) / types.MicrosPerHour) // The dialects read '+02:00' with opposite signs.
	}
	d.setTrigger(*cmp.Or(statement.Trigger, &ast.Trigger{OnRequest: statement.Materialized}))
	return d.checkStream()
}

func (d *draft) checkStream() error {
	switch stored := d.table.Table; {
	case d.table.Temporary || d.readsTemporary():
		return sqlerr.Unsupported("a %s that is temporary or reads a temporary table", d.table.KindName()).WithHint("It outlasts the session.")
	case d.table.IsExternal() || stored.Format != "parquet" || stored.Buckets.Count > 0:
		return sqlerr.Unsupported("a %s that is not a managed Parquet table without buckets", d.table.KindName())
	case d.FindColumn(d.table.Columns, loosely(metastore.GroupColumn.Name)) >= 0:
		return sqlerr.New(sqlerr.ReservedName, "the column name %q is reserved in a %s", metastore.GroupColumn.Name, d.table.KindName())
	}
	return nil
}

func (d *draft) setTrigger(trigger ast.Trigger) {
	if d.table.Stream.Trigger, d.table.Stream.Every = metastore.OnArrival, trigger.Every; trigger.OnRequest {
		d.table.Stream.Trigger = metastore.OnRequest
	}
}

// alterStream makes a change that only a table with a stream takes, and refuses those that only others do.
func (d *draft) alterStream(ctx context.Context, action ast.Action) error {
	switch action := action.(type) {
	case *ast.SetTrigger:
		d.setTrigger(action.Trigger)
		return d.save(ctx, nil)
	case *ast.SetPaused:
		d.table.Stream.Paused = action.Paused
		if err := d.save(ctx, nil); err != nil || action.Paused || d.table.Stream.Trigger != metastore.OnRequest {
			return err
		}
		return stream.Refresh(ctx, d.Session, d.table.ID, false)
	}
	return sqlerr.New(sqlerr.WrongObjectType, "the columns and rows of %s %q come from its query", d.table.KindName(), d.table.Name).
		WithHint("Replace it with CREATE OR REPLACE.")
}

// RefreshStream runs REFRESH STREAMING TABLE or REFRESH MATERIALIZED VIEW.
func RefreshStream(ctx context.Context, s *task.Session, statement *ast.RefreshStream) error {
	entry, err := find(s, statement.Kind, statement.Name, nil)
	if err != nil {
		return err
	}
	if statement.WithNoData {
		stream.Unpopulate(s, entry.ID)
		return nil
	}
	return stream.Refresh(ctx, s, entry.ID, statement.Full)
}

// isOfKind reports whether a statement about some kind of object takes a table or a view.
func isOfKind(relation *warehouse.Entry, kind ast.ObjectKind) bool {
	switch kind {
	case ast.ViewObject:
		return relation.Kind == metastore.KindView
	case ast.StreamObject:
		return relation.IsMaintained()
	case ast.MaterializedViewObject:
		return relation.Stream.Materialized
	}
	return relation.Kind == metastore.KindTable && !relation.Stream.Materialized
}
