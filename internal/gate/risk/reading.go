package risk

import (
	"cmp"
	"runtime"
	"slices"
)

// flavour is a family of the standard utilities. The two read some words differently, and either may
// be first on the PATH of any system, so a command gets the level of the worse reading.
type flavour uint8

const (
	gnu flavour = iota
	bsd
)

func (f flavour) String() string { return [...]string{"GNU", "BSD"}[f] }

func (f flavour) other() flavour { return 1 - f }

// native returns the flavour that the system comes with.
func (j *Judge) native() flavour {
	if slices.Contains([]string{"darwin", "freebsd", "netbsd", "openbsd", "dragonfly"}, cmp.Or(j.goos, runtime.GOOS)) {
		return bsd
	}
	return gnu
}

// foreign reports whether this is the less likely reading, in which a call that is an error counts for nothing.
func (w *walker) foreign() bool { return w.flavour != w.judge.native() }

// readBoth walks command as the system's own utilities read it, and again if the others would read it
// differently. It returns the worse of the readings, and the other one or nil.
func (j *Judge) readBoth(command string, world *world, inDetail bool) (worse, other *walker) {
	native := j.read(command, world, j.native(), inDetail)
	if native.ambiguous == "" {
		return native, nil
	}
	foreign := j.read(command, world, j.native().other(), inDetail)
	if foreign.Level <= native.Level {
		return native, foreign
	}
	foreign.Raise(foreign.Level, "that is how "+foreign.flavour.String()+" "+native.ambiguous+" reads it")
	return foreign, native
}

// parseCall sorts args by the program's row, or by its row for BSD if that is the reading in hand.
// Where BSD's program would refuse a flag, only GNU's can be meant.
func (w *walker) parseCall(name string, program *program, args []string) *call {
	c := &call{program: program, name: name, args: args, input: w.input}
	c.parse()
	bsdProgram := w.judge.programs.find("bsd " + name)
	if bsdProgram == nil {
		return c
	}
	bsdCall := &call{program: bsdProgram, name: name, args: args, input: w.input}
	bsdCall.parse()
	if slices.ContainsFunc(bsdCall.strange, known) {
		return c
	}
	sameFlag := func(a, b flag) bool { return a.typed == b.typed && a.text == b.text }
	if !slices.Equal(c.operands, bsdCall.operands) || !slices.EqualFunc(c.flags, bsdCall.flags, sameFlag) {
		w.ambiguous = name
	}
	if w.flavour == bsd {
		return bsdCall
	}
	return c
}
