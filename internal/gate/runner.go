package gate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/sh/host"
	"nacre/internal/sh/proc"
	"nacre/internal/sh/script"
)

// runner starts approved commands. It is private, so that no front end can run one round the gate.
type runner interface {
	run(ctx context.Context, shell *script.Shell, approved Assessment) (proc.Result, error)
	// after returns the gate for the workspace that the last command left.
	after(*Gate) *Gate
	// reachesShell reports whether a cd or an export lasts in the user's shell.
	reachesShell() bool
	// lostOutput returns an error if the output of the last command, which ended with status, went nowhere.
	lostOutput(status int) error
}

// Child says how a command in a new instance of the shell is connected. It cannot start one.
type Child struct {
	// Terminal, Stdin, Stdout, Stderr, Timeout and Remind are as in [proc.Runner].
	Terminal       proc.Terminal
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Timeout        time.Duration
	Remind         func()
	// Lost, if it is set, returns the error that kept output from its destination.
	Lost func() error
	// Looks, if it is set, gets the standard output of a quiet [Gate.Look].
	Looks io.Writer
	// ReturnFile, if it is set, is read as commands by the shell that started nacre, once nacre has exited.
	ReturnFile string
	// Prompt is that shell's PS1.
	Prompt string
}

type childRunner struct{ Child }

func (childRunner) after(g *Gate) *Gate { return g }

func (c childRunner) reachesShell() bool { return c.ReturnFile != "" }

func (c childRunner) process(workspace host.Workspace) proc.Runner {
	return proc.Runner{
		Dir: workspace.StartDir(), Environ: workspace.Environ,
		Terminal: c.Terminal, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, Timeout: c.Timeout, Remind: c.Remind,
	}
}

func (c childRunner) run(ctx context.Context, shell *script.Shell, approved Assessment) (proc.Result, error) {
	process := c.process(shell.Workspace)
	switch command := approved.Action.(Command); {
	case command.Words != nil && !approved.HasSecrets: // a secret is put into the source
		return process.Run(ctx, command.argv())
	case c.ReturnFile == "":
		return process.Run(ctx, shell.Argv(approved.source))
	default:
		return c.runForCaller(ctx, process, shell, approved)
	}
}

// runForCaller runs a command, and passes its effects on to the shell that started nacre.
func (c childRunner) runForCaller(
	ctx context.Context, process proc.Runner, shell *script.Shell, approved Assessment,
) (proc.Result, error) {
	before, after := c.ReturnFile+".before", c.ReturnFile+".after"
	definitions := c.ReturnFile + ".definitions"
	for _, path := range []string{before, after, definitions} {
		defer func() { _ = os.Remove(path) }()
		if err := store.Replace(path, nil); err != nil { // so that it is private
			return proc.Result{}, fmt.Errorf("preparing to change your shell: %w", err)
		}
	}
	// What the shell's own start-up files set is no effect of the command.
	prepare, keep := shell.KeepDefinitions(approved.source, c.Prompt, definitions)
	source := prepare + shell.SaveState(before) + "; " + shell.KeepState(approved.source, after, keep)
	result, err := process.Run(ctx, shell.Argv(source))
	if err != nil {
		return result, err
	}
	commands := script.LoadState(after).Since(script.LoadState(before), shell.Name)
	defined, _ := os.ReadFile(definitions) // a script that replaced its shell has left none
	commands = append(commands, string(defined), "__nacre_remember "+script.Quote(shell.Name, approved.Action.String()))
	if err := appendLines(c.ReturnFile, commands); err != nil {
		return result, fmt.Errorf("the command ended with status %d, but your shell cannot be told of it: %w",
			result.Status, err)
	}
	return result, nil
}

func appendLines(path string, lines []string) error {
	file, err := store.Append(path)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(lines, "\n") + "\n")
	return cmp.Or(err, file.Close())
}

// lostOutput is needed because the command wrote to nacre's pipe without error, and so cannot tell.
func (c childRunner) lostOutput(status int) error {
	if c.Lost == nil || c.Lost() == nil {
		return nil
	}
	err := fmt.Errorf("the command ran and ended with status %d, but its output was lost: %w", status, c.Lost())
	return problem.WithHint(err, "check where the output is redirected to")
}

// LiveShell is the user's own running shell.
type LiveShell interface {
	// Name is the shell's, such as "zsh".
	Name() string
	Workspace() (host.Workspace, error)
	Customisations() script.Customisations
	// RunApproved runs source, which is written for shell. shown is the same without its secrets.
	RunApproved(ctx context.Context, shell *script.Shell, source, shown string) (proc.Result, error)
}

type liveRunner struct{ shell LiveShell }

func (l liveRunner) run(ctx context.Context, shell *script.Shell, approved Assessment) (proc.Result, error) {
	return l.shell.RunApproved(ctx, shell, approved.source, approved.Action.String())
}

func (liveRunner) reachesShell() bool { return true }

func (liveRunner) lostOutput(int) error { return nil }

func (l liveRunner) after(g *Gate) *Gate {
	workspace, err := l.shell.Workspace()
	if err != nil { // with nothing known, nothing is vouched for
		unknown := func(string) script.Definition { return script.Definition{Unknown: true} }
		return g.at(g.workspace, script.Customisations{Define: unknown})
	}
	HoldSecrets(g.options.Masker, workspace)
	workspace.Shell = g.workspace.Shell
	return g.at(workspace, l.customisations(workspace))
}

// customisations returns none for source that is written for another shell, since a new instance runs that.
func (l liveRunner) customisations(workspace host.Workspace) script.Customisations {
	if workspace.Shell.Name != l.shell.Name() {
		return script.Customisations{}
	}
	return l.shell.Customisations()
}
