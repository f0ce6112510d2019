package hiveql

import (
	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/sql/ast"
)

// atSubquery reports whether the token at an index is a parenthesis that holds just a query.
func (p *parser) atSubquery(open int) bool {
	if !p.Has(open, "(") {
		return false
	}
	first := p.At(open + 1)
	if first.Is("(") {
		after := p.At(p.Skip(open + 1))
		return after.IsAny(")", "union", "intersect", "except", "minus", "order", "sort", "cluster", "distribute", "limit", "offset", "|>") &&
			p.atSubquery(open+1)
	}
	second := p.At(open + 2)
	return first.IsAny("select", "from") || p.atScript(open+1) || first.IsAny("with", "table") && second.IsName() ||
		first.Is("values") && (second.Kind != lex.Symbol || second.IsAny("(", "-", "+")) && !p.Has(p.Find(open+1, "join", "select", "|>"), "join")
}

func (p *parser) query() *ast.Query { return p.queryAfter(p.with()) }

// queryAfter reads a query whose WITH clause, if any, has been read.
func (p *parser) queryAfter(with *ast.With) *ast.Query {
	query := p.organized(p.unions())
	for p.accept("|>") {
		query = p.pipe(query)
	}
	if with == nil {
		return query
	}
	if query.With != nil {
		query = queryOf(query)
	}
	query.With = with
	return query
}

func queryOf(body ast.Body) *ast.Query {
	return &ast.Query{Position: ast.Position(body.Pos()), Body: body}
}

// isPlain reports whether a query is no more than its body.
func isPlain(query *ast.Query) bool { return query.With == nil && !isSorted(query) && !isCut(query) }

func isSorted(query *ast.Query) bool {
	return query.OrderBy != nil || query.DistributeBy != nil || query.SortBy != nil
}

func isCut(query *ast.Query) bool { return query.Limit != nil || query.Offset != nil }

func (p *parser) with() *ast.With {
	if !p.accept("with") {
		return nil
	}
	recursive := !p.ahead(1).IsAny("as", "(") && p.accept("recursive")
	return &ast.With{Recursive: recursive, Tables: list(p, p.commonTable)}
}

func (p *parser) commonTable() ast.CommonTable {
	table := ast.CommonTable{Name: p.identifier()}
	if p.is("(") && !p.atSubquery(p.next) {
		table.Columns = p.identifiers()
	}
	if p.accept("max", "recursion", "level") {
		table.MaxRecursion = p.integer()
	}
	p.accept("as")
	switch {
	case p.accept("materialized"):
		table.Materialization = ast.Materialized
	case p.accept("not", "materialized"):
		table.Materialization = ast.NotMaterialized
	}
	table.Query = enclosed(p, p.query)
	return table
}

func (p *parser) unions() *ast.Query {
	query := p.intersections()
	for p.peek().IsAny("union", "except", "minus") {
		query = p.setOperation(query, p.intersections)
	}
	return query
}

func (p *parser) intersections() *ast.Query {
	query := p.queryPrimary()
	for p.is("intersect") {
		query = p.setOperation(query, p.queryPrimary)
	}
	return query
}

func (p *parser) setOperation(left *ast.Query, right func() *ast.Query) *ast.Query {
	operation := &ast.SetOperation{Position: p.here(), Operator: ast.Except, Left: left}
	switch p.advance().Value {
	case "union":
		operation.Operator = ast.Union
	case "intersect":
		operation.Operator = ast.Intersect
	}
	operation.All = !p.accept("distinct") && p.accept("all")
	operation.Right = right()
	return queryOf(operation)
}

func (p *parser) queryPrimary() *ast.Query {
	switch {
	case p.is("("):
		return enclosed(p, p.query)
	case p.accept("table"):
		return selectAll(&ast.Table{Position: p.here(), Name: p.name()})
	case p.is("values"):
		table := p.inlineTable()
		if table.Alias.Name.IsZero() {
			return table.Query
		}
		return selectAll(table)
	case p.accept("from"):
		from := p.from()
		if !p.is("select") && !p.atScript(p.next) {
			return selectAll(from...)
		}
		return p.selectBlock(from)
	}
	return p.selectBlock(nil)
}

// selectAll builds SELECT * FROM relations.
func selectAll(from ...ast.Relation) *ast.Query {
	position := ast.Position(from[0].Pos())
	return queryOf(&ast.Select{Position: position, Items: []ast.SelectItem{{Expr: &ast.Star{Position: position}}}, From: from})
}

// organized reads ORDER BY, LIMIT and their kind, and applies them to a query.
func (p *parser) organized(query *ast.Query) *ast.Query {
	clauses := ast.Query{Position: query.Position, Body: query}
	if p.accept("order", "by") {
		clauses.OrderBy = list(p, p.sortKey)
	} else {
		p.arrangement(&clauses)
	}
	if block, ok := query.Body.(*ast.Select); ok {
		block.Windows = append(block.Windows, p.windowClause()...)
	}
	if p.accept("limit") && !p.accept("all") {
		clauses.Limit = p.expr()
	}
	if clauses.Limit != nil && p.ahead(1).Kind == lex.Number && p.accept(",") { // Hive's LIMIT skipped, count.
		clauses.Offset, clauses.Limit = clauses.Limit, p.expr()
	} else if p.accept("offset") {
		clauses.Offset = p.expr()
	}
	switch {
	case isPlain(&clauses):
		return query
	case !isCut(query) && !isSorted(&clauses):
		query.Limit, query.Offset = clauses.Limit, clauses.Offset
		return query
	case !isCut(query) && !isSorted(query):
		clauses.With, clauses.Body = query.With, query.Body
	}
	return &clauses
}

// arrangement reads CLUSTER BY, DISTRIBUTE BY and SORT BY.
func (p *parser) arrangement(query *ast.Query) {
	if p.accept("cluster", "by") {
		query.DistributeBy = list(p, p.expr)
		query.SortBy = ascending(query.DistributeBy)
		return
	}
	if p.accept("distribute", "by") {
		query.DistributeBy = list(p, p.expr)
	}
	if p.accept("sort", "by") {
		query.SortBy = list(p, p.sortKey)
	}
}

// inlineTable reads VALUES and its alias.
func (p *parser) inlineTable() *ast.Derived {
	values := &ast.Values{Position: p.here()}
	p.expect("values")
	values.Rows = list(p, p.valuesRow)
	return &ast.Derived{Position: values.Position, Query: queryOf(values), Alias: p.tableAlias()}
}

// valuesRow reads a row, which in Spark is any expression: a struct gives several columns.
func (p *parser) valuesRow() []ast.Expr {
	row := []ast.Expr{p.expr()}
	switch e := row[0].(type) {
	case *ast.Row:
		row = e.Fields
	case *ast.Call:
		if e.Name.String() == "struct" {
			row = e.Arguments
		}
	}
	for i, value := range row {
		if aliased, ok := value.(*ast.Aliased); ok {
			value = aliased.Value
		}
		row[i] = orDefault(value)
	}
	return row
}

// orDefault takes a column named DEFAULT for the keyword, in a place where a value is stored.
func orDefault(e ast.Expr) ast.Expr {
	if column, ok := e.(*ast.Column); ok && len(column.Name) == 1 && column.Name[0].Quoting == ast.Bare && column.Name[0].Lower() == "default" {
		return &ast.Default{Position: column.Position}
	}
	return e
}
