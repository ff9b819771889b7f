package term

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"sync"

	"nacre/internal/base/problem"
)

var errInterrupted = problem.Exit(problem.StatusInterrupted)

// interrupts is the one receiver of SIGINT. With one for each listener, inner work could hear a Ctrl-C and
// end before the listener around it woke, which would then take that Ctrl-C for whatever came next.
var interrupts interruptListeners

type interruptListeners struct {
	mu        sync.Mutex
	received  chan os.Signal // nil while there is no listener
	listeners []*func()      // oldest first
}

func (i *interruptListeners) add(listener *func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.listeners = append(i.listeners, listener)
	if i.received == nil {
		i.received = make(chan os.Signal, 1)
		signal.Notify(i.received, os.Interrupt)
		go i.tell(i.received)
	}
}

func (i *interruptListeners) remove(listener *func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.listeners = slices.DeleteFunc(i.listeners, func(other *func()) bool { return other == listener })
	if len(i.listeners) == 0 && i.received != nil {
		signal.Stop(i.received)
		close(i.received)
		i.received = nil
	}
}

func (i *interruptListeners) tell(received <-chan os.Signal) {
	for range received {
		i.mu.Lock()
		listeners := slices.Clone(i.listeners)
		i.mu.Unlock()
		for _, listener := range listeners {
			(*listener)()
		}
	}
}

// OnInterrupt calls interrupted for each SIGINT, in place of ending nacre, until stop is called. Listeners
// that began earlier have been called by then.
func OnInterrupt(interrupted func()) (stop func()) {
	interrupts.add(&interrupted)
	return func() { interrupts.remove(&interrupted) }
}

// IgnoreInterrupts keeps Ctrl-C from ending nacre, but not its children, until restore is called.
func IgnoreInterrupts() (restore func()) { return OnInterrupt(func() {}) }

// UntilInterrupted returns a context that Ctrl-C ends. A second one has its usual effect, in case winding
// down is stuck.
func UntilInterrupted(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	context.AfterFunc(ctx, OnInterrupt(func() { cancel(errInterrupted) }))
	return ctx, func() { cancel(nil) }
}
