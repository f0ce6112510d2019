// Package unparse writes syntax out as Spark SQL that means the same, so that a query which a program
// built can be stored as any other is. It covers what frames are made of, and refuses the rest.
//
// Start reading at [Query].
package unparse

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Query returns the text of a query.
func Query(query *ast.Query) (string, error) {
	w := &writer{}
	text := w.query(query)
	return text, w.err
}

// writer keeps the first refusal, and carries on.
type writer struct{ err error }

func (w *writer) refuse(what string) string {
	if w.err == nil {
		w.err = sqlerr.Unsupported("%s in a query that is to be stored", what).WithHint("Put it in a table, a view or a registered function, and use that by name.")
	}
	return ""
}

func list[T any](items []T, write func(T) string) string { return joined(items, write, ", ") }

func joined[T any](items []T, write func(T) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, separator)
}

// clause is empty if its contents are.
func clause(keyword, contents string) string {
	if contents == "" {
		return ""
	}
	return " " + keyword + " " + contents
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func identifier(name ast.Identifier) string {
	return when(!name.IsZero(), "`"+strings.ReplaceAll(name.Text, "`", "``")+"`")
}

func name(parts ast.Name) string { return joined(parts, identifier, ".") }

func quoted(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

func (w *writer) query(q *ast.Query) string {
	var text string
	if q.With != nil {
		text = "WITH " + when(q.With.Recursive, "RECURSIVE ") + list(q.With.Tables, func(table ast.CommonTable) string {
			return identifier(table.Name) + columnList(table.Columns) + " AS (" + w.query(table.Query) + ")"
		}) + " "
	}
	switch body := q.Body.(type) {
	case *ast.Select:
		text += w.selection(body)
	case *ast.Query:
		text += "(" + w.query(body) + ")"
	case *ast.SetOperation:
		text += fmt.Sprintf("(%s) %s%s (%s)", w.query(body.Left), body.Operator, when(body.All, " ALL"), w.query(body.Right))
	case *ast.Values:
		text += "VALUES " + list(body.Rows, func(row []ast.Expr) string { return "(" + list(row, w.expr) + ")" })
	}
	if q.WithTies {
		w.refuse("WITH TIES")
	}
	return text + clause("ORDER BY", list(q.OrderBy, w.sortKey)) + clause("SORT BY", list(q.SortBy, w.sortKey)) +
		clause("LIMIT", w.expr(q.Limit)) + clause("OFFSET", w.expr(q.Offset))
}

func columnList(names []ast.Identifier) string {
	return when(len(names) > 0, "("+list(names, identifier)+")")
}

func (w *writer) selection(s *ast.Select) string {
	from, where := s.From, s.Where
	for len(from) == 1 {
		filtered, ok := from[0].(*ast.Filtered)
		if !ok {
			break
		}
		if from = []ast.Relation{filtered.Input}; where == nil {
			where = filtered.Condition
		} else {
			where = &ast.And{Terms: []ast.Expr{filtered.Condition, where}}
		}
	}
	if star, ok := s.Items[0].Expr.(*ast.Star); ok && star.Replace != nil { // Only the pipe operator says that.
		return "FROM " + list(from, w.relation) + clause("|> WHERE", w.expr(where)) + " |> SET " + w.expr(star.Replace.Target) + " = " + w.expr(star.Replace.Value)
	}
	if len(s.Windows) > 0 {
		w.refuse("a WINDOW clause")
	}
	return "SELECT " + when(s.Distinct, "DISTINCT ") + when(len(s.DistinctOn) > 0, "DISTINCT ON ("+list(s.DistinctOn, w.expr)+") ") + list(s.Items, w.item) +
		clause("FROM", list(from, w.relation)) + clause("WHERE", w.expr(where)) + clause("GROUP BY", w.groupBy(s)) +
		clause("HAVING", w.expr(s.Having)) + clause("QUALIFY", w.expr(s.Qualify))
}

func (w *writer) groupBy(s *ast.Select) string {
	return when(s.GroupByAll, "ALL") + list(s.GroupBy, w.expr)
}

func (w *writer) item(item ast.SelectItem) string {
	return w.expr(item.Expr) + clause("AS", identifier(item.Alias)+columnList(item.Aliases))
}

func alias(a ast.Alias) string {
	if a.Name.IsZero() && len(a.Columns) > 0 {
		a.Name.Text = "renamed"
	}
	return clause("AS", identifier(a.Name)+columnList(a.Columns))
}

func (w *writer) relation(relation ast.Relation) string {
	switch r := relation.(type) {
	case *ast.Table:
		option := func(o ast.Option) string { return quoted(o.Key) + " = " + quoted(o.Value) }
		return name(r.Name) + when(len(r.Options) > 0, " WITH ("+list(r.Options, option)+")") + alias(r.Alias)
	case *ast.TableFunction:
		if len(r.Calls) == 1 && r.ColumnTypes == nil {
			return when(r.Lateral, "LATERAL ") + w.call(r.Calls[0]) + when(r.WithOrdinality, " WITH ORDINALITY") + alias(r.Alias)
		}
	case *ast.Derived:
		return when(r.Lateral, "LATERAL ") + "(" + w.query(r.Query) + ")" + alias(r.Alias)
	case *ast.Stream:
		return "STREAM " + w.relation(r.Input)
	case *ast.Renamed:
		return w.enclosed(r.Input) + alias(r.Alias)
	case *ast.Filtered:
		return w.enclosed(r) + alias(ast.Alias{Name: qualifier(r)})
	case *ast.Watermark:
		return w.enclosed(r.Input) + " WATERMARK " + w.item(r.Time) + " DELAY OF INTERVAL " + strconv.FormatInt(r.Delay.Microseconds(), 10) +
			" MICROSECONDS" + alias(ast.Alias{Name: qualifier(r)})
	case *ast.Join:
		return w.join(r)
	case *ast.LateralView:
		return w.relation(r.Input) + " LATERAL VIEW " + when(r.Outer, "OUTER ") + w.call(r.Generator) + " " + identifier(r.Alias.Name) +
			clause("AS", list(r.Alias.Columns, identifier))
	case *ast.Provided:
		return w.refuse("data that only the program has")
	}
	return w.refuse("a pivot, a sample or a script")
}

func (w *writer) enclosed(relation ast.Relation) string {
	return "(" + w.selection(&ast.Select{Items: []ast.SelectItem{{Expr: &ast.Star{}}}, From: []ast.Relation{relation}}) + ")"
}

// qualifier is the name by which a relation's columns go, if they all go by one.
func qualifier(relation ast.Relation) ast.Identifier {
	switch r := relation.(type) {
	case *ast.Table:
		return cmp.Or(r.Alias.Name, r.Name.Last())
	case *ast.Derived:
		return r.Alias.Name
	case *ast.Renamed:
		return r.Alias.Name
	case *ast.Stream:
		return qualifier(r.Input)
	case *ast.Filtered:
		return qualifier(r.Input)
	case *ast.Watermark:
		return qualifier(r.Input)
	}
	return ast.Identifier{}
}

func (w *writer) join(j *ast.Join) string {
	kind := [...]string{ast.InnerJoin: "INNER", ast.LeftJoin: "LEFT", ast.RightJoin: "RIGHT", ast.FullJoin: "FULL", ast.CrossJoin: "CROSS",
		ast.SemiJoin: "LEFT SEMI", ast.AntiJoin: "LEFT ANTI"}[j.Kind]
	right := w.relation(j.Right)
	if _, isJoin := j.Right.(*ast.Join); isJoin {
		right = "(" + right + ")"
	}
	return w.relation(j.Left) + when(j.Natural, " NATURAL") + " " + kind + " JOIN " + right + clause("ON", w.expr(j.On)) + clause("USING", columnList(j.Using))
}
