package define

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// sourcesOf returns, for each of some new names, the index of the old one whose values it takes, or -1.
// That is the one of the same name or, failing that, one in the same place whose name is gone.
func sourcesOf(old, names []string) []int {
	sources, isTaken := slices.Repeat([]int{-1}, len(names)), make([]bool, len(old))
	for _, matches := range []func(from, to int) bool{
		func(from, to int) bool { return old[from] == names[to] },
		func(from, to int) bool { return strings.EqualFold(old[from], names[to]) },
		func(from, to int) bool { return from == to },
	} {
		for to := range names {
			for from := 0; from < len(old) && sources[to] < 0; from++ {
				if !isTaken[from] && matches(from, to) {
					sources[to], isTaken[from] = from, true
				}
			}
		}
	}
	return sources
}

func fieldNames(t types.Type) []string {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return names
}

// A reshaping takes a column's values to a new type, and notes what that does to the fields at any depth.
// A cast alone would not do, as it pairs fields by position.
type reshaping struct {
	// adds is set if a field is new.
	adds bool
	// shifts is set if a field is dropped or changes its place.
	shifts bool
	// alters is set if a field is dropped or renamed, or a value is converted.
	alters bool
}

func reshapingOf(from, to types.Type) (r reshaping) {
	r.value(&ast.Literal{}, from, to)
	return r
}

// value returns e with its fields where the new type has them. Storing it converts the rest.
func (r *reshaping) value(e ast.Expr, from, to types.Type) ast.Expr {
	switch {
	case from.Equal(to):
		return e
	case from.Kind != to.Kind || !from.IsNested():
		r.alters = true
		return e
	case from.Kind == types.KindArray:
		return r.each("transform", e, from.Element(), to.Element(), "element", "element")
	case from.Kind == types.KindMap:
		e = r.each("transform_keys", e, from.Key(), to.Key(), "key", "key", "value")
		return r.each("transform_values", e, from.Value(), to.Value(), "value", "key", "value")
	}
	return r.record(e, from, to)
}

// each reshapes one part of a collection, through a function whose lambda has some parameters.
func (r *reshaping) each(function string, collection ast.Expr, from, to types.Type, part string, parameters ...string) ast.Expr {
	old := &ast.Column{Name: ast.NewName(0, part)}
	reshaped := r.value(old, from, to)
	if reshaped == old {
		return collection
	}
	return sparkCall(function, collection, &ast.Lambda{Parameters: ast.NewName(0, parameters...), Body: reshaped})
}

func (r *reshaping) record(e ast.Expr, from, to types.Type) ast.Expr {
	sources := sourcesOf(fieldNames(from), fieldNames(to))
	r.adds = r.adds || slices.Contains(sources, -1)
	for source, field := range from.Fields {
		place := slices.Index(sources, source)
		r.shifts = r.shifts || place != source
		r.alters = r.alters || place < 0 || to.Fields[place].Name != field.Name
	}
	var arguments []ast.Expr
	for i, field := range to.Fields {
		var value ast.Expr = &ast.Literal{Kind: ast.NullLiteral}
		if sources[i] >= 0 {
			old := from.Fields[sources[i]]
			value = r.value(&ast.Field{Operand: e, Name: task.Exactly(old.Name)}, old.Type, field.Type)
		}
		arguments = append(arguments, &ast.Literal{Kind: ast.StringLiteral, Text: field.Name}, value)
	}
	// PostgreSQL's IS NOT NULL would be false of a struct that only has a NULL field.
	return &ast.Case{Whens: []ast.When{{Condition: sparkCall("isnotnull", e), Result: sparkCall("named_struct", arguments...)}}}
}

func sparkCall(name string, arguments ...ast.Expr) ast.Expr {
	return &ast.Call{Name: ast.NewName(0, name), Arguments: arguments, Dialect: types.Spark}
}
