package permit

import (
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// definition checks DDL. It reports false for any other statement.
func (c *checker) definition(statement ast.Statement) bool {
	switch statement := statement.(type) {
	case *ast.CreateSchema:
		c.allowIf(c.User.CanCreateSchemas(), "to create a schema")
		if statement.Owner != nil {
			c.become(*statement.Owner)
		}
	case *ast.CreateTable:
		c.createTable(statement)
	case *ast.CreateStream:
		c.create(metastore.KindTable, statement.Table.Name, ast.Permanent, statement.Table.OrReplace || statement.OrRefresh)
		c.locate(statement.Table.Storage)
	case *ast.CreateView:
		c.create(metastore.KindView, statement.Name, statement.Persistence, statement.OrReplace)
		c.locate(statement.Storage)
	case *ast.CreateFunction:
		c.create(metastore.KindFunction, statement.Name, define.PersistenceOf(statement), statement.OrReplace)
	case *ast.CreateIndex:
		c.own(c.Relation(statement.Table))
	case *ast.Alter:
		c.alter(statement)
	case *ast.Drop:
		c.drop(statement)
	case *ast.Comment:
		c.own(define.FindCommented(c.Session, statement))
	default:
		return false
	}
	return true
}

// upkeep checks a statement that describes or tends tables. It reports false for any other.
func (c *checker) upkeep(statement ast.Statement) bool {
	switch statement := statement.(type) {
	case *ast.Show: // Definitions are open to all, as they are in pg_catalog. Partitions' values are data.
		if statement.Kind == ast.ShowPartitions {
			c.use(statement.Table, metastore.Select)
		}
	case *ast.Describe:
		if statement.Partition != nil {
			c.use(statement.Name, metastore.Select)
		}
	case *ast.ImportHive:
		c.allowIf(false, "to import from Hive, which is for superusers")
	case *ast.Cache:
		if statement.Query != nil {
			c.create(metastore.KindView, statement.Table, ast.Temporary, false)
		}
	case *ast.Uncache:
		c.allowIf(statement.Table != nil, "to clear the cache")
	case *ast.Refresh:
		if statement.Table == nil {
			break
		}
		if table := c.use(statement.Table, metastore.Select); table != nil && (table.Table.Folder != "" || table.IsConnected()) { // It may take in files or columns.
			c.need(c.User.RequireOwner(table))
		}
	case *ast.RefreshStream:
		c.own(c.Relation(statement.Name))
	case *ast.Repair:
		c.own(c.Relation(statement.Table))
	case *ast.Optimize:
		c.own(c.Relation(statement.Table))
	default:
		return false
	}
	return true
}

// own takes the result of a lookup.
func (c *checker) own(entry *warehouse.Entry, _ error) {
	if entry != nil {
		c.need(c.User.RequireSchemaOf(entry.Object))
		c.need(c.User.RequireOwner(entry.Object))
	}
}

func (c *checker) create(kind metastore.Kind, name ast.Name, persistence ast.Persistence, orReplace bool) {
	c.allowIf(c.User.Inherits(metastore.Everyone), "to create a %s", kind)
	schema := define.FindSchemaFor(c.Session, name[:len(name)-1], persistence)
	if schema == nil {
		return
	}
	c.need(c.User.Require(schema.Object, metastore.Create))
	for _, rival := range c.Store.Named(schema.ID, name.Last().Text) {
		if orReplace && rival.IsRelation() == (kind != metastore.KindFunction) {
			c.need(c.User.RequireOwner(rival.Object))
		}
	}
}

func (c *checker) createTable(statement *ast.CreateTable) {
	c.create(metastore.KindTable, statement.Name, statement.Persistence, statement.OrReplace)
	if statement.Like != nil {
		c.use(statement.Like, metastore.Select)
	}
	if c.locate(statement.Storage) && statement.Query != nil {
		c.need(c.User.RequireFiles(access.WriteServerFiles))
	}
}

// locate checks storage clauses, and reports whether they name a path.
func (c *checker) locate(clauses ast.Storage) bool {
	hasPath := define.LocationOf(clauses) != ""
	if hasPath {
		c.need(c.User.RequireFiles(access.ReadServerFiles))
	}
	return hasPath
}

func (c *checker) alter(statement *ast.Alter) {
	entry, err := define.FindAltered(c.Session, statement)
	if c.own(entry, err); entry == nil {
		return
	}
	for _, action := range statement.Actions {
		switch action := action.(type) {
		case *ast.Rename:
			c.move(entry, action.To[:len(action.To)-1])
		case *ast.SetSchema:
			c.move(entry, ast.Name{action.Schema})
		case *ast.SetStorage:
			c.locate(action.Storage)
		case *ast.AddPartition:
			c.locate(ast.Storage{Location: action.Location})
		case *ast.SetOwner:
			c.give(entry, action.Owner)
		}
	}
}

// move checks that the user could have created an object where it is going.
func (c *checker) move(entry *warehouse.Entry, qualifier ast.Name) {
	schema := c.Store.Entry(entry.Schema)
	if len(qualifier) > 0 {
		schema = define.FindSchemaFor(c.Session, qualifier, ast.Permanent)
	}
	if entry.Kind == metastore.KindSchema {
		c.allowIf(c.User.CanCreateSchemas(), "to rename a schema")
	} else if schema != nil {
		c.need(c.User.Require(schema.Object, metastore.Create))
	}
}

// give checks that the user could have created an object as its new owner, whose rights a view goes on to use.
func (c *checker) give(entry *warehouse.Entry, to ast.Role) {
	owner := c.become(to)
	if entry.Kind == metastore.KindSchema {
		c.allowIf(c.User.CanCreateSchemas(), "to give a schema away")
	} else if owner != nil && owner.ID != entry.Owner {
		c.need(c.User.Roles.User(owner.ID).Require(c.Store.Entry(entry.Schema).Object, metastore.Create))
	}
}

// drop lets a schema's owner drop anything in it.
func (c *checker) drop(statement *ast.Drop) {
	for i := range statement.Names {
		entry, err := define.FindDropped(c.Session, statement, i)
		if entry == nil || entry.Schema == 0 || !c.User.Owns(c.Store.Entry(entry.Schema).Object) {
			c.own(entry, err)
		}
	}
}
