// Package session takes each statement from text to rows: parse, analyze, optimize, execute. It keeps
// what lasts between statements: the transaction, settings, prepared statements and cursors.
//
// An [Engine] is one open data folder, and is safe for concurrent use. A [Session] is one client's
// conversation with it, and belongs to one goroutine except where a method says otherwise. Results go
// to the session's [Client] as they are made.
//
// Start reading at [Session.Query], then task.compile.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xdg-go/scram"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/execution/spark"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/folder"
	"github.com/emberhouse/emberhouse/session/info"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/session/stream"
	"github.com/emberhouse/emberhouse/session/system"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/builtin"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/avro"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/demo"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Engine is what all sessions share.
type Engine struct {
	folder     *folder.Folder
	passwords  *folder.Passwords
	store      *storage.Store
	memory     *memory.Budget
	settings   *conf.Settings
	statements *statementCache
	monitor    *monitor.Monitor
	streams    *stream.Supervisor
	extensions atomic.Pointer[extensions]

	// allowScripts lets superusers run commands with TRANSFORM.
	allowScripts bool
	// cluster is nil without --spark.
	cluster *spark.Cluster

	mutex    sync.Mutex
	sessions map[uint32]*Session
	lastID   uint32

	counts struct{ connections, errors, plansReused, busy atomic.Int64 }
}

// Functions returns every function that SQL can call without defining it.
var Functions = sync.OnceValue(func() *function.Registry {
	registry := builtin.Registry().Clone()
	registry.Add("Avro", avro.Functions()...)
	registry.Add("Session", info.Functions()...)
	registry.Add("System catalogs", system.Functions()...)
	return registry
})

// Open takes hold of a data folder, making it if need be, and finishes what a crash left there.
func Open(ctx context.Context, options *conf.Options) (*Engine, error) {
	held, err := folder.Take(options.Data)
	if err != nil {
		return nil, err
	}
	e := &Engine{folder: held, memory: memory.NewBudget(options.Memory), settings: options.Settings, allowScripts: options.AllowScripts,
		statements: newStatementCache(), monitor: monitor.New(options.Logging.SlowQuery), sessions: map[uint32]*Session{}}
	e.store, err = storage.Open(ctx, storage.Options{
		Data: options.Data, Warehouse: options.Warehouse, AllowPaths: options.AllowPaths, Config: options.Config,
		HiveMetastore: options.HiveMetastore, Memory: e.memory, Disposable: options.Disposable,
	})
	if err != nil {
		return nil, errors.Join(err, held.Release())
	}
	e.streams = e.newSupervisor()
	if err := e.start(ctx, options); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) start(ctx context.Context, options *conf.Options) (err error) {
	e.addConnectors()
	if err := e.joinCluster(options); err != nil {
		return err
	}
	if e.passwords, err = folder.LoadPasswords(ctx, options, e.store); err != nil {
		return err
	}
	if options.Demo {
		if err := demo.Create(ctx, e.store); err != nil {
			return fmt.Errorf("--demo: %w", err)
		}
		memory.ReleaseIdle()
	}
	if !options.HoldStreams {
		e.streams.Start(ctx)
	}
	return nil
}

// Close stops the streams and lets go of the data folder. Every session must have been closed.
func (e *Engine) Close() error {
	e.streams.Stop()
	return errors.Join(e.leaveCluster(), e.store.Close(context.Background()), e.folder.Release())
}

// Announce tells those who find the data folder in use where to connect instead.
func (e *Engine) Announce(address string) error { return e.folder.Announce(address) }

// FirstUser is the superuser that every data folder has.
const FirstUser = folder.FirstUser

// Password returns the first user's password, and the file that keeps it if there is one. Both are
// empty if only its verifier is known.
func (e *Engine) Password() (text, file string) { return e.passwords.Text, e.passwords.File }

// Credentials returns what a user's login is checked against.
func (e *Engine) Credentials(user string) scram.StoredCredentials {
	return e.passwords.Credentials(user)
}

func (e *Engine) roles() access.Roles { return access.LatestRoles(e.store) }

func (e *Engine) register(s *Session, role *metastore.Object) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if limit := role.Role.ConnectionLimit; limit != nil && !role.Role.Superuser && e.countSessions(role.ID) >= *limit {
		return sqlerr.New(sqlerr.TooManyConnections, "too many connections for role %q", role.Name).WithHint("Its CONNECTION LIMIT is %d.", *limit)
	}
	const greatestID = 1<<31 - 1 // Clients read it as an int.
	for s.id == 0 || e.sessions[s.id] != nil {
		e.lastID = e.lastID%greatestID + 1
		s.id = e.lastID
	}
	e.sessions[s.id] = s
	e.counts.connections.Add(1)
	return nil
}

// countSessions needs the mutex to be held.
func (e *Engine) countSessions(role metastore.ID) (count int) {
	for _, s := range e.sessions {
		if s.role == role {
			count++
		}
	}
	return count
}

func (e *Engine) unregister(s *Session) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	delete(e.sessions, s.id)
}

func (e *Engine) session(id uint32) *Session {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.sessions[id]
}

// allSessions are in the order of their IDs.
func (e *Engine) allSessions() []*Session {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.SortedFunc(maps.Values(e.sessions), func(a, b *Session) int { return cmp.Compare(a.id, b.id) })
}

// Statistics describe an engine now, and its work since it was opened.
type Statistics struct {
	Sessions                        int
	MemoryUsed, MemoryBudget        int64
	Statements, Errors, PlansReused int64
	Busy                            time.Duration
	Connections                     int64
	Cache                           cache.Usage
}

// Statistics reads the engine's counters.
func (e *Engine) Statistics() Statistics {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return Statistics{
		Sessions: len(e.sessions), MemoryUsed: e.memory.Used(), MemoryBudget: e.memory.Limit(),
		Statements: e.monitor.Finished(), Errors: e.counts.errors.Load(), PlansReused: e.counts.plansReused.Load(),
		Busy: time.Duration(e.counts.busy.Load()), Connections: e.counts.connections.Load(), Cache: e.store.Tables.Cache().Usage(),
	}
}
