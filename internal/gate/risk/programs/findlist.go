package programs

import (
	"cmp"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/pattern"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

// truth is the result of one of find's tests, which nacre may be unable to work out.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// candidate is a file that find comes to.
type candidate struct {
	parent *candidate // nil for a root
	name   string
	kind   fs.FileMode
	pruned bool
	// Most files fail a test of their name, so their paths are put together only when needed.
	speltPath, realPath string
}

// spelt returns the path as find would print it.
func (c *candidate) spelt() string {
	if c.speltPath == "" {
		c.speltPath = strings.TrimSuffix(c.parent.spelt(), "/") + "/" + c.name
	}
	return c.speltPath
}

func (c *candidate) real() string {
	if c.realPath == "" {
		c.realPath = strings.TrimSuffix(c.parent.real(), "/") + "/" + c.name
	}
	return c.realPath
}

// listFiles gives each action the paths that it may reach, by searching as find would. It reports
// false where the search has to stay a sketch.
func (a *Analyzer) listFiles(s *search) bool {
	rootsAreKnown := hole.Known(a.WorkingFolder()) && hole.Known(strings.Join(s.roots, ""))
	if s.followsLinks || len(s.doubts) > 0 || !rootsAreKnown {
		return false
	}
	for _, root := range s.roots {
		near := a.World.Near(a.World.Real(a.Here(root)))
		a.SearchedHere = a.SearchedHere || near
		a.SearchedElsewhere = a.SearchedElsewhere || !near
	}
	if !a.ListsFound {
		return false
	}
	a.IndexPlans()
	for _, root := range s.roots {
		real := a.ResolvePlanned(a.Here(root))
		kind := a.World.Stat(real).Mode
		if a.MayMake(real) && !a.World.Stat(real).Exists {
			kind = fs.ModeDir
		}
		there := root != "" && (a.World.Stat(real).Exists || a.IsPlanned(real))
		if there && !a.descend(s, &candidate{name: path.Base(root), speltPath: root, realPath: real, kind: kind}, 0) {
			return false
		}
	}
	for _, action := range s.actions {
		if action.reached == nil { // the action is judged all the same
			action.reached = []string{world.Under(s.roots[0], world.AbsentName)}
		}
	}
	return true
}

// descend reports whether it could tell what is in every folder.
func (a *Analyzer) descend(s *search, file *candidate, depth int) bool {
	a.Spend(1)
	if depth >= s.minDepth {
		a.holds(s, s.expression, file, yes)
	}
	isPruned := file.pruned && !s.depthFirst
	if !file.kind.IsDir() || depth >= s.maxDepth || isPruned || file.real() == "/proc" || file.real() == "/sys" {
		return true
	}
	entries, foreseeable := a.Entries(file.real())
	for _, entry := range entries {
		if a.Exhausted() || !a.descend(s, &candidate{parent: file, name: entry.Name, kind: entry.Kind}, depth+1) {
			return false
		}
	}
	return foreseeable
}

// holds evaluates t for file. reached says how sure it is that find gets as far as t.
func (a *Analyzer) holds(s *search, t *term, file *candidate, reached truth) truth {
	switch t.name {
	case "-a":
		result := yes
		for _, operand := range t.operands {
			result = min(result, a.holds(s, operand, file, min(reached, result)))
			if result == no {
				break
			}
		}
		return result
	case "-o":
		result := no
		for _, operand := range t.operands {
			result = max(result, a.holds(s, operand, file, min(reached, yes-result)))
			if result == yes {
				break
			}
		}
		return result
	case ",":
		result := yes
		for _, operand := range t.operands {
			result = a.holds(s, operand, file, reached)
		}
		return result
	case "!":
		return yes - a.holds(s, t.operands[0], file, reached)
	case "-quit":
		a.Approximate = true
	case "-prune":
		file.pruned = file.pruned || reached == yes
		return yes
	}
	if !slices.Contains(s.actions, t) {
		return a.passes(t, file)
	}
	t.reached = append(t.reached, file.spelt())
	a.Approximate = a.Approximate || reached != yes
	if slices.Contains(execActions, t.name) || t.name == "-delete" {
		return maybe
	}
	return yes
}

func (a *Analyzer) passes(test *term, file *candidate) truth {
	arg := strings.Join(test.args, "")
	if !hole.Known(arg) {
		return maybe
	}
	switch test.name {
	case "-name":
		return truthOf(a.World.Match(arg, file.name, 0))
	case "-iname":
		return truthOf(a.World.Match(arg, file.name, pattern.NoGlobCase))
	case "-path", "-wholename":
		return truthOf(a.World.Match(arg, file.spelt(), 0))
	case "-ipath", "-iwholename":
		return truthOf(a.World.Match(arg, file.spelt(), pattern.NoGlobCase))
	case "-type":
		kinds := []fs.FileMode{0, fs.ModeDir, fs.ModeSymlink, fs.ModeNamedPipe, fs.ModeSocket}
		if at := slices.Index(kinds, file.kind); at >= 0 {
			return truthOf(strings.IndexByte(arg, "fdlps"[at]) >= 0)
		}
	case "-true", "-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-noleaf", "-regextype":
		return yes
	case "-false":
		return no
	case "-empty", "-size", "-mtime", "-mmin":
		// The command itself may change these before find looks.
		if info, err := os.Lstat(file.real()); err == nil && a.Untouched() {
			return measures(test.name, arg, info)
		}
	}
	return maybe
}

func measures(test, arg string, info fs.FileInfo) truth {
	switch {
	case info.IsDir() && test != "-size": // deleting what is in it changes the answer
		return maybe
	case test == "-empty":
		return truthOf(info.Mode().IsRegular() && info.Size() == 0)
	case test == "-size":
		number := strings.TrimRight(arg, "ckMG")
		unit := map[string]float64{"": 512, "c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[arg[len(number):]]
		units := math.Ceil(float64(info.Size()) / unit)
		return compares(number, units, units)
	}
	// Implementations round differently, -daystart shifts the origin, and time passes before it runs.
	age := time.Since(info.ModTime()).Minutes()
	if test == "-mtime" {
		age /= 24 * 60
	}
	return compares(arg, math.Floor(age)-1, math.Ceil(age)+1)
}

// compares applies an argument such as "+7" to a value that lies between least and most.
func compares(arg string, least, most float64) truth {
	number, err := strconv.ParseUint(strings.TrimLeft(arg, "+-"), 10, 53)
	if err != nil || math.IsInf(least, 0) || math.IsNaN(least) {
		return maybe
	}
	wanted := strings.Count(arg, "+") - strings.Count(arg, "-")
	low := cmp.Compare(least, float64(number))
	high := cmp.Compare(most, float64(number))
	switch {
	case wanted < low || wanted > high:
		return no
	case low == high:
		return yes
	}
	return maybe
}
