package search

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Scan sends no filter. It serves when pushdown is off.
func (t *table) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	root, err := t.mapping(ctx)
	if err != nil {
		return nil, err
	}
	request.Filters = nil
	return (&selection{t, root, t.columns}).Scan(ctx, request)
}

// Partner implements [federation.Table].
func (t *table) Partner(run *federation.Run, scan *plan.Scan) (federation.Partner, error) {
	root, err := t.mapping(run.Scope.Context)
	return partner{t, root, scan}, err
}

// partner runs nothing exactly. Its tables use the filters that stay with the engine to skip documents.
type partner struct {
	table *table
	root  *field
	scan  *plan.Scan
}

func (partner) Fidelity(*expr.Column) federation.Fidelity { return federation.Opaque }
func (partner) Accepts(plan.Node) bool                    { return false }

func (p partner) Table(_ plan.Node, columns []*expr.Column) catalog.Table {
	selected := &selection{table: p.table, root: p.root}
	for _, column := range columns {
		selected.columns = append(selected.columns, p.table.columns[p.scan.Ordinals[slices.Index(p.scan.Columns, column)]])
	}
	return selected
}

// selection is some of a table's columns, under the mapping that its indexes have now.
type selection struct {
	table   *table
	root    *field
	columns []catalog.Column
}

func (s *selection) Columns() []catalog.Column { return s.columns }

func (s *selection) query(request catalog.ScanRequest) object {
	var queries []any
	if s.table.pushesFilters && len(request.Filters) > 0 {
		queries = newTranslator(s.root, s.columns, request).all(request.Filters)
	}
	if s.table.query != nil {
		queries = append(queries, s.table.query)
	}
	if queries == nil {
		return object{"match_all": object{}}
	}
	return boolean("filter", queries...)
}

// Explain implements [catalog.Explainer].
func (s *selection) Explain(request catalog.ScanRequest) []string {
	query, _ := json.Marshal(s.query(request)) // It holds only finite numbers and valid JSON.
	return []string{"Source: " + s.table.Name, "Remote query: " + string(query)}
}

func (s *selection) Scan(_ context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	r := &reader{request: request}
	var wanted []string
	for _, ordinal := range request.Ordinals {
		column := s.columns[ordinal]
		if r.fields = append(r.fields, types.Field{Name: column.Name, Type: column.Type}); column.Name == idColumn {
			r.wantsID = true
		}
		name, _ := s.root.child(column.Name)
		wanted = append(wanted, name)
	}
	r.scroll = scroll{table: s.table, memory: request.Memory, search: object{"query": s.query(request), "_source": wanted}}
	if wanted == nil {
		r.scroll.search["_source"] = false
	}
	var err error
	r.decoder, err = s.root.objectDecoder(r.fields)
	return soleReader{r}, err
}

// soleReader is a scan of one morsel.
type soleReader struct{ reader *reader }

func (soleReader) Morsels() int { return 1 }
func (soleReader) Close()       {}

func (s soleReader) NewReader() catalog.Reader {
	s.reader.arena = vector.NewArena(s.reader.request.Memory)
	return s.reader
}

type reader struct {
	ctx     context.Context //nolint:containedctx // It is the morsel's, for Next.
	request catalog.ScanRequest
	scroll  scroll
	fields  []types.Field
	decoder *objectDecoder
	wantsID bool

	arena *vector.Arena
	// hits are what is left of a page.
	hits    []jsontext.Value
	columns []*vector.Builder
}

func (r *reader) Open(ctx context.Context, _ int) error {
	r.ctx = ctx
	return nil
}

func (r *reader) Next() (rows int, err error) {
	if len(r.hits) == 0 {
		if r.hits, err = r.scroll.next(r.ctx); err != nil {
			return 0, err
		}
	}
	rows = min(len(r.hits), r.request.BatchSize)
	r.arena.Reset()
	r.columns = r.columns[:0]
	for _, field := range r.fields {
		r.columns = append(r.columns, vector.NewBuilder(r.arena, field.Type, rows))
	}
	builder := func(i int) *vector.Builder { return r.columns[i] }
	for i := 0; i < rows && len(r.fields) > 0; i++ {
		if err := r.decoder.decode(builder, r.sourceOf(r.hits[i])); err != nil {
			return 0, r.scroll.table.Blame(err)
		}
	}
	r.hits = r.hits[rows:]
	return rows, nil
}

// sourceOf returns a hit's document, with its ID as one more member if that is wanted.
func (r *reader) sourceOf(hit jsontext.Value) jsontext.Value {
	source := member(hit, "_source")
	if !r.wantsID {
		return source
	}
	return merged(slices.Concat([]byte(`{"`+idColumn+`":`), member(hit, idColumn), []byte("}")), source)
}

func (r *reader) Column(a *vector.Arena, i int, rows vector.Selection) (*vector.Vector, error) {
	return rows.Apply(a, r.columns[i].VectorIn(a)), nil
}

func (r *reader) Close() {
	r.scroll.close()
	r.arena.Free()
}
