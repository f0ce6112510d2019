package storage

import (
	"context"
	"errors"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

func (c *Catalog) view(entry *warehouse.Entry) *catalog.View {
	names := c.lasting(entry.View.SearchPath)
	scope := func(reader catalog.Catalog) catalog.Catalog {
		return &viewScope{reader.WithSearchPath(entry.View.SearchPath), names, entry}
	}
	return &catalog.View{Source: entry.View.Source(), Columns: metastore.CatalogColumns(entry.Columns), Built: entry.View.Built, Scope: scope}
}

func (t *Transaction) lasting(searchPath []string) *Catalog {
	return &Catalog{Transaction: t, searchPath: searchPath, lastingOnly: true}
}

// exactName finds a relation whatever the search path is.
func (t *Transaction) exactName(relation *warehouse.Entry) catalog.Name {
	return catalog.Name{{Text: t.Entry(relation.Schema).Name, Exact: true}, {Text: relation.Name, Exact: true}}
}

// viewScope gives a view's text the tables that it was written for, with the columns that they had.
// So SELECT * does not grow, and a rename does not break it. PostgreSQL's views hold on to a table
// itself; Spark's hold on to its name. A stream holds on to the table in both.
type viewScope struct {
	catalog.Catalog
	names *Catalog
	view  *warehouse.Entry
}

func (s *viewScope) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	at := slices.IndexFunc(s.view.View.Bindings, func(b metastore.Binding) bool {
		return slices.EqualFunc(b.Name, name, func(part string, id catalog.Identifier) bool { return part == id.Text })
	})
	if at < 0 {
		return s.Catalog.Relation(ctx, name) // It is not in the warehouse, as a system catalog is not.
	}
	binding := s.view.View.Bindings[at]
	entry := s.names.Entry(binding.Object)
	if entry == nil || s.view.View.Dialect.Dialect == types.Spark && !s.view.IsMaintained() {
		var err error
		if entry, err = s.names.Require(name); err != nil {
			return nil, err
		}
	}
	relation, err := s.Catalog.Relation(ctx, s.names.exactName(entry))
	if err != nil {
		return nil, err
	}
	return asBound(*relation, entry, binding), nil
}

func (s *viewScope) WithSearchPath(schemas []string) catalog.Catalog {
	return calledByView{s.Catalog, s.names}.WithSearchPath(schemas)
}

// calledByView is the catalog of a function that a view calls. The view may hide rows by what that reads, so
// no temporary table of the view's reader takes the place of a lasting one.
type calledByView struct {
	catalog.Catalog
	names *Catalog
}

func (c calledByView) WithSearchPath(schemas []string) catalog.Catalog {
	return calledByView{c.Catalog.WithSearchPath(schemas), c.names.lasting(schemas)}
}

func (c calledByView) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	if entry := c.names.Find(name); entry != nil {
		name = c.names.exactName(entry)
	}
	return c.Catalog.Relation(ctx, name)
}

func asBound(relation catalog.Relation, entry *warehouse.Entry, binding metastore.Binding) *catalog.Relation {
	relation.Name = binding.Name[len(binding.Name)-1]
	if relation.View != nil {
		view := *relation.View
		if view.Dialect == types.Postgres { // It may have been replaced by one with more columns.
			view.Columns = view.Columns[:min(len(view.Columns), len(binding.Columns))]
		}
		relation.View = &view
		return &relation
	}
	bound := &boundTable{Table: relation.Table}
	unchanged := len(binding.Columns) == len(entry.Columns)
	for i, column := range binding.Columns {
		position := entry.Position(column.ID)
		if entry.ID != binding.Object || position < 0 {
			position = slices.IndexFunc(entry.Columns, func(c metastore.Column) bool { return c.Name == column.Name })
		}
		if unchanged = unchanged && position == i && entry.Columns[i].Name == column.Name; position >= 0 {
			current := relation.Table.Columns()[position]
			current.Name = column.Name
			bound.columns, bound.positions = append(bound.columns, current), append(bound.positions, position)
		}
	}
	if remote, isRemote := relation.Table.(federation.Table); !unchanged && isRemote {
		relation.Table = boundRemote{bound, remote}
	} else if !unchanged {
		relation.Table = bound
	}
	return &relation
}

// boundTable is some of a table's columns under their earlier names.
type boundTable struct {
	catalog.Table
	columns   []catalog.Column
	positions []int
}

func (t *boundTable) Columns() []catalog.Column { return t.columns }

// Unwrap returns the table as it is now.
func (t *boundTable) Unwrap() catalog.Table { return t.Table }

func (t *boundTable) translate(request catalog.ScanRequest) catalog.ScanRequest {
	request.Ordinals = slices.Clone(request.Ordinals)
	for i, ordinal := range request.Ordinals {
		request.Ordinals[i] = t.positions[ordinal]
	}
	return request
}

func (t *boundTable) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	return t.Table.Scan(ctx, t.translate(request))
}

func (t *boundTable) Statistics(ctx context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	if estimator, ok := t.Table.(catalog.Estimator); ok {
		return estimator.Statistics(ctx, t.translate(request))
	}
	return catalog.Statistics{}, errors.ErrUnsupported
}

// boundRemote is a [boundTable] whose source still takes work.
type boundRemote struct {
	*boundTable
	remote federation.Table
}

func (t boundRemote) Partner(run *federation.Run, scan *plan.Scan) (federation.Partner, error) {
	translated := *scan
	translated.Ordinals = t.translate(catalog.ScanRequest{Ordinals: scan.Ordinals}).Ordinals
	return t.remote.Partner(run, &translated)
}

// ScopeOf returns where the names in a stream's query are looked up, given where its owner's are.
func (c *Catalog) ScopeOf(stream *warehouse.Entry, owners catalog.Catalog) catalog.Catalog {
	return c.view(stream).Catalog(owners)
}

// unpopulated is a materialized view that may be named, but not read.
type unpopulated struct {
	catalog.Table
	name string
}

func (u unpopulated) Scan(context.Context, catalog.ScanRequest) (catalog.Scan, error) {
	return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "materialized view %q has not been populated", u.name).
		WithHint("Use the REFRESH MATERIALIZED VIEW command.")
}
