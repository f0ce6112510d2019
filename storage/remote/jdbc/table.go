package jdbc

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// table is a remote table or query, under the columns that we have on record for it.
type table struct {
	*source
	settings
	columns []catalog.Column
	// held, if set, is the remote transaction in which ours has written to the source.
	held *transaction
	// rows is the latest estimate. Nothing else of a description is kept, since the database may change at any time.
	rows atomic.Pointer[float64]
}

func (t *table) Columns() []catalog.Column { return t.columns }

func (t *table) newLink() *link { return &link{source: t.source, held: t.held} }

func (t *table) describe(ctx context.Context, connections *link) (description *database.Description, err error) {
	err = connections.use(ctx, func(conn database.Conn) (err error) {
		description, err = t.describeOn(ctx, conn, t.relation)
		return err
	})
	if err != nil {
		return nil, err
	}
	t.rows.Store(&description.Rows)
	if t.partition.column != "" {
		ranges, err := t.partition.ranges(ctx, t.driver, description.Columns)
		description.Ranges = func(int) []string { return ranges }
		return description, err
	}
	return description, nil
}

// Statistics implements [catalog.Estimator]. It asks only once, and leaves a failure for the scan to report.
func (t *table) Statistics(ctx context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	if t.rows.CompareAndSwap(nil, new(-1.0)) && t.held == nil && t.relation.Name != nil {
		connections := t.newLink()
		defer connections.Close()
		_, _ = t.describe(ctx, connections)
	}
	if rows := *t.rows.Load(); rows >= 0 {
		return catalog.Statistics{Rows: rows, Columns: make([]catalog.ColumnStatistics, len(request.Ordinals))}, nil
	}
	return catalog.Statistics{}, errors.ErrUnsupported
}

// Partner implements [federation.Table].
func (t *table) Partner(run *federation.Run, scan *plan.Scan) (federation.Partner, error) {
	connections := run.Link(t.login, func() federation.Link { return t.newLink() }).(*link)
	if connections.scans++; connections.scans > 1 {
		if err := connections.share(run.Scope.Context); err != nil {
			return nil, err
		}
	}
	return t.newPartner(run.Scope, connections, scan)
}

// Scan sends no filter. It serves when pushdown is off.
func (t *table) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	var source expr.ColumnSource
	whole := &plan.Scan{Table: t, Ordinals: request.Ordinals}
	request.Filters, request.Ordinals = nil, nil
	for i, ordinal := range whole.Ordinals {
		whole.Columns = append(whole.Columns, source.New(t.columns[ordinal].Name, t.columns[ordinal].Type))
		request.Ordinals = append(request.Ordinals, i)
	}
	connections := t.newLink()
	var opened catalog.Scan
	p, err := t.newPartner(eval.Scope{Context: ctx, Env: request.Env}, connections, whole)
	if err == nil {
		opened, err = p.Table(whole, whole.Columns).Scan(ctx, request)
	}
	if err != nil {
		connections.Close()
		return nil, err
	}
	return soleScan{opened, connections}, nil
}

// soleScan is a scan that has a link to itself.
type soleScan struct {
	catalog.Scan
	connections *link
}

func (s soleScan) Close() {
	s.Scan.Close()
	s.connections.Close()
}
