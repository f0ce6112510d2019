package simplify

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
)

// Logic applies the laws of three-valued logic, and drops branches that are never taken.
func Logic(_ *rewrite.Context, e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.And:
		return connective(e, true, expr.AllOf)
	case *expr.Or:
		return connective(e, false, expr.AnyOf)
	case *expr.Not:
		if negated, ok := negate(e.Input); ok {
			return negated
		}
	case *expr.In:
		if len(e.List) == 1 {
			return expr.NewCompare(expr.Equal, e.Input, e.List[0])
		}
	case *expr.Case:
		return reachableBranches(e)
	case *expr.Coalesce:
		return reachableArguments(e)
	}
	return e
}

// connective flattens an AND or an OR. The neutral constant drops out of it, and the other decides it.
func connective[T expr.Expr](e T, neutral bool, join func(...expr.Expr) expr.Expr) expr.Expr {
	var terms []expr.Expr
	for _, term := range e.Children() {
		switch _, nested := term.(T); {
		case nested:
			terms = append(terms, term.Children()...)
		case property.IsTruth(term, !neutral):
			return term
		case !property.IsTruth(term, neutral):
			terms = append(terms, term)
		}
	}
	if len(terms) > 1 && slices.Equal(terms, e.Children()) {
		return e
	}
	return join(terms...)
}

// negate moves a NOT inwards. NOT (a < b) is a >= b even for NaN, which is ordered like any other value.
func negate(e expr.Expr) (expr.Expr, bool) {
	each := func(term expr.Expr) expr.Expr {
		if negated, ok := negate(term); ok {
			return negated
		}
		return &expr.Not{Input: term}
	}
	switch e := e.(type) {
	case *expr.Not:
		return e.Input, true
	case *expr.Compare:
		return rewrite.Edit(e, func(compare *expr.Compare) { compare.Op = e.Op.Negated() }), true
	case *expr.And:
		terms, _ := expr.MapAll(e.Terms, each)
		return expr.AnyOf(terms...), true
	case *expr.Or:
		terms, _ := expr.MapAll(e.Terms, each)
		return expr.AllOf(terms...), true
	}
	return nil, false
}

func reachableBranches(e *expr.Case) expr.Expr {
	reachable := &expr.Case{Else: e.Else}
	for _, branch := range e.Branches {
		if property.IsTruth(branch.When, true) {
			reachable.Else = branch.Then
			break
		}
		if !isLiteral(branch.When) {
			reachable.Branches = append(reachable.Branches, branch)
		}
	}
	switch len(reachable.Branches) {
	case len(e.Branches):
		return e
	case 0:
		return inPlaceOf(e, reachable.Else)
	}
	return inPlaceOf(e, reachable)
}

func reachableArguments(e *expr.Coalesce) expr.Expr {
	args := slices.DeleteFunc(slices.Clone(e.Args), property.IsNullLiteral)
	if i := slices.IndexFunc(args, isLiteral); i >= 0 {
		args = args[:i+1]
	}
	switch len(args) {
	case 0:
		return expr.Null(e.Type())
	case 1:
		return inPlaceOf(e, args[0])
	case len(e.Args):
		return e
	}
	return inPlaceOf(e, &expr.Coalesce{Args: args})
}

// inPlaceOf returns the replacement unless it would change the type, whose flavor or precision may differ by branch.
func inPlaceOf(e, replacement expr.Expr) expr.Expr {
	if replacement.Type().Equal(e.Type()) {
		return replacement
	}
	return e
}

// FactorOr takes what all the terms of an OR have in common out of it, where it can be a join key or go into a scan.
//
//	(k = j AND a) OR (k = j AND b) => k = j AND (a OR b)
//
// A factor that needs a guard stays behind it.
func FactorOr(_ *rewrite.Context, e expr.Expr) expr.Expr {
	or, ok := e.(*expr.Or)
	if !ok || len(or.Terms) < 2 {
		return e
	}
	common := slices.DeleteFunc(expr.Conjuncts(or.Terms[0]), expr.NeedsGuard)
	for _, term := range or.Terms[1:] {
		factors := expr.Conjuncts(term)
		common = slices.DeleteFunc(common, func(factor expr.Expr) bool { return rewrite.IndexOf(factors, factor) < 0 })
		if len(common) == 0 {
			return e
		}
	}
	rest, _ := expr.MapAll(or.Terms, func(term expr.Expr) expr.Expr {
		return expr.AllOf(slices.DeleteFunc(expr.Conjuncts(term), func(factor expr.Expr) bool {
			return rewrite.IndexOf(common, factor) >= 0
		})...)
	})
	return expr.AllOf(append(common, expr.AnyOf(rest...))...)
}

// OrToIn makes x = 1 OR x = 2 a list, which is tested in one pass.
func OrToIn(_ *rewrite.Context, e expr.Expr) expr.Expr {
	or, ok := e.(*expr.Or)
	if !ok {
		return e
	}
	in := &expr.In{}
	for _, term := range or.Terms {
		compare, isCompare := term.(*expr.Compare)
		if _, isIn := term.(*expr.In); !isIn && (!isCompare || compare.Op != expr.Equal) {
			return e
		}
		operands := term.Children()
		if in.Input == nil {
			in.Input = operands[0]
		}
		if _, others := rewrite.Partition(operands[1:], isLiteral); len(others) > 0 || !expr.Same(in.Input, operands[0]) {
			return e
		}
		for _, item := range operands[1:] {
			if !isRecent(in.List, item) {
				in.List = append(in.List, item)
			}
		}
	}
	if in.Input == nil || !expr.IsDeterministic(in.Input) {
		return e
	}
	return in
}
