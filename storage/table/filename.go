package table

import (
	"net/url"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// WithFileNames implements [catalog.FileNamer]. The name comes after the row ID.
func (t *Table) WithFileNames() catalog.Table { return withFileNames{t} }

type withFileNames struct{ *Table }

func (t withFileNames) Columns() []catalog.Column { return ColumnsWithFileNames(t.columns) }

// ColumnsWithFileNames returns those of [Table.WithFileNames] for a table that has some columns.
func ColumnsWithFileNames(columns []catalog.Column) []catalog.Column {
	return append(withRowID(columns), catalog.Column{Name: "#file", Type: types.String, Hidden: true})
}

// fileNames repeats the URL of the file being read, as Spark writes it. Rows that are not in a file yet have an empty one.
func (r *reader) fileNames(a *vector.Arena, n int) *vector.Vector {
	var name string
	if r.current.file != nil {
		scheme, path, isURL := strings.Cut(r.scan.Files[r.current.source].Path(), "://")
		if !isURL {
			scheme, path = "file", scheme
		}
		name = scheme + "://" + (&url.URL{Path: path}).EscapedPath()
	}
	return vector.Repeat(a, vector.Of(types.String, name), 0, n)
}
