// Package task holds what all commands share: the session that they run in, and the lookup of the
// names that they are given.
package task

import (
	"context"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/table/library"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// Emit takes rows, which are on loan until it returns.
type Emit = func(vector.Batch) error

// Session is what a command needs of the session, for one statement.
type Session struct {
	// Store is the transaction, under the session's search path.
	Store *storage.Catalog
	// Analysis is how queries are analyzed. Its catalog shows all that Store does, and perhaps more.
	Analysis analyzer.Options
	Settings *conf.Settings
	User     *access.User
	Memory   *memory.Account

	Optimize func(context.Context, *plan.Query) (*plan.Query, error)
	// Execute runs an optimized query with the statement's parameters.
	Execute func(context.Context, *plan.Query, Emit) error
	// FileMaker, if not nil, returns a way for a cluster to write an optimized query's rows, or nil if the query stays here.
	FileMaker func(context.Context, *plan.Query) (catalog.FileMaker, error)
	Notice    func(*sqlerr.Error)
	// AsOwnerOf returns a session in the same transaction for running a stream's query.
	AsOwnerOf func(table *metastore.Object) (*Session, error)
}

// Command is a statement that is ready to run. It may be run many times, for as long as the
// lookups that preparing it made through the session's catalog give the same answers.
type Command struct {
	// Columns describe the rows that it returns, and are nil if it returns none.
	Columns    []catalog.Column
	Parameters []types.Type
	// Writes says that a read-only transaction must refuse it.
	Writes bool
	// Plan is the query that gives the rows to write, if there is one, before it is optimized.
	Plan *plan.Query
	// IsStale, if set, reports whether it must be prepared again because a table that it writes has changed.
	IsStale func(*storage.Catalog) bool
	// Run returns the command tag. After an error the caller rolls back, at least to a savepoint.
	Run func(ctx context.Context, s *Session, emit Emit) (tag string, err error)
}

// Reading makes a command of a function that returns no rows.
func Reading[S any](tag string, statement S, run func(context.Context, *Session, S) error) *Command {
	return &Command{Run: func(ctx context.Context, s *Session, _ Emit) (string, error) { return tag, run(ctx, s, statement) }}
}

// Writing is [Reading] for a function that changes the warehouse.
func Writing[S any](tag string, statement S, run func(context.Context, *Session, S) error) *Command {
	command := Reading(tag, statement, run)
	command.Writes = true
	return command
}

// Dialect decides what the statement means.
func (s *Session) Dialect() types.Dialect { return s.Analysis.Env.Dialect }

// IsSpark reports whether the statement is in the Spark dialect.
func (s *Session) IsSpark() bool { return s.Dialect() == types.Spark }

// Analyzer returns a new analyzer.
func (s *Session) Analyzer(ctx context.Context) *analyzer.Analyzer {
	return analyzer.New(ctx, s.Analysis)
}

// WithCatalog returns the session as it would be if its queries looked names up elsewhere.
func (s *Session) WithCatalog(names catalog.Catalog) *Session {
	changed := *s
	changed.Analysis.Catalog = names
	return &changed
}

// ForStored returns the session as it must be to analyze stored SQL, and the options to parse that with.
func (s *Session) ForStored(stored metastore.SQL) (*Session, parse.Options) {
	changed, env := *s, *s.Analysis.Env
	env.Dialect = stored.Dialect.Dialect
	changed.Analysis.Env, changed.Analysis.DialectChosen = &env, true
	return &changed, parse.Options{Dialect: env.Dialect, DialectWasSet: true}
}

// SQL returns the stored form of some of the statement's text.
func (s *Session) SQL(text string) metastore.SQL {
	return metastore.SQL{Text: text, Dialect: metastore.Dialect{Dialect: s.Dialect()}}
}

// Query optimizes and runs a query.
func (s *Session) Query(ctx context.Context, query *plan.Query, emit Emit) error {
	optimized, err := s.Optimize(ctx, query)
	if err != nil {
		return err
	}
	return s.Execute(ctx, optimized, emit)
}

// Notify sends the client a notice.
func (s *Session) Notify(format string, args ...any) {
	s.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, format, args...))
}

// Tables opens tables and paths.
func (s *Session) Tables() *library.Library { return s.Store.Store.Tables }

// Edit returns the means to change a table's rows.
func (s *Session) Edit(entry *warehouse.Entry) edit.Editor {
	return s.Store.Store.Edit(s.Store.Transaction.Transaction, entry.ID, s.Memory).WithThreads(s.Settings.Threads)
}

// ResultColumns describes a query's result.
func ResultColumns(query *plan.Query) []catalog.Column {
	columns := make([]catalog.Column, len(query.Result))
	for i, column := range query.Result {
		columns[i] = catalog.Column{Name: query.Names[i], Type: column.Type()}
	}
	return columns
}
