package session

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/session/variables"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Login is who a client is, once that has been checked, and what it asked for.
type Login struct {
	User string
	// Database is postgres or spark, and picks the dialect. When empty it is the user's name.
	Database string
	Address  string
	Settings map[string]string
}

// Session is one client's conversation with an engine.
type Session struct {
	engine    *Engine
	client    Client
	id        uint32
	login     Login
	role      metastore.ID
	connected time.Time
	workspace *storage.Workspace
	// life ends when the session is terminated.
	life      context.Context
	terminate context.CancelCauseFunc

	// startingSettings are what RESET returns to.
	startingSettings *conf.Settings
	// tx is nil between transactions.
	tx       *transaction
	prepared map[string]*Prepared
	portals  map[string]*Portal
	// argumentArena holds the unnamed portal's arguments, which are read under argumentEnv.
	argumentArena *vector.Arena
	argumentEnv   function.Env
	// textMemory is the charge for the last long text, which lasts until its request ends.
	textMemory *memory.Account
	// variables is nil until one is declared.
	variables *variables.Set
	// uploaded is a client's file while a table is made of it.
	uploaded receivedFile
	lastPlan *monitor.Operator

	// mutex guards what other goroutines look at: a query's workers, and other sessions.
	// It is also held to change prepared and portals.
	mutex    sync.Mutex
	settings settingsState
	activity activity
	// remarks are notices that are yet to be sent, by subject.
	remarks map[string]string
}

// activity is what a session is doing.
type activity struct {
	// ctx serves one request after another, until one is cancelled.
	ctx    context.Context
	cancel context.CancelFunc
	// since is zero while the session waits for its client.
	since time.Time
	// run is nil between statements.
	run *monitor.Run

	// The rest is for pg_stat_activity.
	text                 string
	textSince, idleSince time.Time
	status               Status
	transactionBegan     types.Instant
}

// Connect starts a session, which lasts until it is closed. Its work stops when life ends, and
// terminate must end life. The caller is to close the session when that happens.
func (e *Engine) Connect(life context.Context, terminate context.CancelCauseFunc, login Login, client Client) (*Session, error) {
	login.Database = cmp.Or(login.Database, login.User)
	roles := e.roles()
	role, err := admit(roles, login.User)
	if err != nil {
		return nil, err
	}
	login.Settings = withRoleSettings(login.Settings, role)
	settings, err := e.settingsFor(login)
	if err != nil {
		return nil, err
	}
	s := &Session{engine: e, client: client, login: login, role: role.ID, connected: time.Now(), life: life, terminate: terminate,
		prepared: map[string]*Prepared{}, portals: map[string]*Portal{}, argumentArena: vector.NewArena(nil)}
	s.argumentEnv.Objects = presentObjects{s}
	s.workspace = e.store.NewWorkspace(s.notice)
	if s.startingSettings, err = s.assume(roles, settings); err != nil {
		return nil, err
	}
	s.settings = settingsState{s.startingSettings, s.startingSettings}
	if err := e.register(s, role); err != nil {
		return nil, err
	}
	return s, nil
}

func (e *Engine) settingsFor(login Login) (settings *conf.Settings, err error) {
	if login.Database != "postgres" && login.Database != "spark" {
		return nil, sqlerr.New(sqlerr.InvalidCatalogName, "database %q does not exist", login.Database).
			WithHint("Connect to postgres or spark. Both show the same tables, and a Hive database is a schema in them.")
	}
	// Drivers spell their values for PostgreSQL, whichever dialect is coming: to them GMT-05:30 lies east.
	settings = e.settings.InDialect(types.Postgres)
	for _, name := range slices.Sorted(maps.Keys(login.Settings)) {
		if name == "dialect" {
			continue
		}
		if settings, err = settings.With(name, login.Settings[name]); err != nil {
			return nil, err
		}
	}
	if settings.SessionUser != login.User {
		settings, _ = settings.With("session_authorization", login.User) // It takes any text.
	}
	settings = withTransactionDefaults(settings).InDialect(e.settings.Dialect)
	if chosen, ok := login.Settings["dialect"]; ok {
		return settings.With("dialect", chosen)
	}
	if login.Database == "spark" {
		return settings.InDialect(types.Spark), nil
	}
	return settings, nil
}

// Close rolls back what is not committed, and drops the session's temporary objects.
func (s *Session) Close() {
	s.closePortals(func(*Portal) bool { return true })
	s.rollback()
	s.argumentArena.Free()
	if err := s.workspace.Close(context.Background()); err != nil {
		slog.Error("cannot drop a session's temporary objects", "error", err)
	}
	s.engine.unregister(s)
}

// ID is the session's process ID, as clients know it.
func (s *Session) ID() uint32 { return s.id }

// Database is the one that the client asked for.
func (s *Session) Database() string { return s.login.Database }

// Err says why the session has been terminated, or is nil.
func (s *Session) Err() error { return context.Cause(s.life) }

// Terminate stops the session's work and ends its connection. Any goroutine may call it.
func (s *Session) Terminate(reason error) { s.terminate(reason) }

// Cancel stops the running statement, if there is one. Any goroutine may call it.
func (s *Session) Cancel() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.activity.since.IsZero() {
		s.activity.cancel()
	}
}

// RunningFor is how long the present request has taken, or zero if there is none. Any goroutine may call it.
func (s *Session) RunningFor() time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.activity.since.IsZero() {
		return 0
	}
	return time.Since(s.activity.since)
}

// IdleLimit is how long the client may now stay silent, or zero for ever, and the error for staying longer.
func (s *Session) IdleLimit() (time.Duration, error) {
	if s.tx != nil {
		return s.Settings().IdleInTransactionTimeout, errIdleInTransaction
	}
	return s.Settings().IdleSessionTimeout, errIdle
}

var (
	errIdleInTransaction = sqlerr.New(sqlerr.IdleInTransactionSessionTimeout, "terminating connection due to idle-in-transaction timeout")
	errIdle              = sqlerr.New(sqlerr.IdleSessionTimeout, "terminating connection due to idle-session timeout")
)

// request does one thing that the client asked for, in a way that can be cancelled and that survives a panic.
func (s *Session) request(work func(ctx context.Context) error) (err error) {
	s.mutex.Lock()
	if s.activity.ctx == nil || s.activity.ctx.Err() != nil {
		s.activity.ctx, s.activity.cancel = context.WithCancel(s.life)
	}
	s.activity.since = time.Now()
	s.mutex.Unlock()
	defer func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.activity.idleSince = time.Now()
		s.engine.counts.busy.Add(int64(s.activity.idleSince.Sub(s.activity.since)))
		s.noteStatus()
		s.activity.since = time.Time{}
	}()
	defer func() { s.textMemory.Close() }()
	defer sqlerr.Recover(&err)
	return work(s.activity.ctx)
}

// Fail must be given every error that the client is told of: it is what aborts the transaction.
func (s *Session) Fail(err error) *sqlerr.Error {
	failure := withoutURLSecrets(sqlerr.From(err))
	s.engine.counts.errors.Add(1)
	if failure.State == sqlerr.InternalError && s.Err() == nil {
		slog.Error("internal error", "session", s.id, "error", failure.Message, "stack", string(failure.Stack))
	}
	if s.tx != nil && s.tx.explicit {
		s.tx.failed = true
	} else {
		s.rollback()
	}
	s.locked(s.noteStatus)
	return failure
}

// withoutURLSecrets hides the password in any URL that an error quotes.
func withoutURLSecrets(failure *sqlerr.Error) *sqlerr.Error {
	shown := *failure
	for _, text := range []*string{&shown.Message, &shown.Detail, &shown.Hint} {
		if strings.Contains(*text, "://") {
			*text = secret.URLs(*text)
		}
	}
	return &shown
}

func (s *Session) locked(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
}

func (s *Session) notice(notice *sqlerr.Error) {
	if settings := s.Settings(); settings.Notices || settings.Warnings && notice.State != sqlerr.SuccessfulCompletion {
		s.client.Notice(notice)
	}
}
