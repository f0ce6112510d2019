// Package grant runs the statements that make roles and give them privileges. Package permit has
// already decided that the user may.
//
// Each exported statement changes objects in the session's transaction, so it can be rolled back. Start reading at
// [CreateRole] and [Privileges].
package grant

import (
	"context"
	"maps"
	"strings"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// CreateRole runs CREATE ROLE.
func CreateRole(ctx context.Context, s *task.Session, statement *ast.CreateRole) error {
	if err := checkName(s, statement.Name); err != nil {
		return err
	}
	role := &metastore.Object{ID: s.Store.Store.NewID(), Kind: metastore.KindRole, Name: statement.Name}
	if err := setAttributes(ctx, s, &role.Role, statement.RoleAttributes); err != nil {
		return err
	}
	s.Store.Put(role)
	created := []ast.Role{{Name: role.Name}}
	grants := []*ast.GrantRole{
		{Roles: statement.InRoles, Members: created},
		{Roles: created, Members: statement.Members},
		{Roles: created, Members: statement.Admins, Admin: new(true)},
	}
	if !s.User.IsSuperuser() { // The creator may manage the role, but does not get its privileges.
		creator := &ast.GrantRole{Roles: created, Members: []ast.Role{{Kind: ast.CurrentUser}}, Admin: new(true), Inherit: new(false), Set: new(false)}
		grants = append(grants, creator)
	}
	for _, grant := range grants {
		if err := Membership(ctx, s, grant); err != nil {
			return err
		}
	}
	return nil
}

func checkName(s *task.Session, name string) error {
	if strings.HasPrefix(name, "pg_") {
		return reserved(name)
	}
	if _, err := s.User.Roles.Named(name); err == nil {
		return sqlerr.New(sqlerr.DuplicateObject, "role %q already exists", name)
	}
	return nil
}

func reserved(name string) error {
	return sqlerr.New(sqlerr.ReservedName, "role name %q is reserved", name).WithDetail(`Names that start with "pg_" are for roles that are built in.`)
}

// change puts a changed copy of a role in the transaction.
func change(s *task.Session, target ast.Role, edit func(role *metastore.Object) error) error {
	found, err := s.User.Find(target)
	if err != nil {
		return err
	}
	entry := s.Store.Entry(found.ID)
	if entry == nil {
		return reserved(found.Name)
	}
	role := entry.Clone()
	if err := edit(role); err != nil {
		return err
	}
	s.Store.Put(role)
	return nil
}

func setAttributes(ctx context.Context, s *task.Session, role *metastore.Role, given ast.RoleAttributes) (err error) {
	set(&role.Login, given.Login)
	set(&role.Superuser, given.Superuser)
	set(&role.CreateRole, given.CreateRole)
	set(&role.CreateDB, given.CreateDB)
	if given.Inherit != nil {
		role.NoInherit = !*given.Inherit
	}
	switch limit := given.ConnectionLimit; {
	case limit == nil:
	case *limit < -1:
		return sqlerr.New(sqlerr.InvalidParameterValue, "invalid connection limit: %d", *limit)
	case *limit == -1:
		role.ConnectionLimit = nil
	default:
		role.ConnectionLimit = limit
	}
	if given.ValidUntil != nil {
		text := &ast.Literal{Kind: ast.StringLiteral, Text: *given.ValidUntil}
		inPostgres, _ := s.ForStored(metastore.SQL{Dialect: metastore.Dialect{Dialect: types.Postgres}})
		moment, err := inPostgres.Analyzer(ctx).Constant(&ast.Cast{Operand: text, Type: &ast.TypeName{Name: "timestamptz"}})
		if err != nil {
			return err
		}
		role.ValidUntil = new(moment.IntAt(0))
	}
	if given.Password != nil {
		role.Verifier, err = access.NewVerifier(*given.Password)
	}
	return err
}

func set(flag, given *bool) {
	if given != nil {
		*flag = *given
	}
}

// AlterRole runs ALTER ROLE.
func AlterRole(ctx context.Context, s *task.Session, statement *ast.AlterRole) error {
	return change(s, statement.Role, func(role *metastore.Object) error {
		if err := setAttributes(ctx, s, &role.Role, statement.RoleAttributes); err != nil {
			return err
		}
		losesPassword := statement.Password != nil && role.Role.Verifier == ""
		if role.ID == metastore.FirstUser && (statement.NewName != "" || !role.Role.Superuser || !role.Role.Login || losesPassword) {
			return access.Denied("to alter role %q", role.Name).WithDetail("The first user keeps its name and a password, and stays a superuser that can log in.")
		}
		if statement.NewName == "" {
			return nil
		}
		if isInUse(s, role) {
			return sqlerr.Unsupported("renaming the current user")
		}
		role.Name = statement.NewName
		return checkName(s, role.Name)
	})
}

func isInUse(s *task.Session, role *metastore.Object) bool {
	session, _ := s.User.Find(ast.Role{Kind: ast.SessionUser})
	return role.ID == s.User.ID || session != nil && role.ID == session.ID
}

// AlterSetting runs ALTER ROLE ... SET and RESET.
func AlterSetting(_ context.Context, s *task.Session, statement *ast.AlterRoleSetting) error {
	name, value := statement.Name, strings.Join(statement.Values, ", ")
	if declared := conf.Lookup(name); declared != nil {
		if name = declared.Name; declared.IsList {
			value = conf.JoinNames(statement.Values...)
		}
	}
	return change(s, statement.Role, func(role *metastore.Object) (err error) {
		settings := map[string]string{}
		if name != "" {
			maps.Copy(settings, role.Role.Settings)
		}
		if delete(settings, name); statement.Values != nil {
			settings[name] = value
			_, err = conf.Defaults().With(name, value) // It must not keep the role from logging in.
		}
		role.Role.Settings = settings
		return err
	})
}
