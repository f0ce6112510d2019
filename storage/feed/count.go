package feed

import (
	"context"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/storage/table"
)

// counting returns an increment of files, whose rows are counted as they are read.
func counting(files *table.Table) *Increment {
	const usualRowSize = 16
	_, bytes := files.Size()
	counted := &countedTable{Table: files.WithFileNames()}
	return &Increment{Table: counted, Estimate: bytes / usualRowSize, Rows: counted.rows.Load}
}

type countedTable struct {
	catalog.Table
	// rows are those of the latest scan.
	rows atomic.Int64
}

// Scan skips nothing, so that the count is of all rows.
func (t *countedTable) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	request.Filters, request.UseCache = nil, false
	t.rows.Store(0)
	scan, err := t.Table.Scan(ctx, request)
	return countedScan{scan, &t.rows}, err
}

type countedScan struct {
	catalog.Scan
	rows *atomic.Int64
}

func (s countedScan) NewReader() catalog.Reader { return countedReader{s.Scan.NewReader(), s.rows} }

type countedReader struct {
	catalog.Reader
	rows *atomic.Int64
}

func (r countedReader) Next() (int, error) {
	n, err := r.Reader.Next()
	r.rows.Add(int64(n))
	return n, err
}
