package library

import (
	"slices"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// definition is what is remembered of a table for as long as its definition stands.
type definition struct {
	shape   *table.Shape
	err     error
	listing lastListing
	strays  strayWatch
	wide    atomic.Pointer[wideTable]
}

func (l *Library) definitionOf(entry *warehouse.Entry) *definition {
	return warehouse.Remember(entry.DefinitionMemo, func() *definition {
		s, err := l.ShapeOf(entry.Object)
		return &definition{shape: s, err: err}
	})
}

// Shape is [Library.ShapeOf] a table, which is the same pointer for as long as its definition stands.
func (l *Library) Shape(entry *warehouse.Entry) (*table.Shape, error) {
	d := l.definitionOf(entry)
	return d.shape, d.err
}

// ShapeOf returns the shape of a table in the catalog. Only our own files are matched by column ID.
func (l *Library) ShapeOf(object *metastore.Object) (*table.Shape, error) {
	if object.IsConnected() {
		return nil, sqlerr.Unsupported("this statement on %q, which has no files,", object.Name)
	}
	fileFormat, err := l.formatOf(object, !object.IsExternal())
	if err != nil {
		return nil, err
	}
	options, err := parseOptions(object.Table.Options)
	if err == nil && !object.IsExternal() {
		err = options.checkManaged()
	}
	if err != nil {
		return nil, err
	}
	keyColumns := make([]int, len(object.Table.PartitionBy))
	for i, id := range object.Table.PartitionBy {
		keyColumns[i] = object.Position(id)
	}
	stored, columns := object.Columns, metastore.CatalogColumns(object.Columns)
	if group := metastore.GroupColumn; object.Stream.Updates {
		stored, columns = append(slices.Clip(stored), group), append(columns, catalog.Column{Name: group.Name, Type: group.Type.Type, Hidden: true})
	}
	s := l.NewShape(fileFormat, columns, keyColumns)
	s.Buckets, s.IsManaged, s.IsTemporary = object.Table.Buckets.Count, !object.IsExternal(), object.Temporary && !object.IsExternal()
	s.MostFileRows, s.Skips = int64(options.mostFileRows), options.skips
	s.Unique = certainKeys(object)
	for _, id := range object.Table.Buckets.By {
		s.BucketColumns = append(s.BucketColumns, object.Position(id))
	}
	for position := 0; position < len(s.Stored) && !object.IsExternal(); position++ {
		s.Stored[position].ID = int32(stored[position].ID)
	}
	return s, s.Declare()
}

// certainKeys leaves out those of a table that others may write, or whose format may not give back just what it was given.
func certainKeys(object *metastore.Object) (keys [][]int) {
	for _, constraint := range object.Table.Constraints {
		if constraint.Kind == metastore.Check || object.IsExternal() || object.IsMaintained() || object.Table.Format != "parquet" {
			continue
		}
		var key []int
		for _, column := range constraint.Columns {
			key = append(key, object.Position(column.ID))
		}
		keys = append(keys, key)
	}
	return keys
}

func (l *Library) formatOf(object *metastore.Object, areFilesOurs bool) (format.Format, error) {
	options, err := parseOptions(format.TableOptions(object.Table.Format, object.Table.Options, object.Properties, areFilesOurs))
	if err != nil {
		return nil, err
	}
	return format.New(object.Table.Format, options.format, l.Cache())
}

// CheckDefinition refuses a table whose format cannot hold its columns, or does not know its properties.
func (l *Library) CheckDefinition(object *metastore.Object) error {
	s, err := l.ShapeOf(object)
	if err != nil {
		return err
	}
	if choosy, ok := s.Format.(format.Choosy); ok && !object.IsExternal() {
		return choosy.CheckColumns(slices.DeleteFunc(slices.Clone(s.Stored), func(c format.Column) bool {
			return slices.ContainsFunc(s.KeyColumns, func(key int) bool { return s.Stored[key].ID == c.ID })
		}))
	}
	return nil
}

// CheckFormat refuses a format or an option that is not known.
func (l *Library) CheckFormat(name string, given map[string]string) error {
	options, err := parseOptions(given)
	if err == nil {
		_, err = format.New(name, options.format, nil)
	}
	return err
}
