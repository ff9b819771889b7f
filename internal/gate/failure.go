package gate

import "strings"

// WorthRepairing is false where a failure is the user's doing, or is an answer in itself, as the silent
// status 1 of grep or test is.
func (o Outcome) WorthRepairing() bool {
	const closedPipe = 141
	silentNo := o.Status == 1 && strings.TrimSpace(o.Output) == ""
	return !o.TimedOut && !o.Interrupted && !silentNo && o.Status != closedPipe
}
