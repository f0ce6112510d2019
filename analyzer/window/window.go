// Package window gives an OVER clause its meaning: the named window that it builds on, and its frame.
//
// [SpelledOut] resolves the names. The analyzer then makes a [Spec] of the keys, and gives it a frame with [Spec.SetFrame].
package window

import (
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typing"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// A Spec is an analyzed OVER clause.
type Spec struct {
	PartitionBy []expr.Expr
	OrderBy     []plan.SortKey
	Frame       plan.Frame
}

// IsWholePartition reports whether every row sees all of its partition, in no order.
func (w *Spec) IsWholePartition() bool {
	reachesEnd := w.Frame.End.Kind == plan.UnboundedFollowing || w.Frame.End.Kind == plan.CurrentRow && w.Frame.Unit != plan.RowsFrame
	return len(w.OrderBy) == 0 && w.Frame.Start.Kind == plan.UnboundedPreceding && reachesEnd && w.Frame.Exclude == plan.ExcludeNothing
}

// CheckNames refuses a WINDOW clause that defines a name twice.
func CheckNames(b *typing.Builder, windows []ast.NamedWindow) {
	for i, named := range windows {
		if find(windows[:i], named.Name) >= 0 {
			b.FailAt(named.Name, sqlerr.WindowingError, "window %q is already defined", named.Name.Text)
		}
	}
}

func find(windows []ast.NamedWindow, name ast.Identifier) int {
	return slices.IndexFunc(windows, func(named ast.NamedWindow) bool { return named.Name.Lower() == name.Lower() })
}

// SpelledOut returns a window with the clauses of the one that it names, which must be among those known.
func SpelledOut(b *typing.Builder, over *ast.Window, known []ast.NamedWindow) ast.Window {
	if over.Base.IsZero() {
		return *over
	}
	place := find(known, over.Base)
	if place < 0 {
		b.FailAt(over.Base, sqlerr.UndefinedObject, "window %q does not exist", over.Base.Text)
		return *over
	}
	base := SpelledOut(b, known[place].Window, slices.Delete(slices.Clone(known), place, place+1))
	extends := len(over.OrderBy) > 0 || over.Frame != nil
	if len(over.PartitionBy) > 0 || len(over.OrderBy) > 0 && len(base.OrderBy) > 0 || extends && base.Frame != nil {
		b.FailAt(over, sqlerr.WindowingError, "cannot override the clauses of window %q", over.Base.Text)
	}
	if extends {
		base.OrderBy, base.Frame = slices.Concat(base.OrderBy, over.OrderBy), over.Frame
	}
	return base
}
