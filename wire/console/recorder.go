package console

import (
	"context"
	"io"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/session/monitor"
	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// What one answer may hold. Of results and notices, the last are kept.
const (
	maxRows    = 10_000
	maxBytes   = 16 << 20
	maxResults = 50
	maxNotices = 50
	// valueOverhead is what a value takes besides its text.
	valueOverhead = 8
)

// result is one statement's. Values are text, so that no number passes through a float on its way to the page.
type result struct {
	Tag     string
	Columns []column
	// HasMore says that rows were left out.
	HasMore bool
	Plan    *monitor.Operator

	// rows is the inside of the JSON array Rows, whose items are arrays of strings and nulls.
	rows        []byte
	count, size int
}

type column struct {
	Name, Type           string
	IsNumber, IsTemporal bool
}

// recorder is the client of a tab's session. It gathers an answer.
type recorder struct {
	session *session.Session
	answer  answer
	// size is that of the results that the answer has, and of current.
	size     int
	current  result
	encoders []pgtypes.Encoder
	scratch  []byte
}

// take returns the answer, and starts the next. Rows that came before an error are left out.
func (r *recorder) take() answer {
	taken := r.answer
	*r = recorder{session: r.session}
	return taken
}

func (r *recorder) Start(columns []session.Column) {
	r.size -= r.current.size
	r.current, r.encoders = result{Columns: []column{}}, nil
	for _, c := range columns {
		isTemporal := c.Type.IsPointInTime()
		r.current.Columns = append(r.current.Columns, column{c.Name, c.Type.NameIn(r.session.Settings().Dialect), c.Type.IsNumeric() && !c.Type.NamesObjects(), isTemporal})
		r.encoders = append(r.encoders, r.session.Encoder(c.Type, false))
	}
}

func (r *recorder) Rows(batch vector.Batch) error {
	for i := 0; i < batch.Len && !r.current.HasMore; i++ {
		rows, size := r.appendRow(r.current.rows, batch, i)
		if r.current.HasMore = r.current.count == maxRows || r.size+size > maxBytes; !r.current.HasMore {
			r.current.rows, r.current.count, r.current.size, r.size = rows, r.current.count+1, r.current.size+size, r.size+size
		}
	}
	if r.current.HasMore {
		return session.ErrEnoughRows
	}
	return nil
}

// appendRow stops early in a row that is too large to be kept.
func (r *recorder) appendRow(rows []byte, batch vector.Batch, i int) (_ []byte, size int) {
	if len(rows) > 0 {
		rows = append(rows, ',')
	}
	rows = append(rows, '[')
	for c, encode := range r.encoders {
		if c > 0 {
			rows = append(rows, ',')
		}
		if size += valueOverhead; size > maxBytes || batch.Columns[c].IsNull(i) {
			rows = append(rows, "null"...)
			continue
		}
		r.scratch = encode(r.scratch[:0], batch.Columns[c], i)
		if size += len(r.scratch); size <= maxBytes {
			rows = jsontext.AppendQuoted(rows, r.scratch)
		}
	}
	return append(rows, ']'), size
}

func (r *recorder) Complete(tag string) {
	done := r.current
	done.Tag, done.Plan, r.current = tag, r.session.LastPlan(), result{}
	if tag == "" {
		return
	}
	if r.answer.Results = append(r.answer.Results, &done); len(r.answer.Results) > maxResults {
		r.size, r.answer.Results = r.size-r.answer.Results[0].size, r.answer.Results[1:]
	}
}

func (r *recorder) Notice(notice *sqlerr.Error) {
	r.answer.Notices = append(r.answer.Notices[max(len(r.answer.Notices)+1-maxNotices, 0):], problemOf(notice, ""))
}

var errNoCopy = sqlerr.Unsupported("COPY with STDIN or STDOUT in the console").WithHint("Upload a file, or copy to or from a path.")

func (r *recorder) CopyIn(context.Context, bool, int) (io.Reader, error) { return nil, errNoCopy }
func (r *recorder) CopyRow([]byte) error                                 { return errNoCopy }
func (r *recorder) StartCopyOut(bool, int)                               {}
func (r *recorder) EndCopyOut()                                          {}
