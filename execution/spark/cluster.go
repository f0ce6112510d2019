// Package spark runs parts of plans on an Apache Spark cluster.
//
// [Cluster.Place] prints the largest parts of a plan that Spark computes as we do, and puts a scan of a [Job]
// in the place of each. A job names exactly the files of its statement's snapshot, which the tables lend it
// until it ends. Spark keeps no catalog for us, and sees nothing whose privileges have not been checked.
//
// The cluster also runs what only a JVM can: Hive's functions, and tables of Spark's connectors.
//
// Start reading at [Cluster.Place], then at [Job.Scan].
package spark

import (
	"context"
	"errors"
	"sync"

	"github.com/emberhouse/emberhouse/execution/spark/connect"
	"github.com/emberhouse/emberhouse/execution/spark/sparksql"
)

// Cluster is the cluster that --spark names. It is safe for concurrent use.
type Cluster struct {
	client *connect.Client
	// functions has each *javaFunction that has been bound, by the name of its calls.
	functions sync.Map

	mutex sync.Mutex
	// sessions are shared by all statements of one time zone and ANSI mode, since a new one starts with cold caches.
	sessions map[sparksql.Dialect]*session
}

type session struct {
	*connect.Session
	// registered has the *javaFunction of each that the session knows.
	registered sync.Map
}

// Open takes a Spark Connect string. The cluster need not be up until it is used.
func Open(connectionString string) (*Cluster, error) {
	client, err := connect.NewClient(connectionString)
	if err != nil {
		return nil, err
	}
	return &Cluster{client: client, sessions: map[sparksql.Dialect]*session{}}, nil
}

// Close ends our sessions. No job may be running.
func (c *Cluster) Close() error {
	var closing sync.WaitGroup
	for _, s := range c.sessions {
		closing.Go(s.Close)
	}
	closing.Wait()
	return c.client.Close()
}

func (c *Cluster) session(ctx context.Context, dialect sparksql.Dialect) (*session, error) {
	c.mutex.Lock()
	s := c.sessions[dialect]
	c.mutex.Unlock()
	if s != nil {
		return s, nil
	}
	opened, err := c.client.Open(ctx, dialect.Settings())
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.sessions[dialect] == nil {
		c.sessions[dialect] = &session{Session: opened}
	} else {
		go opened.Close() // Another statement was quicker.
	}
	return c.sessions[dialect], nil
}

func (c *Cluster) forget(dialect sparksql.Dialect, lost *session) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.sessions[dialect] == lost {
		delete(c.sessions, dialect)
	}
}

// A request is a plan with what its session must have.
type request struct {
	dialect   sparksql.Dialect
	functions []*javaFunction
	plan      connect.Plan
}

// An answer is a plan that has started. It must be closed.
type answer struct {
	*connect.Operation
	first []byte
}

// next returns some rows as an Arrow stream, or nil after the last.
func (a *answer) next() (stream []byte, err error) {
	if stream, a.first = a.first, nil; stream == nil {
		stream, err = a.Next()
	}
	return stream, explain(err)
}

// start waits for a plan's first rows, or its end. Spark forgets idle sessions, so one that is lost is opened again.
func (c *Cluster) start(ctx context.Context, r request) (*answer, error) {
	for isRetry := false; ; isRetry = true {
		s, err := c.session(ctx, r.dialect)
		if err != nil {
			return nil, explain(err)
		}
		a, err := s.start(ctx, r)
		if !errors.Is(err, connect.ErrSessionLost) || isRetry {
			return a, explain(err)
		}
		c.forget(r.dialect, s)
	}
}

// finish runs a plan for its effect.
func (c *Cluster) finish(ctx context.Context, r request) (*answer, error) {
	a, err := c.start(ctx, r)
	if err != nil {
		return nil, err
	}
	return a, a.drain()
}

func (a *answer) drain() error {
	defer a.Close()
	for {
		if stream, err := a.next(); stream == nil {
			return err
		}
	}
}

func (s *session) start(ctx context.Context, r request) (*answer, error) {
	for _, f := range r.functions {
		if err := s.register(ctx, f); err != nil {
			return nil, err
		}
	}
	operation, err := s.Run(ctx, r.plan)
	if err != nil {
		return nil, err
	}
	first, err := operation.Next()
	if err != nil {
		operation.Close()
		return nil, err
	}
	return &answer{operation, first}, nil
}

func (s *session) register(ctx context.Context, f *javaFunction) error {
	if _, known := s.registered.Load(f.alias); known {
		return nil
	}
	a, err := s.start(ctx, request{plan: connect.Command(f.declaration)})
	if err != nil {
		return err
	}
	if err = a.drain(); err == nil {
		s.registered.Store(f.alias, f)
	}
	return err
}
