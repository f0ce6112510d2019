package session

import (
	"context"
	"time"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/session/runner"
	"github.com/emberhouse/emberhouse/session/supplied"
	"github.com/emberhouse/emberhouse/session/system"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage"
)

// A task is one attempt at one statement: its session, and all that is fixed while it runs.
type task struct {
	*Session
	ctx       context.Context
	statement *statement
	arguments []*vector.Vector
	settings  *conf.Settings
	env       function.Env
	// extensions is nil when there are none.
	extensions *extensions
	// stored, system and user are set when the statement first needs a snapshot.
	stored *storage.Catalog
	system *system.Catalog
	user   *access.User
	// record is nil for a statement that is only described.
	record *monitor.Run
	// hasSpoken says that the client has sent or been sent data, so that the task cannot start again.
	hasSpoken bool
}

// emitter takes a statement's rows, each batch on loan.
type emitter = func(vector.Batch) error

func (s *Session) newTask(ctx context.Context, statement *statement, arguments []*vector.Vector) *task {
	t := &task{Session: s, ctx: ctx, statement: statement, arguments: arguments, settings: s.Settings(), extensions: s.engine.extensions.Load(),
		record: s.activity.run}
	t.env = function.Env{Dialect: statement.Dialect, Lenient: statement.Dialect == types.Spark && !t.settings.ANSI,
		Zone: t.settings.TimeZone, Now: s.transaction().began, StatementStart: instantOf(s.activity.since), Session: t, Objects: t}
	if statement.Dialect == types.Spark {
		t.env.Now = t.env.StatementStart // Spark has no transactions for its clock to stand still in.
	}
	return t
}

// nested returns a task for a statement that t's runs. The two share a snapshot.
func (t *task) nested(statement *statement, arguments []*vector.Vector) *task {
	inner := t.newTask(t.ctx, statement, arguments)
	inner.stored = t.storedCatalog()
	inner.system = t.system
	return inner
}

func instantOf(moment time.Time) types.Instant { return types.Instant(moment.UnixMicro()) }

// storedCatalog returns the stored objects that the statement sees.
func (t *task) storedCatalog() *storage.Catalog {
	if t.stored == nil {
		t.see(t.snapshot().Catalog(t.searchPath(t.settings)))
	}
	return t.stored
}

func (t *task) see(stored *storage.Catalog) {
	stored.Notice = t.notice
	t.stored, t.system = stored, system.New(stored, t.Session)
}

// catalog returns every name that the statement may read.
func (t *task) catalog() catalog.Catalog {
	names := t.actingUser().Guard(system.Over(t.storedCatalog()))
	if t.uploaded.path != "" {
		return supplied.WithFile(names, t.openUpload)
	}
	return names
}

// actingUser returns whom the statement acts as. If the session may not be that, it is a user with no rights.
func (t *task) actingUser() *access.User {
	if t.user == nil {
		t.user, _ = access.RolesIn(t.storedCatalog().Transaction.Transaction).Identify(t.identityUnder(t.settings))
	}
	return t.user
}

func (t *task) analysis(names catalog.Catalog) analyzer.Options {
	return analyzer.Options{Catalog: names, Functions: t.extensions.registry(), Env: &t.env, Parameters: t.statement.declared,
		DialectChosen: t.settings.DialectChosen, SparkSyntax: t.statement.SparkSyntax, Variable: t.variables.Value,
		AllowScripts: t.engine.allowScripts, Java: t.javaFunction}
}

func (t *task) runner() *runner.Runner {
	return &runner.Runner{Env: &t.env, Settings: t.settings, Arguments: t.arguments, Functions: Functions(), Rules: t.extensions.extraRules(),
		Memory: t.engine.memory, SpillFolder: t.engine.folder.Spill, Cluster: t.engine.cluster, Record: t.record}
}

func (t *task) catalogName(name ast.Name) catalog.Name { return name.ForCatalog(t.env.Dialect) }
