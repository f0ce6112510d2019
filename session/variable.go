package session

import (
	"maps"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// variables are those of Spark's DECLARE VARIABLE, by their names in lower case. Plans hold their values
// as constants, so a change replaces the whole set, and a plan is kept only while the set is the same.
type variables struct{ byName map[string]declaredVariable }

type declaredVariable struct {
	value *vector.Vector
	// initial is what DEFAULT stands for.
	initial ast.Expr
}

func (v *variables) find(name string) (declaredVariable, bool) {
	if v == nil {
		return declaredVariable{}, false
	}
	found, ok := v.byName[name]
	return found, ok
}

func (v *variables) value(name string) *vector.Vector {
	found, _ := v.find(name)
	return found.value
}

func (s *Session) changeVariables(change func(map[string]declaredVariable)) {
	changed := &variables{map[string]declaredVariable{}}
	if s.variables != nil {
		maps.Copy(changed.byName, s.variables.byName)
	}
	change(changed.byName)
	s.variables = changed
}

func variableKey(name ast.Name) string { return ast.Fold(name.Last().Text) }

func noVariable(name ast.Name) error {
	return sqlerr.New(sqlerr.UndefinedObject, "variable %q does not exist", name).At(name.Pos())
}

func (t *task) declareVariable(node *ast.DeclareVariable) error {
	key := variableKey(node.Name)
	if _, exists := t.variables.find(key); exists && !node.OrReplace {
		return sqlerr.New(sqlerr.DuplicateObject, "variable %q already exists", node.Name).At(node.Name.Pos())
	}
	var initial ast.Expr = &ast.Literal{Kind: ast.NullLiteral}
	if node.Default != nil {
		initial = node.Default.Expr
	}
	if node.Type != nil {
		initial = &ast.Cast{Operand: initial, Type: node.Type}
	}
	values, err := t.evaluateRow([]ast.SelectItem{{Expr: initial}})
	if err == nil {
		t.changeVariables(func(all map[string]declaredVariable) { all[key] = declaredVariable{values[0], initial} })
	}
	return err
}

func (t *task) setVariables(node *ast.SetVariable) error {
	keys, items := make([]string, len(node.Set)), make([]ast.SelectItem, len(node.Set))
	for i, assignment := range node.Set {
		target, ok := assignment.Target.(*ast.Column)
		if !ok {
			return sqlerr.Unsupported("assigning to a part of a variable").At(assignment.Target.Pos())
		}
		keys[i] = variableKey(target.Name)
		known, exists := t.variables.find(keys[i])
		if !exists {
			return noVariable(target.Name)
		}
		if _, ok := assignment.Value.(*ast.Default); ok {
			assignment.Value = known.initial
		}
		items[i].Expr = &ast.Stored{Position: target.Position, Value: assignment.Value, Column: catalog.Column{Name: keys[i], Type: known.value.Type}}
	}
	values, err := t.evaluateRow(items, node.From...)
	if err == nil {
		t.changeVariables(func(all map[string]declaredVariable) {
			for i, key := range keys {
				all[key] = declaredVariable{values[i], all[key].initial}
			}
		})
	}
	return err
}

func (t *task) dropVariable(node *ast.Drop) error {
	name := node.Names[0]
	if _, exists := t.variables.find(variableKey(name)); !exists && !node.IfExists {
		return noVariable(name)
	}
	t.changeVariables(func(all map[string]declaredVariable) { delete(all, variableKey(name)) })
	return nil
}

// evaluateRow computes some expressions, which may have subqueries.
func (t *task) evaluateRow(items []ast.SelectItem, from ...ast.Relation) (values []*vector.Vector, err error) {
	analyzed, err := analyzer.New(t.ctx, t.analysis(t.catalog())).Query(&ast.Query{Body: &ast.Select{Items: items, From: from}})
	if err != nil {
		return nil, err
	}
	optimized, err := t.optimize(t.ctx, analyzed.Query)
	if err != nil {
		return nil, err
	}
	rows := 0
	err = t.execute(t.ctx, optimized, nil, func(batch vector.Batch) error {
		rows, values = rows+batch.Len, values[:0]
		for _, column := range batch.Columns {
			values = append(values, expr.LiteralOf(column, 0).Value)
		}
		return nil
	})
	if err == nil && (rows != 1 || len(values) != len(items)) {
		err = sqlerr.New(sqlerr.CardinalityViolation, "a variable takes exactly one value")
	}
	return values, err
}
