package live

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nacre/internal/problem"
	"nacre/internal/proc"
	"nacre/internal/script"
)

// Run runs source in the shell, which must be waiting and lent, and is so again afterwards. shown goes
// into its history. If source is written for another shell, that runs it and this one gets its effects.
//
// The shell is handed the script as the value of a variable, and a fixed line is typed that evaluates
// it. Script text in the edit buffer would be subject to history expansion and to key bindings.
func (s *Session) Run(ctx context.Context, in *script.Shell, source, shown string) (proc.Result, error) {
	before, answered := s.State()
	code := s.wrap(in, source, before)
	if in.Name != s.Name() && !in.IsPlain(shown) {
		shown = in.Name + " -c " + s.quote(shown)
	}
	if _, taken := s.request("__nacre_take " + s.quote(code) + " " + s.quote(shown)); !answered || !taken {
		return proc.Result{}, errors.New("not run: the shell does not answer")
	}

	loan := s.loan
	s.follower.expectScript()
	s.giveBack()
	s.keyboard.replay([]byte("\x15 eval \"$__nacre_go\"\r"))
	s.release()
	s.connect()
	stalled := time.AfterFunc(10*time.Second, func() { // the user must not be left typing blind
		hidden, _ := s.follower.reveal()
		_, _ = s.terminal.Write(hidden)
	})
	defer stalled.Stop()

	turn, err := s.await(ctx)
	if err == nil && turn.kind == markCarry {
		s.carryBack(before)
		s.release()
		turn, err = s.await(ctx)
	}
	if err != nil {
		return proc.Result{}, err
	}
	if !s.Waits() || turn.Output == nil {
		return proc.Result{}, errors.New("the shell did not run the script")
	}
	s.borrow(loan)
	result := proc.Result{Status: turn.Status, Output: turn.Output}
	if WasStopped(turn.Status) {
		result.Ending = proc.Interrupted
	}
	return result, nil
}

// WasStopped reports whether a status is that of a command that the user interrupted or suspended.
func WasStopped(status int) bool {
	const quit, firstStop, lastStop = 131, 145, 150 // the numbers of the stop signals differ between systems
	return status == problem.StatusInterrupted || status == quit || status >= firstStop && status <= lastStop
}

func (s *Session) stateFile() string       { return filepath.Join(s.folder, "state") }
func (s *Session) definitionsFile() string { return filepath.Join(s.folder, "definitions") }

// wrap returns the code that runs source without harm to the shell.
func (s *Session) wrap(in *script.Shell, source string, state script.State) string {
	const thenCarry = "; __nacre_serve R "
	needs := in.Needs(source, state)
	kept := in.KeepState(source, s.stateFile(), needs.Definitions+" >| "+script.Quote(in.Name, s.definitionsFile()))
	switch {
	case in.Name != s.Name():
		return s.quote(in.Path) + " -c " + s.quote(kept) + thenCarry + "$status"
	case in.Name == "fish":
		return source
	case needs.Subshell:
		return "(" + kept + "\n)" + thenCarry + "$?"
	case needs.ReadsFiles: // in a condition, a "set -e" in such a file has no effect
		return "eval " + s.quote(source) + " && :"
	}
	return source
}

// carryBack gives the shell the folder, variables and definitions that a subshell ended with.
func (s *Session) carryBack(before script.State) {
	if changes := script.LoadState(s.stateFile()).Since(before, s.Name()); len(changes) > 0 {
		s.request(strings.Join(changes, "; "))
	}
	if info, err := os.Stat(s.definitionsFile()); err == nil && info.Size() > 0 {
		s.request("source " + s.quote(s.definitionsFile()))
	}
	_, _ = os.Remove(s.stateFile()), os.Remove(s.definitionsFile())
}
