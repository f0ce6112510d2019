package jdbc

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// dialect is the [printer.Dialect] of every database, whose differences are in its [database.Syntax]. It has no
// arithmetic and few functions, because databases disagree on their overflow, rounding and time zones.
type dialect struct {
	*partner
	// within is a condition on the table's own columns, or empty.
	within string
}

func (d dialect) Table(scan *plan.Scan, alias string) (from string, columns []string, err error) {
	for _, scanned := range scan.Columns {
		column := d.scanned[scanned.ID]
		columns = append(columns, database.Apply(column.Form, alias+"."+d.table.driver.Quote(column.Name)))
	}
	conditions := d.searches(scan.Filters)
	if d.within != "" {
		conditions = append(conditions, d.within)
	}
	if from = d.table.relation.SQL + " AS " + alias; len(conditions) > 0 {
		from = "(SELECT * FROM " + from + " WHERE " + strings.Join(conditions, " AND ") + ") AS " + alias
	}
	return from, columns, nil
}

// searches returns conditions that the filters imply, and that can use the indexes which an exact comparison cannot.
func (d dialect) searches(filters []expr.Expr) (conditions []string) {
	for _, filter := range filters {
		switch filter := filter.(type) {
		case *expr.Compare:
			if filter.Op == expr.Equal {
				conditions = append(conditions, d.search(filter.Left, filter.Right)...)
			}
		case *expr.In:
			conditions = append(conditions, d.search(filter.Input, filter.List...)...)
		}
	}
	return conditions
}

func (d dialect) search(input expr.Expr, values ...expr.Expr) []string {
	column, isColumn := input.(*expr.Column)
	if !isColumn || !d.scanned[column.ID].Searchable {
		return nil
	}
	texts := make([]string, len(values))
	for i, value := range values {
		if !expr.Columns(value).IsEmpty() || expr.Contains(value, isSubqueryValue) {
			return nil
		}
		constant, err := d.scope.Constant(value)
		if err != nil || constant.IsNull(0) || strings.ContainsFunc(constant.StringAt(0), func(r rune) bool { return r > unicode.MaxASCII }) {
			return nil
		}
		if texts[i], err = d.Literal(constant); err != nil {
			return nil
		}
	}
	return []string{d.table.driver.Quote(d.scanned[column.ID].Name) + " IN (" + strings.Join(texts, ", ") + ")"}
}

func isSubqueryValue(e expr.Expr) bool {
	parameter, ok := e.(*expr.Parameter)
	return ok && parameter.IsBound()
}

func (d dialect) Literal(value *vector.Vector) (string, error) {
	if text, ok := literal(d.table.driver, value); ok {
		return text, nil
	}
	return "", printer.Cannot("a value of type %s", value.Type)
}

func literal(syntax database.Syntax, value *vector.Vector) (string, bool) {
	switch {
	case value.IsNull(0):
		return syntax.Null(value.Type)
	case value.Type.Kind == types.KindBool:
		return strings.ToUpper(strconv.FormatBool(value.BoolAt(0))), true
	case value.Type.IsInteger() && value.IntAt(0) < 0:
		return "(" + strconv.FormatInt(value.IntAt(0), 10) + ")", true
	case value.Type.IsInteger():
		return strconv.FormatInt(value.IntAt(0), 10), true
	}
	return syntax.Literal(value)
}

func (d dialect) Call(call printer.Call) (string, error) {
	if call.Kind == function.Aggregate {
		return d.aggregate(call)
	}
	switch name := call.Function.Name; {
	case name == function.CastName && call.Function.Lossless && isWidening(call.Args[0].Type(), call.Function.Result):
		return call.Args[0].SQL, nil
	case name == "like" && len(call.Args) == 2 && call.Args[0].Type().Kind == types.KindString && call.Args[0].Type().Flavor != types.FlavorChar:
		pattern := call.Args[1].Constant()
		if pattern == nil || pattern.IsNull(0) || strings.Contains(pattern.StringAt(0), `\`) {
			break
		}
		if text, ok := d.table.driver.Like(call.Args[0].SQL, call.Args[1].SQL); ok {
			return text, nil
		}
	}
	return "", call.Refuse()
}

// isWidening reports whether every value of one type is the same value in another, so that a database need not convert it.
func isWidening(from, to types.Type) bool {
	switch {
	case from.Equal(to):
		return true
	case from.Kind == types.KindString: // A value too long for a varchar is an error, not another value.
		return to.Kind == types.KindString && (to.Flavor == types.Plain || to.Flavor == types.FlavorVarchar)
	case from.IsExact():
		return to.IsExact() && to.Scale >= from.Scale
	}
	return from.Kind == types.KindFloat32 && to.Kind == types.KindFloat64
}

// extremeKinds are those of which every database finds the least and the greatest.
var extremeKinds = []types.Kind{types.KindString, types.KindDate, types.KindTime, types.KindTimestamp, types.KindTimestampTZ}

func (d dialect) aggregate(call printer.Call) (string, error) {
	features, name := d.table.driver.Features(), call.Function.Name
	switch {
	case call.OrderBy != "" || len(call.Args) > 1 || call.Filter != "" && !features.AggregateFilters || call.Function.ErrorsAreNull:
	case name == "count" && len(call.Args) == 0:
		return call.Apply(name, "*"), nil
	case name == "count":
		return call.Apply(name, call.Args[0].SQL), nil
	case name == "sum" && features.ExactSums && call.Args[0].Type().IsExact() && !call.Function.Variant.Lenient: // A lenient one wraps.
		return call.Apply(name, call.Args[0].SQL), nil
	case (name == "min" || name == "max") && (call.Args[0].Type().IsExact() || slices.Contains(extremeKinds, call.Args[0].Type().Kind)):
		key, err := d.Key(call.Args[0], true)
		return call.Apply(name, key), err
	}
	return "", call.Refuse()
}

func (d dialect) Key(value printer.Operand, ordered bool) (string, error) {
	if value.Type().Kind == types.KindString {
		return d.table.driver.TextKey(value.SQL, ordered), nil
	}
	return value.SQL, nil
}

func (d dialect) NotDistinct(left, right string) string {
	return d.table.driver.NotDistinct(left, right)
}

func (d dialect) SortKey(key string, descending, nullsFirst bool) string {
	return d.table.driver.SortKey(key, descending, nullsFirst)
}

func (d dialect) Limit(count, offset int64) (string, error) {
	if count < 0 {
		count = math.MaxInt64 - offset
	}
	text := "LIMIT " + strconv.FormatInt(count, 10)
	if offset > 0 {
		text += " OFFSET " + strconv.FormatInt(offset, 10)
	}
	return text, nil
}
