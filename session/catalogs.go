package session

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/system"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// presentObjects names objects between statements, as for a parameter's value.
type presentObjects struct{ *Session }

func (p presentObjects) ObjectName(kind types.Flavor, oid uint32) string {
	return p.presentCatalog().ObjectName(kind, oid)
}

func (p presentObjects) ObjectID(kind types.Flavor, name string) (uint32, error) {
	return p.presentCatalog().ObjectID(kind, name)
}

// presentCatalog neither begins the session's transaction nor moves its snapshot.
func (s *Session) presentCatalog() *system.Catalog {
	path := s.searchPath(s.Settings())
	if s.tx != nil && s.tx.stored != nil {
		return system.New(s.tx.stored.Catalog(path), s)
	}
	latest := s.workspace.Begin(warehouse.ReadCommitted)
	defer latest.Rollback()
	return system.New(latest.Catalog(path), s)
}

func (s *Session) searchPath(settings *conf.Settings) []string {
	if i := slices.Index(settings.SearchPath, "$user"); i >= 0 {
		return slices.Replace(slices.Clone(settings.SearchPath), i, i+1, cmp.Or(settings.Role, settings.SessionUser))
	}
	return settings.SearchPath
}

// Encoder returns what writes a result's column for the client.
func (s *Session) Encoder(t types.Type, binary bool) pgtypes.Encoder {
	if t.NamesObjects() {
		return pgtypes.NewNameEncoder(t, binary, s.Settings().TimeZone, s.presentCatalog())
	}
	return pgtypes.NewEncoder(t, binary, s.Settings().TimeZone)
}

var builtins = sync.OnceValue(func() system.Builtins { return system.ListBuiltins(Functions()) })

// Builtins implements [system.Session].
func (*Session) Builtins() system.Builtins { return builtins() }

// Activities implements [system.Session].
func (s *Session) Activities() (activities []system.Activity) {
	for _, other := range s.engine.allSessions() {
		activities = append(activities, other.describeActivity())
	}
	return activities
}

func (s *Session) describeActivity() system.Activity {
	const longestQuery = 16 << 10
	application, _ := s.Settings().Get("application_name")
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := s.activity
	described := system.Activity{ID: s.id, Role: s.role, User: s.login.User, Database: s.Database(), Application: application.Text, Address: s.login.Address,
		Query: secret.Opening(now.text, longestQuery), Connected: s.connected, Started: now.textSince}
	described.State = map[Status]string{InTransaction: "idle in transaction", Failed: "idle in transaction (aborted)"}[now.status]
	if described.State != "" {
		described.Transaction = time.UnixMicro(int64(now.transactionBegan))
	}
	switch described.StateChanged = now.idleSince; {
	case !now.since.IsZero() && described.State == "":
		described.State, described.StateChanged, described.Transaction = "active", now.since, now.since
	case !now.since.IsZero():
		described.State, described.StateChanged = "active", now.since
	case described.State == "":
		described.State = "idle"
	}
	return described
}

// noteText records the SQL that the present request runs.
func (s *Session) noteText(text string) {
	s.locked(func() { s.activity.text, s.activity.textSince = text, s.activity.since })
}

// noteStatus lets other sessions see the transaction. The caller holds the mutex.
func (s *Session) noteStatus() {
	if s.activity.status = s.Status(); s.tx != nil {
		s.activity.transactionBegan = s.tx.began
	}
}

// Cursors implements [system.Session].
func (s *Session) Cursors() (cursors []system.Cursor) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.portals)) {
		if portal := s.portals[name]; name != "" {
			cursors = append(cursors, system.Cursor{Name: name, Text: secret.Statement(portal.source), Hold: portal.hold, Scroll: portal.scroll,
				Binary: len(portal.Columns) > 0 && portal.Columns[0].Binary, Created: portal.created})
		}
	}
	return cursors
}

// Statements implements [system.Session].
func (s *Session) Statements() (statements []system.Statement) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.prepared)) {
		prepared := s.prepared[name]
		if name == "" || prepared.statement == nil {
			continue
		}
		statements = append(statements, system.Statement{Name: name, Text: secret.Statement(prepared.statement.Text), Parameters: prepared.Parameters,
			FromSQL: prepared.Text == "", Results: typesOf(prepared.Columns), Created: prepared.created})
	}
	return statements
}
