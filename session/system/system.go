// Package system shows the warehouse and the server as PostgreSQL's pg_catalog and information_schema.
//
// The system relations are ordinary tables to the engine. Package layout says what columns they have, and
// contents.go where their rows come from. A row is something that can give its value in a named column, so
// one Go type serves all the relations that describe one kind of thing, and only the values that a query
// reads are ever worked out. Nothing here opens a data file.
//
// A [Catalog] belongs to one statement, whose workers may all use it at once. Tables and functions find it
// through the statement's environment, so a kept plan reads the catalog of each new run.
//
// Start reading at [Over], then contents.go.
package system

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Catalog is what one statement sees of the objects and the sessions.
type Catalog struct {
	stored  *storage.Catalog
	session Session

	identity access.Identity
	identify sync.Once
	user     *access.User

	listRelations sync.Once
	relations     []*relation
	relationsByID map[metastore.ID]*relation

	listConstraints sync.Once
	constraintsByID map[metastore.ID]*constraint

	mutex sync.Mutex
	rows  map[*table][]row
}

// New describes the stored objects as they are now, whatever their transaction does later.
func New(stored *storage.Catalog, session Session) *Catalog {
	return &Catalog{stored: stored.Frozen(), session: session, identity: session.Identity()}
}

// Holder is what the session in a [function.Env] must be.
type Holder interface{ SystemCatalog() *Catalog }

func catalogOf(env *function.Env) *Catalog { return env.Session.(Holder).SystemCatalog() }

// Over returns the stored names with the system relations laid over them.
func Over(stored *storage.Catalog) catalog.Catalog { return overlay{stored} }

type overlay struct{ *storage.Catalog }

func (o overlay) WithSearchPath(schemas []string) catalog.Catalog {
	return overlay{o.ForStoredText(schemas)}
}

func (o overlay) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	if found := findTable(o.Catalog, name); found != nil {
		return &catalog.Relation{ID: uint32(found.ID), Schema: systemSchema(found.Schema).Name, Name: found.Name, Table: found}, nil
	}
	return o.Catalog.Relation(ctx, name)
}

// HasRelation reports whether a name stands for a system relation.
func HasRelation(stored *storage.Catalog, name catalog.Name) bool {
	return findTable(stored, name) != nil
}

// findTable returns the system relation that a name stands for, or nil. An unqualified name is
// looked for in pg_catalog first, and in information_schema last, if that is on the search path.
func findTable(stored *storage.Catalog, name catalog.Name) *table {
	last := name[len(name)-1]
	found := tables()[folded(last)]
	switch {
	case found == nil || len(name) > 3:
		return nil
	case len(name) > 1:
		if folded(name[len(name)-2]) != systemSchema(found.Schema).Name || len(name) == 3 && !storage.IsDatabase(name[0]) {
			return nil
		}
	case found.Schema == layout.InformationSchema:
		if !slices.Contains(stored.SearchPath(), "information_schema") || stored.Find(name) != nil {
			return nil
		}
	}
	return found
}

func folded(name catalog.Identifier) string {
	if name.Exact {
		return name.Text
	}
	return strings.ToLower(name.Text)
}

var systemSchemas = []*metastore.Object{
	{ID: layout.PgCatalog, Kind: metastore.KindSchema, Name: "pg_catalog", Owner: superuserOID, Grants: metastore.Grants{{Privileges: metastore.Usage}}},
	{ID: layout.InformationSchema, Kind: metastore.KindSchema, Name: "information_schema", Owner: superuserOID, Grants: metastore.Grants{{Privileges: metastore.Usage}}},
}

func systemSchema(id metastore.ID) *metastore.Object {
	if i := slices.IndexFunc(systemSchemas, func(s *metastore.Object) bool { return s.ID == id }); i >= 0 {
		return systemSchemas[i]
	}
	return nil
}

// Path names the schemas of the search path that exist.
func (c *Catalog) Path() (names []string) {
	for _, name := range c.stored.SearchPath() {
		if schema := c.schemaNamed(catalog.Identifier{Text: name}); schema != nil && !slices.Contains(names, schema.Name) {
			names = append(names, schema.Name)
		}
	}
	return names
}

func (c *Catalog) schemaNamed(name catalog.Identifier) *metastore.Object {
	if i := slices.IndexFunc(systemSchemas, func(s *metastore.Object) bool { return s.Name == folded(name) }); i >= 0 {
		return systemSchemas[i]
	}
	if entry := c.stored.Schema(name); entry != nil {
		return entry.Object
	}
	return nil
}

func (c *Catalog) schema(id metastore.ID) *metastore.Object {
	if entry := c.stored.Entry(id); entry != nil && entry.Kind == metastore.KindSchema {
		return entry.Object
	}
	return systemSchema(id)
}

// schemas leaves out global_temp while it is empty, since PostgreSQL's tools do not know to hide it.
func (c *Catalog) schemas() []*metastore.Object {
	schemas := slices.Clone(systemSchemas)
	for _, entry := range c.entries(metastore.KindSchema) {
		if entry.ID != metastore.GlobalTempSchema || c.stored.Entries(func(e *warehouse.Entry) bool { return e.Schema == entry.ID }) != nil {
			schemas = append(schemas, entry.Object)
		}
	}
	return schemas
}

// entries leaves out the temporary objects of other sessions.
func (c *Catalog) entries(kinds ...metastore.Kind) []*warehouse.Entry {
	return c.stored.Entries(func(e *warehouse.Entry) bool { return slices.Contains(kinds, e.Kind) && c.stored.IsVisible(e) })
}
