package session

import (
	"context"
	"time"

	"github.com/emberhouse/emberhouse/analyzer/parse"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/command"
	"github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

func (e *Engine) newSupervisor() *stream.Supervisor {
	return stream.NewSupervisor(stream.Host{Store: e.store, Memory: e.memory,
		Session: func(ctx context.Context, tx *storage.Transaction, account *memory.Account) *command.Session {
			return &command.Session{Store: tx.Catalog(nil), AsOwnerOf: e.ownerSessions(ctx, tx, account)}
		}})
}

// Streams describes every stream, as of the latest commit.
func (e *Engine) Streams() []stream.Status {
	tx := e.store.Begin(warehouse.ReadCommitted)
	defer tx.Rollback()
	return e.streams.Statuses(tx)
}

// ownerSessions returns a [command.Session.AsOwnerOf]. Such a session shares a transaction, but nothing
// else of whoever began that: it has the owner's rights, and the dialect and settings that the table was made under.
func (e *Engine) ownerSessions(ctx context.Context, tx *storage.Transaction, account *memory.Account) func(*metastore.Object) (*command.Session, error) {
	return func(table *metastore.Object) (_ *command.Session, err error) {
		owner, dialect := access.RolesIn(tx.Transaction).Name(table.Owner), table.View.Dialect.Dialect
		settings, _ := e.settings.InDialect(types.Postgres).With("session_authorization", owner) // It takes any text.
		for name, value := range table.Stream.Settings {
			if settings, err = settings.With(name, value); err != nil {
				return nil, err
			}
		}
		settings = settings.InDialect(dialect)
		s := &Session{engine: e, client: unheard{}, login: Login{User: owner, Database: dialect.String()}, role: table.Owner, life: ctx,
			settings: settingsState{settings, settings}, startingSettings: settings, activity: activity{since: time.Now()}}
		t := s.newTask(ctx, &statement{Statement: parse.Statement{Dialect: dialect}}, nil)
		t.see(tx.Apart().Catalog(table.View.SearchPath))
		return t.commandSession(t.catalog(), account), nil
	}
}

// unheard is the client of a session that only runs queries, whose notices nobody reads.
type unheard struct{ Client }

func (unheard) Notice(*sqlerr.Error) {}
