package term

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"nacre/internal/base/problem"
)

// UntilTerminated returns a context that ends when nacre is told to quit or its terminal goes away.
// It also makes a closed pipe an error to handle rather than sudden death, which would leave the
// terminal in whatever mode it was in.
func UntilTerminated(ctx context.Context) (context.Context, func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) { // under nohup
		return untilSignal(ctx, syscall.SIGTERM, syscall.SIGQUIT)
	}
	return untilSignal(ctx, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP)
}

// untilSignal ends the context with the shell's exit status for the signal as its cause. A second
// signal has its usual effect, in case winding down is stuck.
func untilSignal(parent context.Context, signals ...os.Signal) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	received := make(chan os.Signal, 1)
	signal.Notify(received, signals...)
	go func() {
		defer signal.Stop(received)
		select {
		case caught := <-received:
			number, _ := caught.(syscall.Signal)
			cancel(problem.Exit(128 + int(number)))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
