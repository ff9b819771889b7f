package gate

import (
	"context"
	"crypto/sha256"
	"io"
	"time"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/sh/script"
)

// Task is what the gates of one task share. Each of its checkpoints is a step that its ID undoes.
type Task struct {
	// ID is "" if nothing is stored.
	ID string
	// Project is "" in a folder that is none, such as the home folder.
	Project string
	// Undo is nil if nothing is stored.
	Undo *checkpoint.Store
	// Questions counts those that were put to the user, or would have been if they could be asked.
	Questions int
	// Bounded is set once the model may look for itself. A command that reads the user's files outside the
	// project then takes their approval.
	Bounded bool

	start change.Places
	own   []string
	// granted holds the paths that the user has named or approved, and those that the task made.
	granted []string
	// seen holds a digest of each file as the model last knew it, by its path with links followed.
	seen map[string][sha256.Size]byte
}

// ForTask returns a gate for the steps of a task. id is that of a task which is being continued, or "".
func (g *Gate) ForTask(id string) (*Gate, *Task) {
	task := &Task{Project: projectAt(g.places), start: g.places, seen: map[string][sha256.Size]byte{}}
	for _, path := range g.options.OwnPaths {
		if path = followed(path); !change.Within(g.places.Dir, path) {
			task.own = append(task.own, path)
		}
	}
	scoped := *g
	scoped.task = task
	scoped.user = taskUser{g.user, task}
	if g.options.Undo != nil {
		task.ID = id
		if id == "" {
			task.ID = g.options.Undo.NewTaskID()
		}
		task.Undo = new(*g.options.Undo)
		task.Undo.Task = task.ID
		scoped.options.Undo = task.Undo
	}
	return &scoped, task
}

// isBounded is false for nil.
func (t *Task) isBounded() bool { return t != nil && t.Bounded }

// Hides reports whether path is one of nacre's own, which no search or listing may show.
func (t *Task) Hides(path string) bool { return change.Within(path, t.own...) }

// Sharing returns a gate that lets each command's output go to the model, or only after the answer Tell.
func (g *Gate) Sharing(shares bool) *Gate {
	changed := *g
	changed.policy.SharesOutput = shares
	return &changed
}

// Moved returns the gate for the workspace that the last command left.
func (g *Gate) Moved() *Gate { return g.runner.after(g) }

// Places returns where the gate stands, by which paths are named.
func (g *Gate) Places() change.Places { return g.places }

// taskUser keeps a task's account of what its user is asked and allows.
type taskUser struct {
	User
	task *Task
}

func (u taskUser) Approve(ctx context.Context, question Question) (Answer, error) {
	u.task.Questions++
	answer, err := u.User.Approve(ctx, question)
	if err == nil && (answer.Decision == Run || answer.Decision == Tell) {
		for _, index := range answer.Chosen {
			u.task.grantReads(question.Assessments[index])
		}
	}
	return answer, err
}

func (u taskUser) ApproveUnprotected(ctx context.Context, shortfall Shortfall) (bool, error) {
	u.task.Questions++
	return u.User.ApproveUnprotected(ctx, shortfall)
}

// Protected lets the task read what the action is about to create, such as a log in the temporary folder.
func (u taskUser) Protected(protection *Protection) {
	if protection.Shortfall == NoShortfall { // or the user may yet back out
		u.task.granted = append(u.task.granted, protection.creates()...)
	}
	u.User.Protected(protection)
}

// Vet returns why a model's command cannot be run as it is, or else whether it only looks, which is for [Gate.Look].
func (g *Gate) Vet(ctx context.Context, command Command, given string) (blocked string, looks bool) {
	assessed := g.assessCommand(command, g.judge.Foresee)
	if cut := g.options.Masker.Damaged(command.Source); cut != "" {
		return "it has a placeholder that was cut short, " + cut, false
	}
	g.inspect(ctx, &assessed, given)
	report := g.shell.Inspect(ctx, command.String())
	needsOwnShell := (report.ChangesShell || report.ReadsHistory) && g.runner.reachesShell()
	looks = assessed.onlyLooks() && !needsOwnShell
	if looks && g.runner.reachesShell() { // a quiet look goes without the user's aliases
		quiet := g.quiet()
		looks = quiet.assessCommand(command, quiet.judge.Foresee).onlyLooks()
	}
	return assessed.Blocked, looks
}

func (a Assessment) onlyLooks() bool { return a.Risk.Level == risk.ReadOnly && a.Safe() }

// Look runs a command that only looks, without a question. A quiet one has no terminal and no input, shows
// nothing, and is stopped at the timeout. Should the command turn out to do more, it is offered as usual.
func (g *Gate) Look(ctx context.Context, command Command, given string, quiet bool) (Outcome, error) {
	looker := *g
	if quiet {
		looker = *g.quiet()
	}
	looker.user = onlooker{g.user, quiet}
	assessed := looker.assessCommand(command, looker.judge.Foresee)
	if !assessed.onlyLooks() {
		return g.Decide(ctx, Offer{Actions: []Action{command}, Given: given})
	}
	g.record(autoRun, command.String())
	outcome, _, err := looker.carryOut(ctx, assessed, &Protection{Assessment: assessed})
	return outcome, err
}

// quiet returns the gate for looks that show nothing, which keeps the timeout of g.
func (g *Gate) quiet() *Gate {
	const patience = 2 * time.Minute
	child := Child{Stdout: io.Discard, Stderr: io.Discard, Timeout: patience}
	if usual, isChild := g.runner.(childRunner); isChild {
		child.Timeout = usual.Timeout
		if usual.Looks != nil {
			child.Stdout = usual.Looks
			child.Lost = usual.Lost
		}
	}
	quiet := g.at(g.workspace, script.Customisations{})
	quiet.runner = childRunner{child}
	return quiet
}

// onlooker hears of the end of a look only if its output was shown and it did not succeed.
type onlooker struct {
	User
	quiet bool
}

func (o onlooker) Finished(result Result) {
	if !o.quiet && result.Outcome.Status != 0 {
		o.User.Finished(result)
	}
}
