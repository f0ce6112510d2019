// Package command runs the statements that define, change and describe what is in the warehouse.
//
// [Prepare] hands each to the package that knows it: define for DDL, write for statements that
// change rows, grant for roles and privileges, and inspect for SHOW and DESCRIBE. Package task holds
// what those share, and package permit says who may run what.
package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/session/command/grant"
	"github.com/emberhouse/emberhouse/session/command/hiveimport"
	"github.com/emberhouse/emberhouse/session/command/inspect"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage"
)

// Session is what a command needs of the session that runs it.
type Session = task.Session

// Command is a statement that is ready to run, any number of times.
type Command = task.Command

// Prepare analyzes a statement, without changing anything.
func Prepare(ctx context.Context, s *Session, statement ast.Statement) (*Command, error) {
	switch statement := statement.(type) {
	case *ast.Insert, *ast.Update, *ast.Delete, *ast.Merge, *ast.WithWrites:
		return write.Prepare(ctx, s, statement)
	case *ast.MultiInsert:
		return prepareMany(ctx, s, statement)
	case *ast.InsertDirectory:
		return define.InsertDirectory(ctx, s, statement)
	case *ast.LoadData:
		return write.Load(statement), nil
	case *ast.CreateTable:
		return define.CreateTable(ctx, s, statement)
	case *ast.ImportHive:
		return hiveimport.Prepare(statement), nil
	case *ast.CreateStream:
		return define.CreateStream(statement), nil
	case *ast.Show:
		return inspect.Show(statement)
	case *ast.Describe:
		return inspect.Describe(statement), nil
	}
	if command := simple(statement); command != nil {
		return command, nil
	}
	return nil, sqlerr.Unsupported("this statement")
}

// prepareMany prepares Hive's multiple INSERT. Each reads the tables as they were before the first.
func prepareMany(ctx context.Context, s *Session, syntax *ast.MultiInsert) (*Command, error) {
	commands := make([]*Command, len(syntax.Inserts))
	for i, insert := range syntax.Inserts {
		var err error
		if commands[i], err = Prepare(ctx, s, insert); err != nil {
			return nil, err
		}
		if len(commands[i].Parameters) > 0 {
			return nil, sqlerr.Unsupported("a parameter in a multiple INSERT")
		}
	}
	all := task.Writing("INSERT 0 0", commands, func(ctx context.Context, s *Session, commands []*Command) error {
		for _, command := range commands {
			if _, err := command.Run(ctx, s, nil); err != nil {
				return err
			}
		}
		return nil
	})
	all.IsStale = func(names *storage.Catalog) bool {
		return slices.ContainsFunc(commands, func(command *Command) bool { return command.IsStale != nil && command.IsStale(names) })
	}
	return all, nil
}

// simple prepares the statements that have neither parameters nor rows to return.
func simple(statement ast.Statement) *Command {
	switch statement := statement.(type) {
	case *ast.CreateSchema:
		return task.Writing("CREATE SCHEMA", statement, define.CreateSchema)
	case *ast.CreateView:
		return task.Writing("CREATE VIEW", statement, define.CreateView)
	case *ast.CreateFunction:
		return task.Writing("CREATE FUNCTION", statement, define.CreateFunction)
	case *ast.CreateIndex:
		return task.Writing("CREATE INDEX", statement, define.CreateIndex)
	case *ast.Alter:
		return task.Writing(fmt.Sprint("ALTER ", statement.Kind), statement, define.Alter)
	case *ast.Drop:
		return task.Writing(fmt.Sprint("DROP ", statement.Kind), statement, define.Drop)
	case *ast.Comment:
		return task.Writing("COMMENT", statement, define.Comment)
	case *ast.Truncate:
		return task.Writing("TRUNCATE TABLE", statement, write.Truncate)
	case *ast.Repair:
		return task.Writing("MSCK REPAIR TABLE", statement, repair)
	case *ast.Refresh:
		return task.Writing("REFRESH", statement, refresh)
	case *ast.RefreshStream:
		return task.Writing(fmt.Sprint("REFRESH ", statement.Kind), statement, define.RefreshStream)
	case *ast.Optimize:
		return task.Writing("OPTIMIZE", statement, optimize)
	case *ast.Analyze:
		if statement.Vacuum {
			return task.Reading("VACUUM", statement, analyze)
		}
		return task.Reading("ANALYZE", statement, analyze)
	case *ast.Cache:
		return task.Reading("CACHE TABLE", statement, cache)
	case *ast.Uncache:
		return task.Reading("UNCACHE TABLE", statement, uncache)
	}
	return aboutRoles(statement)
}

func aboutRoles(statement ast.Statement) *Command {
	verb := map[bool]string{false: "GRANT", true: "REVOKE"}
	switch statement := statement.(type) {
	case *ast.CreateRole:
		return task.Writing("CREATE ROLE", statement, grant.CreateRole)
	case *ast.AlterRole:
		return task.Writing("ALTER ROLE", statement, grant.AlterRole)
	case *ast.AlterRoleSetting:
		return task.Writing("ALTER ROLE", statement, grant.AlterSetting)
	case *ast.DropRole:
		return task.Writing("DROP ROLE", statement, grant.DropRole)
	case *ast.GrantRole:
		return task.Writing(verb[statement.Revoke]+" ROLE", statement, grant.Membership)
	case *ast.Grant:
		return task.Writing(verb[statement.Revoke], statement, grant.Privileges)
	case *ast.AlterDefaultPrivileges:
		return task.Writing("ALTER DEFAULT PRIVILEGES", statement, grant.AlterDefaults)
	case *ast.ReassignOwned:
		return task.Writing("REASSIGN OWNED", statement, grant.ReassignOwned)
	case *ast.DropOwned:
		return task.Writing("DROP OWNED", statement, grant.DropOwned)
	}
	return nil
}
