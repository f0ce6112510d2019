package monitor

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/optimizer/explain"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// longestText is how much of a statement's text is shown.
const longestText = 8 << 10

// Operator is a node of a statement's plan.
type Operator = explain.Operator

// Outcome says how a statement stands.
type Outcome string

// The outcomes. A timeout counts as [Cancelled].
const (
	Running   Outcome = "running"
	Succeeded Outcome = "ok"
	Failed    Outcome = "error"
	Cancelled Outcome = "cancelled"
)

// Origin is the session that sent a statement.
type Origin struct {
	Session           uint32
	Role              metastore.ID
	User, Application string
}

// Run is a statement that has not finished. Other goroutines may read its origin, ID and meter.
type Run struct {
	Origin
	ID    int64
	Meter plan.Meter

	// Elapsed includes Planning and Committing, but not the waits for a client to ask for more rows.
	Elapsed, Planning, Committing time.Duration
	// Statements is more than one for a batch of inserts that run together.
	Statements int64
	Rows       int64
	// Plan is set only with a profile.
	Plan *Operator

	text    string
	started time.Time
}

// Statement describes one that is running or has run.
type Statement struct {
	Origin
	ID      int64
	Text    string
	Started time.Time
	Outcome Outcome
	State   sqlerr.State
	Error   string

	Elapsed, Planning               time.Duration
	Rows, Scanned, Skipped, Spilled int64
	// Progress is the share of its sources that a running statement has read.
	Progress float64
	// Plan is nil for a finished statement that had no profile.
	Plan *Operator
}

func (r *Run) describe(outcome Outcome) Statement {
	return Statement{Origin: r.Origin, ID: r.ID, Text: clip(r.text), Started: r.started, Outcome: outcome,
		Scanned: r.Meter.Scanned.Load(), Skipped: r.Meter.Skipped.Load(), Spilled: r.Meter.Spilled.Load()}
}

func (r *Run) describeRunning() Statement {
	running := r.describe(Running)
	running.Elapsed, running.Progress = time.Since(r.started), r.Meter.Progress()
	if root := r.Meter.Root(); root != nil {
		running.Plan = explain.Graph(root, nil)
	}
	return running
}

// clip copies, so that the history does not hold on to the script that a text is part of. It keeps
// more than is shown, because a secret is known by what lies around it.
func clip(text string) string { return strings.Clone(text[:min(len(text), 2*longestText)]) }
