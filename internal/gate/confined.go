package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/confine"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk"
	"nacre/internal/secret"
	"nacre/internal/sh/proc"
)

// Confining is what it takes to run a command confined.
type Confining struct {
	Ability func() confine.Ability
	// Folder is for the caches of confined commands.
	Folder string
	// Child connects a confined command that would otherwise have run in the user's own shell.
	Child func() Child
}

// Leave is what a confined command may do besides changing the project.
type Leave struct {
	Network bool
	Folders []string // to write in
	// Variables holds the names of secrets that stay in its environment.
	Variables []string
}

// confinement is how one command is to be confined.
type confinement struct {
	rules   confine.Rules
	ability confine.Ability
	// withheld names the variables that it does not get.
	withheld []string
}

func (g *Gate) findObstacle() error {
	if _, err := confine.Project(g.places, g.ownPaths()); err != nil {
		return err
	}
	return g.machineObstacle()
}

func (g *Gate) machineObstacle() error {
	switch confining := g.options.Confining; {
	case confining == nil:
		return errors.New("it is not set up")
	case g.options.Undo == nil:
		return errors.New("--no-save keeps no journal")
	case !confining.Ability().Confines():
		return errors.New(confining.Ability().Obstacle)
	}
	return nil
}

func (g *Gate) ownPaths() (paths []string) {
	for _, path := range g.options.OwnPaths {
		paths = append(paths, followed(path))
	}
	return paths
}

// weighUnasked says of an unknown command how it could run unasked: because it is allowed, or confined.
func (g *Gate) weighUnasked(assessed *Assessment) {
	assessed.Allowed = g.isAllowed(*assessed)
	g.weighConfinement(assessed)
}

func (g *Gate) weighConfinement(assessed *Assessment) {
	command, isCommand := assessed.Action.(Command)
	isCandidate := isCommand && !command.Unconfined && assessed.Risk.Level == risk.Unknown
	if !isCandidate || g.options.Confining == nil {
		return
	}
	if err := g.obstacle(); err != nil {
		assessed.Unconfinable = err.Error()
	} else {
		assessed.Confinable = true
	}
}

// RunConfined runs a command that the user wrote, and has asked to have confined.
func (g *Gate) RunConfined(ctx context.Context, command Command, leave Leave) (Outcome, error) {
	assessed := Assessment{Action: command, Places: g.places, gate: g, source: command.String()}
	outcome, _, err := g.runConfined(ctx, assessed, leave, true)
	return outcome, err
}

// runConfined also returns the gate for whatever follows. own is as in Protection.
func (g *Gate) runConfined(ctx context.Context, assessed Assessment, leave Leave, own bool) (Outcome, *Gate, error) {
	var err error
	if assessed.confinement, err = g.planConfinement(leave); err != nil {
		return Outcome{}, g, err
	}
	protection, err := g.protectConfined(ctx, assessed)
	if err != nil {
		return Outcome{}, g, err
	}
	protection.Own = own
	if accepted, err := g.accept(ctx, protection); !accepted {
		return Outcome{Decision: Decline, Command: assessed.Action.String()}, g, err
	}
	return g.carryOut(ctx, assessed, protection)
}

func errUnconfinable(why error) error {
	return errUnconfinableWith(why, hint.Format("%s says what this machine gives", hint.Diagnose{}))
}

func errUnconfinableWith(why error, advice hint.Hint) error {
	return problem.With(fmt.Errorf("not run, since it cannot be confined: %w", why), advice, problem.StatusNotRun)
}

func (g *Gate) planConfinement(leave Leave) (*confinement, error) {
	if err := g.machineObstacle(); err != nil {
		return nil, errUnconfinable(err)
	}
	own := g.ownPaths()
	writable, err := confine.Project(g.places, own)
	if err != nil && len(leave.Folders) == 0 {
		return nil, errUnconfinableWith(err, hint.Text("cd to a project, or name a folder with --write"))
	}
	for _, folder := range leave.Folders {
		folder = followed(g.absolute(folder))
		if err := confine.CheckWritable(folder, own); err != nil {
			return nil, problem.Usage("--write: "+err.Error(), "name a folder of your own that exists")
		}
		writable = append(writable, folder)
	}
	holdsSecret := func(line string) bool { return secret.IsIn(line) || g.options.Masker.MaskKnown(line) != line }
	c := &confinement{ability: g.options.Confining.Ability(), rules: confine.Rules{
		Places: g.places, Writable: writable, Network: leave.Network,
		Own: own, Folder: g.options.Confining.Folder, HoldsSecret: holdsSecret,
	}}
	if g.task != nil {
		c.rules.Readable = g.task.readable()
	}
	for _, entry := range g.workspace.Variables() {
		switch name, _, _ := strings.Cut(entry, "="); {
		case slices.Contains(leave.Variables, name) || !g.options.Masker.IsSecretVariable(entry):
			c.rules.Environ = append(c.rules.Environ, entry)
		case strings.HasPrefix(name, "GIT_CONFIG_VALUE_"): // git refuses to start without it
			c.rules.Environ = append(c.rules.Environ, name+"=")
		default:
			c.withheld = append(c.withheld, name)
		}
	}
	return c, nil
}

// protectConfined takes a snapshot of all that may be written to, unless there will be a journal.
func (g *Gate) protectConfined(ctx context.Context, assessed Assessment) (*Protection, error) {
	if !assessed.confinement.ability.Supervised {
		assessed.Risk = risk.Assessment{Level: risk.Unknown, Watch: assessed.confinement.rules.Writable}
		protection, err := g.takeCheckpoint(ctx, assessed)
		if err == nil && !protection.Coverage.Complete() {
			protection.Shortfall = NotAllCovered
		}
		if err == nil {
			g.user.Protected(protection)
		}
		return protection, err
	}
	return &Protection{Assessment: assessed}, nil
}

// startJournal is called while the command's process is being made, so that the two take no longer than one.
func (p *Protection) startJournal(ctx context.Context) (confine.Journal, error) {
	g := p.gate
	journal, err := g.options.Undo.StartJournal(ctx, checkpoint.Request{
		Command: g.options.Masker.Mask(p.Action.String()), Dir: g.places.Dir, Project: repo.Project(g.places),
		Scope: p.scope(),
	})
	if err != nil {
		return nil, err
	}
	p.journal = journal
	p.checkpoint = journal.Checkpoint
	return journal, nil
}

// startConfined runs the command in a process of its own, even for the user's running shell. Nothing that it
// does to its shell is passed on, since that would be a way out.
func (g *Gate) startConfined(ctx context.Context, assessed Assessment, protection *Protection) (ending, error) {
	c := assessed.confinement
	argv := g.shell.BareArgv(g.withDefinitions(assessed.source))
	if command := assessed.Action.(Command); command.Words != nil {
		argv = command.argv()
	}
	rules := c.rules
	if self, err := os.Executable(); err == nil { // a script may call it, and should hear why that cannot work
		rules.Readable = append(slices.Clone(rules.Readable), self, filepath.Clean(g.shell.Path))
	}
	run, err := confine.Prepare(rules, c.ability, func() (confine.Journal, error) {
		return protection.startJournal(ctx)
	})
	if err != nil {
		return ending{}, errUnconfinable(err)
	}
	child, isChild := g.runner.(childRunner)
	if !isChild {
		child = childRunner{g.options.Confining.Child()}
	}
	process := child.process(g.workspace)
	process.Confinement = run
	result, startErr := process.Run(ctx, argv)
	refusals, err := run.End(result.Status)
	if protection.journal != nil {
		protection.journal.Close()
	}
	if err := cmp.Or(startErr, err); err != nil {
		return ending{}, errUnconfinable(err)
	}
	isNotInName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, name := range c.withheld {
		if slices.Contains(strings.FieldsFunc(assessed.source, isNotInName), name) {
			refusals = append(refusals, confine.Refusal{Want: confine.Variable, Detail: name})
		}
	}
	return ending{result, refusals}, nil
}

// ending is how an action ended.
type ending struct {
	proc.Result
	refusals []confine.Refusal
}

func (g *Gate) describeRefusals(refusals []confine.Refusal) (described []string) {
	for _, refusal := range refusals {
		described = append(described, g.options.Masker.Outgoing(refusal.Describe(g.places)))
	}
	return described
}

// runUnread runs an unknown command that nobody has read. If it is refused something, the user may have it
// undone and run free.
func (g *Gate) runUnread(ctx context.Context, assessed Assessment, offer Offer) (Outcome, *Gate, error) {
	outcome, next, err := g.runConfined(ctx, assessed, Leave{}, false)
	if err != nil || len(outcome.Refusals) == 0 || outcome.Interrupted || !g.policy.isAttended() {
		return outcome, next, err
	}
	question := Question{Assessments: []Assessment{assessed}, AfterRefusal: true, OffersAlways: g.canAllow(assessed)}
	answer, err := g.user.Approve(ctx, question)
	if err != nil || len(answer.Chosen) == 0 || (answer.Decision != Run && answer.Decision != Always) {
		return outcome, next, err
	}
	for _, id := range outcome.Checkpoints {
		if err := g.takeBack(ctx, id); err != nil {
			return outcome, next, problem.WithHint(fmt.Errorf("not run again: %w", err), "see `nacre undo "+id+"`")
		}
	}
	if answer.Decision == Always {
		g.allow(assessed)
	}
	// No coverage was shown, so any gap in it is asked about.
	free := g.assessCommand(assessed.Action.(Command), g.judge.Assess)
	if free.Risk.Level > risk.Unknown {
		return g.decide(ctx, offer, true)
	}
	g.record(Run, free.Action.String())
	return g.runApproved(ctx, free)
}

// takeBack undoes a command wholly, or not at all.
func (g *Gate) takeBack(ctx context.Context, id string) error {
	plan, err := g.options.Undo.Plan(ctx, id)
	if err != nil {
		return err
	}
	for _, step := range plan.Steps {
		if why := step.Conflict + step.Unsaved; why != "" {
			return fmt.Errorf("%s cannot be put back: %s", g.places.Name(step.Path), why)
		}
	}
	result, err := plan.Apply(ctx, nil)
	if err == nil && len(result.Left) > 0 {
		err = fmt.Errorf("%s could not be put back", g.places.Name(result.Left[0].Path))
	}
	return err
}
