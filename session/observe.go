package session

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// This file tells the engine's monitor what statements do.

// Monitor has the engine's metrics.
func (e *Engine) Monitor() *monitor.Monitor { return e.monitor }

func (s *Session) beginRun(text string) *monitor.Run {
	return s.engine.monitor.Begin(monitor.Origin{Session: s.id, Role: s.role, User: s.login.User, Application: s.Settings().Application}, text)
}

// observe does some of a statement's work, during which others see it running.
func (s *Session) observe(run *monitor.Run, work func() error) (err error) {
	outer, start := s.activity.run, time.Now()
	s.locked(func() { s.activity.run = run })
	defer func() {
		run.Elapsed += time.Since(start)
		s.locked(func() { s.activity.run = outer })
		s.sendRemarks()
	}()
	defer sqlerr.Recover(&err)
	return work()
}

// run runs a statement from start to end, and keeps account of it.
func (s *Session) run(ctx context.Context, c call, out Output) (tag string, err error) {
	run := s.beginRun(c.statement.Text)
	err = s.observe(run, func() (err error) {
		tag, err = s.runWithRetries(ctx, c, out)
		return err
	})
	if err == nil {
		run.Rows = countIn(tag)
	}
	s.engine.monitor.Finish(run, err)
	s.lastPlan = run.Plan
	return tag, err
}

// countIn is zero for a tag that has no count.
func countIn(tag string) (rows int64) {
	if count := tag[strings.LastIndexByte(tag, ' ')+1:]; count != tag {
		rows, _ = strconv.ParseInt(count, 10, 64)
	}
	return rows
}

// LastPlan is what the last statement's operators did. It is nil unless that ran a query under SET profile = on.
func (s *Session) LastPlan() *monitor.Operator { return s.lastPlan }

// noteRefusal keeps account of a text that failed before it could run, if it did.
func (s *Session) noteRefusal(text string, err error) error {
	if err != nil {
		s.engine.monitor.Finish(s.beginRun(text), err)
	}
	return err
}

// finishRun closes the account of a query whose rows were taken a few at a time, if it is open.
func (s *Session) finishRun(portal *Portal, err error) {
	if portal.run != nil {
		s.engine.monitor.Finish(portal.run, err)
		portal.run = nil
	}
}

// commitChanges commits the storage transaction, and times that if it has changes.
func (s *Session) commitChanges(ctx context.Context) error {
	if !s.tx.stored.HasChanges() {
		return s.tx.stored.Commit(ctx)
	}
	start := time.Now()
	err := s.tx.stored.Commit(ctx)
	spent := time.Since(start)
	if s.engine.monitor.NoteCommit(spent, err); s.activity.run != nil {
		s.activity.run.Committing += spent
	}
	return err
}

func (t *task) notePlanning(start time.Time) {
	if t.record != nil {
		t.record.Planning += time.Since(start)
	}
}

// Progress is the share of its sources that the running statement has read. Any goroutine may call it.
func (s *Session) Progress() float64 {
	if run := s.running(); run != nil {
		return run.Meter.Progress()
	}
	return 0
}

func (s *Session) running() *monitor.Run {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.activity.run
}
