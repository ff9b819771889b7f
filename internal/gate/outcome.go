package gate

import "nacre/internal/base/problem"

// Decision is what the user did with an offer.
type Decision string

// The decisions. After Revise and Explain the offer is still open.
const (
	Run     Decision = "run"
	Decline Decision = "decline"
	Copy    Decision = "copy"
	Revise  Decision = "revise"
	Explain Decision = "explain"
	edit    Decision = "edit"
	preview Decision = "preview"
	auto    Decision = "auto"
	view    Decision = "view"
	tell    Decision = "tell" // run, and give the output to the model
)

// Outcome is the end of one visit to the gate.
type Outcome struct {
	Decision Decision
	Command  string // as edited, with any secret still a placeholder
	Revision string // what the user wants changed, for Revise

	// The rest is set for Run.
	Status      int
	TimedOut    bool
	Interrupted bool
	Output      string // plain text, masked
	// Private is set if the output is not to go to the model merely because the command ran.
	Private bool
	// Checkpoints are the IDs by which it can be undone, in the order that its commands ran.
	Checkpoints []string

	// Unforeseen names the files that it deleted although that was not forecast, masked, or is "".
	Unforeseen string

	unrecorded bool // its checkpoint could not be ended, so what it changed is not known
}

// Exit returns the outcome as nacre's exit status, which is nil for a command that succeeded.
func (o Outcome) Exit() error {
	switch {
	case o.Decision != Run:
		return errDeclined
	case o.Status != 0:
		return problem.Exit(o.Status)
	}
	return nil
}

var errDeclined = problem.Exit(problem.StatusNotRun)
