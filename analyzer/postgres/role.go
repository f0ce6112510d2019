package postgres

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// roleStatement converts a statement about roles, owners or privileges, or gives nil.
func (c *converter) roleStatement(node *pg.Node) ast.Statement {
	switch n := node.GetNode().(type) {
	case *pg.Node_CreateRoleStmt:
		return c.createRole(n.CreateRoleStmt)
	case *pg.Node_AlterRoleStmt:
		return c.alterRole(n.AlterRoleStmt)
	case *pg.Node_AlterRoleSetStmt:
		s := n.AlterRoleSetStmt
		c.refuseIf(s.Role == nil || s.Database != "", "a setting for all roles, or for one database")
		c.refuseIf(s.Setstmt.Kind == pg.VariableSetKind_VAR_SET_CURRENT || s.Setstmt.Kind == pg.VariableSetKind_VAR_SET_MULTI, "this form of SET for a role")
		return &ast.AlterRoleSetting{Role: role(s.Role), Name: s.Setstmt.Name, Values: each(s.Setstmt.Args, c.optionValue)}
	case *pg.Node_DropRoleStmt:
		return &ast.DropRole{Roles: roles(n.DropRoleStmt.Roles), IfExists: n.DropRoleStmt.MissingOk}
	case *pg.Node_GrantRoleStmt:
		return c.grantRole(n.GrantRoleStmt)
	case *pg.Node_GrantStmt:
		return c.grant(n.GrantStmt)
	case *pg.Node_AlterDefaultPrivilegesStmt:
		return c.alterDefaultPrivileges(n.AlterDefaultPrivilegesStmt)
	case *pg.Node_AlterOwnerStmt:
		return c.alterOwner(n.AlterOwnerStmt)
	case *pg.Node_ReassignOwnedStmt:
		return &ast.ReassignOwned{Roles: roles(n.ReassignOwnedStmt.Roles), To: role(n.ReassignOwnedStmt.Newrole)}
	case *pg.Node_DropOwnedStmt:
		return &ast.DropOwned{Roles: roles(n.DropOwnedStmt.Roles), Cascade: n.DropOwnedStmt.Behavior == pg.DropBehavior_DROP_CASCADE}
	}
	return nil
}

func role(spec *pg.RoleSpec) ast.Role {
	switch spec.GetRoletype() {
	case pg.RoleSpecType_ROLESPEC_CURRENT_ROLE, pg.RoleSpecType_ROLESPEC_CURRENT_USER:
		return ast.Role{Kind: ast.CurrentUser}
	case pg.RoleSpecType_ROLESPEC_SESSION_USER:
		return ast.Role{Kind: ast.SessionUser}
	case pg.RoleSpecType_ROLESPEC_PUBLIC:
		return ast.Role{Kind: ast.Public, Name: "public"}
	}
	return ast.Role{Name: spec.GetRolename()}
}

func roles(nodes []*pg.Node) []ast.Role {
	return each(nodes, func(node *pg.Node) ast.Role { return role(node.GetRoleSpec()) })
}

func (c *converter) createRole(s *pg.CreateRoleStmt) *ast.CreateRole {
	create, given := &ast.CreateRole{Name: s.Role}, map[string]bool{}
	if s.StmtType == pg.RoleStmtType_ROLESTMT_USER {
		create.Login = new(true)
	}
	for _, node := range s.Options {
		option := node.GetDefElem()
		if given[option.Defname] {
			c.fail(sqlerr.New(sqlerr.SyntaxError, "conflicting or redundant options"))
		}
		given[option.Defname] = true
		c.roleOption(create, option)
	}
	return create
}

func (c *converter) roleOption(create *ast.CreateRole, option *pg.DefElem) {
	flags := map[string]**bool{"canlogin": &create.Login, "superuser": &create.Superuser, "createrole": &create.CreateRole,
		"createdb": &create.CreateDB, "inherit": &create.Inherit}
	lists := map[string]*[]ast.Role{"addroleto": &create.InRoles, "rolemembers": &create.Members, "adminmembers": &create.Admins}
	switch name, isOn := option.Defname, option.Arg.GetBoolean().GetBoolval(); {
	case flags[name] != nil:
		*flags[name] = &isOn
	case lists[name] != nil:
		*lists[name] = roles(option.Arg.GetList().GetItems())
	case name == "password":
		create.Password = new(word(option.Arg))
	case name == "validUntil":
		create.ValidUntil = new(word(option.Arg))
	case name == "connectionlimit":
		create.ConnectionLimit = new(int(option.Arg.GetInteger().GetIval()))
	default: // Saying NOREPLICATION or NOBYPASSRLS, as dumps do, asks for nothing.
		c.refuseIf(isOn, "REPLICATION or BYPASSRLS")
	}
}

func (c *converter) alterRole(s *pg.AlterRoleStmt) ast.Statement {
	given := c.createRole(&pg.CreateRoleStmt{Options: s.Options})
	if given.Members == nil {
		return &ast.AlterRole{Role: role(s.Role), RoleAttributes: given.RoleAttributes}
	}
	c.refuseIf(len(s.Options) > 1, "changing a role's members and its attributes at once")
	return &ast.GrantRole{Revoke: s.Action < 0, Roles: []ast.Role{role(s.Role)}, Members: given.Members} // ALTER GROUP ... ADD USER.
}

func (c *converter) grantRole(s *pg.GrantRoleStmt) ast.Statement {
	c.refuseIf(s.Grantor != nil, "GRANTED BY")
	grant := &ast.GrantRole{Revoke: !s.IsGrant, Members: roles(s.GranteeRoles)}
	grant.Roles = each(s.GrantedRoles, func(node *pg.Node) ast.Role { return ast.Role{Name: node.GetAccessPriv().PrivName} })
	flags := map[string]**bool{"admin": &grant.Admin, "inherit": &grant.Inherit, "set": &grant.Set}
	for _, option := range c.options(s.Opt) {
		if flags[option.Key] == nil {
			c.fail(sqlerr.New(sqlerr.SyntaxError, "unrecognized role option %q", option.Key))
			break
		}
		*flags[option.Key] = new(option.Value == "true")
	}
	return grant
}

func (c *converter) grant(s *pg.GrantStmt) *ast.Grant {
	c.refuseAndAdviseIf(s.GrantOption, "GRANT OPTION", "Grant to a role, and give that role WITH ADMIN OPTION.")
	c.refuseIf(s.Grantor != nil, "GRANTED BY")
	grant := &ast.Grant{Revoke: !s.IsGrant, Target: c.grantTarget(s), Grantees: roles(s.Grantees)}
	grant.Privileges = each(s.Privileges, func(node *pg.Node) string {
		c.refuseAndAdviseIf(node.GetAccessPriv().Cols != nil, "a privilege on columns", "Grant a view that has only those columns.")
		return node.GetAccessPriv().PrivName
	})
	if grant.Target != ast.OnUnguarded {
		grant.Names = each(s.Objects, c.grantedName)
	}
	return grant
}

func (c *converter) grantTarget(s *pg.GrantStmt) ast.GrantTarget {
	switch s.Objtype {
	case pg.ObjectType_OBJECT_TABLE:
		if s.Targtype == pg.GrantTargetType_ACL_TARGET_ALL_IN_SCHEMA {
			return ast.OnTablesInSchemas
		}
		return ast.OnTables
	case pg.ObjectType_OBJECT_SCHEMA:
		return ast.OnSchemas
	case pg.ObjectType_OBJECT_DATABASE:
		return ast.OnDatabases
	case pg.ObjectType_OBJECT_FUNCTION, pg.ObjectType_OBJECT_ROUTINE, pg.ObjectType_OBJECT_SEQUENCE, pg.ObjectType_OBJECT_TYPE:
		c.refuseIf(!s.IsGrant, "revoking the use of functions, sequences or types")
	default:
		c.refuse("a privilege on this kind of object")
	}
	return ast.OnUnguarded
}

func (c *converter) grantedName(node *pg.Node) ast.Name {
	if table := node.GetRangeVar(); table != nil {
		return c.tableName(table)
	}
	return ast.Name{c.identifier(word(node))}
}

func (c *converter) alterDefaultPrivileges(s *pg.AlterDefaultPrivilegesStmt) ast.Statement {
	alter := &ast.AlterDefaultPrivileges{}
	for _, node := range s.Options {
		if items := node.GetDefElem().Arg.GetList().GetItems(); node.GetDefElem().Defname == "roles" {
			alter.Creators = append(alter.Creators, roles(items)...)
		} else {
			alter.Schemas = append(alter.Schemas, each(items, c.grantedName)...)
		}
	}
	alter.Grant = c.grant(s.Action)
	return alter
}

func (c *converter) alterOwner(s *pg.AlterOwnerStmt) ast.Statement {
	alter := &ast.Alter{Kind: c.objectKind(s.ObjectType), Actions: []ast.Action{&ast.SetOwner{Owner: role(s.Newowner)}}}
	if c.err == nil {
		alter.Name, alter.Signature = c.objectName(s.Object), c.signature(s.Object.GetObjectWithArgs())
	}
	return alter
}
