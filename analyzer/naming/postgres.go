// Package naming makes up the name of an output column that has no alias, as each dialect does.
//
// It reads only the syntax. [Postgres] picks one word, such as the name of the function, and [Spark] writes the
// whole expression out.
package naming

import (
	"cmp"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Postgres names a column after the column or function at its top, or else after its type or its
// keyword. A scalar subquery has the name of its own column, which the caller supplies.
func Postgres(e ast.Expr, subquery func(*ast.Subquery) string) string {
	if name, _ := figure(e, subquery); name != "" {
		return name
	}
	return "?column?"
}

// figure also reports whether the name is firm, so that a cast or a CASE around it keeps it.
func figure(e ast.Expr, subquery func(*ast.Subquery) string) (name string, firm bool) {
	switch e := e.(type) {
	case *ast.Column:
		return e.Name.Last().In(types.Postgres), true
	case *ast.Field:
		return e.Name.In(types.Postgres), true
	case *ast.Call:
		return cmp.Or(e.Label, e.Name.Last().In(types.Postgres)), true
	case *ast.Subscript:
		return figure(e.Operand, subquery)
	case *ast.Slice:
		return figure(e.Operand, subquery)
	case *ast.Collate:
		return figure(e.Operand, subquery)
	case *ast.Cast:
		if name, firm := figure(e.Operand, subquery); firm {
			return name, true
		}
		return internalName(e.Type), false
	case *ast.Case:
		if name, firm := figure(e.Else, subquery); firm {
			return name, true
		}
		return "case", false
	case *ast.Array:
		return "array", true
	case *ast.Row:
		return "row", true
	case *ast.Subquery:
		return [...]string{subquery(e), "exists", "array"}[e.Kind], true
	}
	return "", false
}

// internalNames has the names in pg_type of the types that the grammar spells otherwise.
var internalNames = map[string]string{
	"smallint": "int2", "int": "int4", "integer": "int4", "bigint": "int8", "real": "float4", "float": "float8",
	"double": "float8", "decimal": "numeric", "dec": "numeric", "boolean": "bool", "char": "bpchar", `"char"`: "char",
	"timestamp_ntz": "timestamp",
}

func internalName(t *ast.TypeName) string {
	if t.Name == "array" && len(t.Fields) == 1 {
		return internalName(t.Fields[0].Type)
	}
	if name, ok := internalNames[t.Name]; ok {
		return name
	}
	return t.Name
}
