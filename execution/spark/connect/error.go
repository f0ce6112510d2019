package connect

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// ErrSessionLost says that a plan did not start, and that its session must be opened anew.
var ErrSessionLost = sqlerr.New(sqlerr.ConnectionFailure, "the Spark cluster has lost our session")

// Failure is an error that Spark raised.
type Failure struct {
	// Class is Spark's name for the condition, such as DIVIDE_BY_ZERO, and State its SQLSTATE. Either may be empty.
	Class   string
	State   sqlerr.State
	Message string
}

func (f *Failure) Error() string { return f.Message }

// FailureIn returns the failure behind an error, or an empty one.
func FailureIn(err error) *Failure {
	failure := &Failure{}
	errors.As(err, &failure)
	return failure
}

// Spark writes "[CLASS] Some sentences. SQLSTATE: 22012", and then perhaps the query or a stack.
var failureLayout = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\[([A-Z][A-Z0-9_.]+)\] (.*?)\s*(?:SQLSTATE: (\w{5})|$)`)
})

func (c *Client) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	s := status.Convert(err)
	switch s.Code() {
	case codes.Unavailable:
		return sqlerr.New(sqlerr.ConnectionFailure, "cannot reach the Spark cluster at %s", c.address).WithDetail("%s", s.Message()).
			WithHint("Start its Spark Connect server, or SET engine = local to run on this machine.")
	case codes.Unauthenticated, codes.PermissionDenied:
		return sqlerr.New(sqlerr.ConnectionFailure, "the Spark cluster at %s refused our token", c.address).WithHint("Check the token in --spark.")
	}
	failure := &Failure{Message: secret.URLs(s.Message())}
	if parts := failureLayout().FindStringSubmatch(failure.Message); parts != nil {
		failure = &Failure{Class: parts[1], Message: parts[2], State: sqlerr.State(parts[3])}
	}
	if strings.HasPrefix(failure.Class, "INVALID_HANDLE.SESSION_") {
		return ErrSessionLost
	}
	failure.Message, _, _ = strings.Cut(failure.Message, "\n\tat ")
	return failure
}
