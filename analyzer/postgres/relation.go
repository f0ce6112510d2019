package postgres

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
)

func (c *converter) relation(node *pg.Node) ast.Relation {
	switch n := node.GetNode().(type) {
	case *pg.Node_RangeVar:
		table := c.table(n.RangeVar)
		if read := c.source.Relations[table.Position]; read != nil && !table.Alias.Name.IsZero() {
			return &ast.Renamed{Position: table.Position, Input: read, Alias: table.Alias}
		} else if read != nil {
			return read
		}
		return table
	case *pg.Node_RangeSubselect:
		query := c.query(n.RangeSubselect.Subquery)
		return &ast.Derived{Position: query.Position, Query: query, Lateral: n.RangeSubselect.Lateral, Alias: c.alias(n.RangeSubselect.Alias)}
	case *pg.Node_RangeFunction:
		return c.tableFunction(n.RangeFunction)
	case *pg.Node_JoinExpr:
		return c.join(n.JoinExpr)
	case *pg.Node_RangeTableSample:
		return c.sample(n.RangeTableSample)
	}
	c.refuse("this kind of table (%s)", nodeKind(node))
	return &ast.Table{}
}

func (c *converter) table(table *pg.RangeVar) *ast.Table {
	return &ast.Table{Position: c.position(table.Location), Name: c.tableName(table), Alias: c.alias(table.Alias)}
}

func (c *converter) tableFunction(f *pg.RangeFunction) ast.Relation {
	converted := &ast.TableFunction{Lateral: f.Lateral, WithOrdinality: f.Ordinality}
	for _, item := range f.Functions {
		call, columns := item.GetList().Items[0], item.GetList().Items[1]
		c.refuseIf(columns.GetNode() != nil, "a list of columns inside ROWS FROM")
		converted.Calls = append(converted.Calls, c.call(call))
	}
	converted.Position, converted.Alias = converted.Calls[0].Position, c.alias(f.Alias)
	for _, node := range f.Coldeflist {
		column := node.GetColumnDef()
		converted.Alias.Columns = append(converted.Alias.Columns, c.identifier(column.Colname))
		converted.ColumnTypes = append(converted.ColumnTypes, c.typeName(column.TypeName))
	}
	return converted
}

func (c *converter) join(j *pg.JoinExpr) ast.Relation {
	join := &ast.Join{
		Left: c.relation(j.Larg), Right: c.relation(j.Rarg), Natural: j.IsNatural,
		On: c.expr(j.Quals), Using: c.identifiers(j.UsingClause), UsingAlias: c.alias(j.JoinUsingAlias).Name,
	}
	join.Position = ast.Position(join.Right.Pos())
	switch {
	case j.Jointype == pg.JoinType_JOIN_LEFT:
		join.Kind = ast.LeftJoin
	case j.Jointype == pg.JoinType_JOIN_RIGHT:
		join.Kind = ast.RightJoin
	case j.Jointype == pg.JoinType_JOIN_FULL:
		join.Kind = ast.FullJoin
	case join.On == nil && join.Using == nil && !join.Natural:
		join.Kind = ast.CrossJoin
	}
	if j.Alias != nil {
		return &ast.Renamed{Position: join.Position, Input: join, Alias: c.alias(j.Alias)}
	}
	return join
}

// sample takes SYSTEM for BERNOULLI: choosing rows one by one is a finer way to choose blocks.
func (c *converter) sample(s *pg.RangeTableSample) ast.Relation {
	sample := &ast.Sample{Input: c.relation(s.Relation), Position: c.seek(s.Location)}
	method := lastWord(s.Method)
	c.refuseIf(method != "system" && method != "bernoulli" || len(s.Args) != 1, "TABLESAMPLE other than SYSTEM (percent) or BERNOULLI (percent)")
	sample.Percent, sample.Seed = c.expr(s.Args[0]), c.expr(s.Repeatable)
	return sample
}
