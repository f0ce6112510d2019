package session

import (
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Remark keeps the first notice on each subject until the statement stops, since its workers may not speak to the client.
func (t *task) Remark(subject, notice string) {
	t.locked(func() {
		if t.remarks == nil {
			t.remarks = map[string]string{}
		}
		if _, isKnown := t.remarks[subject]; !isKnown {
			t.remarks[subject] = notice
		}
	})
}

func (s *Session) sendRemarks() {
	var remarks map[string]string
	if s.locked(func() { remarks, s.remarks = s.remarks, nil }); remarks == nil {
		return
	}
	for _, subject := range slices.Sorted(maps.Keys(remarks)) {
		s.notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%s", remarks[subject]))
	}
}
