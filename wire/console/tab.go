package console

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// idleLimit ends the session of a browser that went away without saying so.
const idleLimit = 30 * time.Minute

var (
	errSessionEnded = sqlerr.New(sqlerr.ConnectionFailure, "the session has ended, so nothing was run").
			WithHint("Its settings, temporary tables and open transaction are gone. Run again to start a new one.")
	errStopping = sqlerr.New(sqlerr.AdminShutdown, "the server is stopping")
)

// A tab is one of the engine's sessions, which lasts from request to request as a connection does.
type tab struct {
	login   *login
	session *session.Session
	life    context.Context
	// isBusy says that a statement runs or a transaction is open.
	isBusy atomic.Bool

	// turn is held by whoever uses the session, and guards the rest.
	turn     sync.Mutex
	recorder recorder
	lastUsed time.Time
	isClosed bool
}

// tabState is what a page shows of its session.
type tabState struct {
	ID      uint32
	Dialect string
	// Status is a [session.Status].
	Status string
}

func (t *tab) state() tabState {
	return tabState{t.session.ID(), t.session.Settings().Dialect.String(), string(t.session.Status())}
}

func (c *Console) openTab(r *request) (any, error) {
	if c.isDraining.Load() {
		return nil, errStopping
	}
	if c.engine.Statistics().Sessions >= c.options.MaxConnections {
		return nil, sqlerr.New(sqlerr.TooManyConnections, "sorry, too many clients already")
	}
	life, terminate := context.WithCancelCause(r.login.life)
	t := &tab{login: r.login, life: life, lastUsed: time.Now()}
	settings := map[string]string{"application_name": "console", "profile": "on"}
	var err error
	t.session, err = c.engine.Connect(life, terminate,
		session.Login{User: r.login.Name, Database: r.URL.Query().Get("database"), Address: r.RemoteAddr, Settings: settings}, &t.recorder)
	if err != nil {
		terminate(err)
		return nil, err
	}
	t.recorder.session = t.session
	state := t.state()
	c.locked(func() { c.tabs[state.ID] = t })
	context.AfterFunc(life, func() { c.closeTab(t) })
	return state, nil
}

// inTab makes an endpoint of what acts on one of the login's own tabs.
func (c *Console) inTab(answer func(*request, *tab) (any, error)) endpoint {
	return func(r *request) (any, error) {
		c.mutex.Lock()
		found := c.tabs[uint32(r.id())]
		c.mutex.Unlock()
		if found == nil || found.login != r.login {
			return nil, errSessionEnded
		}
		return answer(r, found)
	}
}

func (c *Console) leaveTab(_ *request, t *tab) (any, error) {
	c.closeTab(t)
	return nil, nil
}

func (c *Console) closeTab(t *tab) {
	t.session.Terminate(errSessionEnded)
	t.turn.Lock()
	defer t.turn.Unlock()
	if !t.isClosed {
		t.isClosed = true
		t.session.Close()
		c.locked(func() { delete(c.tabs, t.session.ID()) })
	}
}

func (c *Console) allTabs() []*tab {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Collect(maps.Values(c.tabs))
}

// IsBusy reports whether a statement or a transaction is under way.
func (c *Console) IsBusy() bool {
	return slices.ContainsFunc(c.allTabs(), func(t *tab) bool { return t.isBusy.Load() })
}

// EndStaleSessions ends those that have been idle for too long, and those whose logins no longer hold,
// even in the middle of a statement.
func (c *Console) EndStaleSessions() {
	for _, t := range c.allTabs() {
		if !t.login.holds() || !t.turn.TryLock() {
			continue
		}
		if own, _ := t.session.IdleLimit(); time.Since(t.lastUsed) > min(cmp.Or(own, idleLimit), idleLimit) {
			t.session.Terminate(errSessionEnded)
		}
		t.turn.Unlock()
	}
}
