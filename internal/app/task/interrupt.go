package task

import (
	"context"
	"errors"
	"sync"

	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/term"
)

// interrupts has Ctrl-C end the stretch of the task that is under way, and a second one the task.
type interrupts struct {
	task context.Context
	stop func()

	mu         sync.Mutex
	stretch    context.Context
	endStretch context.CancelCauseFunc
}

func watchInterrupts(ctx context.Context) *interrupts {
	task, endTask := context.WithCancelCause(ctx)
	watch := &interrupts{task: task}
	watch.next()
	stopWatching := term.OnInterrupt(func() {
		watch.mu.Lock()
		defer watch.mu.Unlock()
		if watch.stretch.Err() != nil {
			endTask(problem.Exit(problem.StatusInterrupted))
		}
		watch.endStretch(problem.Exit(problem.StatusInterrupted))
	})
	watch.stop = func() {
		stopWatching()
		endTask(nil)
	}
	return watch
}

// next begins a stretch.
func (i *interrupts) next() context.Context {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.stretch, i.endStretch = context.WithCancelCause(i.task)
	return i.stretch
}

// maySteer reports whether the loop ended with a Ctrl-C after which the user can say what to do instead. That
// takes a task that has begun and could go on, outside a pipeline, whose other programs the same key has ended.
func (r *run) maySteer(err error) bool {
	_, isFinal := errors.AsType[ended](err)
	goesOn := r.hasTools() && (r.Summarize || r.proposer.Steps.Called)
	interrupted := problem.Status(err) == problem.StatusInterrupted && !isFinal
	isAttended := r.streams.Terminal() != nil && r.streams.Out.IsTerminal()
	return interrupted && goesOn && len(r.report.Steps) > 0 && isAttended
}

// askInstead returns "" or an error if the user wants the task to end.
func (r *run) askInstead(ctx context.Context) (string, error) {
	terminal := r.streams.Terminal()
	terminal.EndLine()
	terminal.Paragraph(term.Dim.Text("Say what to do instead. Ctrl-C again, or Enter, ends the task."))
	return terminal.Edit(ctx, "instead › ", "")
}

// steered returns how to ask for the step that follows the user's words.
func (r *run) steered(instead string) asker {
	r.Agent.Record.Write(session.Entry{Type: session.Decision, Decision: "steer", Text: instead})
	r.gate.Grant(instead)
	r.failures = nil
	said := message.FromUser("The user has stopped you, and says: " + instead)
	said.Typed = instead
	return r.after(said)
}
