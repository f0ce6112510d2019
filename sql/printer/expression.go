package printer

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// value writes an expression over a block's columns.
func (w *writer) value(b block, e expr.Expr) string { return w.operand(b, e).SQL }

func (w *writer) key(b block, e expr.Expr, ordered bool) string {
	return w.keep(w.dialect.Key(w.operand(b, e), ordered))
}

func (w *writer) operand(b block, e expr.Expr) Operand {
	if w.err != nil {
		return Operand{Expr: e}
	}
	e = w.folded(e)
	return Operand{e, w.expression(b, e)}
}

func (w *writer) operands(b block, list []expr.Expr) []Operand {
	operands := make([]Operand, len(list))
	for i, e := range list {
		operands[i] = w.operand(b, e)
	}
	return operands
}

func (w *writer) values(b block, list []expr.Expr) []string {
	return Call{Args: w.operands(b, list)}.Texts()
}

// isConstant reports whether e has one value in a run of a statement, which is known before it starts.
func isConstant(e expr.Expr) bool {
	_, isLambda := e.(*expr.Lambda)
	return !isLambda && !expr.Contains(e, func(e expr.Expr) bool {
		switch e := e.(type) {
		case *expr.Column:
			return true
		case *expr.Parameter:
			return e.IsBound()
		case *expr.Call:
			return e.Function.Volatility == function.Volatile
		}
		return false
	})
}

func variesByRun(e expr.Expr) bool {
	call, isCall := e.(*expr.Call)
	_, isParameter := e.(*expr.Parameter)
	return isParameter || isCall && call.Function.Volatility == function.Stable
}

// folded evaluates a constant. One that fails stays, to fail only if a row reaches it.
func (w *writer) folded(e expr.Expr) expr.Expr {
	if _, isLiteral := e.(*expr.Literal); isLiteral || !isConstant(e) {
		return e
	}
	if w.scope.Parameter == nil && expr.Contains(e, variesByRun) {
		w.fail(Cannot("%s before the statement runs", expr.Format(e)))
		return e
	}
	value, err := w.scope.Constant(e)
	if err != nil {
		w.fail(Cannot("%s, which fails", expr.Format(e)))
		return e
	}
	return &expr.Literal{Value: value.As(nil, e.Type())}
}

func (w *writer) expression(b block, e expr.Expr) string {
	switch e := e.(type) {
	case *expr.Column:
		return b.values[e.ID]
	case *expr.Literal:
		return w.keep(w.dialect.Literal(e.Value))
	case *expr.Parameter:
		return w.subquery(e)
	case *expr.Call:
		return w.call(Call{Function: e.Function, Args: w.operands(b, e.Args)})
	case *expr.Lambda:
		return w.lambda(b, e)
	case *expr.Compare:
		return w.compare(b, e)
	case *expr.In:
		return w.in(b, e)
	case *expr.And:
		return w.connective(b, e.Terms, "AND", "FALSE")
	case *expr.Or:
		return w.connective(b, e.Terms, "OR", "TRUE")
	case *expr.Not:
		return "(NOT " + w.value(b, e.Input) + ")"
	case *expr.IsNull:
		return w.isNull(b, e.Input)
	case *expr.Coalesce:
		if len(e.Args) == 1 {
			return w.value(b, e.Args[0])
		}
		return "coalesce(" + strings.Join(w.branches(b, e.Args), ", ") + ")"
	case *expr.Case:
		return caseText(w.branches(b, e.Children()))
	}
	w.fail(Cannot("%s", expr.Format(e)))
	return ""
}

// branches writes values that only some rows reach.
func (w *writer) branches(b block, list []expr.Expr) []string {
	defer func(was bool) { w.inBranch = was }(w.inBranch)
	w.inBranch = true
	return w.values(b, list)
}

// caseText takes each condition and its result, and then the result for all other rows.
func caseText(parts []string) string {
	var text strings.Builder
	for ; len(parts) > 1; parts = parts[2:] {
		text.WriteString(" WHEN " + parts[0] + " THEN " + parts[1])
	}
	return "(CASE" + text.String() + " ELSE " + parts[0] + " END)"
}

func (w *writer) call(call Call) string {
	if w.err != nil {
		return ""
	}
	return w.keep(w.dialect.Call(call))
}

func (w *writer) isNull(b block, e expr.Expr) string {
	_, isRelational := w.dialect.(Relational)
	if !isRelational && e.Type().Kind == types.KindStruct {
		w.fail(Cannot("a test of a struct for NULL")) // The standard looks at its fields.
	}
	if kind := e.Type().Kind; !isRelational && (kind == types.KindDate || kind == types.KindTimestamp) {
		return w.dialect.NotDistinct(w.value(b, e), "NULL") // MySQL's IS NULL is also true of 0000-00-00.
	}
	return "(" + w.value(b, e) + " IS NULL)"
}

func (w *writer) compare(b block, e *expr.Compare) string {
	ordered := e.Op >= expr.Less && e.Op <= expr.LessOrEqual
	if ordered && e.Left.Type().IsNested() && !e.NestedNullsLeast {
		w.fail(Cannot("an order of nested values with NULL as the greatest"))
	}
	left, right := w.key(b, e.Left, ordered), w.key(b, e.Right, ordered)
	switch e.Op {
	case expr.NotDistinct:
		return w.dialect.NotDistinct(left, right)
	case expr.Distinct:
		return "(NOT " + w.dialect.NotDistinct(left, right) + ")"
	}
	return "(" + left + " " + e.Op.String() + " " + right + ")"
}

func (w *writer) in(b block, e *expr.In) string {
	if len(e.List) == 0 || e.Input.Type().IsNested() {
		w.fail(Cannot("%s", expr.Format(e)))
	}
	keys := make([]string, len(e.List))
	for i, item := range e.List {
		keys[i] = w.key(b, item, false)
	}
	return "(" + w.key(b, e.Input, false) + " IN (" + strings.Join(keys, ", ") + "))"
}

// connective writes AND or OR. An engine may take their terms in any order, so one that needs a guard
// goes in a CASE, which skips it once those before it have settled the result.
func (w *writer) connective(b block, terms []expr.Expr, word, settled string) string {
	texts, separator := w.values(b, terms), " "+word+" "
	plain := slices.Clone(texts)
	for i, term := range terms {
		if i > 0 && expr.NeedsGuard(term) {
			earlier := "(" + strings.Join(plain[:i], separator) + ")"
			texts[i] = "(CASE WHEN " + earlier + " = " + settled + " THEN " + settled + " ELSE " + plain[i] + " END)"
		}
	}
	return "(" + strings.Join(texts, separator) + ")"
}

// conditions writes the terms of a WHERE or an ON. An early copy of one is left out, since it ignores
// errors in a way that no other engine can.
func (w *writer) conditions(b block, conditions []expr.Expr) []string {
	conditions, _ = expr.MapAll(conditions, func(condition expr.Expr) expr.Expr {
		if expr.Contains(condition, isEarlyCopy) {
			return expr.True
		}
		return condition
	})
	texts := w.values(b, conditions)
	plain := slices.Clone(texts)
	for i, condition := range conditions {
		if expr.NeedsGuard(condition) {
			texts[i] = guarded(plain[:i], plain[i])
		}
	}
	return texts
}

func isEarlyCopy(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	return ok && call.Function.IsEarlyCopy
}

// guarded returns a value that is evaluated only where all the guards are true, and is NULL elsewhere.
func guarded(guards []string, value string) string {
	if len(guards) == 0 {
		return value
	}
	return "(CASE WHEN " + strings.Join(guards, " AND ") + " THEN " + value + " END)"
}

func (w *writer) subquery(parameter *expr.Parameter) string {
	bind := w.bound[parameter.Index]
	if _, ok := w.dialect.(Relational); !ok || bind == nil || w.inLambda {
		w.fail(Cannot("a subquery's value"))
		return ""
	}
	if w.inBranch && parameter.CanFail && !isPlainTotal(bind.Subquery.Input) { // An engine runs it first, reached or not.
		w.fail(Cannot("a subquery that may fail, inside a CASE"))
	}
	return "(" + w.keep(w.branch(bind.Subquery)) + ")"
}

// isPlainTotal reports whether a plan gives one row, and fails by nothing but overflow.
func isPlainTotal(root plan.Node) bool {
	isGuarded := false
	plan.Walk(root, func(n plan.Node) bool {
		isGuarded = isGuarded || slices.ContainsFunc(plan.Exprs(n), expr.NeedsGuard)
		return true
	})
	for project, ok := root.(*plan.Project); ok; project, ok = root.(*plan.Project) {
		root = project.Input
	}
	aggregate, ok := root.(*plan.Aggregate)
	return ok && len(aggregate.Keys) == 0 && !isGuarded
}

func (w *writer) lambda(b block, e *expr.Lambda) string {
	if _, ok := w.dialect.(Relational); !ok {
		w.fail(Cannot("a lambda"))
	}
	names := make([]string, len(e.Params))
	for i, param := range e.Params {
		names[i] = ColumnName(param)
		b = b.with(param, names[i])
	}
	defer func(was bool) { w.inLambda = was }(w.inLambda)
	w.inLambda = true
	if len(names) == 1 {
		return names[0] + " -> " + w.value(b, e.Body)
	}
	return "(" + strings.Join(names, ", ") + ") -> " + w.value(b, e.Body)
}
