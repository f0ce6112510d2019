// Package variables keeps those of Spark's DECLARE VARIABLE.
//
// Plans hold their values as constants. So a [Set] never changes: each statement gives a new one, and a plan
// is kept only while its session has the same.
package variables

import (
	"maps"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// A Set has variables by their names in lower case. Nil has none.
type Set struct{ byName map[string]variable }

type variable struct {
	value *vector.Vector
	// initial is what DEFAULT stands for.
	initial ast.Expr
}

// An Evaluator computes the only row of a SELECT.
type Evaluator func(items []ast.SelectItem, from ...ast.Relation) ([]*vector.Vector, error)

// Key returns a variable's name as a set has it.
func Key(name ast.Name) string { return ast.Fold(name.Last().Text) }

// Value returns nil if there is no such variable.
func (s *Set) Value(key string) *vector.Vector {
	if s == nil {
		return nil
	}
	return s.byName[key].value
}

func (s *Set) clone() *Set {
	copied := &Set{map[string]variable{}}
	if s != nil {
		maps.Copy(copied.byName, s.byName)
	}
	return copied
}

// Declare returns the set with a variable added. Like the other statements, it returns s itself with an error.
func (s *Set) Declare(node *ast.DeclareVariable, evaluate Evaluator) (*Set, error) {
	if s.Value(Key(node.Name)) != nil && !node.OrReplace {
		return s, sqlerr.New(sqlerr.DuplicateObject, "variable %q already exists", node.Name).At(node.Name.Pos())
	}
	var initial ast.Expr = &ast.Literal{Kind: ast.NullLiteral}
	if node.Default != nil {
		initial = node.Default.Expr
	}
	if node.Type != nil {
		initial = &ast.Cast{Operand: initial, Type: node.Type}
	}
	values, err := evaluate([]ast.SelectItem{{Expr: initial}})
	if err != nil {
		return s, err
	}
	next := s.clone()
	next.byName[Key(node.Name)] = variable{values[0], initial}
	return next, nil
}

// Assign returns the set with other values.
func (s *Set) Assign(node *ast.SetVariable, evaluate Evaluator) (*Set, error) {
	keys, items := make([]string, len(node.Set)), make([]ast.SelectItem, len(node.Set))
	for i, assignment := range node.Set {
		target, ok := assignment.Target.(*ast.Column)
		if !ok {
			return s, sqlerr.Unsupported("assigning to a part of a variable").At(assignment.Target.Pos())
		}
		if keys[i] = Key(target.Name); s.Value(keys[i]) == nil {
			return s, noVariable(target.Name)
		}
		known := s.byName[keys[i]]
		if _, ok := assignment.Value.(*ast.Default); ok {
			assignment.Value = known.initial
		}
		items[i].Expr = &ast.Stored{Position: target.Position, Value: assignment.Value, Column: catalog.Column{Name: keys[i], Type: known.value.Type}}
	}
	values, err := evaluate(items, node.From...)
	if err != nil {
		return s, err
	}
	next := s.clone()
	for i, key := range keys {
		next.byName[key] = variable{values[i], s.byName[key].initial}
	}
	return next, nil
}

// Drop returns the set without a variable.
func (s *Set) Drop(node *ast.Drop) (*Set, error) {
	name := node.Names[0]
	if s.Value(Key(name)) == nil && !node.IfExists {
		return s, noVariable(name)
	}
	next := s.clone()
	delete(next.byName, Key(name))
	return next, nil
}

func noVariable(name ast.Name) error {
	return sqlerr.New(sqlerr.UndefinedObject, "variable %q does not exist", name).At(name.Pos())
}
