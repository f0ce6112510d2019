package postgres

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func (c *converter) insert(s *pg.InsertStmt) ast.Statement {
	c.refuseIf(s.Override == pg.OverridingKind_OVERRIDING_USER_VALUE, "OVERRIDING USER VALUE")
	return &ast.Insert{
		With: c.with(s.WithClause), Table: c.table(s.Relation), Columns: each(s.Cols, c.insertColumn),
		OverrideIdentity: s.Override == pg.OverridingKind_OVERRIDING_SYSTEM_VALUE,
		Query:            c.query(s.SelectStmt), OnConflict: c.onConflict(s.OnConflictClause), Returning: c.selectItems(s.ReturningList),
	}
}

func (c *converter) insertColumn(node *pg.Node) ast.Identifier {
	target := node.GetResTarget()
	c.seek(target.Location)
	c.refuseIf(len(target.Indirection) > 0, "inserting into a part of a column")
	return c.identifier(target.Name)
}

func (c *converter) onConflict(clause *pg.OnConflictClause) *ast.OnConflict {
	if clause == nil {
		return nil
	}
	position := c.seek(clause.Location)
	c.refuseIf(clause.Infer.GetWhereClause() != nil, "ON CONFLICT with a partial index")
	return &ast.OnConflict{
		Position: position,
		Columns: each(clause.Infer.GetIndexElems(), func(node *pg.Node) ast.Identifier {
			c.refuseIf(node.GetIndexElem().Expr != nil, "ON CONFLICT with an expression")
			return c.identifier(node.GetIndexElem().Name)
		}),
		Constraint: c.identifier(clause.Infer.GetConname()),
		Set:        each(clause.TargetList, c.assignment),
		Where:      c.expr(clause.WhereClause),
	}
}

func (c *converter) update(s *pg.UpdateStmt) ast.Statement {
	return &ast.Update{
		With: c.with(s.WithClause), Table: c.table(s.Relation), Set: each(s.TargetList, c.assignment),
		From: each(s.FromClause, c.relation), Where: c.expr(s.WhereClause), Returning: c.selectItems(s.ReturningList),
	}
}

func (c *converter) assignment(node *pg.Node) ast.Assignment {
	target := node.GetResTarget()
	c.seek(target.Location)
	assignment := ast.Assignment{Target: c.indirection(columnNamed(c.identifier(target.Name)), target.Indirection)}
	if part := target.Val.GetMultiAssignRef(); part != nil {
		assignment.Value = c.partOfRow(part)
	} else {
		assignment.Value = c.expr(target.Val)
	}
	return assignment
}

// partOfRow returns one column's share of SET (a, b) = source.
func (c *converter) partOfRow(part *pg.MultiAssignRef) ast.Expr {
	if link := part.Source.GetSubLink(); link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK {
		return pickOutput(c.query(link.Subselect), int(part.Colno)-1, int(part.Ncolumns))
	}
	fields := part.Source.GetRowExpr().GetArgs()
	if slices.ContainsFunc(fields, isStar) { // Only the analyzer knows how many columns that is.
		position := c.source.Position(c.cursor)
		items := each(fields, func(field *pg.Node) ast.SelectItem { return ast.SelectItem{Expr: c.expr(field)} })
		return pickOutput(&ast.Query{Position: position, Body: &ast.Select{Position: position, Items: items}}, int(part.Colno)-1, int(part.Ncolumns))
	}
	if len(fields) != int(part.Ncolumns) {
		c.fail(sqlerr.New(sqlerr.SyntaxError, "number of columns does not match number of values"))
		return nil
	}
	return c.expr(fields[part.Colno-1])
}

func isStar(node *pg.Node) bool {
	parts := node.GetColumnRef().GetFields()
	return len(parts) > 0 && parts[len(parts)-1].GetAStar() != nil
}

// pickOutput builds a subquery for one of a query's outputs.
func pickOutput(query *ast.Query, index, count int) ast.Expr {
	columns := make([]ast.Identifier, count)
	for i := range columns {
		columns[i] = ast.Identifier{Position: query.Position, Text: "column" + strconv.Itoa(i+1)}
	}
	block := reselect(query, columns)
	block.Items = block.Items[index : index+1]
	return &ast.Subquery{Position: query.Position, Query: &ast.Query{Position: query.Position, Body: block}}
}

func (c *converter) delete(s *pg.DeleteStmt) ast.Statement {
	return &ast.Delete{
		With: c.with(s.WithClause), Table: c.table(s.Relation), Using: each(s.UsingClause, c.relation),
		Where: c.expr(s.WhereClause), Returning: c.selectItems(s.ReturningList),
	}
}

func (c *converter) merge(s *pg.MergeStmt) ast.Statement {
	return &ast.Merge{
		With: c.with(s.WithClause), Table: c.table(s.Relation), Source: c.relation(s.SourceRelation),
		On: c.expr(s.JoinCondition), Clauses: each(s.MergeWhenClauses, c.mergeClause),
	}
}

func (c *converter) mergeClause(node *pg.Node) ast.MergeClause {
	when := node.GetMergeWhenClause()
	c.refuseIf(when.Override > pg.OverridingKind_OVERRIDING_NOT_SET, "OVERRIDING in MERGE")
	clause := ast.MergeClause{Condition: c.expr(when.Condition)}
	if !when.Matched {
		clause.Match = ast.NotMatched
	}
	switch when.CommandType {
	case pg.CmdType_CMD_UPDATE:
		clause.Action, clause.Set = ast.MergeUpdate, each(when.TargetList, c.assignment)
	case pg.CmdType_CMD_DELETE:
		clause.Action = ast.MergeDelete
	case pg.CmdType_CMD_INSERT:
		clause.Action, clause.Columns, clause.Values = ast.MergeInsert, each(when.TargetList, c.insertColumn), c.exprs(when.Values)
	}
	return clause
}

func (c *converter) copy(s *pg.CopyStmt) ast.Statement {
	c.refuseAndAdviseIf(s.IsProgram, "COPY with PROGRAM", "Pipe the data through COPY ... FROM STDIN or TO STDOUT. A path that ends in .gz or .zst needs no program.")
	converted := &ast.Copy{From: s.IsFrom, Path: s.Filename, Query: c.query(s.Query)}
	if s.Relation != nil {
		converted.Table = c.tableName(s.Relation)
	}
	converted.Columns, converted.Options, converted.Where = c.identifiers(s.Attlist), c.options(s.Options), c.expr(s.WhereClause)
	return converted
}
