package session

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/session/supplied"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Prepared is a statement whose types are known. SQL's PREPARE and the protocol's Parse share one set of names.
type Prepared struct {
	// Text is what the positions of its errors refer to.
	Text       string
	Parameters []types.Type
	// Columns is nil when the statement gives no rows.
	Columns []Column
	// statement is nil when the text holds none.
	statement *statement
	decoder   supplied.Decoder
	batchForm *supplied.BatchForm
	created   time.Time
}

// Prepare analyzes a text of at most one statement, and keeps it under a name. A parameter that is
// not declared, or is declared as [types.Null], gets the type that its place calls for.
func (s *Session) Prepare(name, text string, declared []types.Type) error {
	return s.request(func(ctx context.Context) error {
		s.ClosePrepared("")
		statements, err := s.parse(ctx, text, declared, true)
		switch {
		case err != nil:
			return s.noteRefusal(text, err)
		case len(statements) > 1:
			return sqlerr.New(sqlerr.SyntaxError, "cannot insert multiple commands into a prepared statement")
		case len(statements) == 0:
			return s.keep(name, &Prepared{Text: text})
		}
		ctx, cancel := s.withTimeout(ctx)
		defer cancel()
		return s.noteRefusal(text, s.prepare(ctx, name, text, statements[0]))
	})
}

func (s *Session) prepare(ctx context.Context, name, text string, statement *statement) error {
	compiled, err := s.newTask(ctx, statement, nil).compile(statement)
	if err != nil {
		return err
	}
	// A parameter that the statement does not use still takes a value.
	parameters := slices.Concat(compiled.parameters, statement.declared[min(len(compiled.parameters), len(statement.declared)):])
	return s.keep(name, &Prepared{Text: text, Parameters: parameters, Columns: compiled.columns, statement: statement,
		batchForm: supplied.BatchFormOf(statement.AST)})
}

func (s *Session) keep(name string, prepared *Prepared) error {
	if s.prepared[name] != nil {
		return sqlerr.New(sqlerr.DuplicatePreparedStatement, "prepared statement %q already exists", name)
	}
	prepared.created = s.activity.since
	s.locked(func() { s.prepared[name] = prepared })
	return nil
}

// Prepared finds a prepared statement.
func (s *Session) Prepared(name string) (*Prepared, error) {
	if prepared := s.prepared[name]; prepared != nil {
		return prepared, nil
	}
	return nil, sqlerr.New(sqlerr.InvalidSQLStatementName, "prepared statement %q does not exist", name)
}

// ClosePrepared forgets a prepared statement, if there is one.
func (s *Session) ClosePrepared(name string) { s.locked(func() { delete(s.prepared, name) }) }

func (s *Session) closeAllPrepared() { s.locked(func() { clear(s.prepared) }) }

// checkUnchanged refuses to run a statement that no longer has the types that the client was told.
func (p *Prepared) checkUnchanged(now *compiled) error {
	sameType := func(a, b Column) bool { return a.Type.Equal(b.Type) }
	if slices.EqualFunc(p.Columns, now.columns, sameType) && len(now.parameters) <= len(p.Parameters) &&
		slices.EqualFunc(p.Parameters[:len(now.parameters)], now.parameters, types.Type.Equal) {
		return nil
	}
	// Drivers prepare the statement again when they see this state from this routine.
	return &sqlerr.Error{State: sqlerr.FeatureNotSupported, Message: "cached plan must not change result type", Routine: "RevalidateCachedQuery"}
}

func (t *task) prepareInSQL(node *ast.Prepare) (err error) {
	inner := t.statement.inner(node.Statement)
	inner.takesParameters, inner.declared = true, make([]types.Type, len(node.Types))
	for i, name := range node.Types {
		if inner.declared[i], err = typename.Resolve(name, t.env.Dialect); err != nil {
			return err
		}
	}
	return t.prepare(t.ctx, node.Name, "", inner)
}

func (t *task) compileExecute(node *ast.Execute) (*compiled, error) {
	prepared, err := t.Prepared(node.Name)
	if err != nil {
		return nil, err
	}
	if len(node.Arguments) != len(prepared.Parameters) {
		return nil, sqlerr.New(sqlerr.SyntaxError, "wrong number of parameters for prepared statement %q", node.Name).
			WithDetail("Expected %d parameters but got %d.", len(prepared.Parameters), len(node.Arguments))
	}
	switch prepared.node().(type) {
	case nil, *ast.Execute, *ast.ExecuteImmediate, *ast.Explain, *ast.Copy, *ast.Transaction: // Only the protocol can prepare these.
		return nil, sqlerr.Unsupported("EXECUTE of this kind of statement")
	}
	target, err := t.nested(prepared.statement, nil).compileCall(call{statement: prepared.statement, prepared: prepared})
	if err != nil {
		return nil, sqlerr.Unplaced(err)
	}
	run := func(t *task, emit emitter) (string, error) {
		arguments, err := t.evaluateArguments(node.Arguments, prepared.Parameters)
		if err != nil {
			return "", err
		}
		tag, err := target.run(t.nested(prepared.statement, arguments), emit)
		return tag, sqlerr.Unplaced(err)
	}
	return &compiled{columns: target.columns, writes: target.writes, run: run}, nil
}

func (p *Prepared) node() ast.Statement {
	if p.statement == nil {
		return nil
	}
	return p.statement.AST
}

func (t *task) evaluateArguments(arguments []ast.Expr, parameters []types.Type) ([]*vector.Vector, error) {
	analysis, values := analyzer.New(t.ctx, t.analysis(t.catalog())), make([]*vector.Vector, len(arguments))
	for i, argument := range arguments {
		value, _, err := analysis.Expression(argument, "", nil)
		if err == nil {
			value, err = analysis.Assign(value, catalog.Column{Name: "$" + strconv.Itoa(i+1), Type: parameters[i]})
		}
		if err == nil {
			values[i], err = eval.Constant(t.ctx, &t.env, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func compileDeallocate(node *ast.Deallocate) *compiled {
	if node.Name == "" {
		return action("DEALLOCATE ALL", func(t *task) error {
			t.closeAllPrepared()
			return nil
		})
	}
	return action("DEALLOCATE", func(t *task) error {
		_, err := t.Prepared(node.Name)
		t.ClosePrepared(node.Name)
		return err
	})
}
