// Package permit decides whether a user may run a statement. Every statement passes [Check] each
// time that it runs, and a kind that is not listed there is refused.
//
// What a statement reads is not checked here, but by the catalog that it is analyzed in: see
// access.User.Guard. A name that leads nowhere passes, and is left for the command to report.
package permit

import (
	"cmp"

	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
)

// Check fails unless the session's user may run a statement. It asks for the session only if it
// must, because that takes a snapshot.
func Check(statement ast.Statement, session func() *task.Session) error {
	switch statement := statement.(type) {
	case *ast.Query, *ast.DeclareCursor, *ast.DeclareVariable, *ast.SetVariable, *ast.Analyze:
		return nil // They only read.
	case *ast.Prepare, *ast.Execute, *ast.ExecuteImmediate:
		return nil // The prepared statement is checked by itself.
	case *ast.Transaction, *ast.Set, *ast.Reset, *ast.ShowSetting, *ast.Use, *ast.Deallocate, *ast.Fetch, *ast.CloseCursor, *ast.Discard, *ast.Unlisten:
		return nil // They touch only the session.
	case *ast.Explain:
		return Check(statement.Statement, session)
	}
	c := &checker{Session: session()}
	if !c.User.IsSuperuser() {
		c.statement(statement)
	}
	return c.err
}

// checker keeps the first refusal.
type checker struct {
	*task.Session
	err error
}

func (c *checker) need(err error) { c.err = cmp.Or(c.err, err) }

func (c *checker) allowIf(allowed bool, format string, args ...any) {
	if !allowed {
		c.need(access.Denied(format, args...))
	}
}

func (c *checker) statement(statement ast.Statement) {
	if !c.rowStatement(statement) && !c.definition(statement) && !c.upkeep(statement) && !c.roleStatement(statement) {
		c.need(access.Denied("for this kind of statement"))
	}
}
