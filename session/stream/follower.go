package stream

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/coerce"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/feed"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// follower keeps a table's feeds open from one micro-batch to the next.
type follower struct {
	id metastore.ID
	// notify, if not nil, is called when a feed may have something new.
	notify func()
	// isForced has the next micro-batch start over, even if that loses rows.
	isForced bool
	// isContinuing marks the micro-batches of a refresh after its first. They leave a change to a static
	// table for the next refresh, or one that never stands still would keep this one from ending.
	isContinuing bool

	feeds []feed.Source
	// The feeds are at progress, and were made for sources that had those definitions.
	progress *metastore.Progress
	tables   []*metastore.Object
}

// A look says how hard a micro-batch searches for new rows.
type look uint8

const (
	notAtAll look = iota
	quickly
	thoroughly
)

func (f *follower) close() {
	for _, source := range f.feeds {
		source.Close()
	}
	f.feeds, f.progress, f.tables = nil, nil, nil
}

// begin analyzes the table's query, and looks at its sources.
func (f *follower) begin(ctx context.Context, s *task.Session, look look) (_ *batch, err error) {
	b := &batch{ctx: ctx, follower: f, entry: s.Store.Entry(f.id)}
	if b.Session, err = s.AsOwnerOf(b.entry.Object); err != nil {
		return nil, err
	}
	if b.entry.Stream.Materialized {
		err = b.analyzeView()
	} else {
		err = b.analyze(0, true)
	}
	if err == nil {
		err = f.attach(b)
	}
	for i := 0; i < len(f.feeds) && err == nil && look != notAtAll; i++ {
		err = f.feeds[i].Look(ctx, look == thoroughly)
	}
	return b, err
}

// attach makes the feeds anew, unless they are where the transaction says that the stream is.
func (f *follower) attach(b *batch) error {
	var tables []*metastore.Object
	for _, source := range b.inputs.sources {
		tables = append(tables, cmp.Or(source.table, b.entry).Object)
	}
	if f.progress != b.entry.Progress || !slices.Equal(f.tables, tables) {
		f.close()
		for _, source := range b.inputs.sources {
			opened, err := source.open(b.ctx, f.notify)
			if err != nil {
				return err
			}
			f.feeds = append(f.feeds, opened)
		}
		f.progress, f.tables = b.entry.Progress, tables
	}
	for i, source := range b.inputs.sources {
		if appends, ok := f.feeds[i].(*feed.Table); ok {
			rows, err := b.Tables().Open(b.ctx, source.table)
			if err != nil {
				return err
			}
			appends.Show(b.Store.Transaction.Transaction, source.table.ID, rows)
		}
	}
	return nil
}

// analyze reads the stored query.
func (b *batch) analyze(driver metastore.ID, isIncremental bool) error {
	read, options := parse.StreamingQuery, parse.Options{Dialect: b.Dialect(), DialectWasSet: true}
	if b.entry.Stream.Materialized {
		read = parse.Query
	}
	syntax, err := read(b.entry.View.Text, options)
	if err != nil {
		return err
	}
	b.inputs = newInputs(b.Session, b.entry)
	b.inputs.driver = driver
	b.analyzer = b.inputs.analyzer(b.ctx, func(owners catalog.Catalog) catalog.Catalog { return b.Store.ScopeOf(b.entry, owners) }, isIncremental)
	result, err := b.analyzer.Query(syntax)
	if err != nil {
		return sqlerr.Unplaced(err) // The position is in the stored text.
	}
	if b.query = result.Query; !slices.EqualFunc(b.query.Result, b.entry.Columns, fits) {
		return sqlerr.New(sqlerr.InvalidObjectDefinition, "the query of %q no longer gives the columns that it was made with", b.entry.Name).
			WithHint("Drop it, and create it again.")
	}
	if slices.ContainsFunc(b.inputs.entries, func(input *warehouse.Entry) bool { return input.ID == b.entry.ID }) {
		return sqlerr.New(sqlerr.InvalidObjectDefinition, "%q would read itself", b.entry.Name)
	}
	return nil
}

func fits(output *expr.Column, column metastore.Column) bool {
	return coerce.KeepsFields(output.Type(), column.Type.Type)
}

// analyzeView reads a materialized view's largest table as a stream, if its query allows that at a small cost in state.
func (b *batch) analyzeView() error {
	if err := b.analyze(0, false); err != nil {
		return err
	}
	whole := *b
	if driver := b.chooseDriver(); driver != 0 && b.analyze(driver, true) == nil {
		if plan, err := b.cut(); err == nil && !plan.KeepsRows {
			return nil
		}
	}
	*b = whole
	b.isWhole = true
	return nil
}

// chooseDriver keeps to an earlier choice. It returns zero if there is nothing to choose.
func (b *batch) chooseDriver() (driver metastore.ID) {
	if b.inputs.hasOpaque {
		return 0
	}
	var largest int64
	for _, input := range b.inputs.entries {
		if input.Kind != metastore.KindTable || input.IsExternal() || input.Progress != nil && input.Progress.IsUnpopulated {
			continue
		}
		if progress := b.entry.Progress; progress != nil && len(progress.Sources) > 0 && progress.Sources[0].Table == input.ID && progress.Sources[0].Rows > 0 {
			return input.ID
		}
		if rows := input.Rows(); driver == 0 || rows > largest {
			driver, largest = input.ID, rows
		}
	}
	return driver
}
