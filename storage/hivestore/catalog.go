package hivestore

import (
	"context"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CatalogName is the first part of the name of anything in the metastore.
const CatalogName = "hive"

// rememberedTables is how many tables keep their listings and estimates from one statement to the next.
const rememberedTables = 1024

// IsCatalog reports whether an identifier is [CatalogName].
func IsCatalog(name catalog.Identifier) bool {
	return name.Matches(CatalogName)
}

// Has reports whether a relation's name has the form hive.database.table.
func Has(name catalog.Name) bool { return len(name) == 3 && IsCatalog(name[0]) }

// ReadOnly is the error for any other use of the catalog than to read it.
func ReadOnly() *sqlerr.Error {
	return sqlerr.Unsupported("this use of the read-only catalog %s", CatalogName).
		WithHint("Query, SHOW or DESCRIBE its tables as hive.database.table. To change them, register them with \"sqlserver import-hive\".")
}

// Catalog serves a metastore's tables to queries. Each lookup asks the metastore, so none is stale.
// It is safe for concurrent use.
type Catalog struct {
	*Client
	library *library.Library
	known   *lru.Cache[[2]string, *Found]
}

// Found is a table or a view in the catalog. It is the same pointer for as long as the definition is the same.
type Found struct {
	// Entry is in no schema and no transaction.
	Entry *warehouse.Entry
	Table *Table
	// partitioned is nil unless the metastore has the list of its partitions.
	partitioned catalog.Table
}

// NewCatalog returns a catalog whose files a library reads.
func NewCatalog(client *Client, library *library.Library) (*Catalog, error) {
	known, err := lru.New[[2]string, *Found](rememberedTables)
	return &Catalog{client, library, known}, err
}

// Find looks up a name for which [Has] is true. Hive's names match in any letter case.
func (c *Catalog) Find(ctx context.Context, name catalog.Name) (*Found, error) {
	t, err := c.Table(ctx, name[1].Text, name[2].Text)
	if err != nil {
		return nil, err
	}
	object, err := t.Define()
	if err != nil {
		return nil, err
	}
	key := [2]string{t.Database, t.Name}
	if found, ok := c.known.Get(key); ok && *found.Entry.Hive == *object.Hive {
		return found, nil
	}
	found := &Found{Entry: &warehouse.Entry{Object: object, DefinitionMemo: &warehouse.Memo{}}, Table: t}
	if object.Table.DeclaredOnly {
		found.partitioned, err = c.library.OpenPartitioned(found.Entry, func(ctx context.Context, request catalog.ScanRequest, choose func([]string) []bool) ([]metastore.Partition, error) {
			return c.partitions(ctx, t, t.filterFor(request, object.Columns), choose)
		})
	}
	if err != nil {
		return nil, t.Explain(err)
	}
	c.known.Add(key, found)
	return found, nil
}

// Relation is [catalog.Catalog.Relation] for a name for which [Has] is true.
func (c *Catalog) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	found, err := c.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	entry := found.Entry
	relation := &catalog.Relation{Schema: found.Table.Database, Name: entry.Name, Table: found.partitioned}
	if entry.Kind == metastore.KindView {
		relation.View = &catalog.View{Source: entry.View.Source(), Columns: metastore.CatalogColumns(entry.Columns),
			Scope: func(reader catalog.Catalog) catalog.Catalog { return viewScope{reader, entry.View.SearchPath[0]} }}
		return relation, nil
	}
	if _, err = c.library.CheckPath(entry.Table.Location); err == nil && relation.Table == nil {
		relation.Table, err = c.library.OpenForQuery(ctx, entry)
	}
	if err != nil {
		return nil, found.Table.Explain(err)
	}
	return relation, nil
}

// viewScope leads the names in a Hive view back to the metastore, never to tables or functions of ours.
type viewScope struct {
	catalog.Catalog
	database string
}

func (s viewScope) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	full := catalog.Name{{Text: CatalogName}, {Text: s.database}, name[len(name)-1]}
	if len(name) > 3 || len(name) == 3 && !Has(name) && !strings.EqualFold(name[0].Text, "spark_catalog") {
		return nil, sqlerr.Unsupported("a Hive view that reads the catalog %s", name[0].Text)
	}
	if len(name) > 1 {
		full[1] = name[len(name)-2]
	}
	return s.Catalog.Relation(ctx, full)
}

func (viewScope) Functions(catalog.Name) []*catalog.Function { return nil }
