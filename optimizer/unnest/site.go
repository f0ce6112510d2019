package unnest

import (
	"slices"

	"github.com/emberhouse/emberhouse/optimizer/property"
	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A site is a node whose subqueries are being replaced. Each is joined to its input or bound above it.
type site struct {
	*unnester
	input plan.Node
	binds []*plan.Bind
	// guards lead from the root of the current expression to the part in hand.
	guards []guard
	// lambdaParams are those of the lambdas that have been entered.
	lambdaParams expr.ColumnSet
}

// A guard is an expression that evaluates its next operand only for some values of those before it.
type guard struct {
	parent  expr.Expr
	earlier []expr.Expr
}

// bound returns n below the binds that its expressions need.
func (s *site) bound(n plan.Node) plan.Node {
	for _, bind := range slices.Backward(s.binds) {
		bind.Input, n = n, bind
	}
	return n
}

// replace returns e with a column or a parameter in place of each subquery.
func (s *site) replace(e expr.Expr) expr.Expr {
	if !plan.HasSubquery(e) {
		return e
	}
	switch e := e.(type) {
	case *plan.Subquery:
		return s.replaceSubquery(e)
	case *expr.Call:
		if body := s.computeLet(e); body != nil {
			return s.replace(body)
		}
	case *expr.Lambda:
		s.lambdaParams = s.lambdaParams.Union(expr.SetOf(e.Params...))
	}
	operands := slices.Clone(e.Children())
	for i := range operands {
		s.guards = append(s.guards, guard{e, operands[:i]})
		operands[i] = s.replace(operands[i])
		s.guards = s.guards[:len(s.guards)-1]
	}
	return e.WithChildren(operands)
}

// computeLet makes a column of the value that the analyzer has named so that it is computed once, and returns what
// uses it. A subquery could not read it otherwise. It returns nil for any other call.
//
//	let(random(), x -> (SELECT x - x FROM t)) => (SELECT c - c FROM t) over Project(c = random())
func (s *site) computeLet(call *expr.Call) expr.Expr {
	if call.Function.Name != "let" || freeColumnsOf(call.Args[0]).Intersects(s.lambdaParams) {
		return nil
	}
	value, use := s.replace(call.Args[0]), call.Args[1].(*expr.Lambda)
	if reached := s.reached(); reached != nil {
		value = onlyWhen(reached, value)
	}
	item := s.Define(use.Params[0].Name, value)
	s.input = rewrite.Extend(s.input, item)
	renaming := rewrite.Substitution{use.Params[0].ID: item.Column}
	return expr.RewriteUp(renaming.Apply(use.Body), func(e expr.Expr) expr.Expr {
		return rewrite.MapSubquery(e, func(inner plan.Node) plan.Node { return rewrite.Everywhere(inner, renaming.Rename) })
	})
}

// replaceWithout replaces those subqueries in a join's condition that do not read the join's other input.
func (s *site) replaceWithout(other *site, condition expr.Expr) expr.Expr {
	absent := property.Output(other.input)
	return expr.Replace(condition, func(e expr.Expr) expr.Expr {
		switch e := e.(type) {
		case *expr.Lambda:
			absent = absent.Union(expr.SetOf(e.Params...))
		case *plan.Subquery:
			if !freeColumnsOf(e).Intersects(absent) {
				return s.replace(e)
			}
		}
		return e
	})
}

func freeColumnsOf(e expr.Expr) expr.ColumnSet {
	return property.FreeColumns(plan.Where([]expr.Expr{e}, plan.OneRow()))
}

// filterByJoin applies a condition as a semi or anti join, if it can. NOT IN is not an anti join: a NULL
// on either side makes it unknown.
func (s *site) filterByJoin(condition expr.Expr) bool {
	kind := plan.SemiJoin
	if not, ok := condition.(*expr.Not); ok {
		kind, condition = plan.AntiJoin, not.Input
	}
	subquery, ok := condition.(*plan.Subquery)
	switch {
	case ok && subquery.Kind == plan.AnySubquery && kind == plan.SemiJoin:
		test := s.test(subquery)
		s.join(&plan.Join{Kind: kind, Right: s.unnest(subquery.Plan), Conditions: expr.Conjuncts(test)})
	case ok && subquery.Kind == plan.ExistsSubquery && !freeColumnsOf(subquery).IsEmpty():
		s.join(&plan.Join{Kind: kind, Right: s.unnest(onlyExistence(subquery.Plan))})
	default:
		return false
	}
	return true
}

// test returns the comparison of x op ANY (...). A volatile x is computed once, not once for each pair of rows.
func (s *site) test(subquery *plan.Subquery) expr.Expr {
	inner := property.Output(subquery.Plan)
	return expr.Replace(s.replace(subquery.Value), func(e expr.Expr) expr.Expr {
		if expr.IsDeterministic(e) || expr.Columns(e).Intersects(inner) {
			return e
		}
		item := s.Define("operand", e)
		s.input = rewrite.Extend(s.input, item)
		return item.Column
	})
}

func (s *site) replaceSubquery(subquery *plan.Subquery) expr.Expr {
	if !s.lambdaParams.IsEmpty() && freeColumnsOf(subquery).Intersects(s.lambdaParams) {
		s.Fail(sqlerr.Unsupported("a subquery that reads a lambda's parameter").WithHint("Unnest the array and join with it."))
		return subquery
	}
	switch subquery.Kind {
	case plan.AnySubquery:
		return s.mark(s.unnest(subquery.Plan), s.test(subquery))
	case plan.ExistsSubquery:
		rows := s.unnest(onlyExistence(subquery.Plan))
		if s.varies(rows) {
			return s.mark(rows, nil)
		}
		found := s.Define("found", expr.True)
		first := &plan.Limit{Input: rows, Count: rewrite.One}
		return &expr.Not{Input: &expr.IsNull{Input: s.bind(rewrite.Extend(first, found), found.Column)}}
	default:
		return s.scalar(subquery)
	}
}

// onlyExistence strips what cannot change whether a plan has a row.
func onlyExistence(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project, *plan.Sort, *plan.Window:
		return onlyExistence(property.MainInput(n))
	case *plan.Aggregate:
		if len(n.Keys) > 0 {
			return onlyExistence(n.Input)
		}
	case *plan.Limit:
		if count, _ := property.Integer(n.Count); count > 0 && n.Offset == nil {
			return onlyExistence(n.Input)
		}
	}
	return n
}

func (s *site) scalar(subquery *plan.Subquery) expr.Expr {
	rows := subquery.Plan
	value, isColumn := subquery.Value.(*expr.Column)
	if !isColumn || !property.Output(rows).Has(value.ID) {
		item := s.Define("subquery", subquery.Value)
		rows, value = rewrite.Extend(rows, item), item.Column
	}
	if rows = s.unnest(rows); !s.varies(rows) {
		return s.bind(rows, value)
	}
	s.join(&plan.Join{Kind: plan.SingleJoin, Right: rows})
	return value
}

func (s *site) bind(rows plan.Node, value *expr.Column) expr.Expr {
	canFail := !property.HasAtMostOneRow(rows) || property.Contains(rows, property.CanFail)
	bind := &plan.Bind{Parameter: s.NewParameter(value, canFail), Subquery: plan.BranchOf(rows, []*expr.Column{value})}
	s.binds = append(s.binds, bind)
	return bind.Parameter
}

func (s *site) mark(rows plan.Node, test expr.Expr) expr.Expr {
	mark := s.Columns.New("mark", types.Bool)
	s.join(&plan.Join{Kind: plan.MarkJoin, Right: rows, Mark: mark, MarkTest: test})
	return mark
}

func (s *site) join(join *plan.Join) {
	if join.Kind == plan.SingleJoin && property.HasAtMostOneRow(join.Right) {
		join.Kind = plan.LeftJoin
	}
	if join.Kind == plan.SingleJoin || property.Contains(join.Right, property.IsGuardedNode) {
		s.protect(join)
	}
	join.Left, join.Lateral = s.input, true
	s.input = s.removeLateral(join)
}

// protect keeps a subquery from failing for rows that never reach it, as in CASE WHEN x <> 0 THEN
// (SELECT 1 / x) END. Such rows show it NULLs in place of their values, and match none of its rows.
func (s *site) protect(join *plan.Join) {
	reached := s.reached()
	if reached == nil {
		return
	}
	isReached := s.Define("reached", reached)
	s.input = rewrite.Extend(s.input, isReached)
	masks := rewrite.Substitution{}
	var items []plan.Item
	for _, column := range expr.Among(s.input.Output(), property.FreeColumns(join.Right)) {
		item := s.Define(column.Name, onlyWhen(isReached.Column, column))
		items, masks[column.ID] = append(items, item), item.Column
	}
	s.input = rewrite.Extend(s.input, items...)
	join.Right = plan.RewriteUp(join.Right, masks.Rename)
	join.Conditions = append(join.Conditions, isReached.Column)
}

// reached says which rows get to the part in hand. It is nil if all do, or if that cannot be known ahead.
func (s *site) reached() expr.Expr {
	var conditions []expr.Expr
	for _, g := range s.guards {
		conditions = append(conditions, g.conditions()...)
	}
	reached := expr.AllOf(conditions...)
	if len(conditions) == 0 || !expr.IsDeterministic(reached) || expr.Columns(reached).Intersects(s.lambdaParams) {
		return nil
	}
	return reached
}

func onlyWhen(condition, value expr.Expr) expr.Expr {
	return &expr.Case{Branches: []expr.Branch{{When: condition, Then: value}}, Else: expr.Null(value.Type())}
}

// conditions says when the operand after the earlier ones is evaluated.
func (g guard) conditions() (conditions []expr.Expr) {
	for i, operand := range g.earlier {
		switch g.parent.(type) {
		case *expr.Coalesce:
			conditions = append(conditions, &expr.IsNull{Input: operand})
		case *expr.And:
			conditions = append(conditions, expr.NewCompare(expr.Distinct, operand, expr.False))
		case *expr.Or:
			conditions = append(conditions, expr.NewCompare(expr.Distinct, operand, expr.True))
		case *expr.Case:
			if isWhen := i%2 == 0; isWhen && i == len(g.earlier)-1 {
				conditions = append(conditions, expr.NewCompare(expr.NotDistinct, operand, expr.True))
			} else if isWhen {
				conditions = append(conditions, expr.NewCompare(expr.Distinct, operand, expr.True))
			}
		}
	}
	return conditions
}
