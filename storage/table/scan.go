package table

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/parallel"
)

const (
	// morselRows is how many rows of small parts are put together in one morsel.
	morselRows = 64 << 10
	// partCost is the number of rows that take as long to read as it takes to start on a part.
	partCost = 256
)

// scan is one pass over a table.
type scan struct {
	*Table
	request catalog.ScanRequest
	values  vector.Batch // Of the partitions.
	// wanted are the request's columns that files hold, and slots each request column's place among them, or -1.
	wanted []format.Column
	slots  []int
	// only, if not nil, has the rows to give.
	only *RowSet
	// point may be nil.
	point *point

	parts []part
	// starts has the index in parts at which each morsel begins.
	starts []int
	weight int
	// buffer is nil unless some file is remote.
	buffer *fetch.Buffer
}

// part is some rows that are read in one go.
type part struct {
	// source numbers a file or, after the files, a gathered batch.
	source int
	// file is nil for a gathered batch.
	file     *openFile
	index    int
	firstRow int64
	// only, unless it is empty, has the rows to read. It begins and ends between batches.
	only rowRange
	// found, if not nil, has the only rows that may pass the filters, numbered in the file.
	found []int64
}

type openFile struct {
	projection format.Projection
	parts      []format.Part
}

// Scan implements [catalog.Table].
func (t *Table) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	t.tendCache()
	return t.scanSources(ctx, request, func(int) bool { return true })
}

// scanSources scans the files and gathered batches whose numbers pass a test.
func (t *Table) scanSources(ctx context.Context, request catalog.ScanRequest, isWanted func(source int) bool) (*scan, error) {
	s, files, err := t.prune(ctx, request, isWanted)
	if err != nil {
		return nil, err
	}
	if err := s.addFiles(ctx, files); err != nil {
		s.Close()
		return nil, err
	}
	for i, batch := range t.Gathered {
		if source := len(t.Files) + i; isWanted(source) && s.batchMayPass(batch) {
			s.add(part{source: source}, batch.Len)
		}
	}
	s.joinMorsels()
	s.cutLastMorsels()
	return s, nil
}

// prune returns a scan that has no parts yet, and the files that it would have to open.
func (t *Table) prune(ctx context.Context, request catalog.ScanRequest, isWanted func(source int) bool) (s *scan, files []int, err error) {
	values, err := t.keys()
	if err != nil {
		return nil, nil, err
	}
	s = &scan{Table: t, request: request, values: values, slots: make([]int, len(request.Ordinals)), wanted: make([]format.Column, 0, len(request.Ordinals))}
	for i, ordinal := range request.Ordinals {
		if s.slots[i] = -1; t.IsStored(ordinal) {
			s.slots[i], s.wanted = len(s.wanted), append(s.wanted, t.Stored[ordinal])
		}
	}
	kept := t.KeptPartitions(ctx, request, values)
	for file := range t.Files {
		if kept[t.PartitionOf[file]] && isWanted(file) && s.fileMayPass(file) {
			files = append(files, file)
		}
	}
	return s, files, nil
}

func (s *scan) addFiles(ctx context.Context, files []int) error {
	files, found, err := s.lookUpAll(ctx, files)
	if err != nil {
		return err
	}
	opened := make([]openFile, len(files))
	if slices.ContainsFunc(files, func(file int) bool { return s.Files[file].isRemote() }) {
		s.buffer = fetch.NewBuffer(ctx, s.request.Memory)
	}
	passing := make([][]int, len(files))
	err = parallel.On(ctx, s.buffer != nil, len(files), s.filesInRun(files), func(i int) error {
		file, err := s.open(s.buffer, s.Files[files[i]])
		if s.Skips.Covers(err) {
			s.remark(files[i], SkipNotice(err))
			return nil
		} else if err != nil {
			return err
		}
		opened[i].parts = file.Parts()
		if opened[i].projection, err = file.Project(s.wanted); err == nil && found[files[i]] == nil {
			passing[i] = s.passingParts(files[i], &opened[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, source := range files {
		file := &opened[i]
		if rows := found[source]; rows != nil {
			s.addFound(source, file, rows)
		}
		for _, index := range passing[i] {
			whole := part{source: source, file: file, index: index, firstRow: file.parts[index].FirstRow}
			s.add(whole, file.parts[index].Rows)
			s.noteSearched(whole, file.parts[index].Rows)
		}
	}
	return nil
}

// filesInRun is how many files are worth waking a thread to open. Larger ones have more parts to rule out.
func (s *scan) filesInRun(files []int) int {
	const mostFiles, mostBytes = 16, 256 << 20
	var bytes int64
	for _, file := range files {
		bytes += s.Files[file].Size
	}
	return max(min(mostFiles, int(mostBytes*int64(len(files))/max(bytes, 1))), 1)
}

func (s *scan) add(p part, rows int) {
	if s.weight += rows + partCost; len(s.parts) == 0 || s.weight > morselRows {
		s.starts, s.weight = append(s.starts, len(s.parts)), rows+partCost
	}
	s.parts = append(s.parts, p)
}

func (s *scan) Morsels() int { return len(s.starts) }

func (s *scan) NewReader() catalog.Reader { return s.newReader(nil) }

func (s *scan) Close() { s.buffer.Close() }

// Read passes some columns of the table to visit, in order and on the caller's goroutine. The
// filters are given a column's position plus one as its ID, and only skip rows.
func (t *Table) Read(ctx context.Context, ordinals []int, filters []expr.Expr, account *memory.Account, visit func(vector.Batch) error) error {
	return t.ReadSources(ctx, readRequest(ordinals, filters, account), func(int) bool { return true }, visit)
}

func readRequest(ordinals []int, filters []expr.Expr, account *memory.Account) catalog.ScanRequest {
	request := catalog.ScanRequest{Ordinals: ordinals, Filters: filters, BatchSize: vector.DefaultBatchSize, UseCache: true, Memory: account}
	for _, ordinal := range ordinals {
		request.Columns = append(request.Columns, &expr.Column{ID: expr.ColumnID(ordinal + 1)})
	}
	return request
}

// ReadSources is [Table.Read] of the sources whose numbers pass a test.
func (t *Table) ReadSources(ctx context.Context, request catalog.ScanRequest, isWanted func(source int) bool, visit func(vector.Batch) error) error {
	s, err := t.scanSources(ctx, request, isWanted)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.drain(ctx, s.parts, visit)
}

// drain reads some of the scan's parts, with every column of each batch.
func (s *scan) drain(ctx context.Context, parts []part, visit func(vector.Batch) error) error {
	r := s.newReader(parts)
	defer r.Close()
	a := vector.NewArena(s.request.Memory)
	defer a.Free()
	for ; ctx.Err() == nil; a.Reset() {
		rows, err := r.Next()
		if err != nil || rows == 0 {
			return err
		}
		batch := vector.Batch{Len: rows, Columns: a.Vectors(len(s.slots))}
		for i := range batch.Columns {
			if batch.Columns[i], err = r.Column(a, i, vector.Selection{}); err != nil {
				return err
			}
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// WholeRows asks for every column, for rewriting: what is read then is not worth caching.
func (t *Table) WholeRows(account *memory.Account) catalog.ScanRequest {
	return catalog.ScanRequest{Ordinals: t.allOrdinals(), BatchSize: vector.DefaultBatchSize, Memory: account}
}

// ReadAll is [Table.Read] of every column and row.
func (t *Table) ReadAll(ctx context.Context, account *memory.Account, visit func(vector.Batch) error) error {
	return t.ReadSources(ctx, t.WholeRows(account), func(int) bool { return true }, visit)
}

// Volume implements [catalog.Pruned]. A file's parts count as equally large.
func (s *scan) Volume() (kept, skipped int64) {
	var bytes float64
	for _, p := range s.parts {
		if p.file != nil {
			bytes += float64(s.Files[p.source].Size) / float64(len(p.file.parts))
		}
	}
	_, total := s.Size()
	kept = min(int64(bytes+0.5), total)
	return kept, total - kept
}
