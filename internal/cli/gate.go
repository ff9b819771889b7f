package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"nacre/internal/app/approval"
	"nacre/internal/app/undo"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/confine"
	"nacre/internal/gate/sandbox"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/term"
)

// inherited returns the folder and the environment that nacre was started with, and no shell. It leaves
// out what the function from `nacre init` sets, which is no business of the commands that nacre runs.
func (a *app) inherited() host.Workspace {
	workspace := host.Workspace{Environ: a.environ}
	return workspace.Without("NACRE_CALLER", "NACRE_RETURN", "NACRE_PROMPT", "NACRE_HISTORY", "NACRE_LAST_STATUS")
}

// workspace returns inherited with its folder named, and with the user's shell.
func (a *app) workspace() (host.Workspace, error) {
	env := a.config.Env
	workspace := a.inherited()
	var err error
	workspace.Shell, err = host.FindShell(cmp.Or(env.Get("NACRE_CALLER"), a.config.Shell), env.Get("SHELL"))
	if err != nil {
		return workspace, err
	}
	if workspace.Dir, err = os.Getwd(); err != nil {
		err = problem.WithHint(fmt.Errorf("finding the working directory: %w", err), "cd to a folder that exists")
	}
	return workspace, err
}

// dialogue returns a gate, with its dialogue, that runs commands here in a new instance of the user's shell.
func (a *app) dialogue(record *session.Writer, child gate.Child) (*approval.Dialogue, error) {
	workspace, err := a.workspace()
	if err != nil {
		return nil, err
	}
	if a.config.Env.Get("NACRE_CALLER") != "" {
		child.ReturnFile = a.config.Env.Get("NACRE_RETURN")
		child.Prompt = host.Workspace{Environ: a.environ}.Getenv("NACRE_PROMPT")
	}
	return approval.New(a.streams, a.gateOptions(record), workspace, child), nil
}

func (a *app) gateOptions(record *session.Writer) gate.Options {
	preview := a.config.Preview
	options := gate.Options{
		Masker: a.masker, Record: record, OwnPaths: a.config.Paths.Own(),
		OutputLimit: int(a.config.Limits.OutputChars), AutoRun: &a.autoRun,
		PreviewLimits: sandbox.Limits{
			Time: preview.Seconds.Seconds(), Disk: preview.DiskMB.Megabytes(),
			Memory: preview.MemoryMB.Megabytes(), Processes: int(preview.Processes),
		},
	}
	folder := a.config.Paths.Confined()
	options.Allowed = a.allowed()
	options.Confining = &gate.Confining{
		Ability: sync.OnceValue(func() confine.Ability { return confine.Available(folder) }),
		Folder:  folder, Child: func() gate.Child { return a.child(count{}) },
	}
	for _, words := range a.config.Allow {
		options.Allow = append(options.Allow, words)
	}
	if !a.config.NoSave {
		options.Undo = new(a.checkpoints())
	}
	return options
}

func (a *app) checkpoints() checkpoint.Store {
	settings, paths := a.config.Undo, a.config.Paths
	return checkpoint.Store{
		Folder: paths.Undo(), Home: a.config.Env.Home(), Exclude: []string{paths.State, paths.Cache},
		Budget: checkpoint.Budget{
			Files: int(settings.CheckpointFiles), Bytes: settings.CheckpointMB.Megabytes(),
			Time: settings.CheckpointSeconds.Seconds(),
		},
		MaxBytes: settings.StoreMB.Megabytes(), Lifetime: cmp.Or(settings.Days, math.MaxUint32).Days(),
		Progress: &checkpoint.Progress{},
		Evicting: func(record checkpoint.Record) { a.streams.Notice(undo.Evicted(record)) },
	}
}

// child connects a command to nacre's streams. It is stopped at a timeout that the user chose. The default
// one only reminds somebody who is watching, because killing a long upgrade does harm.
func (a *app) child(timeout count) gate.Child {
	if setting := a.config.Do.Timeout; setting != nil {
		timeout = count{timeout.or(*setting), true}
	}
	child := gate.Child{Timeout: timeout.or(config.DefaultTimeout).Seconds(), Lost: a.streams.Out.Lost}
	terminal := a.streams.Terminal()
	if terminal != nil {
		child.Terminal = terminal
	}
	if terminal != nil && !timeout.given {
		child.Remind = func() {
			terminal.Line(term.Dim.Text(fmt.Sprintf("nacre: still running after %v; Ctrl-C stops it", child.Timeout)))
		}
	}
	direct := func(out *term.Output) io.Writer {
		if terminal != nil && out.IsTerminal() {
			return nil
		}
		return out.Unfiltered()
	}
	child.Stdout = direct(a.streams.Out)
	child.Stderr = direct(a.streams.Err)
	return child
}
