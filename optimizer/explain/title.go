package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/optimizer/rewrite"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/plan"
)

// title says in one line what a node does.
func title(n plan.Node) string {
	switch n := n.(type) {
	case *plan.Scan:
		return words("Scan", n.Name, columns(n))
	case *plan.SharedScan:
		return words("Shared Scan", n.Name, columns(n))
	case *plan.Values:
		return valuesTitle(n)
	case *plan.Filter:
		return words("Filter", conjunction(n.Conditions))
	case *plan.Project:
		if computed := rewrite.Computed(n.Items); len(computed) > 0 {
			return words("Project", list(computed, item))
		}
		return words("Project", columns(n))
	case *plan.Join:
		return joinTitle(n)
	case *plan.Aggregate:
		return words("Aggregate", list(n.Calls, aggregateCall), clause("by", list(n.Keys, item)), clause("in sets", list(n.Sets, func(set []int) string {
			return "(" + list(set, func(key int) string { return n.Keys[key].Column.Name }) + ")"
		})))
	case *plan.Window:
		return words("Window", list(n.Calls, windowCall), clause("partition by", expr.FormatList(n.PartitionBy)),
			clause("order by", list(n.OrderBy, sortKey)), when(n.Top > 0, fmt.Sprintf("(top %d)", n.Top)))
	case *plan.Script:
		return words("Script", strconv.Quote(n.Command), clause("given", expr.Format(n.Line)))
	case *plan.Generate:
		return words(when(n.Outer, "Outer"), "Generate", list(n.Generators, func(call plan.GeneratorCall) string {
			return fmt.Sprintf("%s=%s(%s)", expr.FormatList(call.Columns), call.Function.Name, expr.FormatList(call.Args))
		}))
	case *plan.Sort:
		return words("Sort", list(n.Keys, sortKey))
	case *plan.Limit:
		_, isTopN := n.Input.(*plan.Sort)
		return words("Limit", optional(n.Count), clause("offset", optional(n.Offset)), when(isTopN && n.Count != nil, "(top-N)"))
	case *plan.Union:
		return words("Union All", columns(n))
	case *plan.SetOperation:
		return words(when(n.Except, "Except"), when(!n.Except, "Intersect"), when(n.All, "All"), columns(n))
	case *plan.With:
		return words("With", n.Name)
	case *plan.Recursive:
		return words("Recursive Union", when(!n.Distinct, "All"), n.Name, columns(n))
	case *plan.Bind:
		return words("Bind", expr.Format(n.Parameter)+"="+expr.FormatList(n.Subquery.Values))
	}
	return fmt.Sprintf("%T", n)
}

func valuesTitle(values *plan.Values) string {
	switch len(values.Rows) {
	case 0:
		return "Empty"
	case 1:
		return words("One Row", list(rewrite.Assign(values.Columns, values.Rows[0]), item))
	}
	return words("Values", columns(values), fmt.Sprint(len(values.Rows), " rows"))
}

func joinTitle(join *plan.Join) string {
	var parts []string
	for _, key := range join.Keys {
		equality := expr.NewCompare(expr.Equal, key.Left, key.Right)
		if key.NullsMatch {
			equality.Op = expr.NotDistinct
		}
		parts = append(parts, words(expr.Format(equality), when(key.Filter != 0, fmt.Sprintf("(filter #%d)", key.Filter))))
	}
	return words(join.Kind.String(), when(join.Lateral, "Lateral"), when(len(join.Keys) > 0, "Hash"), "Join",
		strings.Join(parts, " AND "), clause("where", conjunction(join.Conditions)), clause("testing", optional(join.MarkTest)))
}

func item(i plan.Item) string { return named(i.Column, expr.Format(i.Value)) }

func named(column *expr.Column, value string) string {
	if column.Name == value || column.Name == "" || column.Name == "?column?" {
		return value
	}
	return column.Name + "=" + value
}

func aggregateCall(c plan.AggregateCall) string {
	arguments := words(when(c.Distinct, "DISTINCT"), expr.FormatList(c.Args), clause("ORDER BY", list(c.OrderBy, sortKey)))
	if arguments == "" && c.Function.Window == nil {
		arguments = "*"
	}
	return words(named(c.Column, c.Function.Name+"("+arguments+")"), clause("FILTER", optional(c.Filter)))
}

func windowCall(c plan.WindowCall) string {
	return aggregateCall(plan.AggregateCall{Column: c.Column, Function: c.Function, Args: c.Args, Distinct: c.Distinct, Filter: c.Filter})
}

// sortKey mentions NULLs only where they do not sort as the greatest value.
func sortKey(key plan.SortKey) string {
	return words(expr.Format(key.Value), when(key.Descending, "DESC"),
		when(key.NullsFirst && !key.Descending, "NULLS FIRST"), when(!key.NullsFirst && key.Descending, "NULLS LAST"))
}

func columns(n plan.Node) string { return "[" + expr.FormatList(n.Output()) + "]" }

func conjunction(conditions []expr.Expr) string {
	return when(len(conditions) > 0, expr.Format(expr.AllOf(conditions...)))
}

func optional(e expr.Expr) string {
	if e == nil {
		return ""
	}
	return expr.Format(e)
}

func list[T any](items []T, format func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(item)
	}
	return strings.Join(parts, ", ")
}

// words joins the parts that are not empty.
func words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func clause(keyword, body string) string { return when(body != "", keyword+" "+body) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
