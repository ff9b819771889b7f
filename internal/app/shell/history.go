package shell

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"nacre/internal/app/propose"
	"nacre/internal/app/task"
	"nacre/internal/base/lazy"
	"nacre/internal/gate"
)

// history is what has happened in the shell.
type history struct {
	recent   []propose.Ran
	failure  *gate.Outcome // the last command, if it failed
	search   search        // for that failure's fix
	accepted [][]string    // the checkpoints of each script that was run
	// output, if it is set, returns what the last command printed, if that succeeded.
	output func() string
	// asked holds the failures that a model has been asked about.
	asked map[failureKey]bool
}

// add notes a command that has finished. A private one, whose text is empty, leaves no trace.
func (h *history) add(outcome gate.Outcome) {
	const longest = 16 << 10
	h.forgetFailure()
	if outcome.Command == "" || len(outcome.Command) > longest {
		return
	}
	h.recent = withLatest(h.recent, outcome)
	if outcome.Status != 0 {
		h.failure = &outcome
	}
}

// addAccepted is add for a script that nacre offered, which UNDO() can take back.
func (h *history) addAccepted(outcome gate.Outcome) {
	h.accepted = append(h.accepted, outcome.Checkpoints)
	h.add(outcome)
}

// addTask is addAccepted for the commands of a task, which UNDO() takes back together.
func (h *history) addTask(report task.Report) {
	for _, outcome := range report.Commands {
		h.add(outcome)
	}
	switch {
	case report.Undo != "":
		h.accepted = append(h.accepted, []string{report.Undo})
	case len(report.Commands) > 0:
		h.accepted = append(h.accepted, nil)
	}
}

func withLatest(recent []propose.Ran, outcome gate.Outcome) []propose.Ran {
	const mostRecent = 8
	kept := recent[max(len(recent)-mostRecent+1, 0):]
	return append(slices.Clone(kept), propose.Ran{Command: outcome.Command, Status: outcome.Status})
}

func (h *history) forgetFailure() {
	h.search.dropRequest()
	h.search = search{}
	h.failure = nil
	h.output = nil
}

// failureKey is the same for the same failure, whatever times and process IDs its output has.
type failureKey [sha256.Size]byte

var numbers = lazy.Regexp(`[0-9]+`)

// noteAsked records that a model is asked about a failure in dir, and reports whether one has been before.
func (h *history) noteAsked(failure gate.Outcome, dir string) (isRepeat bool) {
	output := numbers().ReplaceAllString(failure.Output, "0")
	key := failureKey(sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q", dir, failure.Command, failure.Status, output)))
	if h.asked == nil {
		h.asked = map[failureKey]bool{}
	}
	isRepeat = h.asked[key]
	h.asked[key] = true
	return isRepeat
}

// takeSearch hands the search over, so that it is not dropped along with the failure.
func (h *history) takeSearch() search {
	taken := h.search
	h.search = search{}
	return taken
}

// situation describes the latest commands to the model. later is any that have yet to be added.
func (h *history) situation(later ...gate.Outcome) propose.Situation {
	situation := propose.Situation{Recent: h.recent}
	if h.failure != nil {
		situation.Output = h.failure.Output
	} else if h.output != nil {
		situation.Output = h.output()
	}
	for _, outcome := range later {
		situation.Recent = withLatest(situation.Recent, outcome)
		situation.Output = outcome.Output
	}
	return situation
}
