package define

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

func (d *draft) addConstraint(ctx context.Context, declared ast.Constraint) error {
	constraint := metastore.Constraint{ID: d.Store.Store.NewID()}
	var err error
	switch declared.Kind {
	case ast.ForeignKey:
		err = sqlerr.Unsupported("a foreign key").WithHint("It would not be enforced. Leave it out.")
	case ast.Check:
		err = d.bindCheck(ctx, &constraint, declared.Check)
	default:
		err = d.bindKey(&constraint, declared)
	}
	if err != nil {
		return sqlerr.From(err).At(declared.Pos())
	}
	if constraint.Name = declared.Name.In(d.Dialect()); constraint.Name == "" {
		constraint.Name = d.chooseName(constraint)
	} else if constraintNamed(d.table, constraint.Name) >= 0 {
		return sqlerr.New(sqlerr.DuplicateObject, "constraint %q for relation %q already exists", constraint.Name, d.table.Name)
	}
	d.table.Table.Constraints = append(d.table.Table.Constraints, constraint)
	return nil
}

func (d *draft) bindCheck(ctx context.Context, constraint *metastore.Constraint, source *ast.Source) error {
	if hasSubquery(source.Expr) {
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot use subquery in check constraint")
	}
	condition, inputs, err := d.Analyzer(ctx).Expression(source.Expr, d.table.Name, metastore.CatalogColumns(d.table.Columns))
	if err != nil {
		return err
	}
	if kind := condition.Type().Kind; kind != types.KindBool && kind != types.KindNull {
		return sqlerr.New(sqlerr.DatatypeMismatch, "argument of CHECK must be type boolean, not type %s", condition.Type().NameIn(d.Dialect()))
	}
	constraint.Kind, constraint.Condition = metastore.Check, d.SQL(source.Text)
	read := expr.Columns(condition)
	for i, column := range d.table.Columns {
		if read.Has(inputs[i].ID) {
			constraint.Columns = append(constraint.Columns, column.Bound())
		}
	}
	return nil
}

func (d *draft) bindKey(constraint *metastore.Constraint, declared ast.Constraint) error {
	positions, err := d.Columns(d.table, declared.Columns)
	if err != nil {
		return err
	}
	constraint.Kind = metastore.Unique
	if declared.Kind == ast.PrimaryKey {
		if hasPrimaryKey(d.table, func(metastore.BoundColumn) bool { return true }) {
			return sqlerr.New(sqlerr.InvalidTableDefinition, "multiple primary keys for table %q are not allowed", d.table.Name)
		}
		constraint.Kind = metastore.PrimaryKey
	}
	for _, position := range positions {
		column := &d.table.Columns[position]
		column.NotNull = column.NotNull || declared.Kind == ast.PrimaryKey
		constraint.Columns = append(constraint.Columns, column.Bound())
	}
	return nil
}

func hasPrimaryKey(table *metastore.Object, on func(metastore.BoundColumn) bool) bool {
	return slices.ContainsFunc(table.Table.Constraints, func(c metastore.Constraint) bool {
		return c.Kind == metastore.PrimaryKey && slices.ContainsFunc(c.Columns, on)
	})
}

// chooseName names a constraint as PostgreSQL would.
func (d *draft) chooseName(constraint metastore.Constraint) string {
	parts := []string{d.table.Name}
	if constraint.Kind == metastore.Unique || constraint.Kind == metastore.Check && len(constraint.Columns) == 1 {
		for _, column := range constraint.Columns {
			parts = append(parts, column.Name)
		}
	}
	suffix := map[metastore.ConstraintKind]string{metastore.Check: "check", metastore.Unique: "key", metastore.PrimaryKey: "pkey"}
	stem := strings.Join(append(parts, suffix[constraint.Kind]), "_")
	name := stem
	for n := 1; constraintNamed(d.table, name) >= 0; n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

// constraintNamed returns the index of a table's constraint, or -1.
func constraintNamed(table *metastore.Object, name string) int {
	return slices.IndexFunc(table.Table.Constraints, func(c metastore.Constraint) bool { return c.Name == name })
}

// enforce adds a constraint to a table that may already have rows.
func (d *draft) enforce(ctx context.Context, constraints ...ast.Constraint) error {
	for _, constraint := range constraints {
		if err := d.addConstraint(ctx, constraint); err != nil {
			return err
		}
	}
	entry, err := d.put(ctx)
	if err != nil {
		return err
	}
	return write.Validate(ctx, d.Session, entry)
}

func (d *draft) dropConstraint(name ast.Identifier) error {
	index := constraintNamed(d.table, name.In(d.Dialect()))
	if index < 0 {
		return sqlerr.New(sqlerr.UndefinedObject, "constraint %q of relation %q does not exist", name.In(d.Dialect()), d.table.Name)
	}
	d.table.Table.Constraints = slices.Delete(d.table.Table.Constraints, index, index+1)
	return nil
}

// CreateIndex runs CREATE INDEX. A unique index becomes a constraint; any other changes no answer, and is not built.
func CreateIndex(ctx context.Context, s *task.Session, statement *ast.CreateIndex) error {
	entry, err := s.Table(statement.Table)
	if err != nil {
		return err
	}
	key := ast.Constraint{Name: statement.Name, Kind: ast.Unique}
	for _, e := range statement.Keys {
		if _, _, err := s.Analyzer(ctx).Expression(e, entry.Name, metastore.CatalogColumns(entry.Columns)); err != nil {
			return err
		}
		if column, ok := e.(*ast.Column); ok {
			key.Columns = append(key.Columns, column.Name.Last())
		}
	}
	switch {
	case !statement.Unique:
		s.Notify("no index was built: scans skip files and row groups by their statistics")
		return nil
	case entry.IsMaintained() && !entry.Stream.Materialized:
		return sqlerr.Unsupported("a unique index on a streaming table").WithHint("Drop the repeats in its query, with DISTINCT ON.")
	case statement.Where != nil || len(key.Columns) < len(statement.Keys):
		return sqlerr.Unsupported("a unique index on an expression or with WHERE")
	}
	return unlessExists(s, statement.IfNotExists, (&draft{s, entry.Clone()}).enforce(ctx, key))
}

// dropIndex drops the constraint that a unique index became. No other index was ever kept.
func dropIndex(s *task.Session, table *warehouse.Entry, name ast.Identifier) error {
	if table == nil {
		s.Notify("index %q was never built, so there is nothing to drop", name.In(s.Dialect()))
		return nil
	}
	d := &draft{s, s.Store.Entry(table.ID).Clone()}
	err := d.dropConstraint(name)
	s.Store.Put(d.table)
	return err
}

// findIndexed returns the table that has a unique index of a name, or nil.
func findIndexed(s *task.Session, name ast.Name) (*warehouse.Entry, error) {
	schema, err := s.Schema(name[:len(name)-1])
	if err != nil {
		return nil, err
	}
	for _, entry := range s.Store.Entries(func(e *warehouse.Entry) bool { return e.Schema == schema.ID || e.Temporary && s.Store.IsVisible(e) }) {
		if index := constraintNamed(entry.Object, name.Last().In(s.Dialect())); index >= 0 && entry.Table.Constraints[index].Kind == metastore.Unique {
			return entry, nil
		}
	}
	return nil, nil
}
