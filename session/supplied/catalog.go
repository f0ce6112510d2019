// Package supplied turns the data that a client sends beside a statement into what the statement reads.
//
// That is the values of parameters ([Decoder]), many sets of them as the rows of one statement ([BatchForm]), the rows of
// COPY, and an uploaded file. Rows and files reach the analyzer through a catalog that lies over the session's own.
package supplied

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
)

// rowsName names the rows that a client sends beside a statement. No SQL text can spell it.
const rowsName = "\x00client"

// WithRows returns a catalog that also has the table that [Table] names.
func WithRows(names catalog.Catalog, rows catalog.Table) catalog.Catalog {
	return withRows{names, rows}
}

type withRows struct {
	catalog.Catalog
	rows catalog.Table
}

func (c withRows) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	if len(name) == 1 && name[0].Text == rowsName {
		return &catalog.Relation{Name: "client", Table: c.rows}, nil
	}
	return c.Catalog.Relation(ctx, name)
}

// Table is the syntax that reads the rows of [WithRows].
func Table(alias ast.Identifier) *ast.Table {
	return &ast.Table{Name: ast.NewName(0, rowsName), Alias: ast.Alias{Name: alias}}
}

// WithFile returns a catalog in which every path leads to the file that open gives.
func WithFile(names catalog.Catalog, open Opener) catalog.Catalog { return withFile{names, open} }

// An Opener reads one file in some format.
type Opener func(ctx context.Context, format string, options map[string]string) (catalog.Table, error)

type withFile struct {
	catalog.Catalog
	open Opener
}

func (c withFile) Files(ctx context.Context, format, _ string, options map[string]string) (catalog.Table, error) {
	return c.open(ctx, format, options)
}
