package expr

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Walk visits e and then, if visit returns true, all below it.
func Walk(e Expr, visit func(Expr) bool) {
	if visit(e) {
		for _, child := range e.Children() {
			Walk(child, visit)
		}
	}
}

// Contains reports whether any node of e passes the test.
func Contains(e Expr, test func(Expr) bool) bool {
	if test(e) {
		return true
	}
	for _, child := range e.Children() {
		if Contains(child, test) {
			return true
		}
	}
	return false
}

// MapAll applies change to each item. It returns the same slice, and false, if none changed.
func MapAll[T comparable](items []T, change func(T) T) ([]T, bool) {
	changed := false
	for i, item := range items {
		if next := change(item); next != item {
			if !changed {
				items, changed = slices.Clone(items), true
			}
			items[i] = next
		}
	}
	return items, changed
}

// MapChildren returns e with change applied to each operand.
func MapChildren(e Expr, change func(Expr) Expr) Expr {
	if children, changed := MapAll(e.Children(), change); changed {
		return e.WithChildren(children)
	}
	return e
}

// RewriteUp applies rule to every node, operands first.
func RewriteUp(e Expr, rule func(Expr) Expr) Expr {
	return rule(MapChildren(e, func(child Expr) Expr { return RewriteUp(child, rule) }))
}

// Replace applies rule from the top, and does not look inside what it returns in place of a node.
func Replace(e Expr, rule func(Expr) Expr) Expr {
	if replaced := rule(e); replaced != e {
		return replaced
	}
	return MapChildren(e, func(child Expr) Expr { return Replace(child, rule) })
}

// Substitute replaces columns with expressions.
func Substitute(e Expr, replacements map[ColumnID]Expr) Expr {
	return Replace(e, func(e Expr) Expr {
		if column, ok := e.(*Column); ok && replacements[column.ID] != nil {
			return replacements[column.ID]
		}
		return e
	})
}

// Same reports whether two expressions are written alike. Two volatile calls may still differ in value.
// Nodes of other packages are the same only if they are one pointer.
func Same(a, b Expr) bool {
	if lambda, ok := a.(*Lambda); ok {
		return matches(b, func(b *Lambda) bool { return sameLambda(lambda, b) })
	}
	return a == b || sameNode(a, b) && slices.EqualFunc(a.Children(), b.Children(), Same)
}

// sameLambda looks past which columns stand for the parameters.
func sameLambda(a, b *Lambda) bool {
	if len(a.Params) != len(b.Params) {
		return false
	}
	renamed := map[ColumnID]Expr{}
	for i, param := range b.Params {
		renamed[param.ID] = a.Params[i]
	}
	return Same(a.Body, Substitute(b.Body, renamed))
}

func sameNode(a, b Expr) bool {
	switch a := a.(type) {
	case *Column:
		return matches(b, func(b *Column) bool { return a.ID == b.ID })
	case *Literal:
		return matches(b, func(b *Literal) bool { return a.Type().Equal(b.Type()) && sameValue(a.Value, b.Value) })
	case *Parameter:
		return matches(b, func(b *Parameter) bool { return a.Index == b.Index })
	case *Call:
		return matches(b, func(b *Call) bool { return a.Function.Equal(b.Function) })
	case *Compare:
		return matches(b, func(b *Compare) bool { return a.Op == b.Op && a.NestedNullsLeast == b.NestedNullsLeast })
	case *And:
		return is[*And](b)
	case *Or:
		return is[*Or](b)
	case *Not:
		return is[*Not](b)
	case *IsNull:
		return is[*IsNull](b)
	case *In:
		return is[*In](b)
	case *Case:
		return is[*Case](b)
	case *Coalesce:
		return is[*Coalesce](b)
	}
	return false
}

// sameValue is stricter than SQL's equality, which holds between 0 and -0, and between 1 day and 24 hours.
func sameValue(a, b *vector.Vector) bool {
	if vector.Compare(a, 0, b, 0, vector.NullsGreatest) != 0 {
		return false
	}
	return a.Type.IsExact() || formatValue(a) == formatValue(b)
}

func is[T Expr](e Expr) bool {
	_, ok := e.(T)
	return ok
}

func matches[T Expr](e Expr, test func(T) bool) bool {
	typed, ok := e.(T)
	return ok && test(typed)
}

// IsDeterministic reports whether e gives the same value whenever one statement evaluates it on the same row.
func IsDeterministic(e Expr) bool {
	return !Contains(e, func(e Expr) bool {
		return matches(e, func(call *Call) bool { return call.Function.Volatility == function.Volatile })
	})
}

// CanFail reports whether some row could make e raise an error.
func CanFail(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		return matches(e, func(call *Call) bool { return !call.Function.NeverFails && !call.Function.ErrorsAreNull }) ||
			matches(e, func(parameter *Parameter) bool { return parameter.CanFail })
	})
}

// ReadsBoundValue reports whether e reads a parameter that [Parameter.IsBound].
func ReadsBoundValue(e Expr) bool {
	return Contains(e, func(e Expr) bool { return matches(e, (*Parameter).IsBound) })
}
