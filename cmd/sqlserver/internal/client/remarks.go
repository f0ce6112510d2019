package client

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/emberhouse/emberhouse/cmd/sqlserver/internal/render"
	"github.com/emberhouse/emberhouse/wire"
)

const (
	barWidth = 30
	// eraseLine returns a terminal's cursor to the start of its line, and blanks that.
	eraseLine = "\r\x1b[K"
)

// remarks shows what is not a result: notices, and a progress bar that gives way to all else.
type remarks struct {
	out    io.Writer
	hasBar bool
	// isPrinting says that the statement's rows have begun, among which a bar would be in the way.
	isPrinting bool
}

func (r *remarks) show(notice *pgconn.Notice) {
	if notice.Code != wire.ProgressState {
		r.erase()
		fmt.Fprintln(r.out, describe((*pgconn.PgError)(notice), ""))
		return
	}
	if share, err := strconv.ParseFloat(notice.Message, 64); err == nil && 0 <= share && share <= 1 && !r.isPrinting {
		filled := int(share * barWidth)
		fmt.Fprintf(r.out, "%s%s%s %3d%%  %s", eraseLine, strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), int(share*100), render.Visible(notice.Detail))
		r.hasBar = true
	}
}

func (r *remarks) erase() {
	if r.hasBar {
		fmt.Fprint(r.out, eraseLine)
		r.hasBar = false
	}
}

// endBar removes the bar for the rest of the statement.
func (r *remarks) endBar() {
	r.erase()
	r.isPrinting = true
}

// clearBar removes the bar at the end of a statement.
func (r *remarks) clearBar() {
	r.erase()
	r.isPrinting = false
}

// describe lays out an error or a notice much as psql does. The excerpt may be empty.
func describe(remark *pgconn.PgError, excerpt string) string {
	lines := []string{remark.Severity + ": " + render.Visible(remark.Message)}
	if remark.Severity == "ERROR" || remark.Severity == "FATAL" {
		lines[0] += " (SQLSTATE " + remark.Code + ")"
	}
	if excerpt != "" {
		lines = append(lines, excerpt)
	}
	if remark.Detail != "" {
		lines = append(lines, "DETAIL: "+render.Visible(remark.Detail))
	}
	if remark.Hint != "" {
		lines = append(lines, "HINT: "+render.Visible(remark.Hint))
	}
	return strings.Join(lines, "\n")
}
