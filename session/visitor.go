package session

import (
	"crypto/subtle"

	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/browse"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// maxIterations bounds the work of checking a password here, as a user may store a verifier with any count.
const maxIterations = 1_000_000

// Visitor is a user who has given a password, and looks at the engine from outside any session. It has
// the privileges that its role has at each moment. It is safe for concurrent use.
type Visitor struct {
	Name string
	browse.Viewer

	engine *Engine
	role   metastore.ID
	// key stands for the password that it gave.
	key []byte
}

// Admit checks a password that came in full, and not by SCRAM. The client's address is for the log.
func (e *Engine) Admit(user, password, client string) (*Visitor, error) {
	visitor := &Visitor{Name: user, engine: e}
	if role, err := e.roles().Named(user); err == nil {
		visitor.role, visitor.Viewer = role.ID, browse.As(role.ID, e.store)
	}
	if stored := e.Credentials(user); stored.Iters <= maxIterations {
		given, _ := access.Derive(password, stored.KeyFactors) // A failure leaves a key that fits nothing.
		visitor.key = given.StoredKey
	}
	isValid := visitor.IsValid()
	if e.monitor.NoteLogin(user, client, isValid); !isValid {
		return nil, sqlerr.New(sqlerr.InvalidPassword, "password authentication failed for user %q", user)
	}
	return visitor, nil
}

// IsValid reports whether the same login would succeed now, and as the same role.
func (v *Visitor) IsValid() bool {
	fits := subtle.ConstantTimeCompare(v.key, v.engine.Credentials(v.Name).StoredKey) == 1
	role, err := admit(v.engine.roles(), v.Name)
	return fits && err == nil && role.ID == v.role
}

func (v *Visitor) user() *access.User { return v.engine.roles().User(v.role) }

// Statements returns the running and recent statements that the visitor may see, as in pg_stat_activity.
// If id is not zero, it returns only that one.
func (v *Visitor) Statements(id int64) []monitor.Statement {
	var running []*monitor.Run
	for _, s := range v.engine.allSessions() {
		if run := s.running(); run != nil {
			running = append(running, run)
		}
	}
	user := v.user()
	history := v.engine.monitor.History(running, func(origin monitor.Origin, other int64) bool {
		return (id == 0 || id == other) && user.CanSee(origin.Role)
	})
	for i := range history {
		if !user.Inherits(history[i].Role) {
			history[i].Error = "" // It may quote a row.
		}
	}
	return history
}

// Cancel stops a statement if it is still running, as pg_cancel_backend does. It never stops the session's next one.
func (v *Visitor) Cancel(id int64) error {
	for _, s := range v.engine.allSessions() {
		run := s.running()
		if run == nil || run.ID != id {
			continue
		}
		if !v.user().CanSignal(s.role) {
			return access.Denied("to cancel the statement of another user")
		}
		s.locked(func() {
			if s.activity.run == run {
				s.activity.cancel()
			}
		})
	}
	return nil
}

// Streams describes every stream. An error's text may quote a row, so it is only for those who may act as the owner.
func (v *Visitor) Streams() []stream.Status {
	streams, user := v.engine.Streams(), v.user()
	for i := range streams {
		if !user.Inherits(streams[i].Owner) {
			streams[i].LastError = ""
		}
	}
	return streams
}
