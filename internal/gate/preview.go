package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/gate/sandbox"
	"nacre/internal/sh/script"
)

// Preview tries a command in a sandbox, and keeps nothing of it. The error is only for there being no trial.
func (a Assessment) Preview(ctx context.Context) (sandbox.Report, error) {
	report, err := a.try(ctx)
	switch {
	case err != nil:
		return report, problem.WithStatus(fmt.Errorf("not previewed: %w", err), problem.StatusNotRun)
	case !report.Conclusive:
		return report, nil
	// A command may hide the failures that would have given these away.
	case a.Risk.Networked:
		report.Reason = "it uses the network, which a preview does not have"
	case a.Risk.Lasting:
		report.Reason = "it acts on more than files, which a preview cannot try"
	case a.Risk.TakesInput:
		report.Reason = "it reads standard input, which a preview does not have"
	default:
		return report, nil
	}
	report.Conclusive = false
	return report, nil
}

func (a Assessment) try(ctx context.Context) (sandbox.Report, error) {
	if a.Blocked != "" {
		return sandbox.Report{}, errors.New(a.Blocked)
	}
	if _, isCommand := a.Action.(Command); !isCommand {
		return sandbox.Report{}, errors.New("an edit does just what its diff shows")
	}
	g := a.gate
	defer g.user.Working(Previewing, nil)()
	trial := sandbox.Trial{
		Argv: g.shell.Argv(g.withDefinitions(a.source)), Env: g.workspace.Variables(), Dir: g.workspace.Dir,
		Limits:   g.options.PreviewLimits,
		Writable: slices.Concat([]string{g.places.Home, g.workspace.TempDir()}, a.Risk.Watch, a.Risk.Shallow),
	}
	for _, target := range a.Risk.Targets {
		parent := filepath.Dir(target.Path)
		if !change.Within(parent, trial.Writable...) && !change.Within(parent, g.places.Dir) {
			trial.Writable = append(trial.Writable, parent)
		}
	}
	if slices.ContainsFunc(a.Risk.Targets, func(target change.Target) bool { return target.Fate == change.MovedAway }) {
		trial.Writable = append(trial.Writable, folderAbove(a.Risk.Targets))
	}
	return trial.Run(ctx)
}

// folderAbove returns the nearest folder that holds all of targets, or "" if that is the root. A rename is
// only possible within one overlay.
func folderAbove(targets []change.Target) string {
	folder := filepath.Dir(targets[0].Path)
	for _, target := range targets {
		for !change.Within(filepath.Dir(target.Path), folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	if folder == filepath.Dir(folder) {
		return ""
	}
	return folder
}

// withDefinitions returns source for a new shell, with the running shell's aliases and functions that it uses.
func (g *Gate) withDefinitions(source string) string {
	define := g.judge.Customisations.Define
	if define == nil {
		return source
	}
	used := map[string]string{}
	judge := *g.judge
	judge.Customisations.Define = func(name string) script.Definition {
		definition := define(name)
		if definition.Exists() {
			used[name] = definition.Recreate(g.shell.Name, name)
		}
		return definition
	}
	judge.Foresee(source)
	if len(used) == 0 {
		return source
	}
	// An alias takes effect only in what is parsed after it.
	return strings.Join(slices.Sorted(maps.Values(used)), "") + "eval " + script.Quote(g.shell.Name, source)
}
