//go:build !linux || android || !(amd64 || arm64)

package confine

import (
	"errors"
	"os/exec"
)

const obstacle = "it needs Linux on amd64 or arm64"

// Probe finds that nothing can be confined here.
func Probe() Ability { return Ability{Obstacle: obstacle} }

// Available is Probe.
func Available(string) Ability { return Probe() }

// Run is never made here.
type Run struct{}

// Prepare always fails.
func Prepare(Rules, Ability, func() (Journal, error)) (*Run, error) { return nil, errors.New(obstacle) }

// Wrap leaves a command that cannot start.
func (*Run) Wrap(command *exec.Cmd) { command.Err = errors.New(obstacle) }

// End always fails.
func (*Run) End(int) ([]Refusal, error) { return nil, errors.New(obstacle) }

// Stop has nothing to stop.
func (*Run) Stop() {}

// Child finds that no process is one.
func Child([]string) (status int, isChild bool) { return 0, false }
