package define

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// replaceColumns runs Hive's REPLACE COLUMNS, which lists all but the partition columns as they are to be.
// A column that keeps its name keeps its values, and the table is rewritten at most once.
func (d *draft) replaceColumns(ctx context.Context, definitions []ast.ColumnDefinition) error {
	stored := len(d.table.Columns) - len(d.table.Table.PartitionBy)
	sources, err := d.replacedBy(definitions, d.table.Columns[:stored])
	if err != nil {
		return err
	}
	isStale, err := d.releaseReplaced(ctx, definitions, sources, stored)
	if err != nil {
		return err
	}
	old := d.table.Columns
	d.table.Columns = slices.Clone(old[stored:])
	for i, definition := range definitions {
		if sources[i] < 0 {
			err = d.addColumn(ctx, definition, i)
		} else {
			err = d.keepColumn(old[sources[i]], definition, i)
		}
		if err != nil {
			return err
		}
	}
	if !isStale {
		return d.save(ctx, nil)
	}
	return d.rewrite(ctx, "dropping, renaming or moving a column", nil)
}

// replacedBy returns the position of the column that each definition stands for, or -1 for a new one.
func (d *draft) replacedBy(definitions []ast.ColumnDefinition, old []metastore.Column) ([]int, error) {
	oldNames, names := make([]string, len(old)), make([]string, len(definitions))
	for i, column := range old {
		oldNames[i] = column.Name
	}
	for i, definition := range definitions {
		names[i] = definition.Name.In(d.Dialect())
		if !isBare(definition) {
			return nil, sqlerr.Unsupported("a default or a constraint in REPLACE COLUMNS").
				WithHint("A column that stays keeps its own. Set others with ALTER COLUMN.").At(definition.Name.Pos())
		}
		if d.FindColumn(d.table.Columns, definition.Name) >= len(old) {
			return nil, sqlerr.New(sqlerr.DuplicateColumn, "%q is a partition column", names[i]).
				WithHint("Leave it out: REPLACE COLUMNS keeps those.").At(definition.Name.Pos())
		}
	}
	sources := sourcesOf(oldNames, names)
	for i, source := range sources {
		// Hive shows the old values under the new name if the files are text, and NULLs if they are Parquet.
		if source >= 0 && !strings.EqualFold(oldNames[source], names[i]) && !format.IsPositional(d.table.Table.Format) {
			return nil, sqlerr.New(sqlerr.FeatureNotSupported, "REPLACE COLUMNS puts %q in the place of %q, which could rename it or drop it", names[i], oldNames[source]).
				WithHint("Say which is meant, with RENAME COLUMN or DROP COLUMN, and then replace the rest.").At(definitions[i].Name.Pos())
		}
	}
	return sources, nil
}

// releaseReplaced frees the columns that go from what depends on them, and retypes those that stay.
// It reports whether the files no longer fit.
func (d *draft) releaseReplaced(ctx context.Context, definitions []ast.ColumnDefinition, sources []int, stored int) (isStale bool, err error) {
	byPosition, err := d.isReadByPosition(ctx)
	if err != nil {
		return false, err
	}
	for position, column := range d.table.Columns[:stored] {
		place := slices.Index(sources, position)
		isStale = isStale || byPosition && place != position
		if place < 0 {
			if err := cmp.Or(d.checkIsData(column, loosely(column.Name), "drop"), d.release(ctx, position, false)); err != nil {
				return false, err
			}
			isStale = isStale || !d.table.IsExternal()
			continue
		}
		t, err := typename.Resolve(definitions[place].Type, d.Dialect())
		if err != nil {
			return false, err
		}
		isConverted, err := d.setNewType(ctx, position, t, false)
		if err != nil {
			return false, err
		}
		isRenamed := !strings.EqualFold(column.Name, definitions[place].Name.Text)
		isStale = isStale || isConverted || isRenamed && !d.canRenameInPlace()
	}
	return isStale, nil
}

func (d *draft) keepColumn(column metastore.Column, definition ast.ColumnDefinition, position int) error {
	if name := definition.Name.In(d.Dialect()); !strings.EqualFold(column.Name, name) {
		if err := d.checkIsData(column, definition.Name, "rename"); err != nil {
			return err
		}
		column.Name = name
	}
	if err := d.checkColumnName(column.Name); err != nil {
		return sqlerr.From(err).At(definition.Name.Pos())
	}
	column.Comment = definition.Comment
	d.table.Columns = slices.Insert(d.table.Columns, position, column)
	return nil
}

// isBare reports whether a definition has no more than a name, a type and a comment.
func isBare(definition ast.ColumnDefinition) bool {
	return !definition.NotNull && definition.Default == nil && definition.Generated == nil && definition.Identity == nil
}
