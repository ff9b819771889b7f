package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"

	"nacre/internal/app/undo"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/gate/sandbox"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/sh/proc"
	"nacre/internal/sh/script"
	"nacre/internal/term"
)

// gate returns one that runs commands in a new instance of the user's shell, here.
func (a *app) gate(record *session.Writer, runner proc.Runner) (*gate.Gate, error) {
	env, child := a.config.Env, gate.Child{Runner: runner}
	installed, err := host.FindShell(cmp.Or(env.Get("NACRE_CALLER"), a.config.Shell), env.Get("SHELL"))
	if err != nil {
		return nil, err
	}
	directory, err := os.Getwd()
	if err != nil {
		return nil, problem.WithHint(fmt.Errorf("finding the working directory: %w", err), "cd to a folder that exists")
	}
	// The function from `nacre init` sets these. They are no business of the commands that nacre runs.
	if file := env.Get("NACRE_RETURN"); file != "" && env.Get("NACRE_CALLER") != "" {
		child.Caller = &gate.Caller{Shell: installed.Name, File: file}
	}
	for _, name := range []string{"NACRE_CALLER", "NACRE_RETURN", "NACRE_HISTORY", "NACRE_LAST_STATUS"} {
		_ = os.Unsetenv(name)
	}
	through := a.gateFor(installed, child, record)
	through.MoveTo(script.State{Dir: directory, Environ: a.environ})
	return through, nil
}

// gateFor returns a gate that has yet to be told where it is.
func (a *app) gateFor(installed host.Shell, runner gate.Runner, record *session.Writer) *gate.Gate {
	judge := &risk.Judge{Shell: installed.Name, Own: a.config.Paths.Own()}
	for _, words := range a.config.Allow {
		judge.Allow = append(judge.Allow, words)
	}
	trial := a.config.Preview
	through := &gate.Gate{
		Streams: a.streams, Shell: &script.Shell{Shell: installed}, Runner: runner, Masker: a.masker, Record: record,
		Judge:       judge,
		TrialLimits: sandbox.Limits{Time: trial.Seconds.Seconds(), Disk: trial.DiskMB.Megabytes(), Memory: trial.MemoryMB.Megabytes(), Processes: int(trial.Processes)},
		OutputLimit: int(a.config.Limits.OutputChars), AutoRun: &a.autoRun,
	}
	if !a.config.NoSave {
		through.Undo = new(a.checkpoints())
	}
	return through
}

func (a *app) checkpoints() checkpoint.Store {
	settings, paths := a.config.Undo, a.config.Paths
	return checkpoint.Store{
		Folder: paths.Undo(), Home: a.config.Env.Home(), Exclude: []string{paths.State, paths.Cache},
		Budget:   checkpoint.Budget{Files: int(settings.CheckpointFiles), Bytes: settings.CheckpointMB.Megabytes(), Time: settings.CheckpointSeconds.Seconds()},
		MaxBytes: settings.StoreMB.Megabytes(), Lifetime: cmp.Or(settings.Days, math.MaxUint32).Days(),
		Progress: &checkpoint.Progress{},
		Evicting: func(record checkpoint.Record) { a.streams.Notice(undo.Evicted(record)) },
	}
}

// runner stops a command at a timeout that the user chose. The default one only reminds somebody
// who is watching, because killing a long upgrade does harm.
func (a *app) runner(timeout count) proc.Runner {
	setting := a.config.Do.Timeout
	if setting != nil {
		timeout = count{timeout.or(*setting), true}
	}
	runner := proc.Runner{Timeout: timeout.or(config.DefaultTimeout).Seconds()}
	terminal := a.streams.Terminal()
	if terminal != nil {
		runner.Terminal = terminal
	}
	if terminal != nil && !timeout.given {
		runner.Remind = func() {
			terminal.Line(term.Dim.Text(fmt.Sprintf("nacre: still running after %v; Ctrl-C stops it", runner.Timeout)))
		}
	}
	direct := func(out *term.Output) io.Writer {
		if terminal != nil && out.IsTerminal() {
			return nil
		}
		return out.Unfiltered()
	}
	runner.Stdout, runner.Stderr = direct(a.streams.Out), direct(a.streams.Err)
	return runner
}
