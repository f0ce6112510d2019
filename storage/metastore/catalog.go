package metastore

import (
	"cmp"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
)

// CatalogColumns returns columns as the analyzer knows them.
func CatalogColumns(columns []Column) []catalog.Column {
	converted := make([]catalog.Column, len(columns))
	numbers := Numbers(columns)
	for i, column := range columns {
		converted[i] = catalog.Column{Name: column.Name, Number: numbers[i], Type: column.Type.Type, NotNull: column.NotNull}
		if column.Default.Text != "" {
			converted[i].Default = &catalog.Source{Text: column.Default.Text, Dialect: column.Default.Dialect.Dialect}
		}
	}
	return converted
}

// Numbers returns the numbers by which clients know columns. They are the IDs, which like PostgreSQL's
// skip a dropped column, unless columns have been moved: clients sort by them.
func Numbers(columns []Column) []int {
	numbers := make([]int, len(columns))
	inOrder := slices.IsSortedFunc(columns, func(a, b Column) int { return cmp.Compare(a.ID, b.ID) })
	for i, column := range columns {
		if numbers[i] = i + 1; inOrder {
			numbers[i] = max(int(column.ID), i+1)
		}
	}
	return numbers
}

// Source returns a stored query as the analyzer knows it.
func (b Body) Source() catalog.Source {
	return catalog.Source{Text: b.Text, Dialect: b.Dialect.Dialect, SearchPath: b.SearchPath}
}

// CatalogFunction returns a function as the analyzer knows it.
func (o *Object) CatalogFunction() *catalog.Function {
	return &catalog.Function{Source: o.Function.Source(), Name: o.Name, Params: CatalogColumns(o.Function.Parameters),
		Result: o.Function.Result.Type, ReturnsTable: o.Function.ReturnsSet, Language: o.Function.Language, Strict: o.Function.Strict,
		Resources: o.Function.Resources}
}
