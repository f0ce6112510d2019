package from

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// ExposeFileName has the one scan of files in a plan give their names, and each node above it pass them on.
// It returns nil if there is no such scan. The nodes are changed in place, as no one else has seen them yet.
func ExposeFileName(b *typing.Builder, node plan.Node) (name *expr.Column) {
	for _, input := range node.Inputs() {
		found := ExposeFileName(b, input)
		if found != nil && name != nil {
			b.Fail(sqlerr.Unsupported("input_file_name over more than one table").WithHint("Call it in a subquery of each."))
		} else if found != nil {
			name = found
		}
	}
	switch node := node.(type) {
	case *plan.Scan:
		return scanFileName(b, node)
	case *plan.Project:
		if name != nil && !slices.Contains(node.Output(), name) {
			node.Items = append(slices.Clip(node.Items), plan.Item{Column: name, Value: name})
		}
	}
	if _, isShared := node.(*plan.SharedScan); isShared || name != nil && !slices.Contains(node.Output(), name) {
		b.Fail(sqlerr.Unsupported("input_file_name over a grouping, a set operation or a WITH query").
			WithHint("Call it where the table is read, and select its result."))
	}
	return name
}

func scanFileName(b *typing.Builder, scan *plan.Scan) *expr.Column {
	files, ok := scan.Table.(catalog.FileNamer)
	if !ok {
		return nil
	}
	scan.Table = files.WithFileNames()
	if last := len(scan.Table.Columns()) - 1; !slices.Contains(scan.Ordinals, last) {
		scan.Ordinals = append(slices.Clip(scan.Ordinals), last)
		scan.Columns = append(slices.Clip(scan.Columns), b.Columns.New("input_file_name", types.String))
	}
	return scan.Columns[len(scan.Columns)-1]
}
