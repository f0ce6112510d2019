package monitor

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Namespace starts the name of each of our metrics.
const Namespace = "emberhouse"

type metrics struct {
	bytes    plan.Bytes
	finished atomic.Int64

	statements, commits, logins *prometheus.CounterVec
	phases                      *prometheus.HistogramVec
	// These are looked up once, as every statement needs them.
	byOutcome                                map[Outcome]prometheus.Counter
	parsing, planning, executing, committing prometheus.Observer
}

func newMetrics() *metrics {
	m := &metrics{
		statements: outcomes("statements_total", "Statements that have finished.", string(Succeeded), string(Failed), string(Cancelled)),
		commits:    outcomes("commits_total", "Commits of transactions that had changes.", "ok", "conflict", "error"),
		logins:     outcomes("logins_total", "Passwords that were checked, over the protocol and in the console.", "ok", "error"),
		phases: prometheus.NewHistogramVec(prometheus.HistogramOpts{Namespace: Namespace, Name: "phase_seconds", Help: "Time that statements spend in each phase.",
			Buckets: []float64{.0001, .00025, .001, .0025, .01, .025, .1, .25, 1, 2.5, 10, 25, 100, 250, 1000}}, []string{"phase"}),
		byOutcome: map[Outcome]prometheus.Counter{},
	}
	for _, outcome := range []Outcome{Succeeded, Failed, Cancelled} {
		m.byOutcome[outcome] = m.statements.WithLabelValues(string(outcome))
	}
	m.parsing, m.planning = m.phases.WithLabelValues("parse"), m.phases.WithLabelValues("plan")
	m.executing, m.committing = m.phases.WithLabelValues("execute"), m.phases.WithLabelValues("commit")
	return m
}

// outcomes starts each series at zero, so that its first increase shows as one.
func outcomes(name, help string, values ...string) *prometheus.CounterVec {
	counters := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: Namespace, Name: name, Help: help}, []string{"outcome"})
	for _, value := range values {
		counters.WithLabelValues(value)
	}
	return counters
}

// Collectors returns the metrics that the monitor keeps.
func (m *metrics) Collectors() []prometheus.Collector {
	bytes := func(name, help string, count *atomic.Int64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: Namespace, Name: name, Help: help}, func() float64 { return float64(count.Load()) })
	}
	return []prometheus.Collector{m.statements, m.commits, m.logins, m.phases,
		bytes("scanned_bytes_total", "Size of the files and row groups that scans kept.", &m.bytes.Scanned),
		bytes("skipped_bytes_total", "Size of the files and row groups that filters ruled out.", &m.bytes.Skipped),
		bytes("spilled_bytes_total", "Bytes that were written to disk for lack of memory.", &m.bytes.Spilled)}
}

// Finished is the number of statements that have finished, in any way.
func (m *metrics) Finished() int64 { return m.finished.Load() }

func (m *metrics) count(run *Run, outcome Outcome) {
	m.finished.Add(run.Statements)
	m.byOutcome[outcome].Add(float64(run.Statements))
	if run.Planning > 0 {
		m.planning.Observe(run.Planning.Seconds())
		m.executing.Observe((run.Elapsed - run.Planning - run.Committing).Seconds())
	}
}

// NoteParse counts a text that was not found among those that are kept.
func (m *metrics) NoteParse(spent time.Duration) { m.parsing.Observe(spent.Seconds()) }

// NoteCommit counts the commit of a transaction that had changes.
func (m *metrics) NoteCommit(spent time.Duration, err error) {
	m.committing.Observe(spent.Seconds())
	if sqlerr.Is(err, sqlerr.SerializationFailure) {
		m.commits.WithLabelValues("conflict").Inc()
	} else {
		m.commits.WithLabelValues(okOrError(err == nil)).Inc()
	}
}

// NoteLogin counts a password that was checked, and logs one that was wrong.
func (m *metrics) NoteLogin(user, client string, succeeded bool) {
	m.logins.WithLabelValues(okOrError(succeeded)).Inc()
	if !succeeded {
		slog.Warn("login failed", "user", user, "client", client)
	}
}

func okOrError(succeeded bool) string {
	if succeeded {
		return "ok"
	}
	return "error"
}
