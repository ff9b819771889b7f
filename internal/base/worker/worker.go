// Package worker runs goroutines whose panics reach the goroutine that waits for them. Nothing can
// recover from a panic on a bare goroutine, and it would end the assisted shell along with nacre.
package worker

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Group is a [sync.WaitGroup] that hands panics on. The zero value is ready to use.
type Group struct {
	running sync.WaitGroup
	first   atomic.Pointer[fault]
}

// Go calls work on a new goroutine.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.first.CompareAndSwap(nil, &fault{cause, debug.Stack()})
			}
		}()
		work()
	})
}

// Wait returns once all the work has ended. If any of it panicked, Wait then panics with the first cause.
func (g *Group) Wait() {
	g.running.Wait()
	if f := g.first.Load(); f != nil {
		panic(f)
	}
}

// fault is a panic, with the stack of the goroutine that it began on.
type fault struct {
	cause any
	stack []byte
}

// Error is what the runtime prints if nobody recovers.
func (f *fault) Error() string { return fmt.Sprintf("%+v\n\n%s", f.cause, f.stack) }

// Format leaves the stack out, unless the verb is %+v, so that a report of the fault is one line.
func (f *fault) Format(state fmt.State, _ rune) {
	if state.Flag('+') {
		_, _ = fmt.Fprint(state, f.Error())
	} else {
		_, _ = fmt.Fprint(state, f.cause)
	}
}
