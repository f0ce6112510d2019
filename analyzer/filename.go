package analyzer

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// inputFileName is the name of the file that a row comes from, which is empty if it comes from none.
func (b *binder) inputFileName() expr.Expr {
	if k := b.site().block; k != nil {
		if name := b.exposeFileName(k.source); name != nil {
			k.inputs.Add(name.ID)
			return name
		}
	}
	return typing.Text("")
}

// exposeFileName has the one scan of files in a plan give their names, and each node above it pass them on.
// It returns nil if there is no such scan. The nodes are changed in place, as no one else has seen them yet.
func (b *binder) exposeFileName(node plan.Node) (name *expr.Column) {
	for _, input := range node.Inputs() {
		found := b.exposeFileName(input)
		if found != nil && name != nil {
			b.Fail(sqlerr.Unsupported("input_file_name over more than one table").WithHint("Call it in a subquery of each."))
		} else if found != nil {
			name = found
		}
	}
	switch node := node.(type) {
	case *plan.Scan:
		return b.scanFileName(node)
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

func (b *binder) scanFileName(scan *plan.Scan) *expr.Column {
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
