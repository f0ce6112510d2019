package wire

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/emberhouse/emberhouse/session"
)

// A client that gives ProgressOption at start-up is told how its statements are getting on, in notices
// whose SQLSTATE is ProgressState. The message is the share that is done, and the detail is the time taken.
const (
	ProgressOption = "_pq_.progress"
	ProgressState  = "00P01"
)

const progressInterval = 200 * time.Millisecond

// reportProgress writes beside the connection's own goroutine. That is safe because each write to a
// socket is whole messages and takes its lock, and a notice may come between any two messages.
func reportProgress(ctx context.Context, watched *session.Session, stream io.Writer) {
	every(ctx, progressInterval, func() {
		if elapsed := watched.RunningFor(); elapsed > progressInterval {
			out := sender{stream: stream}
			out.send(&pgproto3.NoticeResponse{Severity: "INFO", Code: ProgressState,
				Message: strconv.FormatFloat(watched.Progress(), 'f', 3, 64), Detail: elapsed.Round(100 * time.Millisecond).String()})
			_ = out.flush() // The connection's goroutine meets the same failure.
		}
	})
}
