package session

import (
	"context"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
)

// This file is the way in for a program that runs the engine itself, and builds syntax in place of text.

// Statement is syntax with the plan that it last ran.
type Statement struct{ statement *statement }

// Built returns the statement for syntax that a program made, which means what it would in Spark SQL.
func Built(syntax ast.Statement) Statement {
	return Statement{&statement{Statement: parse.Statement{AST: syntax, Dialect: types.Spark, SparkSyntax: true}}}
}

// Syntax is what the statement says.
func (s Statement) Syntax() ast.Statement { return s.statement.AST }

// Dialect is what gives the syntax its meaning.
func (s Statement) Dialect() types.Dialect { return s.statement.Dialect }

// Parse reads the statements of a text under the session's settings.
func (s *Session) Parse(text string) ([]Statement, error) {
	defer func() { s.textMemory.Close() }()
	parsed, err := s.parse(s.life, text, nil, false)
	statements := make([]Statement, len(parsed))
	for i := range parsed {
		statements[i] = Statement{parsed[i]}
	}
	return statements, err
}

// ParseExpression reads an expression of Spark SQL.
func ParseExpression(text string) (ast.Expr, error) {
	return parse.Expression(text, parse.Options{Dialect: types.Spark, DialectWasSet: true})
}

// ParseType reads a type of Spark SQL, or a list of columns as a struct.
func ParseType(text string) (types.Type, error) {
	name, err := parse.Type(text)
	if err != nil {
		return types.Null, err
	}
	return typename.Resolve(name, types.Spark)
}

// OpenFiles returns the files at a path as a table of the given columns.
func (e *Engine) OpenFiles(ctx context.Context, format, path string, options map[string]string, columns []catalog.Column) (catalog.Table, error) {
	files, err := e.store.Tables.OpenPathAs(ctx, format, path, options, columns)
	if err != nil {
		return nil, err
	}
	return files, nil
}

// OpenSource returns a connector's table. It reports false if no connector has the definition's name.
func (e *Engine) OpenSource(ctx context.Context, definition catalog.Definition) (table catalog.Table, known bool, err error) {
	if e.store.Connectors.Find(definition.Connector) == nil {
		return nil, false, nil
	}
	table, err = e.store.Connectors.Open(ctx, definition)
	return table, true, err
}

// Run runs a statement, which is a transaction by itself unless one is open. It stops when ctx is done.
func (s *Session) Run(ctx context.Context, statement Statement, out Output) error {
	return s.requestUnder(ctx, statement, func(ctx context.Context) error {
		_, err := s.run(ctx, call{statement: statement.statement, isLast: true}, out)
		return err
	})
}

// Columns returns those of the rows that a statement would give, without running it.
func (s *Session) Columns(ctx context.Context, statement Statement) (columns []Column, err error) {
	err = s.requestUnder(ctx, statement, func(ctx context.Context) error {
		compiled, err := s.newTask(ctx, statement.statement, nil).compile(statement.statement)
		if err != nil {
			return err
		}
		columns = compiled.columns
		return s.endImplicitTransaction(ctx)
	})
	return columns, err
}

// requestUnder is a request that the caller's context can end too, and whose failure needs no [Session.Fail].
func (s *Session) requestUnder(caller context.Context, statement Statement, work func(context.Context) error) error {
	err := s.request(func(own context.Context) error {
		s.noteText(statement.statement.Text)
		ctx, cancel := context.WithCancel(caller)
		defer cancel()
		defer context.AfterFunc(own, cancel)()
		if err := ctx.Err(); err != nil {
			return err
		}
		return work(ctx)
	})
	if err != nil {
		_ = s.Fail(err) // The error as it came keeps its cause.
	}
	return err
}
