package storage

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Catalog resolves names within a transaction, under a search path. It implements [catalog.Catalog].
type Catalog struct {
	*Transaction
	// Notice, if set, is told what was assumed of the files at a path.
	Notice     func(*sqlerr.Error)
	searchPath []string
	// lastingOnly hides temporary objects from unqualified names, as a lasting view needs.
	lastingOnly bool
	// isStoredText hides temporary functions from them. Neither hides what the search path asks for, as pg_temp.
	isStoredText bool
	// listed has the table of each remote entry that has been named, so that a statement lists it once.
	listed sync.Map
}

// Catalog returns the transaction's names under a search path.
func (t *Transaction) Catalog(searchPath []string) *Catalog {
	return &Catalog{Transaction: t, searchPath: searchPath}
}

// WithSearchPath implements [catalog.Catalog].
func (c *Catalog) WithSearchPath(schemas []string) catalog.Catalog { return c.ForStoredText(schemas) }

// ForStoredText returns the names that a view or a function sees. Its user must not be able to change what
// it does by giving a temporary function the name of one that it calls.
func (t *Transaction) ForStoredText(searchPath []string) *Catalog {
	return &Catalog{Transaction: t, searchPath: searchPath, isStoredText: true}
}

// Frozen returns the names as they are now, for any goroutine to read.
func (c *Catalog) Frozen() *Catalog {
	workspace := *c.workspace
	return (&Transaction{Transaction: c.Transaction.Frozen(), Store: c.Store, workspace: &workspace}).Catalog(c.searchPath)
}

// SearchPath is the path as it was given.
func (c *Catalog) SearchPath() []string { return c.searchPath }

// Path returns the schemas of the search path that exist.
func (c *Catalog) Path() (schemas []*warehouse.Entry) {
	for _, name := range c.searchPath {
		if schema := c.Schema(catalog.Identifier{Text: name}); schema != nil && !slices.Contains(schemas, schema) {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

// Schema finds a schema, or returns nil.
func (c *Catalog) Schema(name catalog.Identifier) *warehouse.Entry {
	switch {
	case name.Matches("default"):
		return c.Entry(metastore.PublicSchema)
	case name.Matches("pg_temp"):
		return c.Entry(c.workspace.temporary)
	}
	if found := c.Members(0, name, metastore.KindSchema); len(found) > 0 && c.IsVisible(found[0]) {
		return found[0]
	}
	return nil
}

// Members returns a schema's objects of some kinds that a name matches: those spelled exactly so,
// or else those of the one spelling that differs only in letter case.
func (c *Catalog) Members(schema metastore.ID, name catalog.Identifier, kinds ...metastore.Kind) []*warehouse.Entry {
	found := slices.DeleteFunc(c.Named(schema, name.Text), func(e *warehouse.Entry) bool { return !slices.Contains(kinds, e.Kind) })
	spelling := name.Text
	if !name.Exact && len(found) > 0 && !slices.ContainsFunc(found, func(e *warehouse.Entry) bool { return e.Name != found[0].Name }) {
		spelling = found[0].Name
	}
	return slices.DeleteFunc(found, func(e *warehouse.Entry) bool { return e.Name != spelling })
}

// SchemasFor returns where to look for a name, in order.
func (c *Catalog) SchemasFor(name catalog.Name) []*warehouse.Entry {
	if len(name) > 1 {
		if schema := c.QualifiedSchema(name[:len(name)-1]); schema != nil {
			return []*warehouse.Entry{schema}
		}
		return nil
	}
	schemas := c.Path()
	if temporary := c.Entry(c.workspace.temporary); temporary != nil && !c.lastingOnly && !slices.Contains(schemas, temporary) {
		return slices.Insert(schemas, 0, temporary)
	}
	return schemas
}

// QualifiedSchema finds [database.]schema, or returns nil. Every database shows the same schemas.
func (c *Catalog) QualifiedSchema(name catalog.Name) *warehouse.Entry {
	if len(name) == 1 || len(name) == 2 && IsDatabase(name[0]) {
		return c.Schema(name[len(name)-1])
	}
	return nil
}

// IsDatabase reports whether a name is one of those that the warehouse goes by.
func IsDatabase(name catalog.Identifier) bool {
	return name.Matches("postgres") || name.Matches("spark") || name.Matches("spark_catalog")
}

// Find returns the table or view that has a name, or nil.
func (c *Catalog) Find(name catalog.Name) *warehouse.Entry {
	for _, schema := range c.SchemasFor(name) {
		if found := c.Members(schema.ID, name[len(name)-1], metastore.KindTable, metastore.KindView); len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

// Require is [Catalog.Find] with an error in place of nil.
func (c *Catalog) Require(name catalog.Name) (*warehouse.Entry, error) {
	if entry := c.Find(name); entry != nil {
		return entry, nil
	}
	if hivestore.Has(name) {
		return nil, hivestore.ReadOnly()
	}
	parts := make([]string, len(name))
	for i, part := range name {
		parts[i] = part.Text
	}
	err := sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist", strings.Join(parts, "."))
	if guess, found := c.suggest(name); found {
		return nil, err.WithHint("Did you mean %q?", guess)
	}
	return nil, err
}

// suggest prefers a near name within reach to the same name in another schema.
func (c *Catalog) suggest(name catalog.Name) (guess string, found bool) {
	wanted, schemas := name[len(name)-1].Text, c.SchemasFor(name)
	var nearby []string
	for _, entry := range c.Entries(func(e *warehouse.Entry) bool { return e.IsRelation() && c.IsVisible(e) }) {
		if schema := c.Entry(entry.Schema); slices.Contains(schemas, schema) {
			nearby = append(nearby, entry.Name)
		} else if strings.EqualFold(entry.Name, wanted) {
			guess, found = schema.Name+"."+entry.Name, true
		}
	}
	if closest, ok := spelling.Closest(wanted, nearby); ok {
		return closest, true
	}
	return guess, found
}

// Relation implements [catalog.Catalog].
func (c *Catalog) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	if hivestore.Has(name) {
		hive, err := c.Store.Hive()
		if err != nil {
			return nil, err
		}
		return hive.Relation(ctx, name)
	}
	entry, err := c.Require(name)
	if err != nil {
		return nil, err
	}
	relation := &catalog.Relation{ID: uint32(entry.ID), Schema: c.Entry(entry.Schema).Name, Name: entry.Name}
	if entry.Kind == metastore.KindView {
		relation.View = c.view(entry)
		return relation, nil
	}
	if entry.IsConnected() {
		relation.Table, err = c.Connect(ctx, entry)
		return relation, err
	}
	c.workspace.warnOfStrays(ctx, entry)
	if relation.Table, err = c.openForQuery(ctx, entry); err != nil {
		return nil, err
	}
	if entry.Stream.Materialized && entry.Progress != nil && entry.Progress.IsUnpopulated {
		relation.Table = unpopulated{relation.Table, entry.Name}
	}
	relation.PrimaryKey = primaryKeyOf(entry)
	return relation, nil
}

func (c *Catalog) openForQuery(ctx context.Context, entry *warehouse.Entry) (catalog.Table, error) {
	if known, found := c.listed.Load(entry); found {
		return known.(catalog.Table), nil
	}
	opened, err := c.Store.Tables.OpenForQuery(ctx, entry)
	if err == nil && vfs.IsRemote(entry.Table.Location) {
		c.listed.Store(entry, opened)
	}
	return opened, err
}

func primaryKeyOf(entry *warehouse.Entry) (positions []int) {
	for _, constraint := range entry.Table.Constraints {
		for position, column := range entry.Columns {
			isColumn := func(part metastore.BoundColumn) bool { return part.ID == column.ID }
			if constraint.Kind == metastore.PrimaryKey && slices.ContainsFunc(constraint.Columns, isColumn) {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

// Files implements [catalog.Catalog].
func (c *Catalog) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	columns := catalog.ReadingOf(ctx).Columns
	if path == "" && c.Store.Connectors.Find(format) != nil {
		return c.Store.Connectors.Open(ctx, catalog.Definition{Connector: format, Options: options, Columns: columns})
	}
	files, notices, err := c.Store.Tables.OpenPathForQuery(ctx, format, path, options, columns)
	if err != nil {
		return nil, err
	}
	for i := 0; c.Notice != nil && i < len(notices); i++ {
		c.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%s", notices[i]))
	}
	return files, nil
}

// CheckScripts implements [catalog.Catalog]. Storage knows nothing of users, and so has no objection.
func (c *Catalog) CheckScripts() error { return nil }

// FindFunctions returns the functions that a name reaches, nearest first.
func (c *Catalog) FindFunctions(name catalog.Name) (found []*warehouse.Entry) {
	schemas := c.SchemasFor(name)
	if c.isStoredText && len(name) == 1 {
		schemas = c.Path()
	}
	for _, schema := range schemas {
		found = append(found, c.Members(schema.ID, name[len(name)-1], metastore.KindFunction)...)
	}
	return found
}

// Functions implements [catalog.Catalog].
func (c *Catalog) Functions(name catalog.Name) (functions []*catalog.Function) {
	for _, entry := range c.FindFunctions(name) {
		functions = append(functions, warehouse.Remember(entry.DefinitionMemo, entry.CatalogFunction))
	}
	return functions
}
