package dataframe

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Session is where frames come from. It has settings, temporary views and a transaction of its own.
type Session struct {
	engine *session.Engine
	// release undoes what [Open] did. It is nil for a session on someone else's engine.
	release func() error

	// busy is held by the running action, and guards inner, which is nil once the session is closed.
	busy  sync.Mutex
	inner *session.Session
}

// Open starts an engine on a data folder or, if that is "", on a new one that [Session.Close] removes.
// The flags are sqlserver's, such as "--memory=2GiB". A program may use any path unless it gives --allow-path.
func Open(ctx context.Context, folder string, flags ...string) (_ *Session, err error) {
	remove := func() error { return nil }
	isDisposable := folder == ""
	if isDisposable {
		if folder, err = os.MkdirTemp("", "emberhouse"); err != nil {
			return nil, err
		}
		remove = func() error { return os.RemoveAll(folder) }
	}
	engine, err := openEngine(ctx, slices.Concat([]string{"--data", folder}, flags), isDisposable)
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	release := func() error { return errors.Join(engine.Close(), remove()) }
	s, err := Connect(engine)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	s.release = release
	return s, nil
}

func openEngine(ctx context.Context, flags []string, isDisposable bool) (*session.Engine, error) {
	options, err := conf.Load(flags, func(name string) string {
		if name == "SQLSERVER_ALLOW_PATH" { // A variable gives way to a flag.
			return string(os.PathSeparator)
		}
		return ""
	})
	if err != nil {
		return nil, err
	}
	options.Disposable = isDisposable
	return session.Open(ctx, options)
}

// Connect starts a session, as the first user, on an engine that the program opened itself in order to serve it.
func Connect(engine *session.Engine) (*Session, error) {
	life, terminate := context.WithCancelCause(context.Background())
	inner, err := engine.Connect(life, terminate, session.Login{User: session.FirstUser, Database: "spark"}, client{})
	if err != nil {
		terminate(err)
		return nil, err
	}
	return &Session{engine: engine, inner: inner}, nil
}

// NewSession starts another session on the same engine. Close it before the one that [Open] returned.
func (s *Session) NewSession() (*Session, error) { return Connect(s.engine) }

// Close drops the session's temporary views. The session that [Open] returned also stops the engine.
func (s *Session) Close() error {
	err := s.use(func(inner *session.Session) error {
		inner.Close()
		if s.inner = nil; s.release == nil {
			return nil
		}
		return s.release()
	})
	if errors.Is(err, errClosed) {
		return nil
	}
	return err
}

var (
	errClosed = errors.New("the session is closed")
	errBusy   = errors.New("the session is running another action: use NewSession to run two at once")
)

// use refuses rather than waits, since an action inside a loop over another's rows would wait for ever.
func (s *Session) use(work func(*session.Session) error) error {
	if !s.busy.TryLock() {
		return errBusy
	}
	defer s.busy.Unlock()
	if s.inner == nil {
		return errClosed
	}
	return work(s.inner)
}

func (s *Session) run(ctx context.Context, statement session.Statement, out session.Output) error {
	return s.use(func(inner *session.Session) error { return inner.Run(ctx, statement, out) })
}

// do runs a statement for its effect.
func (s *Session) do(ctx context.Context, syntax ast.Statement) error {
	return s.run(ctx, session.Built(syntax), client{})
}

func (s *Session) parse(text string) (statements []session.Statement, err error) {
	err = s.use(func(inner *session.Session) error {
		statements, err = inner.Parse(text)
		return err
	})
	return statements, err
}

func (s *Session) settings() (settings *conf.Settings, err error) {
	err = s.use(func(inner *session.Session) error {
		settings = inner.Settings()
		return nil
	})
	return settings, err
}

// Exec runs SQL statements for their effects, one after another, up to the first that fails.
func (s *Session) Exec(ctx context.Context, sql string) error {
	statements, err := s.parse(sql)
	for ; err == nil && len(statements) > 0; statements = statements[1:] {
		err = s.run(ctx, statements[0], client{})
	}
	return inStep("Exec", err)
}

// Set changes one of the session's settings.
func (s *Session) Set(ctx context.Context, name, value string) error {
	return inStep("Set", s.do(ctx, &ast.Set{Name: name, Values: []string{value}, Raw: value}))
}

// AddRule has the optimizer apply a rule to every statement that the engine runs from now on.
func (s *Session) AddRule(rule plan.Rule) { s.engine.AddRule(rule) }

// client is a [session.Client] that has no use for rows.
type client struct{}

var errNoStream = sqlerr.Unsupported("COPY with STDIN or STDOUT in a program").WithHint("Name a file.")

func (client) Start([]session.Column)  {}
func (client) Rows(vector.Batch) error { return nil }
func (client) Complete(string)         {}
func (client) StartCopyOut(bool, int)  {}
func (client) CopyRow([]byte) error    { return errNoStream }
func (client) EndCopyOut()             {}

func (client) CopyIn(context.Context, bool, int) (io.Reader, error) { return nil, errNoStream }

func (client) Notice(notice *sqlerr.Error) {
	if notice.State != sqlerr.SuccessfulCompletion {
		slog.Warn(notice.Message, "state", notice.State)
	}
}
