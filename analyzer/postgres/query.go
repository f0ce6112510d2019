package postgres

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// query converts a query, or gives nil for none.
func (c *converter) query(node *pg.Node) *ast.Query {
	if node == nil {
		return nil
	}
	if node.GetSelectStmt() == nil {
		c.refuse("a statement other than SELECT in this place")
		return &ast.Query{}
	}
	return c.selectStatement(node.GetSelectStmt())
}

func (c *converter) selectStatement(s *pg.SelectStmt) *ast.Query {
	if s.IntoClause != nil && s.IntoClause != c.allowedInto {
		c.fail(sqlerr.New(sqlerr.SyntaxError, "SELECT ... INTO is not allowed here").At(c.position(s.IntoClause.Rel.Location).Pos()))
	}
	query := &ast.Query{
		With: c.with(s.WithClause), Body: c.body(s), OrderBy: c.sortKeys(s.SortClause),
		Limit: c.expr(s.LimitCount), Offset: c.expr(s.LimitOffset), WithTies: s.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES,
	}
	query.Position = ast.Position(query.Body.Pos())
	if s.LimitCount.GetAConst().GetIsnull() && !query.WithTies {
		query.Limit = nil
	}
	if len(s.LockingClause) > 0 {
		c.fail(sqlerr.Unsupported("locking rows with FOR UPDATE or FOR SHARE").
			WithHint("Leave it out: a transaction whose writes conflict with another's fails when it commits."))
	}
	return query
}

func (c *converter) body(s *pg.SelectStmt) ast.Body {
	switch {
	case s.Larg != nil:
		operation := &ast.SetOperation{
			Operator: ast.Union + ast.SetOperator(s.Op-pg.SetOperation_SETOP_UNION), All: s.All,
			Left: c.selectStatement(s.Larg), Right: c.selectStatement(s.Rarg),
		}
		operation.Position = operation.Right.Position
		return operation
	case len(s.ValuesLists) > 0:
		rows := each(s.ValuesLists, func(row *pg.Node) []ast.Expr { return c.exprs(row.GetList().Items) })
		return &ast.Values{Position: ast.Position(rows[0][0].Pos()), Rows: rows}
	}
	return c.selectBlock(s)
}

func (c *converter) selectBlock(s *pg.SelectStmt) *ast.Select {
	block := &ast.Select{Position: c.source.Position(c.cursor), GroupByDistinct: s.GroupDistinct}
	if len(s.TargetList) > 0 {
		block.Position = c.position(s.TargetList[0].GetResTarget().Location)
	}
	// Plain DISTINCT is a list of one empty node.
	if block.Distinct = len(s.DistinctClause) > 0 && s.DistinctClause[0].GetNode() == nil; !block.Distinct {
		block.DistinctOn = c.exprs(s.DistinctClause)
	}
	block.Items = c.selectItems(s.TargetList)
	block.From = each(s.FromClause, c.relation)
	block.Where = c.expr(s.WhereClause)
	block.GroupBy = each(s.GroupClause, c.grouping)
	block.Having = c.expr(s.HavingClause)
	block.Windows = each(s.WindowClause, c.namedWindow)
	return block
}

func (c *converter) selectItems(nodes []*pg.Node) []ast.SelectItem {
	return each(nodes, func(node *pg.Node) ast.SelectItem {
		target := node.GetResTarget()
		return ast.SelectItem{Expr: c.expr(target.Val), Alias: c.identifier(target.Name)}
	})
}

func (c *converter) grouping(node *pg.Node) ast.Expr {
	if row := node.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST { // (a, b) without ROW.
		return &ast.GroupingSet{Position: c.seek(row.Location), Kind: ast.GroupingList, Items: each(row.Args, c.grouping)}
	}
	set := node.GetGroupingSet()
	if set == nil {
		return c.expr(node)
	}
	converted := &ast.GroupingSet{Position: c.seek(set.Location), Items: each(set.Content, c.grouping)}
	switch set.Kind {
	case pg.GroupingSetKind_GROUPING_SET_ROLLUP:
		converted.Kind = ast.Rollup
	case pg.GroupingSetKind_GROUPING_SET_CUBE:
		converted.Kind = ast.Cube
	case pg.GroupingSetKind_GROUPING_SET_SETS:
		converted.Kind = ast.GroupingSets
	}
	return converted
}

func (c *converter) with(clause *pg.WithClause) *ast.With {
	if clause == nil {
		return nil
	}
	c.refuseIf(holdsWrite(clause), "INSERT, UPDATE or DELETE in a WITH clause other than the statement's own")
	return c.withAnyTables(clause)
}

func (c *converter) withAnyTables(clause *pg.WithClause) *ast.With {
	return &ast.With{Recursive: clause.Recursive, Tables: each(clause.Ctes, c.commonTable)}
}

func holdsWrite(clause *pg.WithClause) bool {
	return slices.ContainsFunc(clause.GetCtes(), func(node *pg.Node) bool { return node.GetCommonTableExpr().Ctequery.GetSelectStmt() == nil })
}

func (c *converter) commonTable(node *pg.Node) ast.CommonTable {
	table := node.GetCommonTableExpr()
	c.seek(table.Location)
	converted := ast.CommonTable{
		Name: c.identifier(table.Ctename), Columns: c.identifiers(table.Aliascolnames),
		Materialization: ast.Materialization(table.Ctematerialized - pg.CTEMaterialize_CTEMaterializeDefault),
	}
	if table.Ctequery.GetSelectStmt() != nil {
		converted.Query = c.query(table.Ctequery)
	} else {
		converted.Write = c.rowStatement(table.Ctequery)
	}
	if table.SearchClause != nil || table.CycleClause != nil {
		c.addTrails(&converted, table.SearchClause, table.CycleClause)
	}
	return converted
}

// reselect builds SELECT columns FROM (query) AS renamed (columns).
func reselect(query *ast.Query, columns []ast.Identifier) *ast.Select {
	alias := ast.Alias{Name: ast.Identifier{Position: query.Position, Text: "renamed"}, Columns: columns}
	block := &ast.Select{Position: query.Position, From: []ast.Relation{&ast.Derived{Position: query.Position, Query: query, Alias: alias}}}
	for _, column := range columns {
		block.Items = append(block.Items, ast.SelectItem{Expr: columnNamed(column)})
	}
	return block
}

func columnNamed(name ast.Identifier) ast.Expr {
	return &ast.Column{Position: name.Position, Name: ast.Name{name}}
}
