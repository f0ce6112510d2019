package console

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const (
	maxText   = 4 << 20
	maxUpload = 1 << 30
	// uploadTime is how long a file may take to arrive.
	uploadTime = 30 * time.Minute
)

// answer is what became of a text, or of an upload.
type answer struct {
	Results []*result `json:"-"`
	Notices []*problem
	Error   *problem
	Elapsed time.Duration
	Session tabState
	// HasSecret tells the page not to keep the text in its history.
	HasSecret bool
}

// writeJSON splices the rows in, since package json would go over every byte of them again.
func (a answer) writeJSON(out io.Writer) error {
	w := bufio.NewWriterSize(out, 32<<10)
	// open writes an object but for its end, and the start of one more member, which is an array.
	open := func(object any, member string) error {
		text, err := json.Marshal(object)
		if err == nil {
			_, err = fmt.Fprintf(w, `%s,%q:[`, text[:len(text)-1], member)
		}
		return err
	}
	err := open(a, "Results")
	for i := 0; i < len(a.Results) && err == nil; i++ {
		if i > 0 {
			_ = w.WriteByte(',') // Flush repeats the first error.
		}
		err = open(a.Results[i], "Rows")
		_, _ = w.Write(a.Results[i].rows)
		_, _ = w.WriteString("]}")
	}
	_, _ = w.WriteString("]}\n")
	return errors.Join(err, w.Flush())
}

func (c *Console) run(r *request, t *tab) (any, error) {
	body, err := io.ReadAll(bodyOf(r, maxText))
	if err != nil {
		return nil, err
	}
	text := string(body)
	return c.use(r, t, text, func() error { return t.session.Query(text) })
}

func (c *Console) upload(r *request, t *tab) (any, error) {
	if r.ContentLength > maxUpload {
		return nil, tooLarge(maxUpload)
	}
	control := http.NewResponseController(r.response)
	if err := control.SetReadDeadline(time.Now().Add(uploadTime)); err != nil {
		return nil, err
	}
	defer context.AfterFunc(t.life, func() { _ = control.SetReadDeadline(time.Now()) })()
	query := r.URL.Query()
	upload := session.Upload{Schema: query.Get("schema"), Table: query.Get("table"), FileName: query.Get("file"),
		Encoding: query.Get("encoding"), Mode: query.Get("mode"), Data: bodyOf(r, maxUpload)}
	defer func() { _, _ = io.Copy(io.Discard, upload.Data) }() // A browser reads no refusal until it has sent all.
	return c.use(r, t, "", func() error { return t.session.CreateFromUpload(upload) })
}

// use does some work in a tab's session. An error of the work is part of the answer, with a place in the text.
func (c *Console) use(r *request, t *tab, text string, work func() error) (any, error) {
	t.turn.Lock()
	defer t.turn.Unlock()
	if t.life.Err() != nil {
		return nil, errSessionEnded
	}
	wasBusy := t.isBusy.Swap(true)
	defer func() { t.isBusy.Store(t.session.Status() != session.Idle) }()
	if c.isDraining.Load() && !wasBusy {
		return nil, errStopping
	}
	defer context.AfterFunc(r.Context(), t.session.Cancel)() // The browser has gone.
	start := time.Now()
	err := work()
	if err != nil && t.session.Err() != nil {
		err = sqlerr.New(sqlerr.AdminShutdown, "the session was ended while the statement ran")
	}
	done := t.recorder.take()
	if err != nil {
		done.Error = problemOf(t.session.Fail(err), text)
	}
	t.lastUsed = time.Now()
	done.Elapsed, done.Session, done.HasSecret = t.lastUsed.Sub(start), t.state(), secret.Statement(text) != text
	return done, nil
}

func showProgress(_ *request, t *tab) (any, error) { return t.session.Progress(), nil }

func cancelRun(_ *request, t *tab) (any, error) {
	t.session.Cancel()
	return nil, nil
}

// limitedBody gives a SQLSTATE to the ways in which reading a request fails.
type limitedBody struct{ io.Reader }

func bodyOf(r *request, limit int64) io.Reader {
	return limitedBody{http.MaxBytesReader(r.response, r.Body, limit)}
}

func (b limitedBody) Read(into []byte) (int, error) {
	n, err := b.Reader.Read(into)
	if over, isOver := errors.AsType[*http.MaxBytesError](err); isOver {
		return n, tooLarge(over.Limit)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return n, sqlerr.New(sqlerr.QueryCanceled, "the request did not arrive whole")
	}
	return n, err
}

func tooLarge(limit int64) error {
	return sqlerr.New(sqlerr.ProgramLimitExceeded, "the console takes at most %s here", humanize.IBytes(uint64(limit))).
		WithHint("Use sqlserver sql, which has no such limit.")
}
