package postgres

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// The bits of LIKE's INCLUDING options.
const (
	likeConstraints = 1 << 2
	likeDefaults    = 1 << 3
	likeIndexes     = 1 << 6
)

// newTable starts a CREATE TABLE with what all its forms have.
func (c *converter) newTable(table *pg.RangeVar, onCommit pg.OnCommitAction, accessMethod string, options []*pg.Node) *ast.CreateTable {
	create := &ast.CreateTable{Name: c.tableName(table), Persistence: persistence(table), Properties: c.options(options)}
	for _, option := range create.Properties { // Trino's clauses, which would pass for properties that mean nothing.
		c.refuseAndAdviseIf(slices.Contains([]string{"format", "location", "external_location", "partitioned_by"}, option.Key),
			"WITH ("+option.Key+")", "Write USING parquet, PARTITIONED BY (columns) and LOCATION 'path'.")
	}
	if accessMethod != "heap" {
		create.Using = accessMethod
	}
	switch onCommit {
	case pg.OnCommitAction_ONCOMMIT_DELETE_ROWS:
		create.OnCommit = ast.DeleteRows
	case pg.OnCommitAction_ONCOMMIT_DROP:
		create.OnCommit = ast.DropTable
	}
	return create
}

func persistence(table *pg.RangeVar) ast.Persistence {
	if table.Relpersistence == "t" {
		return ast.Temporary
	}
	return ast.Permanent
}

func (c *converter) createTable(s *pg.CreateStmt) ast.Statement {
	create := c.newTable(s.Relation, s.Oncommit, s.AccessMethod, s.Options)
	create.IfNotExists = s.IfNotExists
	if s.Partspec != nil || s.Partbound != nil {
		c.fail(sqlerr.Unsupported("PostgreSQL's table partitioning").WithHint("Write PARTITIONED BY (columns): partitions then appear as rows arrive."))
	}
	c.refuseAndAdviseIf(len(s.InhRelations) > 0, "INHERITS", "Copy the columns with LIKE, and read both tables through a view with UNION ALL.")
	c.refuseIf(s.OfTypename != nil, "CREATE TABLE ... OF")
	for i, element := range s.TableElts {
		switch n := element.Node.(type) {
		case *pg.Node_ColumnDef:
			column, constraints := c.columnDefinition(n.ColumnDef)
			create.Columns, create.Constraints = append(create.Columns, column), append(create.Constraints, constraints...)
		case *pg.Node_Constraint:
			create.Constraints = append(create.Constraints, c.constraint(n.Constraint))
		case *pg.Node_TableLikeClause:
			like := n.TableLikeClause
			create.Like = c.tableName(like.Relation)
			create.LikeDefaults, create.LikeConstraints = like.Options&likeDefaults != 0, like.Options&(likeConstraints|likeIndexes) != 0
			c.refuseIf(i > 0, "LIKE after other columns")
		}
	}
	return create
}

func (c *converter) createTableAs(s *pg.CreateTableAsStmt) ast.Statement {
	c.refuseIf(s.Objtype != pg.ObjectType_OBJECT_TABLE, "this form of CREATE MATERIALIZED VIEW")
	create := c.into(s.Into)
	create.IfNotExists, create.Query = s.IfNotExists, c.query(s.Query)
	return create
}

func (c *converter) queryOrSelectInto(s *pg.SelectStmt) ast.Statement {
	first := s
	for first.Larg != nil {
		first = first.Larg
	}
	if first.IntoClause == nil {
		return c.selectStatement(s)
	}
	create := c.into(first.IntoClause)
	c.allowedInto = first.IntoClause
	create.Query = c.selectStatement(s)
	return create
}

func (c *converter) into(into *pg.IntoClause) *ast.CreateTable {
	create := c.newTable(into.Rel, into.OnCommit, into.AccessMethod, into.Options)
	create.Columns, create.WithNoData = each(into.ColNames, c.untypedColumn), into.SkipData
	return create
}

func (c *converter) untypedColumn(node *pg.Node) ast.ColumnDefinition {
	return ast.ColumnDefinition{Name: c.identifier(word(node))}
}
