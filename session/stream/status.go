package stream

import (
	"math"
	"strings"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/feed"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// The states of a stream.
const (
	Running = "running"
	Paused  = "paused"
	// Failed is a stream whose last attempt did. It keeps trying.
	Failed = "failed"
	// Finished is one that runs only on request.
	Finished = "finished"
)

// Status is how a stream is doing.
type Status struct {
	ID, Owner           metastore.ID
	Schema, Name, State string
	// Lag is how long the oldest data that is yet to be taken has been known of. Backlog counts its rows, files or records.
	Lag     time.Duration
	Backlog int64
	// Rows, LateRows and SkippedRows count since the table was last computed anew.
	Rows, LateRows, SkippedRows, StateRows, Batches int64
	// RowsPerSecond is how fast rows have come lately, and ProcessedPerSecond how fast the last micro-batch took them.
	RowsPerSecond, ProcessedPerSecond float64
	BatchTime                         time.Duration
	// Watermark is zero if there is none.
	Watermark time.Time
	// LastError stays after the stream has recovered. It may quote data, so it is for the owner's eyes.
	LastError string
}

// Statuses describes the streaming tables that a transaction sees, and the materialized views that refresh themselves.
func (s *Supervisor) Statuses(tx *warehouse.Transaction) (statuses []Status) {
	for _, entry := range tx.Entries(func(e *warehouse.Entry) bool {
		return e.Stream.Trigger == metastore.OnArrival || e.Stream.Trigger == metastore.OnRequest && !e.Stream.Materialized
	}) {
		progress := entry.Progress
		status := Status{ID: entry.ID, Owner: entry.Owner, Schema: tx.Entry(entry.Schema).Name, Name: entry.Name, State: Running,
			Rows: progress.Rows, LateRows: progress.LateRows, SkippedRows: progress.SkippedRows, Batches: progress.Batch}
		if progress.Watermark != nil {
			status.Watermark = time.UnixMicro(*progress.Watermark)
		}
		for _, state := range tx.States(entry.ID) {
			status.StateRows += state.Rows()
		}
		s.mutex.Lock()
		if r := s.runners[entry.ID]; r != nil && r.table == entry.Object {
			r.activity.describe(&status)
		}
		s.mutex.Unlock()
		if entry.Stream.Paused {
			status.State = Paused
		} else if entry.Stream.Trigger == metastore.OnRequest {
			status.State = Finished
		}
		statuses = append(statuses, status)
	}
	return statuses
}

// rateMemory is the time in which the weight of a micro-batch in the rate of arrival falls to a third.
const rateMemory = 10 * time.Second

// activity is what a runner knows and the metastore does not.
type activity struct {
	mutex   sync.Mutex
	backlog int64
	// behindSince is zero while there is nothing to do.
	behindSince time.Time
	// The last micro-batch took some rows in some time. When it ended, they had been coming at some rate.
	rows      int64
	took      time.Duration
	ended     time.Time
	rate      float64
	lastError string
	isFailing bool
}

func (a *activity) look(at time.Time, backlog feed.Backlog) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.backlog = backlog.Size; backlog.Size == 0 && !backlog.IsReady {
		a.behindSince = time.Time{}
	} else if a.behindSince.IsZero() {
		a.behindSince = at
	}
}

func (a *activity) succeed() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.isFailing = false
}

func (a *activity) finish(start time.Time, rows, backlog int64) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.rate = a.rateNow() + float64(rows)/rateMemory.Seconds()
	a.rows, a.took, a.ended, a.isFailing = rows, time.Since(start), time.Now(), false
	if a.backlog = backlog; backlog == 0 {
		a.behindSince = time.Time{}
	}
}

func (a *activity) rateNow() float64 {
	return a.rate * math.Exp(-time.Since(a.ended).Seconds()/rateMemory.Seconds())
}

// fail reports whether the failure is news.
func (a *activity) fail(failure *sqlerr.Error) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	text := secret.URLs(strings.TrimSuffix(failure.Message+". "+failure.Hint, ". "))
	isNews := !a.isFailing || text != a.lastError
	if a.lastError, a.isFailing = text, true; a.behindSince.IsZero() {
		a.behindSince = time.Now()
	}
	return isNews
}

func (a *activity) describe(status *Status) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	status.Backlog, status.RowsPerSecond, status.BatchTime, status.LastError = a.backlog, a.rateNow(), a.took, a.lastError
	if a.took > 0 {
		status.ProcessedPerSecond = float64(a.rows) / a.took.Seconds()
	}
	if !a.behindSince.IsZero() {
		status.Lag = time.Since(a.behindSince)
	}
	if a.isFailing {
		status.State = Failed
	}
}
