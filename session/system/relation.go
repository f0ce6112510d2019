package system

import (
	"math"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/system/layout"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// relationKind has the values of pg_class.relkind.
type relationKind string

const (
	kindTable        relationKind = "r"
	kindView         relationKind = "v"
	kindMaterialized relationKind = "m"
	kindIndex        relationKind = "i"
	kindSequence     relationKind = "S"
)

// pageSize is the unit of pg_class.relpages.
const pageSize = 8192

// A relation is a row of pg_class. Tools learn of a key from its index, and of a numbered column from
// its sequence, so each is shown as having one.
type relation struct {
	*metastore.Object
	catalog  *Catalog
	kind     relationKind
	contents *warehouse.Contents
	// key is set for an index, and numbered for a sequence.
	key      *constraint
	numbered *attribute
}

func (c *Catalog) allRelations() []*relation {
	c.listRelations.Do(func() {
		for _, object := range layout.Relations() {
			c.relations = append(c.relations, c.newRelation(object, &warehouse.Contents{}))
		}
		for _, entry := range c.entries(metastore.KindTable, metastore.KindView) {
			stored := c.newRelation(entry.Object, &entry.Contents)
			c.relations = append(append(append(c.relations, stored), stored.sequences()...), stored.indexes()...)
		}
		c.relationsByID = make(map[metastore.ID]*relation, len(c.relations))
		for _, r := range c.relations {
			c.relationsByID[r.ID] = r
		}
	})
	return c.relations
}

func (c *Catalog) newRelation(object *metastore.Object, contents *warehouse.Contents) *relation {
	kind := either(object.Kind == metastore.KindView, kindView, either(object.Stream.Materialized, kindMaterialized, kindTable))
	return &relation{Object: object, catalog: c, kind: kind, contents: contents}
}

// relation returns nil if there is none with the OID.
func (c *Catalog) relation(id metastore.ID) *relation {
	c.allRelations()
	return c.relationsByID[id]
}

func (c *Catalog) relationsOf(kinds ...relationKind) []*relation {
	return only(c.allRelations(), func(r *relation) bool { return slices.Contains(kinds, r.kind) })
}

// companion makes an index or a sequence of a table.
func (r *relation) companion(kind relationKind, id metastore.ID, name string) *relation {
	object := &metastore.Object{ID: id, Schema: r.Schema, Name: name, Temporary: r.Temporary, Owner: r.Owner}
	return &relation{Object: object, catalog: r.catalog, kind: kind, contents: &warehouse.Contents{}}
}

func (r *relation) indexes() (indexes []*relation) {
	for _, key := range only(r.constraints(), (*constraint).isKey) {
		index := r.companion(kindIndex, key.ID, key.Name)
		for _, column := range key.attributes() {
			index.Columns = append(index.Columns, metastore.Column{ID: metastore.ColumnID(len(index.Columns) + 1), Name: column.Name, Type: column.Type})
		}
		index.key, indexes = key, append(indexes, index)
	}
	return indexes
}

func (r *relation) sequences() (sequences []*relation) {
	for i := range r.Columns {
		if column := &r.Columns[i]; column.Sequence.ID != 0 {
			sequence := r.companion(kindSequence, column.Sequence.ID, r.Name+"_"+column.Name+"_seq")
			sequence.numbered, sequences = r.attributes()[i], append(sequences, sequence)
		}
	}
	return sequences
}

func (r *relation) isStored() bool { return r.ID >= metastore.FirstID }

func (r *relation) schemaName() string { return r.catalog.schema(r.Schema).Name }

// size counts a managed table's files. An external table's are not known without listing them.
func (r *relation) size() (rows, bytes int64) {
	for _, file := range r.contents.Files {
		bytes += file.Size
	}
	return r.contents.Rows(), bytes
}

func (r *relation) hasKnownSize() bool {
	return r.Kind == metastore.KindTable && r.isStored() && !r.IsExternal()
}

// hasRule reports whether PostgreSQL would keep a query for it.
func (r *relation) hasRule() bool { return r.View.Text != "" && r.kind != kindTable }

// viewDefinition is a view's query as it was written.
func (r *relation) viewDefinition() any {
	return when(r.hasRule(), " "+strings.TrimSpace(r.View.Text)+";")
}

func (r *relation) value(column string) any {
	switch column {
	case "oid", "relid", "ev_class":
		return r.ID
	case "relname", "tablename", "viewname", "matviewname", "table_name":
		return r.Name
	case "relnamespace":
		return r.Schema
	case "schemaname", "table_schema":
		return r.schemaName()
	case "table_catalog":
		return r.catalog.session.Database()
	case "relowner":
		return r.Owner
	case "tableowner", "viewowner", "matviewowner":
		return r.catalog.Roles().Name(r.Owner)
	case "relacl":
		return r.catalog.acl(r.Object)
	case "relkind":
		return string(r.kind)
	case "table_type":
		return either(r.Temporary, "LOCAL TEMPORARY", either(r.kind == kindView, "VIEW", "BASE TABLE"))
	case "relpersistence":
		return either(r.Temporary, "t", "p")
	case "relnatts":
		return len(r.Columns)
	case "relchecks":
		return len(only(r.constraints(), func(k *constraint) bool { return !k.isKey() }))
	case "relhasindex", "hasindexes":
		return slices.ContainsFunc(r.constraints(), (*constraint).isKey)
	case "is_insertable_into", "is_updatable":
		return yesOrNo(r.kind == kindTable && r.isStored() && !r.IsMaintained())
	case "hasrules", "hastriggers", "rowsecurity":
		return false
	case "is_typed", "is_trigger_updatable", "is_trigger_deletable", "is_trigger_insertable_into":
		return "NO"
	}
	if r.kind == kindView || r.kind == kindMaterialized {
		return r.viewValue(column)
	}
	return r.storageValue(column)
}

func (r *relation) viewValue(column string) any {
	switch column {
	case "definition", "view_definition":
		return r.viewDefinition()
	case "relhasrules", "is_instead":
		return true
	case "check_option":
		return "NONE"
	case "rulename":
		return "_RETURN"
	case "ev_type":
		return "1"
	case "ev_enabled":
		return "O"
	}
	return r.storageValue(column)
}

func (r *relation) storageValue(column string) any {
	switch column {
	case "relam":
		return either(r.kind == kindIndex, btreeOID, either(r.kind == kindTable || r.kind == kindMaterialized, heapOID, 0))
	case "relfilenode":
		return when(r.kind != kindView, r.ID)
	case "relispopulated", "ispopulated":
		return r.contents.Progress == nil || !r.contents.Progress.IsUnpopulated
	case "relreplident":
		return either(r.kind == kindTable, "d", "n")
	case "reltuples":
		rows, _ := r.size()
		return either(r.hasKnownSize(), float64(rows), -1)
	case "n_live_tup":
		rows, _ := r.size()
		return when(r.hasKnownSize(), rows)
	case "relpages":
		_, bytes := r.size()
		return min((bytes+pageSize-1)/pageSize, math.MaxInt32)
	}
	return nil
}

// limits are the least and greatest numbers that a column's sequence can give.
func (a *attribute) limits() (least, greatest int64) {
	greatest = math.MaxInt64 >> (8 * (types.Int64.Width() - a.Type.Width()))
	if a.Sequence.Increment < 0 {
		return -greatest - 1, max(-1, a.Sequence.Start)
	}
	return min(1, a.Sequence.Start), greatest
}

func (r *relation) sequenceRow() row {
	sequence, t := r.numbered.Sequence, pgtypes.Of(r.numbered.Type.Type).OID
	least, greatest := r.numbered.limits()
	return extended{r, fields{"seqrelid": r.ID, "seqtypid": t, "seqstart": sequence.Start, "seqincrement": sequence.Increment,
		"seqmin": least, "seqmax": greatest, "seqcache": 1,
		"sequencename": r.Name, "sequenceowner": r.numbered.table.value("tableowner"), "data_type": t, "start_value": sequence.Start,
		"increment_by": sequence.Increment, "min_value": least, "max_value": greatest, "cycle": false, "cache_size": 1}}
}

// sources returns the stored relations that a view names.
func (r *relation) sources() (sources []*relation) {
	for _, binding := range r.View.Bindings {
		if source := r.catalog.relation(binding.Object); source != nil && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources
}

func (r *relation) usageRows() []row {
	view := fields{"view_catalog": r.catalog.session.Database(), "view_schema": r.schemaName(), "view_name": r.Name}
	return rowsOf(r.sources(), func(source *relation) row { return extended{source, view} })
}

// dependencyRows ties a view to its sources by way of its rule in pg_rewrite, which has the view's OID.
func (r *relation) dependencyRows() []row {
	dependency := func(class string, on *relation, column int, kind string) row {
		return fields{"classid": tables()[class].ID, "objid": r.ID,
			"refclassid": tables()["pg_class"].ID, "refobjid": on.ID, "refobjsubid": column, "deptype": kind}
	}
	switch {
	case r.kind == kindSequence:
		return []row{dependency("pg_class", r.numbered.table, r.numbered.number, either(r.numbered.Sequence.Identity, "i", "a"))}
	case (r.kind == kindView || r.kind == kindMaterialized) && r.isStored():
		return append(rowsOf(r.sources(), func(source *relation) row { return dependency("pg_rewrite", source, 0, "n") }),
			dependency("pg_rewrite", r, 0, "i"))
	}
	return nil
}
