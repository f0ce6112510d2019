package postgres

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// trail is a column that SEARCH or CYCLE adds to a recursive query.
type trail struct {
	name ast.Identifier
	// first is its value in the starting rows. next is that in later ones, where the columns of
	// the trails hold the values of the row that came before.
	first, next ast.Expr
}

// addTrails writes out a common table's SEARCH and CYCLE clauses as plain columns:
//
//	SELECT columns, first FROM (start) UNION
//	SELECT columns, next FROM (SELECT ..., self.trail FROM self ... ) WHERE mark <> cycled
func (c *converter) addTrails(table *ast.CommonTable, search *pg.CTESearchClause, cycle *pg.CTECycleClause) {
	union, step, self := recursiveParts(table)
	if table.Columns == nil && union != nil {
		table.Columns = outputNames(union.Left)
	}
	if self.IsZero() || table.Columns == nil {
		c.fail(sqlerr.Unsupported("SEARCH or CYCLE on this shape of query").
			WithHint("List the query's columns after its name, and read it directly in the FROM of its second half."))
		return
	}
	var trails []trail
	var goesOn ast.Expr
	if search != nil {
		trails = append(trails, c.searchTrail(search))
	}
	if cycle != nil {
		path := pathTrail(c.identifier(cycle.CyclePathColumn), c.keyRow(cycle.CycleColList))
		mark, cycled := c.markTrail(cycle, path)
		trails, goesOn = append(trails, mark, path), &ast.Operator{Symbol: "<>", Left: columnNamed(mark.name), Right: cycled}
	}
	start, later := reselect(union.Left, table.Columns), reselect(union.Right, table.Columns)
	for _, t := range trails {
		hideFromStars(step, self, t.name)
		table.Columns = append(slices.Clip(table.Columns), t.name)
		start.Items, later.Items = append(start.Items, ast.SelectItem{Expr: t.first}), append(later.Items, ast.SelectItem{Expr: t.next})
		step.Items = append(step.Items, ast.SelectItem{Expr: &ast.Column{Position: t.name.Position, Name: ast.Name{self, t.name}}})
	}
	later.Where = goesOn
	union.Left, union.Right = &ast.Query{Position: start.Position, Body: start}, &ast.Query{Position: later.Position, Body: later}
}

func (c *converter) searchTrail(search *pg.CTESearchClause) trail {
	c.seek(search.Location)
	key, name := c.keyRow(search.SearchColList), c.identifier(search.SearchSeqColumn)
	if !search.SearchBreadthFirst {
		return pathTrail(name, key)
	}
	depth := ast.Identifier{Text: "*DEPTH*", Quoting: ast.DoubleQuotes}
	at := func(value ast.Expr) ast.Expr {
		return &ast.Row{Fields: append([]ast.Expr{&ast.Aliased{Value: value, Name: depth}}, key.Fields...)}
	}
	deeper := &ast.Operator{Symbol: "+", Left: &ast.Field{Operand: columnNamed(name), Name: depth}, Right: &ast.Literal{Kind: ast.IntegerLiteral, Text: "1"}}
	return trail{name, at(&ast.Literal{Kind: ast.IntegerLiteral, Text: "0"}), at(deeper)}
}

// pathTrail is an array of the keys of all the rows that led to this one.
func pathTrail(name ast.Identifier, key *ast.Row) trail {
	step := &ast.Array{Elements: []ast.Expr{key}}
	return trail{name, step, ast.NewCall(name.Position, "array_cat", columnNamed(name), step)}
}

// markTrail says whether a row's key is in its path already. It also returns the value that says so.
func (c *converter) markTrail(cycle *pg.CTECycleClause, path trail) (mark trail, cycled ast.Expr) {
	cycled, fresh := c.expr(cycle.CycleMarkValue), c.expr(cycle.CycleMarkDefault)
	seen := &ast.Operator{Symbol: "@>", Left: columnNamed(path.name), Right: path.first}
	return trail{c.identifier(cycle.CycleMarkColumn), fresh, &ast.Case{Whens: []ast.When{{Condition: seen, Result: cycled}}, Else: fresh}}, cycled
}

func (c *converter) keyRow(columns []*pg.Node) *ast.Row {
	return &ast.Row{Fields: each(columns, func(node *pg.Node) ast.Expr { return columnNamed(c.identifier(word(node))) })}
}

// recursiveParts returns a common table's union, its second half, and the name by which that reads the table.
func recursiveParts(table *ast.CommonTable) (union *ast.SetOperation, step *ast.Select, self ast.Identifier) {
	if table.Query == nil {
		return nil, nil, self
	}
	if union, _ = table.Query.Body.(*ast.SetOperation); union != nil {
		step, _ = union.Right.Body.(*ast.Select)
	}
	if step == nil {
		return nil, nil, self
	}
	for pending := slices.Clone(step.From); len(pending) > 0; pending = pending[1:] {
		switch r := pending[0].(type) {
		case *ast.Join:
			pending = append(pending, r.Left, r.Right)
		case *ast.Table:
			if len(r.Name) == 1 && r.Name[0].Lower() == table.Name.Lower() {
				self = cmp.Or(r.Alias.Name, r.Name[0])
			}
		}
	}
	return union, step, self
}

// outputNames returns the names of a query's outputs, if each is a column or has an alias.
func outputNames(query *ast.Query) (names []ast.Identifier) {
	block, ok := query.Body.(*ast.Select)
	if !ok {
		return nil
	}
	for _, item := range block.Items {
		if column, ok := item.Expr.(*ast.Column); ok {
			item.Alias = cmp.Or(item.Alias, column.Name.Last())
		}
		if item.Alias.IsZero() {
			return nil
		}
		names = append(names, item.Alias)
	}
	return names
}

// hideFromStars keeps a column of one table out of the stars in a select list.
func hideFromStars(block *ast.Select, table, column ast.Identifier) {
	for _, item := range block.Items {
		if star, ok := item.Expr.(*ast.Star); ok && star.Of == nil && (star.Qualifier == nil || star.Qualifier.Last().Lower() == table.Lower()) {
			star.Except = append(star.Except, ast.Name{column})
		}
	}
}
