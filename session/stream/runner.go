package stream

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

const (
	// conflictPause is the wait for another transaction to be done with the table.
	conflictPause = 20 * time.Millisecond
	// idlePause is how often a stream looks at what gives no notice of its changes, or while it may not run.
	idlePause = time.Second
	// After a failure the pause doubles up to longestRetryPause, and is at least retryRestFactor times what the attempt took.
	firstRetryPause, longestRetryPause = 50 * time.Millisecond, 4 * time.Second
	retryRestFactor                    = 4
)

// runner runs the micro-batches of one definition of a table.
//
// No failure is final. Each attempt starts from what is committed, so it either fails the same way or
// finds that the broker is back, the file complete or the privilege granted.
type runner struct {
	host      Host
	table     *metastore.Object
	cancel    context.CancelFunc
	workspace *storage.Workspace
	follower  *follower
	notified  chan struct{}
	activity  activity
	// nextRun is the earliest that the trigger allows.
	nextRun time.Time
}

func newRunner(host Host, table *metastore.Object) *runner {
	r := &runner{host: host, table: table, workspace: host.Store.NewWorkspace(nil), notified: make(chan struct{}, 1)}
	r.follower = &follower{id: table.ID, notify: func() {
		select {
		case r.notified <- struct{}{}:
		default:
		}
	}}
	return r
}

// A wait says when to take the next turn: at a time, or sooner if an input changes.
type wait struct {
	until   time.Time
	inputs  []*warehouse.Entry
	commits warehouse.Commits
}

func (r *runner) run(ctx context.Context) {
	defer r.follower.close()
	for pause := firstRetryPause; ctx.Err() == nil; {
		start := time.Now()
		next, err := r.turn(ctx)
		switch {
		case err == nil || ctx.Err() != nil:
			pause = firstRetryPause
		case sqlerr.Is(err, sqlerr.SerializationFailure), errors.Is(err, memory.ErrCrowdedOut):
			r.follower.close()
			next = wait{until: time.Now().Add(conflictPause)}
		default:
			r.follower.close()
			if failure := sqlerr.From(err); r.activity.fail(failure) {
				slog.Warn("a stream has stopped, and will try again", "table", r.table.Name, "state", failure.State, "stack", string(failure.Stack))
			}
			next = wait{until: time.Now().Add(max(pause, retryRestFactor*time.Since(start))), commits: warehouse.Commits{Definition: next.commits.Definition}}
			pause = min(2*pause, longestRetryPause)
		}
		r.await(ctx, next)
	}
}

// turn looks at the sources, and runs a micro-batch if it may and there is reason to.
func (r *runner) turn(ctx context.Context) (next wait, err error) {
	defer sqlerr.Recover(&err)
	start := time.Now()
	tx, account := r.workspace.Begin(warehouse.Deferring), r.host.Memory.Open()
	defer account.Close()
	defer tx.Rollback()
	next.commits = tx.Later()
	entry := tx.Entry(r.table.ID)
	if entry == nil || entry.Object != r.table || tx.IsClaimedByAnother(r.table.ID) {
		return wait{until: start.Add(conflictPause)}, nil
	}
	if entry.Progress.IsUnpopulated {
		return wait{inputs: []*warehouse.Entry{entry}, commits: next.commits}, nil
	}
	b, err := r.follower.begin(ctx, r.host.Session(ctx, tx, account), quickly)
	if err != nil {
		return next, err
	}
	backlog := b.backlog()
	r.activity.look(start, backlog)
	switch {
	case r.table.Stream.Paused:
		return wait{until: start.Add(idlePause)}, nil
	case start.Before(r.nextRun):
		return wait{until: slices.MinFunc([]time.Time{r.nextRun, start.Add(idlePause)}, time.Time.Compare)}, nil
	case !backlog.IsReady:
		r.activity.succeed()
		if next.inputs, next.until = append(b.inputs.entries, entry), backlog.Due; next.until.IsZero() && b.inputs.hasOutside {
			next.until = start.Add(idlePause)
		}
		return next, nil
	}
	if err := b.run(); err != nil {
		return next, err
	}
	if err := tx.Commit(ctx); err != nil {
		return next, err
	}
	if b.restart != "" {
		slog.Info("a stream was computed anew", "table", r.table.Name, "reason", b.restart)
	}
	r.nextRun = start.Add(r.table.Stream.Every)
	r.activity.finish(start, b.taken, b.left())
	return wait{until: start}, nil
}

func (r *runner) await(ctx context.Context, w wait) {
	var due <-chan time.Time
	if !w.until.IsZero() {
		due = time.After(time.Until(w.until))
	}
	notified := r.notified
	if w.inputs == nil {
		notified = nil
	}
	for {
		select {
		case <-w.commits.Any:
			tx := r.host.Store.Begin(warehouse.ReadCommitted)
			hasChanged := slices.ContainsFunc(w.inputs, func(input *warehouse.Entry) bool { return tx.Entry(input.ID) != input })
			w.commits.Any = tx.Later().Any
			if tx.Rollback(); !hasChanged {
				continue
			}
		case <-w.commits.Definition:
		case <-notified:
		case <-due:
		case <-ctx.Done():
		}
		return
	}
}
