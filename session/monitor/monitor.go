// Package monitor keeps account of statements: in metrics, in a short history and in the slow-query log.
//
// A session gets a [Run] for each statement, and hands it back to [Monitor.Finish]. Metrics never hold
// SQL text or names. The history and the log do, cut short where a secret may start.
package monitor

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const (
	// remembered is the length of each of the history's two lists.
	remembered = 250
	// notableTime is how long a statement must take to be remembered apart from quick ones.
	notableTime = time.Second
)

// Monitor belongs to one engine. It is safe for concurrent use.
type Monitor struct {
	*metrics
	// slow is the time from which a statement is logged. Zero means never.
	slow   time.Duration
	lastID atomic.Int64

	mutex sync.Mutex
	// A flood of quick statements does not push out those that were slow, failed or have a profile.
	quick, notable ring
}

// New returns a monitor that logs the statements that take at least slow, unless that is zero.
func New(slow time.Duration) *Monitor { return &Monitor{metrics: newMetrics(), slow: slow} }

// Begin starts the account of a statement.
func (m *Monitor) Begin(origin Origin, text string) *Run {
	return &Run{Origin: origin, ID: m.lastID.Add(1), Statements: 1, Meter: plan.Meter{Totals: &m.bytes}, text: text, started: time.Now()}
}

// Finish closes the account of a statement. The error is nil if it succeeded.
func (m *Monitor) Finish(run *Run, err error) {
	done := run.describe(Succeeded)
	done.Elapsed, done.Planning, done.Rows, done.Plan = run.Elapsed, run.Planning, run.Rows, run.Plan
	if err != nil {
		failure := sqlerr.From(err)
		done.Outcome, done.State, done.Error = Failed, failure.State, clip(failure.Message)
		if failure.State == sqlerr.QueryCanceled {
			done.Outcome = Cancelled
		}
	}
	m.count(run, done.Outcome)
	if m.slow > 0 && done.Elapsed >= m.slow {
		logSlow(done.withoutSecrets())
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err != nil || done.Plan != nil || done.Elapsed >= notableTime {
		m.notable.add(done)
	} else {
		m.quick.add(done)
	}
}

// History returns the statements that are running, which the caller knows, and those that are remembered. The newest is first.
func (m *Monitor) History(running []*Run, isWanted func(Origin, int64) bool) (history []Statement) {
	m.mutex.Lock()
	for _, done := range slices.Concat(m.quick.items, m.notable.items) {
		if isWanted(done.Origin, done.ID) {
			history = append(history, done)
		}
	}
	m.mutex.Unlock()
	for _, run := range running {
		if isWanted(run.Origin, run.ID) {
			history = append(history, run.describeRunning())
		}
	}
	// One that has just finished may be in both, and then the first tells more.
	slices.SortStableFunc(history, func(a, b Statement) int { return cmp.Compare(b.ID, a.ID) })
	history = slices.CompactFunc(history, func(a, b Statement) bool { return a.ID == b.ID })
	for i := range history {
		history[i] = history[i].withoutSecrets()
	}
	return history
}

func (s Statement) withoutSecrets() Statement {
	if secret.Start(s.Text) < len(s.Text) {
		s.Plan = nil // It may have the secret as a constant.
	}
	s.Text, s.Error = secret.Opening(s.Text, longestText), secret.URLs(s.Error)
	return s
}

func logSlow(s Statement) {
	slog.Warn("slow query", "seconds", s.Elapsed.Seconds(), "outcome", s.Outcome, "user", s.User, "application", s.Application,
		"session", s.Session, "rows", s.Rows, "scanned_bytes", s.Scanned, "spilled_bytes", s.Spilled, "sql", s.Text)
}

// ring keeps the last statements that it was given.
type ring struct {
	items []Statement
	next  int
}

func (r *ring) add(s Statement) {
	if len(r.items) < remembered {
		r.items = append(r.items, s)
		return
	}
	r.items[r.next], r.next = s, (r.next+1)%remembered
}
