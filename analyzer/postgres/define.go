package postgres

import (
	"fmt"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
)

func (c *converter) createSchema(s *pg.CreateSchemaStmt) ast.Statement {
	c.refuseIf(len(s.SchemaElts) > 0, "CREATE SCHEMA with statements inside")
	schema := &ast.CreateSchema{Name: ast.Name{c.identifier(s.Schemaname)}, IfNotExists: s.IfNotExists}
	if s.Authrole != nil {
		schema.Owner = new(role(s.Authrole))
	}
	return schema
}

func (c *converter) createView(s *pg.ViewStmt) ast.Statement {
	c.refuseIf(s.WithCheckOption > pg.ViewCheckOption_NO_CHECK_OPTION, "WITH CHECK OPTION")
	c.refuseIf(len(s.Options) > 0, "a view with options")
	view := &ast.CreateView{Name: c.tableName(s.View), Persistence: persistence(s.View), OrReplace: s.Replace}
	afterName, as := c.cursor, c.source.Find(c.cursor, "as")
	view.Columns, view.Query, view.Text = each(s.Aliases, c.untypedColumn), c.query(s.Query), c.source.Text(as+1, len(c.starts))
	if c.source.Has(c.index(s.View.Location)-2, "recursive", "view") { // The grammar has rewritten the query likewise.
		name := c.source.Text(afterName-1, afterName)
		view.Text = fmt.Sprintf("WITH RECURSIVE %s %s AS (%s) SELECT * FROM %[1]s", name, c.source.Text(afterName, as), view.Text)
	}
	// PostgreSQL takes GLOBAL for noise, and has no use for it on a view.
	if c.source.Has(c.index(s.View.Location)-3, "global") {
		view.Persistence = ast.GlobalTemporary
	}
	return view
}

func (c *converter) createIndex(s *pg.IndexStmt) ast.Statement {
	c.refuseIf(s.NullsNotDistinct, "NULLS NOT DISTINCT")
	return &ast.CreateIndex{
		Name: c.identifier(s.Idxname), Table: c.tableName(s.Relation), Unique: s.Unique, IfNotExists: s.IfNotExists,
		Keys: each(s.IndexParams, func(node *pg.Node) ast.Expr {
			key := node.GetIndexElem()
			if key.Expr != nil {
				return c.expr(key.Expr)
			}
			return columnNamed(c.identifier(key.Name))
		}),
		Where: c.expr(s.WhereClause),
	}
}

func (c *converter) drop(s *pg.DropStmt) ast.Statement {
	drop := &ast.Drop{Kind: c.objectKind(s.RemoveType), IfExists: s.MissingOk, Cascade: s.Behavior == pg.DropBehavior_DROP_CASCADE}
	for _, object := range s.Objects {
		drop.Names = append(drop.Names, c.objectName(object))
		if function := object.GetObjectWithArgs(); function != nil {
			drop.Signatures = append(drop.Signatures, c.signature(function))
		}
	}
	return drop
}

// signature is nil where a function's name has no parentheses.
func (c *converter) signature(function *pg.ObjectWithArgs) []*ast.TypeName {
	if function == nil || function.ArgsUnspecified {
		return nil
	}
	return append([]*ast.TypeName{}, c.typeNames(function.Objargs)...)
}

// objectKind converts a kind of object, and refuses the statement if we have no such things.
func (c *converter) objectKind(kind pg.ObjectType) ast.ObjectKind {
	switch kind {
	case pg.ObjectType_OBJECT_TABLE:
	case pg.ObjectType_OBJECT_VIEW:
		return ast.ViewObject
	case pg.ObjectType_OBJECT_MATVIEW:
		return ast.MaterializedViewObject
	case pg.ObjectType_OBJECT_SCHEMA, pg.ObjectType_OBJECT_DATABASE:
		return ast.SchemaObject
	case pg.ObjectType_OBJECT_COLUMN:
		return ast.ColumnObject
	case pg.ObjectType_OBJECT_INDEX:
		return ast.IndexObject
	case pg.ObjectType_OBJECT_FUNCTION, pg.ObjectType_OBJECT_ROUTINE:
		return ast.FunctionObject
	default:
		c.refuseStatement()
	}
	return ast.TableObject
}

func (c *converter) objectName(node *pg.Node) ast.Name {
	c.cursor = max(c.cursor, 2) // Past the words that name the statement.
	switch n := node.GetNode().(type) {
	case *pg.Node_List:
		return c.identifiers(n.List.Items)
	case *pg.Node_ObjectWithArgs:
		return c.identifiers(n.ObjectWithArgs.Objname)
	}
	return ast.Name{c.identifier(word(node))}
}
