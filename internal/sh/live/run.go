package live

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/sh/proc"
	"nacre/internal/sh/script"
)

// scriptLine is in the line that runs a script. In bash and zsh scriptKey puts it there, since the user
// may have rebound any of its characters.
const scriptLine, scriptKey = `eval "$__nacre_go"`, "\x1b[6973;1~"

// RunApproved runs source in the shell, which must be waiting and lent, and is so again afterwards. Only
// the gate may call it. shown goes into the shell's history. If source is written for another shell, that
// runs it and this one gets its effects.
//
// The shell is handed the script as the value of a variable, and a fixed line is typed that evaluates
// it. Script text in the edit buffer would be subject to history expansion and to key bindings.
func (s *Session) RunApproved(ctx context.Context, in *script.Shell, source, shown string) (proc.Result, error) {
	before, answered := s.state()
	code, source := s.wrap(in, source, before)
	if in.Name != s.Name() && !in.IsPlain(shown) {
		shown = in.Name + " -c " + s.quote(shown)
	}
	_, taken := s.request("__nacre_take " + s.quote(code) + " " + s.quote(source) + " " + s.quote(shown))
	if !answered || !taken {
		return proc.Result{}, errors.New("not run: the shell does not answer")
	}

	s.removeState() // a script that was suspended leaves its own
	loan := s.loan
	keys := scriptKey
	if s.Name() == "fish" {
		keys = "\x15 " + scriptLine
	}
	s.follower.expectScript()
	s.giveBack()
	s.keyboard.replay([]byte(keys + "\r"))
	s.connect()
	s.release()
	stalled := time.AfterFunc(10*time.Second, func() { // the user must not be left typing blind
		_, _ = s.terminal.Write(s.follower.reveal())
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
	if !s.Waits() || !turn.scripted {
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
	// the numbers of the stop signals differ between systems
	const (
		quit      = 131
		firstStop = 145
		lastStop  = 150
	)
	suspended := status >= firstStop && status <= lastStop
	return suspended || status == problem.StatusInterrupted || status == quit
}

func (s *Session) stateFile() string       { return filepath.Join(s.folder, "state") }
func (s *Session) definitionsFile() string { return filepath.Join(s.folder, "definitions") }

func (s *Session) removeState() { _, _ = os.Remove(s.stateFile()), os.Remove(s.definitionsFile()) }

// wrap returns the code that runs source without harm to the shell, and what that finds in
// $__nacre_script. The code is short because the shell shows it as the name of a stopped job.
func (s *Session) wrap(in *script.Shell, source string, state script.State) (code, value string) {
	const evaluate = `builtin eval "$__nacre_script"`
	keepLast := "\n" + `__nacre_note_last $? "$_"`
	if strings.HasSuffix(strings.TrimSuffix(source, "\n"), `\`) { // it would be read as a continuation
		keepLast = ""
	}
	needs := in.Needs(source, state)
	kept := in.KeepState(source, s.stateFile(), needs.Definitions+" >| "+script.Quote(in.Name, s.definitionsFile()))
	switch {
	case in.Name != s.Name():
		return s.quote(in.Path) + ` -c "$__nacre_script"; __nacre_carry $status`, kept
	case in.Name == "fish":
		return source, ""
	case needs.Subshell, s.mayCallUsersExit(source):
		return "(" + evaluate + "); __nacre_carry $?", kept
	case needs.ReadsFiles: // in a condition, a "set -e" in such a file has no effect
		return evaluate + " && builtin true", source + keepLast
	}
	return evaluate, source + keepLast
}

// mayCallUsersExit reports whether source may call an exit that the user has defined, for which the hooks
// cannot stand in.
func (s *Session) mayCallUsersExit(source string) bool {
	return strings.Contains(source, "exit") && s.Customisations().Define("exit").Exists()
}

// carryBack gives the shell the folder, variables and definitions that a subshell ended with.
func (s *Session) carryBack(before script.State) {
	if changes := script.LoadState(s.stateFile()).Since(before, s.Name()); len(changes) > 0 {
		s.request(strings.Join(changes, "; "))
	}
	if info, err := os.Stat(s.definitionsFile()); err == nil && info.Size() > 0 {
		s.request("builtin source " + s.quote(s.definitionsFile()))
	}
	s.removeState()
}
