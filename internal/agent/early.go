package agent

import (
	"context"
	"fmt"
	"sync"

	"nacre/internal/message"
)

// Early is a turn begun before it is known to be wanted, so that wanting it costs no wait. Nothing
// of it is shown, and its conversation is not changed, until it is attended.
type Early struct {
	target, branch *Conversation
	cancel         func()
	finished       chan struct{}
	answer         Answer
	err            error
	backlog        backlog
}

// Begin starts a turn in the background. The caller must Attend it or Abandon it.
func (a *Agent) Begin(ctx context.Context, conversation *Conversation, input message.Message, options Options) *Early {
	ctx, cancel := context.WithCancel(ctx)
	early := &Early{target: conversation, branch: new(*conversation), cancel: cancel, finished: make(chan struct{})}
	early.backlog.grown = make(chan struct{}, 1)
	go func() {
		defer close(early.finished)
		defer func() {
			if fault := recover(); fault != nil { // nothing else could catch it, and it would end the user's shell
				early.err = fmt.Errorf("a fault in nacre: %v", fault)
			}
		}()
		early.answer, early.err = a.TurnWith(ctx, early.branch, input, &early.backlog, options)
	}()
	return early
}

// Finished is closed when the turn has ended, after which Attend does not wait.
func (e *Early) Finished() <-chan struct{} { return e.finished }

// Attend gives listener all that has happened and then the rest, and returns as Turn does.
func (e *Early) Attend(listener Listener) (Answer, error) {
	defer e.Abandon()
	for running := true; running; {
		select {
		case <-e.backlog.grown:
		case <-e.finished:
			running = false
		}
		if err := e.backlog.replay(listener); err != nil {
			return Answer{}, err
		}
	}
	*e.target = *e.branch
	return e.answer, e.err
}

// Abandon stops the turn. It does nothing after Attend.
func (e *Early) Abandon() {
	e.cancel()
	<-e.finished
}

// backlog is a Listener that keeps what it hears for another.
type backlog struct {
	mu     sync.Mutex
	events []func(Listener) error
	grown  chan struct{}
}

func (b *backlog) Part(part message.Part) error {
	b.add(func(l Listener) error { return l.Part(part) })
	return nil
}

func (b *backlog) Notice(text string) {
	b.add(func(l Listener) error {
		l.Notice(text)
		return nil
	})
}

func (b *backlog) add(event func(Listener) error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, event)
	select {
	case b.grown <- struct{}{}:
	default:
	}
}

func (b *backlog) replay(listener Listener) error {
	b.mu.Lock()
	events := b.events
	b.events = nil
	b.mu.Unlock()
	for _, event := range events {
		if err := event(listener); err != nil {
			return err
		}
	}
	return nil
}
