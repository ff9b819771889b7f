// Package problem gives an error the two things that nacre reports with it: a hint about what to
// type next, and an exit status.
package problem

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"nacre/internal/base/hint"
)

// The exit statuses of nacre itself. Once a command has run, its own status is used instead.
const (
	StatusFailed      = 1
	StatusUsage       = 2
	StatusNotRun      = 3
	StatusTimedOut    = 124
	StatusInterrupted = 130
)

// annotated wraps an error. Its zero fields defer to the error inside.
// It is used by pointer, so that one can be a sentinel for errors.Is.
type annotated struct {
	error
	hint   hint.Hint
	status int
}

func (a *annotated) Unwrap() error { return a.error }

// Advice is a hint, which may be plain text if it is the same in every front end.
type Advice interface{ string | hint.Hint }

func asHint[A Advice](advice A) hint.Hint {
	if text, isText := any(advice).(string); isText {
		return hint.Text(text)
	}
	return any(advice).(hint.Hint)
}

// WithHint returns err with advice on what to do about it, replacing any it had.
func WithHint[A Advice](err error, advice A) error {
	return &annotated{error: err, hint: asHint(advice)}
}

// WithStatus returns err with the exit status that it should cause.
func WithStatus(err error, status int) error { return &annotated{error: err, status: status} }

// With returns err with both a hint and an exit status.
func With[A Advice](err error, advice A, status int) error {
	return &annotated{err, asHint(advice), status}
}

// Usage returns an error in the command line or the configuration.
func Usage[A Advice](cause string, advice A) error {
	return With(errors.New(cause), advice, StatusUsage)
}

// Exit is an exit status whose cause the user has already seen, so nothing more is printed.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Hint returns the advice attached to err, which is zero if there is none.
func Hint(err error) hint.Hint {
	if a, ok := errors.AsType[*annotated](err); ok {
		return a.hint.Or(Hint(a.error))
	}
	return hint.Hint{}
}

// Status returns the exit status for err, which is 0 for nil.
func Status(err error) int {
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	if errors.Is(err, context.Canceled) {
		return StatusInterrupted
	}
	if a, ok := errors.AsType[*annotated](err); ok {
		return cmp.Or(a.status, Status(a.error))
	}
	if err != nil {
		return StatusFailed
	}
	return 0
}

// Silent reports whether err needs no message.
func Silent(err error) bool {
	_, isExit := errors.AsType[Exit](err)
	return err == nil || isExit || errors.Is(err, context.Canceled)
}
