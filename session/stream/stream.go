// Package stream keeps streaming tables and materialized views up to date.
//
// A micro-batch is one warehouse transaction. It analyzes the table's query as its owner, asks each
// source what is new, runs the stages of the incremental plan, and writes the table, its state and its
// offsets. So a crash at any point loses and repeats nothing, and two who run the same micro-batch conflict.
//
// If something that earlier rows depended on has changed, the same steps start from empty tables and
// rewound sources. A materialized view whose query cannot be incremental is always computed whole.
//
// A [Supervisor] runs micro-batches in the background, and [Refresh] within a user's transaction.
// Start reading at follower.begin, then batch.run.
package stream

import (
	"context"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Analyze analyzes the query of a table that is being created, as its creator. What it names is looked up
// through the catalog that watch returns.
func Analyze(ctx context.Context, s *task.Session, query *ast.Query, watch func(catalog.Catalog) catalog.Catalog) (*analyzer.Analyzer, *analyzer.Result, error) {
	a := newInputs(s, nil).analyzer(ctx, watch, true)
	result, err := a.Query(query)
	return a, result, err
}

// Start gives a new table the result of its query over no rows, and fixes where its sources begin.
func Start(ctx context.Context, s *task.Session, id metastore.ID) error {
	f := &follower{id: id}
	defer f.close()
	b, err := f.begin(ctx, s, thoroughly)
	if err != nil {
		return err
	}
	b.takesNothing = !b.entry.Stream.Materialized
	return b.run()
}

// Refresh takes in all that a table's sources have now. If it is full, it first forgets all that was taken.
func Refresh(ctx context.Context, s *task.Session, id metastore.ID, isFull bool) error {
	s.Store.Hold(id)
	f := &follower{id: id}
	defer f.close()
	for look := thoroughly; ; look, isFull = notAtAll, false {
		f.isForced, f.isContinuing = isFull, look == notAtAll
		b, err := f.begin(ctx, s, look)
		if err != nil || !b.backlog().IsReady {
			return err
		}
		if err := b.run(); err != nil || b.entry.Stream.Materialized {
			return err
		}
		if b.restart != "" {
			s.Notify("%q was computed anew because %s", b.entry.Name, b.restart)
		}
	}
}

// Unpopulate empties a materialized view, which cannot be read until it is refreshed.
func Unpopulate(s *task.Session, id metastore.ID) {
	s.Store.Hold(id)
	s.Edit(s.Store.Entry(id)).Clear()
	for _, state := range s.Store.States(id) {
		s.Store.Drop(state.ID)
	}
	contents := s.Store.Entry(id).Contents
	contents.Progress = &metastore.Progress{IsUnpopulated: true}
	s.Store.SetContents(id, contents)
}
