package gate

import (
	"strings"

	"nacre/internal/sh/script"
)

// AnsweredNo reports whether the status is an answer and not a failure, as when diff finds a difference.
func (o Outcome) AnsweredNo() bool { return script.SaysNo(o.Command, o.Status, o.Output) }

// WorthRepairing is false where a status other than 0 is the user's doing, or is an answer in itself.
// Status 1 with no output counts as one from any program.
func (o Outcome) WorthRepairing() bool {
	const closedPipe = 141
	silentNo := o.Status == 1 && strings.TrimSpace(o.Output) == ""
	return !o.TimedOut && !o.Interrupted && !silentNo && o.Status != closedPipe && !o.AnsweredNo()
}
