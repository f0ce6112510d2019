package session

import (
	"context"
	"math"
	"strconv"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/session/command"
	"github.com/emberhouse/emberhouse/session/command/permit"
	"github.com/emberhouse/emberhouse/session/lookups"
	"github.com/emberhouse/emberhouse/session/runner"
	"github.com/emberhouse/emberhouse/session/variables"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage"
)

// compiled is a statement that is ready to run. Compiling has no effects, so it also serves to describe one.
type compiled struct {
	parameters []types.Type
	// columns is nil when the statement gives no rows.
	columns []Column
	writes  bool
	// analyzed is the query that the statement runs, if it runs one.
	analyzed *plan.Query
	// run must use the task that it is given: that of the compilation may be long gone.
	run func(t *task, emit emitter) (tag string, err error)

	// It may run again under the same settings, variables and extensions, while the lookups have the same results. Nil lookups forbid that.
	settings   string
	variables  *variables.Set
	extensions *extensions
	lookups    *lookups.Log
	isStale    func(*storage.Catalog) bool
}

func (c *compiled) holdsFor(t *task) bool {
	return c.settings == t.settings.Fingerprint() && c.variables == t.variables && c.extensions == t.extensions &&
		c.lookups.HoldsIn(t.ctx, t.catalog()) && (c.isStale == nil || !c.isStale(t.storedCatalog()))
}

// action compiles a statement that has only an effect on the session.
func action(tag string, act func(t *task) error) *compiled {
	return &compiled{run: func(t *task, _ emitter) (string, error) { return tag, act(t) }}
}

func changeOfVariables(tag string, change func(t *task) (*variables.Set, error)) *compiled {
	return action(tag, func(t *task) (err error) {
		t.variables, err = change(t)
		return err
	})
}

// listing compiles a statement whose rows of text are known already.
func listing(tag string, names []string, rows [][]string) *compiled {
	return &compiled{columns: textColumns(names...), run: func(_ *task, emit emitter) (string, error) {
		if len(rows) == 0 {
			return tag, nil
		}
		return tag, emit(textBatch(rows...))
	}}
}

func countedTag(verb string, rows int64) string { return verb + " " + strconv.FormatInt(rows, 10) }

// compile returns the statement's kept plan if that still holds, and otherwise makes one.
func (t *task) compile(s *statement) (*compiled, error) {
	if err := t.checkNotFailed(s.AST); err != nil {
		return nil, err
	}
	if s.Parameters > 0 && !s.takesParameters {
		return nil, sqlerr.New(sqlerr.UndefinedParameter, "there is no parameter $%d", s.Parameters)
	}
	if err := t.checkPermitted(s.AST); err != nil {
		return nil, err
	}
	if kept := s.kept.Load(); kept != nil && kept.holdsFor(t) {
		t.engine.counts.plansReused.Add(1)
		return kept, nil
	}
	fresh, err := t.compileAfresh(s.AST)
	if err == nil && fresh.lookups != nil {
		fresh.settings, fresh.variables, fresh.extensions = t.settings.Fingerprint(), t.variables, t.extensions
		s.kept.Store(fresh)
	}
	return fresh, err
}

func (t *task) checkPermitted(node ast.Statement) error {
	return permit.Check(node, func() *command.Session { return t.commandSession(t.catalog(), nil) })
}

func (t *task) compileAfresh(node ast.Statement) (*compiled, error) {
	switch node := node.(type) {
	case *ast.Query:
		return t.compileQuery(node)
	case *ast.Explain:
		return t.compileExplain(node)
	case *ast.Copy:
		return t.compileCopy(node)
	case *ast.Transaction:
		return &compiled{run: func(t *task, _ emitter) (string, error) { return t.controlTransaction(node) }}, nil
	case *ast.Set:
		return action("SET", func(t *task) error { return t.set(node) }), nil
	case *ast.Reset:
		return action("RESET", func(t *task) error { return t.reset(node.Name, false) }), nil
	case *ast.Use:
		return action("SET", func(t *task) error { return t.use(node.Schema) }), nil
	case *ast.ShowSetting:
		return t.compileShowSetting(node)
	case *ast.Prepare:
		return action("PREPARE", func(t *task) error { return t.prepareInSQL(node) }), nil
	case *ast.Execute:
		return t.compileExecute(node)
	case *ast.ExecuteImmediate:
		return t.compileImmediate(node)
	case *ast.Deallocate:
		return compileDeallocate(node), nil
	case *ast.DeclareCursor:
		return t.compileDeclare(node)
	case *ast.Fetch:
		return t.compileFetch(node), nil
	case *ast.CloseCursor:
		return compileClose(node), nil
	case *ast.Discard:
		return action("DISCARD "+node.What, func(t *task) error { return t.discard(node.What) }), nil
	case *ast.Unlisten:
		return action("UNLISTEN", func(*task) error { return nil }), nil // There is no LISTEN to undo.
	case *ast.DeclareVariable:
		return changeOfVariables("DECLARE", func(t *task) (*variables.Set, error) { return t.variables.Declare(node, t.evaluateRow) }), nil
	case *ast.SetVariable:
		return changeOfVariables("SET", func(t *task) (*variables.Set, error) { return t.variables.Assign(node, t.evaluateRow) }), nil
	case *ast.Drop:
		if node.Kind == ast.VariableObject {
			return changeOfVariables("DROP VARIABLE", func(t *task) (*variables.Set, error) { return t.variables.Drop(node) }), nil
		}
	}
	if compiled, err := t.compileInspection(node); compiled != nil || err != nil {
		return compiled, err
	}
	return t.compileCommand(node, t.catalog())
}

func (t *task) compileQuery(query *ast.Query) (*compiled, error) {
	names := lookups.Record(t.catalog())
	analysis := analyzer.New(t.ctx, t.analysis(names))
	analyzed, err := analysis.Query(query)
	if err != nil {
		return nil, err
	}
	if len(analyzed.Result) > math.MaxInt16 { // The protocol counts them in 16 bits.
		return nil, sqlerr.New(sqlerr.TooManyColumns, "a result can have at most %d columns", math.MaxInt16)
	}
	optimized, err := t.runner().Optimize(t.ctx, analyzed.Query)
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(analyzed.Result))
	for i, column := range analyzed.Result {
		origin := analyzed.Origins[i]
		columns[i] = Column{Name: analyzed.Names[i], Type: column.Type(), Table: origin.Relation, Position: origin.Column}
	}
	run := func(t *task, emit emitter) (string, error) {
		rows, err := t.runner().Query(t.ctx, optimized, emit)
		return countedTag("SELECT", rows), err
	}
	return &compiled{parameters: analysis.Parameters(), columns: columns, analyzed: analyzed.Query, run: run, lookups: names.Log()}, nil
}

func (t *task) compileExplain(node *ast.Explain) (*compiled, error) {
	if err := runner.CheckExplain(node); err != nil {
		return nil, err
	}
	target, err := t.compileAfresh(node.Statement)
	switch {
	case err != nil:
		return nil, err
	case target.analyzed == nil:
		return nil, sqlerr.Unsupported("EXPLAIN of a statement that runs no query")
	case target.writes && node.Analyze:
		return nil, sqlerr.Unsupported("EXPLAIN ANALYZE of a write").WithHint("Explain its query alone.")
	}
	run := func(t *task, emit emitter) (string, error) {
		lines, err := t.runner().Explain(t.ctx, node, target.analyzed)
		if err != nil {
			return "", err
		}
		return "EXPLAIN", emit(textBatch(matching(lines, nil)...))
	}
	return &compiled{parameters: target.parameters, columns: textColumns("QUERY PLAN"), run: run}, nil
}

// compileCommand compiles a statement that defines, changes or describes stored objects.
func (t *task) compileCommand(node ast.Statement, visible catalog.Catalog) (*compiled, error) {
	return t.compilePrepared(visible, func(ctx context.Context, s *command.Session) (*command.Command, error) {
		return command.Prepare(ctx, s, node)
	})
}

func (t *task) compilePrepared(visible catalog.Catalog, prepare func(context.Context, *command.Session) (*command.Command, error)) (*compiled, error) {
	names := lookups.Record(visible)
	prepared, err := prepare(t.ctx, t.commandSession(names, nil))
	if err != nil {
		return nil, err
	}
	run := func(t *task, emit emitter) (string, error) {
		account := t.engine.memory.Open()
		defer account.Close()
		return prepared.Run(t.ctx, t.commandSession(t.catalog(), account), emit)
	}
	return &compiled{parameters: prepared.Parameters, columns: resultColumns(prepared.Columns), writes: prepared.Writes,
		analyzed: prepared.Plan, run: run, lookups: names.Log(), isStale: prepared.IsStale}, nil
}

func (t *task) commandSession(names catalog.Catalog, account *memory.Account) *command.Session {
	stored, r := t.storedCatalog(), t.runner()
	s := &command.Session{
		Store: stored, Analysis: t.analysis(names), Settings: t.settings, User: t.actingUser(), Memory: account,
		Optimize: r.Optimize, Notice: t.notice, AsOwnerOf: t.engine.ownerSessions(t.ctx, stored.Transaction, account),
		Execute: func(ctx context.Context, query *plan.Query, emit emitter) error {
			// On accounts of their own, a write and its query would each wait for the other to make room.
			return r.Execute(ctx, account, query, emit)
		},
	}
	if r.Cluster != nil {
		s.FileMaker = r.FileMaker
	}
	return s
}
