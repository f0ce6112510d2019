package define

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// maxColumns is the most that a table may have. The wire protocol counts a row's columns in 15 bits.
const maxColumns = 10_000

func (d *draft) addColumns(ctx context.Context, definitions []ast.ColumnDefinition) error {
	for _, definition := range definitions {
		if err := d.addColumn(ctx, definition, len(d.table.Columns)); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) addColumn(ctx context.Context, definition ast.ColumnDefinition, position int) error {
	if definition.Generated != nil {
		return sqlerr.Unsupported("a generated column").WithHint("Compute it in a view.").At(definition.Name.Pos())
	}
	column := metastore.Column{Name: definition.Name.In(d.Dialect()), NotNull: definition.NotNull, Comment: definition.Comment}
	if err := d.setType(&column, definition); err != nil {
		return err
	}
	column.Type.Type = d.asStored(column.Type.Type)
	if err := d.setDefault(ctx, &column, definition.Default); err != nil {
		return err
	}
	if err := d.insert(column, position); err != nil {
		return sqlerr.From(err).At(definition.Name.Pos())
	}
	return nil
}

// insert gives a column an ID and a place.
func (d *draft) insert(column metastore.Column, position int) error {
	if err := d.checkColumnName(column.Name); err != nil {
		return err
	}
	if len(d.table.Columns) == maxColumns {
		return sqlerr.New(sqlerr.TooManyColumns, "tables can have at most %d columns", maxColumns)
	}
	d.table.Table.LastColumnID++
	column.ID = d.table.Table.LastColumnID
	d.table.Columns = slices.Insert(d.table.Columns, position, column)
	return nil
}

func (d *draft) checkColumnName(name string) error {
	if slices.ContainsFunc(d.table.Columns, func(c metastore.Column) bool {
		return c.Name == name || d.IsSpark() && strings.EqualFold(c.Name, name)
	}) {
		return task.RepeatedColumn(name)
	}
	return nil
}

var serialTypes = map[string]types.Type{
	"smallserial": types.Int16, "serial2": types.Int16, "serial": types.Int32, "serial4": types.Int32,
	"bigserial": types.Int64, "serial8": types.Int64,
}

func (d *draft) setType(column *metastore.Column, definition ast.ColumnDefinition) (err error) {
	if definition.Type == nil {
		return sqlerr.New(sqlerr.SyntaxError, "column %q needs a type", column.Name).At(definition.Name.Pos())
	}
	if serial, ok := serialTypes[definition.Type.Name]; ok {
		column.Type.Type, column.NotNull = serial, true
		column.Sequence = metastore.Sequence{ID: d.Store.Store.NewID(), Start: 1, Increment: 1}
		return nil
	}
	if column.Type.Type, err = typename.Resolve(definition.Type, d.Dialect()); err != nil {
		return err
	}
	if identity := definition.Identity; identity != nil {
		if !column.Type.IsInteger() || identity.Increment == 0 {
			return sqlerr.New(sqlerr.InvalidParameterValue, "an identity column needs an integer type and an increment that is not zero")
		}
		column.NotNull = true
		column.Sequence = metastore.Sequence{ID: d.Store.Store.NewID(), Start: identity.Start, Increment: identity.Increment,
			Identity: true, Always: identity.Always}
	}
	return nil
}

func (d *draft) setDefault(ctx context.Context, column *metastore.Column, source *ast.Source) error {
	if source == nil {
		return nil
	}
	if column.Sequence.ID != 0 {
		return sqlerr.New(sqlerr.SyntaxError, "column %q is numbered by the server, so it cannot have a default", column.Name)
	}
	if hasSubquery(source.Expr) {
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot use subquery in DEFAULT expression").At(source.Expr.Pos())
	}
	column.Default = d.SQL(source.Text)
	_, err := d.Analyzer(ctx).Default(metastore.CatalogColumns([]metastore.Column{*column})[0])
	return err
}

func hasSubquery(e ast.Expr) (found bool) {
	ast.Walk(e, func(e ast.Expr) bool {
		switch e := e.(type) {
		case *ast.Subquery:
			found = true
		case *ast.In:
			found = found || e.Query != nil
		case *ast.Quantified:
			found = found || e.Query != nil
		}
		return !found
	})
	return found
}

// addQueryColumns adds a column for each output of a query. Definitions rename the first ones.
func (d *draft) addQueryColumns(query *plan.Query, definitions []ast.ColumnDefinition) (ids []metastore.ColumnID, err error) {
	if len(definitions) > len(query.Result) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "too many column names were specified")
	}
	for i, output := range task.ResultColumns(query) {
		column := metastore.Column{Name: output.Name, Type: metastore.Type{Type: d.asStored(storable(output.Type))}}
		if i < len(definitions) {
			if definitions[i].Type != nil {
				return nil, sqlerr.New(sqlerr.SyntaxError, "columns cannot have types when they come from a query").
					WithHint("Cast them in the query.").At(definitions[i].Name.Pos())
			}
			column.Name, column.Comment = definitions[i].Name.In(d.Dialect()), definitions[i].Comment
		}
		if err := d.insert(column, i); err != nil {
			return nil, err
		}
		ids = append(ids, d.table.Table.LastColumnID)
	}
	return ids, nil
}

// storable makes text of what has no type of its own, such as a bare NULL.
func storable(t types.Type) types.Type {
	if t.Kind == types.KindNull || t.Flavor == types.FlavorUnknown {
		return types.String
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = storable(t.Fields[i].Type)
	}
	return t
}

// canPartition reports whether a type's values can be read back from a folder's name.
func canPartition(t types.Type) bool {
	return t.IsNumeric() || slices.Contains([]types.Kind{types.KindBool, types.KindString, types.KindDate,
		types.KindTimestamp, types.KindTimestampTZ, types.KindUUID}, t.Kind)
}
