package monitor

import (
	"errors"
	"testing"
)

func TestAFloodOfQuickStatementsKeepsAFailure(t *testing.T) {
	m := New(0)
	m.Finish(m.Begin(Origin{}, "ALTER USER ann PASSWORD 'hunter2'"), errors.New("no"))
	for range 3 * remembered {
		m.Finish(m.Begin(Origin{}, "SELECT 1"), nil)
	}
	justFinished, running := m.Begin(Origin{}, "SELECT 2"), m.Begin(Origin{}, "SELECT 3")
	m.Finish(justFinished, nil)
	history := m.History([]*Run{justFinished, running}, func(Origin, int64) bool { return true })
	if len(history) != remembered+2 || history[0].Outcome != Running || history[1].Outcome != Succeeded || history[2].Text != "SELECT 1" {
		t.Fatalf("got %d statements, starting with %+v", len(history), history[:3])
	}
	if oldest := history[len(history)-1]; oldest.Outcome != Failed || oldest.Text != "ALTER USER ann PASSWORD <hidden>" {
		t.Errorf("the oldest is %+v", oldest)
	}
}
