// Package shell is the front end that sits beside the user's own shell: it answers verbs typed at the
// prompt, and offers a fix when a command fails.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/agent/role"
	"nacre/internal/app/display"
	"nacre/internal/app/repair"
	"nacre/internal/app/task"
	"nacre/internal/app/undo"
	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/sh/live"
	"nacre/internal/term"
)

// Wiring is all that the assisted shell is given.
type Wiring struct {
	Start       live.Options // without Verbs
	Streams     *term.Streams
	Display     display.Display
	Masker      *secret.Masker
	Record      *session.Writer
	Attachments attach.Reader
	Roles       role.Library
	Role        string
	Rollback    undo.Rollback
	// Tasks is how ASK() works. Its Consent also says which services may be sent failed commands.
	Tasks     task.Settings
	Fixes     config.Fixes
	Gate      gate.Options
	Connector Connector
	Profiles  host.Profiles
}

// Connector finds the model for a workspace, in which the user may have exported a key or run `nacre setup`.
// The role may name one. It asks nothing and changes nothing, and is called again if it fails.
type Connector interface {
	Connect(context.Context, host.Workspace, role.Role) (*agent.Agent, error)
}

// assistant is what nacre knows of one run of the shell.
type assistant struct {
	Wiring
	session  *live.Session
	terminal *term.Terminal
	lifetime context.Context // for a request that goes on while the user types
	// endDialogue is nil while the shell has the terminal.
	endDialogue atomic.Pointer[context.CancelCauseFunc]

	// lastWorkspace stands in for the shell's while that runs a program, and so cannot be asked.
	lastWorkspace host.Workspace

	history history
	lost    bool // the user has been told so
	model
}

// Run returns when the shell has exited, with its status.
func Run(ctx context.Context, wiring Wiring) error {
	a := &assistant{Wiring: wiring, terminal: wiring.Start.Terminal, lifetime: ctx, model: newModel()}
	var err error
	if a.role, err = a.Roles.Find(a.Role); err != nil {
		return err
	}
	for _, v := range verbs() {
		a.Start.Verbs = append(a.Start.Verbs, v.name)
	}
	if a.Start.Restart == nil { // every terminal need not open with it
		a.say("nacre is assisting your " + a.Start.Workspace.Shell.Name + ". HELP() lists the verbs, and exit leaves.")
	}
	a.lastWorkspace = a.Start.Workspace
	if a.session, err = live.Start(a.Start); err != nil {
		return err
	}
	a.Masker.Hold(a.session.Token)
	defer a.Streams.UseWording(wording)()

	defer term.OnInterrupt(func() {
		if cancel := a.endDialogue.Load(); cancel != nil {
			(*cancel)(problem.Exit(problem.StatusInterrupted))
		} else {
			a.session.Interrupt()
		}
	})()
	for {
		turn, err := a.session.Next(ctx)
		if err != nil {
			a.history.forgetFailure()
			return cmp.Or(context.Cause(ctx), a.session.Close())
		}
		a.handle(ctx, turn)
	}
}

// handle never fails, since nothing that goes wrong here is a reason to lose the shell.
func (a *assistant) handle(ctx context.Context, turn live.Turn) {
	defer func() {
		if fault := recover(); fault != nil {
			a.history.failure = nil
			a.Streams.Report(fmt.Errorf("a fault in nacre, which has not harmed your shell: %v", fault))
		}
	}()
	if turn.Inside != nil {
		ctx, end := a.beginDialogue(ctx)
		defer end()
		a.Streams.Report(a.helpInside(ctx, turn.Inside))
		return
	}
	if turn.Lost && (turn.Verb || !a.lost) {
		a.lost = true
		a.Streams.Report(problem.WithHint(errors.New("the folder of this shell's hooks has been deleted"),
			"for verbs and fixes, exit and run `nacre shell` again"))
	}
	if !turn.Verb {
		if runsNothing(turn.Command) {
			return
		}
		a.history.add(a.outcomeOf(turn))
		a.keepOutput(turn)
	}
	if a.session.Waits() && (turn.Verb || a.offersFixFor(turn)) {
		a.converse(ctx, turn)
	}
}

func (a *assistant) outcomeOf(turn live.Turn) gate.Outcome {
	outcome := gate.Outcome{Command: turn.Command, Status: turn.Status, Interrupted: live.WasStopped(turn.Status)}
	if turn.Status != 0 && turn.Output != nil {
		outcome.Output = turn.Output.Excerpt(a.Gate.OutputLimit, a.Masker.Outgoing)
	}
	return outcome
}

// keepOutput holds what a command that succeeded has printed. It is masked only if a question needs it.
func (a *assistant) keepOutput(turn live.Turn) {
	if turn.Status == 0 && turn.Output != nil && !turn.Output.UsedFullScreen() {
		a.history.output = func() string { return turn.Output.Excerpt(a.Gate.OutputLimit, a.Masker.Outgoing) }
	}
}

// beginDialogue returns a context that Ctrl-C ends, until end is called.
func (a *assistant) beginDialogue(parent context.Context) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancelCause(parent)
	a.endDialogue.Store(&cancel)
	return ctx, func() {
		a.endDialogue.Store(nil)
		cancel(nil)
	}
}

// offersFixFor reports whether the command that has just ended gets a fix unasked.
func (a *assistant) offersFixFor(turn live.Turn) bool {
	failure := a.history.failure
	if failure == nil || a.Fixes != config.FixesAuto || turn.Interactive() {
		return false
	}
	return repair.Worthwhile(*failure) && !isNacresAnswer(*failure)
}

var leadingAssignments = lazy.Regexp(`^(?:\s*\w+=(?:'[^']*'|"[^"]*"|\S)*)+`)

// isNacresAnswer reports whether nacre itself gave the status, as when the user declines or a task fails.
// It has then said all that there is to say.
func isNacresAnswer(failure gate.Outcome) bool {
	words := append(strings.Fields(leadingAssignments().ReplaceAllString(failure.Command, "")), "", "")
	if words[0] != "undo" && filepath.Base(words[0]) != "nacre" {
		return false
	}
	mayBeAnothers := words[1] == "run" || strings.ContainsAny(failure.Command, "|;&\n")
	return failure.Status == problem.StatusNotRun || !mayBeAnothers
}

// converse borrows the terminal to obey a verb, or to offer a fix.
func (a *assistant) converse(ctx context.Context, turn live.Turn) {
	ctx, end := a.beginDialogue(ctx)
	defer end()
	defer a.shareCheckpoints(len(a.history.accepted))
	loan := a.session.Borrow()
	var err error
	if turn.Verb {
		err = a.obey(ctx, turn.Command)
	} else {
		err = a.repair(ctx, afterTyped)
	}
	if !errors.Is(err, term.ErrTypedOn) && !errors.Is(err, live.ErrExited) {
		a.Streams.Report(err)
	}
	if ctx.Err() != nil {
		loan.Typed = nil // as Ctrl-C does to what is typed ahead anywhere
	}
	if turn.Displaced != "" {
		loan.Typed = append([]byte(ansi.BracketedPasteStart+turn.Displaced+ansi.BracketedPasteEnd), loan.Typed...)
	}
}

// runsNothing reports whether a line ends with a status that is not a command's: a comment keeps the
// one before, and exit comes back only to warn of jobs.
func runsNothing(line string) bool {
	line = strings.TrimSpace(line)
	isComment := strings.HasPrefix(line, "#") && !strings.Contains(line, "\n")
	return isComment || line == "exit" || line == "logout"
}

func (a *assistant) say(text string) { a.terminal.Paragraph(term.Dim.Line(text)) }
