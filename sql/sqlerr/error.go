// Package sqlerr holds the error that users see: a SQLSTATE, a message, and where to look.
//
// An [Error] survives wrapping with %w. Any other error that reaches a client is a fault of
// ours, and [From] reports it as XX000.
package sqlerr

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// Error is a failure that is reported to the client.
type Error struct {
	State   State
	Message string
	Detail  string
	Hint    string
	// Position is the byte offset in the statement's text, counted from 1. Zero means unknown.
	Position int
	// Routine is set only where drivers look for it.
	Routine string
	// Stack is set for a panic. It goes to the log, never to the client.
	Stack []byte

	cause error
}

// New makes an error. The format may wrap a cause with %w.
func New(state State, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	return &Error{State: state, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
}

// Unsupported refuses something that is valid SQL but not built.
func Unsupported(format string, args ...any) *Error {
	return New(FeatureNotSupported, format+" is not supported", args...)
}

// Internal reports a broken invariant.
func Internal(format string, args ...any) *Error { return New(InternalError, format, args...) }

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// WithHint returns a copy that suggests what to try.
func (e *Error) WithHint(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// WithDetail returns a copy with a secondary message.
func (e *Error) WithDetail(format string, args ...any) *Error {
	detailed := *e
	detailed.Detail = fmt.Sprintf(format, args...)
	return &detailed
}

// At returns a copy that points at a position, unless it already points somewhere.
func (e *Error) At(position int) *Error {
	if e.Position != 0 {
		return e
	}
	placed := *e
	placed.Position = position
	return &placed
}

// Unplaced drops the position of an error in another text than the one that the client sent. It keeps nil.
func Unplaced(err error) error {
	if err == nil {
		return nil
	}
	unplaced := *From(err)
	unplaced.Position = 0
	return &unplaced
}

// From returns the user-facing form of any non-nil error.
func From(err error) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, context.Canceled):
		return New(QueryCanceled, "canceling statement due to user request")
	case errors.Is(err, context.DeadlineExceeded):
		return New(QueryCanceled, "canceling statement due to statement timeout")
	}
	return Internal("%w", err)
}

// Is reports whether err carries the given SQLSTATE.
func Is(err error, state State) bool { return err != nil && From(err).State == state }

// IsData reports whether err blames a value (class 22), which is what try_ functions turn into NULL.
func IsData(err error) bool { return err != nil && From(err).State.Class() == "22" }

// Recover turns a panic into an XX000 error. Defer it at the top of every goroutine that runs a statement.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		failure := Internal("internal error: %v", cause)
		failure.Stack = debug.Stack()
		*err = failure
	}
}
