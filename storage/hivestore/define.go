package hivestore

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Define returns the table as an external table or a view of ours, with neither an ID nor a schema.
func (t *Table) Define() (*metastore.Object, error) {
	object := &metastore.Object{Name: t.Name, Comment: t.properties["comment"], Properties: t.ownProperties()}
	define := t.defineTable
	if t.IsView() {
		define = t.defineView
	}
	if err := define(object); err != nil {
		return nil, t.Explain(err)
	}
	definition, err := json.Marshal(object)
	object.Hive = &metastore.HiveOrigin{Database: t.Database, Name: t.Name, Fingerprint: strconv.FormatUint(xxh3.Hash(definition), 16)}
	return object, err
}

// Explain names the table in an error.
func (t *Table) Explain(err error) error {
	known := sqlerr.From(err)
	if known.State == sqlerr.QueryCanceled || known.State == sqlerr.ConnectionFailure {
		return err
	}
	return sqlerr.New(known.State, "cannot read the Hive table %s.%s: %w", t.Database, t.Name, known).WithHint("%s", known.Hint)
}

// ownProperties leaves out what Hive and Spark record for themselves. Hive gives a SerDe those of both kinds.
func (t *Table) ownProperties() map[string]string {
	properties := map[string]string{}
	for key, value := range t.storage.serdeProperties {
		if t.provider() == "" && hasAnyPrefix(key, "avro.", "orc.", "parquet.") {
			properties[key] = value
		}
	}
	maps.Copy(properties, t.properties)
	maps.DeleteFunc(properties, func(key, _ string) bool {
		return key == "comment" || hasAnyPrefix(key, "spark.sql.", "view.", "transient_", "last_modified_", "EXTERNAL", "COLUMN_STATS_",
			"STATS_", "numFiles", "numRows", "numPartitions", "rawDataSize", "totalSize")
	})
	return properties
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// shape is a table's columns, and their roles by name.
type shape struct {
	columns                       []metastore.Column
	partitionBy, bucketBy, sortBy []string
	buckets                       int
}

func (t *Table) defineTable(object *metastore.Object) error {
	if err := t.refuseSpecial(); err != nil {
		return err
	}
	isSparks := t.provider() != ""
	layoutOf, shapeOf, location := t.hiveLayout, t.hiveShape, t.storage.location
	if isSparks {
		layoutOf, shapeOf, location = t.sparkLayout, t.sparkShape, cmp.Or(optionsOf(t.storage.serdeProperties)["path"], location)
	}
	files, err := layoutOf()
	if err != nil {
		return err
	}
	s, err := shapeOf()
	if err != nil {
		return err
	}
	object.Kind, object.Table = metastore.KindTable, metastore.Table{Format: files.format, Options: files.options, DataSource: isSparks}
	if object.Table.Location, err = pathOf(location); err != nil {
		return err
	}
	// Without that property, Spark finds its table's partitions by listing the folder.
	object.Table.DeclaredOnly = len(s.partitionBy) > 0 && (!isSparks || t.properties["spark.sql.partitionProvider"] == "catalog")
	return s.applyTo(object)
}

func pathOf(location string) (string, error) {
	path, err := vfs.Parse(location)
	return vfs.Join(path), err
}

// hiveShape goes by Hive's columns, which any engine may have altered. Spark's record gives only their letter case.
func (t *Table) hiveShape() (s shape, err error) {
	recorded, err := t.sparkFields()
	if err != nil {
		return s, err
	}
	s = shape{buckets: max(t.storage.buckets, 0), bucketBy: t.storage.bucketBy, sortBy: t.storage.sortBy}
	for i, c := range slices.Concat(t.storage.columns, t.keys) {
		columnType, err := hiveType(c.typeName, 0)
		if err != nil {
			return s, inColumn(c.name, err)
		}
		if i < len(recorded) && strings.EqualFold(recorded[i].Name, c.name) && i < len(t.storage.columns) {
			c.name = recorded[i].Name
		}
		s.columns = append(s.columns, metastore.Column{Name: c.name, Type: metastore.Type{Type: columnType}, Comment: c.comment})
	}
	for _, key := range t.keys {
		s.partitionBy = append(s.partitionBy, key.name)
	}
	return s, nil
}

// sparkShape goes by Spark's record, since Hive's columns may be only a stand-in.
func (t *Table) sparkShape() (s shape, err error) {
	fields, err := t.sparkFields()
	if err != nil {
		return s, err
	}
	s = shape{partitionBy: t.numbered(sparkSchema + ".partCol"), bucketBy: t.numbered(sparkSchema + ".bucketCol"), sortBy: t.numbered(sparkSchema + ".sortCol")}
	s.buckets, _ = strconv.Atoi(t.properties[sparkSchema+".numBuckets"]) // It is absent without buckets.
	for _, f := range fields {
		columnType, err := f.resolve()
		if err != nil {
			return s, inColumn(f.Name, err)
		}
		s.columns = append(s.columns, metastore.Column{Name: f.Name, Type: metastore.Type{Type: columnType}, Comment: f.Metadata.Comment})
	}
	return s, nil
}

func inColumn(name string, err error) error {
	known := sqlerr.From(err)
	return sqlerr.New(known.State, "column %q: %w", name, known).WithHint("%s", known.Hint)
}

// applyTo numbers the columns, with the partition columns last.
func (s shape) applyTo(object *metastore.Object) (err error) {
	placeIn := func(names []string, c metastore.Column) int {
		return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, c.Name) })
	}
	slices.SortStableFunc(s.columns, func(a, b metastore.Column) int { return placeIn(s.partitionBy, a) - placeIn(s.partitionBy, b) })
	for i := range s.columns {
		s.columns[i].ID = metastore.ColumnID(i + 1)
	}
	idsOf := func(names []string) (ids []metastore.ColumnID) {
		for _, name := range names {
			at := slices.IndexFunc(s.columns, func(c metastore.Column) bool { return strings.EqualFold(name, c.Name) })
			if ids = append(ids, metastore.ColumnID(at+1)); at < 0 {
				err = sqlerr.New(sqlerr.InvalidTableDefinition, "it is arranged by %q, which is not one of its columns", name)
			}
		}
		return ids
	}
	stored := &object.Table
	object.Columns, stored.LastColumnID, stored.PartitionBy = s.columns, metastore.ColumnID(len(s.columns)), idsOf(s.partitionBy)
	if s.buckets > 0 && len(s.bucketBy) > 0 {
		stored.Buckets = metastore.Buckets{Count: s.buckets, By: idsOf(s.bucketBy), SortBy: idsOf(s.sortBy)}
	}
	if len(s.columns) <= len(s.partitionBy) {
		return sqlerr.Unsupported("a table whose columns are not recorded").WithHint("Make it here with CREATE TABLE ... LOCATION, which takes them from its files.")
	}
	return err
}

// defineView leaves a column without a type if the metastore's is no sure guide to it, as a timestamp's is not.
func (t *Table) defineView(object *metastore.Object) error {
	if t.properties["presto_view"] != "" {
		return sqlerr.Unsupported("a view of Presto or Trino").WithHint("Write it again with CREATE VIEW.")
	}
	recorded, err := t.sparkFields()
	if err != nil {
		return err
	}
	columns := slices.Concat(t.storage.columns, t.keys)
	for i := range max(len(columns), len(recorded)) {
		c := metastore.Column{ID: metastore.ColumnID(i + 1)}
		if len(recorded) <= len(columns) {
			c.Name, c.Comment = columns[i].name, columns[i].comment
			if !strings.Contains(columns[i].typeName, "timestamp") {
				c.Type.Type, _ = hiveType(columns[i].typeName, 0)
			}
		}
		if i < len(recorded) {
			c.Name = recorded[i].Name
		}
		object.Columns = append(object.Columns, c)
	}
	home := cmp.Or(t.properties["view.catalogAndNamespace.part.1"], t.properties["view.default.database"], t.Database)
	object.Kind = metastore.KindView
	object.View = metastore.Body{SQL: metastore.SQL{Text: t.query(), Dialect: metastore.Dialect{Dialect: types.Spark}}, SearchPath: []string{home}}
	return nil
}

// query returns a view's text. Hive stores it with each star expanded. Spark does not, and picks the columns
// by the names that they had, so that the view stays the same when a table under it grows.
func (t *Table) query() string {
	outputs := t.numbered("view.query.out.col")
	isPlain := regexp.MustCompile(`^\w+$`).MatchString
	areDistinct := len(slices.Compact(slices.Sorted(slices.Values(outputs)))) == len(outputs)
	if outputs == nil || !strings.Contains(t.viewText, "*") || !areDistinct || slices.ContainsFunc(outputs, func(name string) bool { return !isPlain(name) }) {
		return t.viewText
	}
	return "SELECT `" + strings.Join(outputs, "`, `") + "` FROM (\n" + t.viewText + "\n) AS viewed"
}
