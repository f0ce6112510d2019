package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// The most that one filter may hold. An index allows 1,024 clauses in a query and 65,536 terms in a clause by default.
const (
	mostClauses = 64
	mostTerms   = 10_000
)

// translator writes queries that match at least the documents that pass filters. Nil stands for a query of all.
type translator struct {
	// fields has the field of each of a scan's columns.
	fields map[expr.ColumnID]*field
	// clauses counts those that have been written.
	clauses int
}

func newTranslator(root *field, columns []catalog.Column, request catalog.ScanRequest) *translator {
	t := &translator{fields: map[expr.ColumnID]*field{}}
	for i, column := range request.Columns {
		name := columns[request.Ordinals[i]].Name
		if _, t.fields[column.ID] = root.child(name); name == idColumn {
			t.fields[column.ID] = &field{path: idColumn, kind: "keyword", searched: idColumn}
		}
	}
	return t
}

// all returns the queries of those conditions that have one.
func (t *translator) all(conditions []expr.Expr) (queries []any) {
	for _, condition := range conditions {
		if query := t.query(condition); query != nil {
			queries = append(queries, query)
		}
	}
	return queries
}

func (t *translator) query(condition expr.Expr) object {
	if t.clauses++; t.clauses > mostClauses {
		return nil
	}
	switch e := condition.(type) {
	case *expr.And:
		if terms := t.all(e.Terms); terms != nil {
			return boolean("filter", terms...)
		}
	case *expr.Or:
		if terms := t.all(e.Terms); len(terms) == len(e.Terms) {
			return boolean("should", terms...)
		}
	case *expr.Compare:
		if _, isSwapped := e.Left.(*expr.Literal); isSwapped {
			return t.compare(e.Right, e.Op.Swapped(), e.Left)
		}
		return t.compare(e.Left, e.Op, e.Right)
	case *expr.In:
		return t.compare(e.Input, expr.Equal, e.List...)
	case *expr.IsNull:
		if f := t.field(e.Input); f != nil && !f.hasExtras && f.searched == f.path && f.kind != "boolean" {
			return boolean("must_not", exists(f.path))
		}
	case *expr.Not:
		if test, ok := e.Input.(*expr.IsNull); !ok {
			return t.compare(e.Input, expr.Equal, expr.NewLiteral(types.Bool, false))
		} else if f := t.field(test.Input); f != nil && f.searched == f.path {
			return f.orUnindexed(exists(f.path))
		}
	default:
		return t.compare(e, expr.Equal, expr.NewLiteral(types.Bool, true))
	}
	return nil
}

func boolean(occurrence string, queries ...any) object {
	return object{"bool": object{occurrence: queries}}
}

func exists(path string) object { return object{"exists": object{"field": path}} }

// orUnindexed widens a query to the documents that may have a value which it cannot find. A text's
// keyword lacks the long values, and all those that were indexed before it was added.
func (f *field) orUnindexed(query object) object {
	switch {
	case f.hasGaps:
		return boolean("should", query, boolean("must_not", exists(f.searched)))
	case f.searched != f.path:
		return boolean("should", query, object{"bool": object{"filter": exists(f.path), "must_not": exists(f.searched)}})
	}
	return query
}

// field returns the searchable field that an expression reads in its own type, or nil.
func (t *translator) field(e expr.Expr) *field {
	if f := t.anyField(e); f != nil && f.searched != "" && f.scalarType().Equal(e.Type()) && (f.kind == "keyword" || f.kind == "text" || e.Type().Kind != types.KindString) {
		return f
	}
	return nil
}

func (t *translator) anyField(e expr.Expr) *field {
	switch e := e.(type) {
	case *expr.Column:
		return t.fields[e.ID]
	case *expr.Call: // That which takes a struct's field is named after it.
		if name, isField := strings.CutPrefix(e.Function.Name, "."); isField && len(e.Args) == 1 {
			if parent := t.anyField(e.Args[0]); parent != nil && parent.kind == "object" {
				_, child := parent.child(name)
				return child
			}
		}
	}
	return nil
}

// compare compares an input with a constant, or for equality with any of several.
func (t *translator) compare(input expr.Expr, op expr.Comparison, constants ...expr.Expr) object {
	f := t.field(input)
	if f == nil || op == expr.NotEqual || op >= expr.NotDistinct || len(constants) > mostTerms {
		return nil
	}
	var least, greatest []any
	for _, constant := range constants {
		literal, ok := constant.(*expr.Literal)
		if !ok || literal.IsNull() || literal.Type().Kind != input.Type().Kind {
			return nil
		}
		low, high := around(literal.Value)
		if least, greatest = append(least, low), append(greatest, high); low == nil || low == "" && f.path == idColumn {
			return nil
		}
	}
	switch kind := input.Type().Kind; {
	case op == expr.Equal && slices.Equal(least, greatest):
		return f.orUnindexed(object{"terms": object{f.searched: least}})
	case len(constants) > 1 || kind == types.KindString || kind == types.KindBool: // A cluster may forbid ranges of strings.
		return nil
	}
	bounds := object{}
	if op != expr.Less && op != expr.LessOrEqual {
		bounds["gte"] = least[0]
	}
	if op != expr.Greater && op != expr.GreaterOrEqual {
		bounds["lte"] = greatest[0]
	}
	if input.Type().Kind == types.KindTimestampTZ {
		bounds["format"] = "epoch_millis"
	}
	return f.orUnindexed(object{"range": object{f.searched: bounds}})
}

// around returns the least and the greatest term that a value may have been indexed as, or nils. An index
// tells 0 from -0, may round a number to a float in two steps, and keeps only milliseconds.
func around(value *vector.Vector) (least, greatest any) {
	const lastMillisecond = math.MaxInt64/1_000_000 - 1 // That which a date_nanos can hold.
	switch t := value.Type; {
	case t.Kind == types.KindString && utf8.ValidString(value.StringAt(0)):
		return value.StringAt(0), value.StringAt(0)
	case t.Kind == types.KindBool:
		return value.BoolAt(0), value.BoolAt(0)
	case t.IsInteger():
		return value.IntAt(0), value.IntAt(0)
	case t.Kind == types.KindFloat32 && math.Abs(value.FloatAt(0)) < math.MaxFloat32:
		number := float32(value.FloatAt(0))
		return math.Nextafter32(number, -math.MaxFloat32), math.Nextafter32(number, math.MaxFloat32)
	case t.Kind == types.KindFloat64 && math.Abs(value.FloatAt(0)) < math.MaxFloat64:
		return math.Nextafter(value.FloatAt(0), -math.MaxFloat64), math.Nextafter(value.FloatAt(0), math.MaxFloat64)
	case t.Kind == types.KindTimestampTZ && value.IntAt(0) >= 1000 && value.IntAt(0)/1000 < lastMillisecond:
		return value.IntAt(0)/1000 - 1, value.IntAt(0)/1000 + 1
	}
	return nil, nil
}
