// Package gate is the one way to change the machine. It assesses an action, gets approval for it,
// takes a checkpoint, and does exactly what was approved. An action is a [Command] or an [Edit].
//
// The gate decides and runs, and does not talk: it returns values, and whatever must be shown or asked
// on the way goes to the [User] that it is given.
//
//   - [Gate.Assess] says what an action would do, and [Assessment.Preview] tries it in a sandbox.
//   - [Gate.Decide] puts an offer to the user, and carries out what they approve.
//   - [Gate.RunOwn] and [Gate.RunConfined] run a command that the user wrote.
//   - [Gate.Protect] takes a checkpoint for a line that the user has typed in their own shell.
package gate

import (
	"strings"
	"sync"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/gate/sandbox"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
)

// Options is what the gates of one run of nacre share, whatever their workspace.
type Options struct {
	Masker *secret.Masker
	Record *session.Writer
	// Undo is nil if nothing may be stored.
	Undo *checkpoint.Store
	// OwnPaths is nacre's own files and folders, and Allow the first words of commands that the user vouches for.
	OwnPaths []string
	Allow    [][]string

	Allowed Allowed
	// Confining is nil if no command is to be confined.
	Confining *Confining

	PreviewLimits sandbox.Limits
	// OutputLimit is the most characters of a command's output that an Outcome holds.
	OutputLimit int
	// AutoRun says whether an action is carried out without a question if its level allows. The answer
	// Auto sets it, for every gate that shares it.
	AutoRun *bool
}

// Policy is how the rules differ between front ends. The zero value is the strictest.
type Policy struct {
	// EnterApproves lets a bare Enter approve an action that is safe.
	EnterApproves bool
	// SharesOutput lets a command's output go to the model. Otherwise that takes the answer Tell.
	SharesOutput bool
	// Attended reports whether there is somebody to ask. It may be nil.
	Attended func() bool
}

func (p Policy) isAttended() bool { return p.Attended != nil && p.Attended() }

// Gate stands before one workspace. It does not change once it is made: where a command moves the
// user's shell, what follows gets another gate.
type Gate struct {
	options Options
	policy  Policy
	user    User
	runner  runner
	task    *Task // nil unless the gate is a task's

	workspace host.Workspace
	places    change.Places
	shell     *script.Shell
	judge     *risk.Judge
	// obstacle returns why no command can be confined here, or nil.
	obstacle func() error
}

// New returns a gate that runs each command in a new instance of the workspace's shell.
func New(options Options, policy Policy, user User, workspace host.Workspace, child Child) *Gate {
	base := Gate{options: options, policy: policy, user: user, runner: childRunner{child}}
	return base.at(workspace, script.Customisations{})
}

// InShell returns a gate that runs commands in the user's own running shell. They are written for the
// workspace's shell, which may be another.
func InShell(options Options, policy Policy, user User, workspace host.Workspace, shell LiveShell) *Gate {
	runner := liveRunner{shell}
	base := Gate{options: options, policy: policy, user: user, runner: runner}
	return base.at(workspace, runner.customisations(workspace))
}

// at returns a copy of the gate that stands before workspace.
func (g *Gate) at(workspace host.Workspace, customisations script.Customisations) *Gate {
	moved := *g
	moved.workspace = workspace
	moved.places = change.PlacesAt(workspace.Dir, workspace.Home())
	moved.shell = &script.Shell{Shell: workspace.Shell, Workspace: workspace}
	if customisations.Define != nil {
		moved.shell.Defines = func(name string) bool { return customisations.Define(name).Exists() }
	}
	moved.judge = &risk.Judge{
		Shell: workspace.Shell.Name, Dir: workspace.Dir, Getenv: workspace.LookupEnv,
		Own: g.options.OwnPaths, Allow: g.options.Allow, Customisations: customisations,
	}
	moved.obstacle = sync.OnceValue(moved.findObstacle)
	return &moved
}

// HoldSecrets has the masker hide the values of the workspace's secret variables.
func HoldSecrets(masker *secret.Masker, workspace host.Workspace) {
	for _, entry := range workspace.Variables() {
		name, value, _ := strings.Cut(entry, "=")
		masker.HoldVariable(name, value)
	}
}

// Workspace returns where the gate's actions take place.
func (g *Gate) Workspace() host.Workspace { return g.workspace }

// Shell returns the reader of source for the workspace's shell.
func (g *Gate) Shell() *script.Shell { return g.shell }

// AutoRuns reports whether a safe action is carried out without a question.
func (g *Gate) AutoRuns() bool { return *g.options.AutoRun }

func (g *Gate) record(decision Decision, text string) {
	g.options.Record.Write(session.Entry{Type: session.Decision, Decision: string(decision), Command: text})
}
