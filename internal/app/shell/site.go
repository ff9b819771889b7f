package shell

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/sh/host"
	"nacre/internal/sh/live"
	"nacre/internal/sh/script"
)

// follow makes the shell's folder and environment nacre's own, so that attachments, a role's commands
// and the search for programs see what the shell sees.
func (a *assistant) follow() (script.State, error) {
	state, answered := a.session.State()
	if !answered || len(state.Environ) == 0 {
		return state, errors.New("the shell does not answer")
	}
	if err := os.Chdir(state.Dir); err != nil {
		return state, problem.WithHint(fmt.Errorf("entering the shell's folder: %w", err), "cd to a folder that exists")
	}
	os.Clearenv()
	for _, entry := range state.Environ {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // it refuses only an empty name
		a.Masker.HoldVariable(name, value)
	}
	return state, nil
}

// ownShell returns the shell that the user is in.
func (a *assistant) ownShell() (host.Shell, error) {
	if name := a.session.Name(); name != a.Start.Shell.Name {
		return host.FindShell(name, "")
	}
	return a.Start.Shell, nil
}

// scriptShell returns the shell that a model writes for. Few write good fish.
func (a *assistant) scriptShell() (host.Shell, error) {
	if a.session.Name() == "fish" {
		return host.FindShell("bash", "")
	}
	return a.ownShell()
}

// gateFor returns a gate into the running shell, for source in the language of dialect.
func (a *assistant) gateFor(dialect func() (host.Shell, error)) (*gate.Gate, error) {
	state, err := a.follow()
	if err != nil {
		return nil, err
	}
	shell, err := dialect()
	if err != nil {
		return nil, err
	}
	through, here := a.NewGate(shell, a.session), &site{assistant: a}
	through.Live = here
	here.describe(through, state)
	return through, nil
}

// site tells a gate about the running shell.
type site struct {
	*assistant
	prelude map[string]string
}

// Follow implements gate.Live.
func (s *site) Follow(through *gate.Gate) {
	state, err := s.follow()
	if err != nil { // with nothing known, nothing is vouched for
		through.Judge.Customisations.Define = func(string) script.Definition { return script.Definition{Unknown: true} }
		return
	}
	s.describe(through, state)
}

func (s *site) describe(through *gate.Gate, state script.State) {
	through.MoveTo(state)
	name := through.Shell.Name
	if s.prelude = map[string]string{}; name != s.session.Name() {
		return
	}
	customs := s.session.Customisations()
	define := customs.Define
	customs.Define = func(word string) script.Definition {
		defined := define(word)
		if defined.Exists() {
			s.prelude[word] = live.Recreate(name, word, defined)
		}
		return defined
	}
	through.Judge.Customisations = customs
	through.Shell.Defines = func(word string) bool { return define(word).Exists() }
}

// Prelude implements gate.Live.
func (s *site) Prelude() string {
	return strings.Join(slices.Sorted(maps.Values(s.prelude)), "")
}
