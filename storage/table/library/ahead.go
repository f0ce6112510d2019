package library

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// aheadTable is a remote external table that is being listed for one statement while that is planned.
// So a query of many such tables waits for one request's time, and not for each in turn.
type aheadTable struct {
	*wideTable
	library *Library

	// done is closed when the fields after it are set.
	done   chan struct{}
	listed *table.Table
	err    error
}

func (l *Library) openAhead(ctx context.Context, entry *warehouse.Entry) *aheadTable {
	t := &aheadTable{wideTable: &wideTable{Shape: l.definitionOf(entry).shape, entry: entry}, library: l, done: make(chan struct{})}
	t.open = func(ctx context.Context, _ catalog.ScanRequest, _ listing.Choice) (*table.Table, error) {
		return t.await(ctx)
	}
	go func() {
		defer close(t.done)
		defer sqlerr.Recover(&t.err)
		t.listed, t.err = l.Open(ctx, entry)
	}()
	return t
}

func (t *aheadTable) await(ctx context.Context) (*table.Table, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-t.done:
	}
	if sqlerr.Is(t.err, sqlerr.QueryCanceled) { // A statement may be planned in one of a client's requests, and run in another.
		return t.library.Open(ctx, t.entry)
	}
	return t.listed, t.err
}

// Statistics goes by the listing before, if there was one, since an estimate need not be fresh.
func (t *aheadTable) Statistics(ctx context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	listed, err := t.library.definitionOf(t.entry).listing.last(), error(nil)
	if listed == nil {
		listed, err = t.await(ctx)
	}
	if err != nil {
		return catalog.Statistics{}, err
	}
	return listed.Statistics(ctx, request)
}

// Pin is [table.Table.Pin]. A table that could not be listed has nothing to pin.
func (t *aheadTable) Pin(pinned bool) {
	if <-t.done; t.err == nil {
		t.listed.Pin(pinned)
	}
}

// WithFileNames implements [catalog.FileNamer].
func (t *aheadTable) WithFileNames() catalog.Table { return unlistedWithFileNames{t, t} }

// WithFileNames implements [catalog.FileNamer].
func (t *wideTable) WithFileNames() catalog.Table { return unlistedWithFileNames{t, t} }

// unlistedWithFileNames is [table.Table.WithFileNames] for a table whose files are not known yet.
type unlistedWithFileNames struct {
	catalog.Table
	catalog.Estimator
}

func (t unlistedWithFileNames) Columns() []catalog.Column {
	return table.ColumnsWithFileNames(t.Table.Columns())
}
