package interp

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// state is what the shell may hold at one point of a script. Its maps and slices are never changed in
// place, so a copy is a snapshot.
type state struct {
	dirs      []string // every folder that it may be in
	variables map[string]variable
	functions map[string]function
	// params is $0 and the positional parameters, or nil if they are not known.
	params []string
	// influentialVariable names a variable that the script has given to its programs, and that may change what they do.
	influentialVariable string
	// cleared is set where the environment that nacre has no longer applies.
	cleared bool
	// hasJobs is set if the shell may have a background job that it has not waited for.
	hasJobs bool
}

type variable struct {
	value    string
	exported bool
}

type function struct {
	body *syntax.Stmt
	// doubtful is set if the name may mean a program, or another function, after all.
	doubtful bool
}

func with[V any](original map[string]V, name string, value V) map[string]V {
	changed := make(map[string]V, len(original)+1)
	maps.Copy(changed, original)
	changed[name] = value
	return changed
}

func (s state) equal(other state) bool {
	return slices.Equal(s.dirs, other.dirs) && slices.Equal(s.params, other.params) &&
		maps.Equal(s.variables, other.variables) && maps.Equal(s.functions, other.functions) &&
		s.influentialVariable == other.influentialVariable && s.cleared == other.cleared && s.hasJobs == other.hasJobs
}

// orElse widens the state to allow for other too, as where two branches meet.
func (w *walker) orElse(other state) {
	if w.equal(other) {
		return
	}
	w.dirs = joinDirs(w.dirs, other.dirs)
	variables := map[string]variable{}
	for _, side := range []state{w.state, other} {
		for name := range side.variables {
			variables[name] = w.joinVariable(name, w.state, other)
		}
	}
	functions := map[string]function{}
	for _, side := range []state{other, w.state} {
		for name, defined := range side.functions {
			functions[name] = function{defined.body, defined.doubtful || w.functions[name] != other.functions[name]}
		}
	}
	w.variables, w.functions = variables, functions
	if !slices.Equal(w.params, other.params) {
		w.params = nil
	}
	w.influentialVariable = max(w.influentialVariable, other.influentialVariable)
	w.cleared = w.cleared || other.cleared
	w.hasJobs = w.hasJobs || other.hasJobs
}

func (w *walker) joinVariable(name string, a, b state) variable {
	first, isSet := w.variableIn(a, name)
	second, isAlsoSet := w.variableIn(b, name)
	joined := variable{hole.AnyText, first.exported || second.exported}
	switch {
	case first == second:
		return first
	case (!isSet || hole.Numeric(first.value)) && (!isAlsoSet || hole.Numeric(second.value)):
		joined.value = hole.SomeNumber
	}
	return joined
}

func joinDirs(a, b []string) []string {
	const most = 4
	joined := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	if len(joined) > most || slices.Contains(joined, hole.AnyText) {
		return []string{hole.AnyText}
	}
	return joined
}
