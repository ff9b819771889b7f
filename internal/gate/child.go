package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"nacre/internal/base/store"
	"nacre/internal/sh/proc"
	"nacre/internal/sh/script"
)

// Child is the Runner that starts a new instance of the shell.
type Child struct {
	proc.Runner
	// Caller is nil unless the shell that started nacre wants a command's effects.
	Caller *Caller
}

// Caller is a shell that reads commands from File once nacre has exited.
type Caller struct {
	Shell, File string
}

// Run implements Runner.
func (c Child) Run(ctx context.Context, shell *script.Shell, source, shown string) (proc.Result, error) {
	if c.Caller == nil {
		return c.Runner.Run(ctx, shell.Argv(source))
	}
	before, dumped := c.Caller.File+".before", c.Caller.File+".after"
	defer func() { _, _ = os.Remove(before), os.Remove(dumped) }()
	for _, path := range []string{before, dumped} { // so that they are private
		if err := store.Replace(path, nil); err != nil {
			return proc.Result{}, fmt.Errorf("preparing to change your shell: %w", err)
		}
	}
	// What the shell's own start-up files set is no effect of the command.
	result, err := c.Runner.Run(ctx, shell.Argv(shell.SaveState(before)+"; "+shell.KeepState(source, dumped, ":")))
	if err != nil {
		return result, err
	}
	commands := append(script.LoadState(dumped).Since(script.LoadState(before), c.Caller.Shell), "__nacre_remember "+script.Quote(c.Caller.Shell, shown), "")
	file, err := store.Append(c.Caller.File)
	if err == nil {
		_, err = file.WriteString(strings.Join(commands, "\n"))
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return result, fmt.Errorf("the command ended with status %d, but your shell cannot be told of it: %w", result.Status, err)
	}
	return result, nil
}
