package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/analyzer/lex"
	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/render"
	"github.com/emberhouse/emberhouse/session"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Script is any number of statements.
type Script struct {
	// Name is for errors. It is empty for text from the command line.
	Name string
	Text string
	// Data, if not nil, is what COPY FROM STDIN reads.
	Data io.Reader
}

// statement is a piece of a script.
type statement struct {
	text string
	// offset is where text starts in the script.
	offset int
	// source has no tokens if the text cannot be read, which is left for the server to say.
	source *lex.Source
}

// Run runs a script's statements until one fails. Each is a transaction by itself unless one is open.
func (c *Connection) Run(ctx context.Context, script Script, out *render.Writer) error {
	script.Text = strings.TrimPrefix(script.Text, "\ufeff")
	hasCreated := false
	for next := range c.statements(script.Text) {
		if err := c.execute(ctx, next.text, script.Data, out); err != nil {
			return script.locate(next, err)
		}
		hasCreated = hasCreated || next.source.Has(0, "create")
	}
	if c.TxStatus() != byte(session.Idle) {
		return errors.New("the statements end inside a transaction, which has been rolled back: end them with COMMIT")
	}
	if c.isDisposable && hasCreated {
		return c.warnOfLostTables(ctx)
	}
	return nil
}

// statements cuts each off only when it is asked for, because those before it may change how strings are quoted.
func (c *Connection) statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		for offset := 0; offset < len(text); {
			quoting := types.Postgres
			if c.ParameterStatus("dialect") == types.Spark.String() {
				quoting = types.Spark
			}
			source, length, err := lex.Scan(text[offset:], 0, quoting)
			if err != nil {
				yield(statement{text[offset:], offset, &lex.Source{}})
				return
			}
			if len(source.Tokens) > 0 {
				start := int(source.Position(0)) - 1
				if !yield(statement{text[offset+start : offset+length], offset + start, source}) {
					return
				}
			}
			offset += length
		}
	}
}

func (c *Connection) warnOfLostTables(ctx context.Context) error {
	const lasting = `SELECT 1 FROM pg_class WHERE oid >= 16384 AND relpersistence = 'p' AND relnamespace::regnamespace::text NOT IN ('demo', 'global_temp')`
	results, err := c.Exec(ctx, lasting).ReadAll()
	if err == nil && len(results[0].Rows) > 0 {
		c.remarks.show(&pgconn.Notice{Severity: "WARNING", Message: "there is no data folder, so the tables and views were not kept",
			Hint: "Give --data DIR to keep them."})
	}
	return err
}

// locate says where in the script a statement failed, and shows the place if the server named one.
func (s Script) locate(failed statement, err error) error {
	offset, place := 0, ""
	refusal, isRefusal := errors.AsType[*pgconn.PgError](err)
	// A position counts characters of the text as it is once variables have been replaced.
	isMarked := isRefusal && refusal.Position > 0 && !strings.Contains(failed.text, "${")
	if isMarked {
		offset = len(string([]rune(failed.text)[:min(int(refusal.Position)-1, utf8.RuneCountInString(failed.text))]))
		offset = min(offset, len(failed.text))
	}
	line := 1 + strings.Count(s.Text[:failed.offset+offset], "\n")
	if s.Name != "" {
		place = fmt.Sprintf("%s:%d: ", s.Name, line)
	}
	switch {
	case !isRefusal:
		return fmt.Errorf("%s%w", place, err)
	case !isMarked || secret.Statement(failed.text) != failed.text:
		return errors.New(place + describe(refusal, ""))
	}
	return errors.New(place + describe(refusal, excerpt(failed.text, offset, line)))
}

// excerpt shows the line around an offset, with a caret below it. It takes just one statement, as another may hold a password.
func excerpt(text string, offset, line int) string {
	const reach = 60
	before := []rune(text[strings.LastIndexByte(text[:offset], '\n')+1 : offset])
	after, _, _ := strings.Cut(text[offset:], "\n")
	plain := strings.NewReplacer("\t", " ", "\r", "")
	lead := fmt.Sprintf("LINE %d: %s", line, render.Visible(plain.Replace(string(before[max(len(before)-reach, 0):]))))
	return fmt.Sprintf("%s%.*s\n%s^", lead, reach, render.Visible(plain.Replace(after)), strings.Repeat(" ", render.Width(lead)))
}
