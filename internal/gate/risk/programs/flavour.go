package programs

import (
	"slices"

	"nacre/internal/gate/risk/hole"
)

// Flavour is a family of the standard utilities. The two read some words differently, and either may
// be first on the PATH of any system, so a command gets the level of the worse reading.
type Flavour uint8

// The flavours.
const (
	GNU Flavour = iota
	BSD
)

func (f Flavour) String() string { return [...]string{"GNU", "BSD"}[f] }

// Other returns the flavour that f is not.
func (f Flavour) Other() Flavour { return 1 - f }

// NativeFlavour returns the flavour that the system comes with.
func NativeFlavour(goos string) Flavour {
	if slices.Contains([]string{"darwin", "freebsd", "netbsd", "openbsd", "dragonfly"}, goos) {
		return BSD
	}
	return GNU
}

// parseCall sorts args by the program's row, or by its row for BSD if that is the reading in hand.
// Where BSD's program would refuse a flag, only GNU's can be meant.
func (a *Analyzer) parseCall(name string, program *program, args []string) *Call {
	c := &Call{program: program, Name: name, Args: args, Input: a.shell.Input()}
	c.parse()
	bsdProgram := a.rules.Table.find("bsd " + name)
	if bsdProgram == nil {
		return c
	}
	bsdCall := &Call{program: bsdProgram, Name: name, Args: args, Input: a.shell.Input()}
	bsdCall.parse()
	if slices.ContainsFunc(bsdCall.unrecognised, hole.Known) {
		return c
	}
	sameFlag := func(a, b flag) bool { return a.typed == b.typed && a.text == b.text }
	if !slices.Equal(c.Operands, bsdCall.Operands) || !slices.EqualFunc(c.flags, bsdCall.flags, sameFlag) {
		a.ambiguous = name
	}
	if a.rules.Flavour == BSD {
		return bsdCall
	}
	return c
}
