package risk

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
func (w *walker) listFiles(s *search) bool {
	if s.followsLinks || len(s.doubts) > 0 || len(w.dirs) > 1 || !known(w.dirs[0]) || !known(strings.Join(s.roots, "")) {
		return false
	}
	for _, root := range s.roots {
		near := w.world.near(w.world.real(under(w.dirs[0], root)))
		w.searchedHere, w.searchedElsewhere = w.searchedHere || near, w.searchedElsewhere || !near
	}
	if !w.listFound {
		return false
	}
	w.indexPlans()
	for _, root := range s.roots {
		real := resolve(under(w.dirs[0], root), false, w.plannedLink)
		kind := w.world.stat(real).mode
		if w.folders[real] && !w.world.stat(real).exists {
			kind = fs.ModeDir
		}
		there := root != "" && (w.world.stat(real).exists || w.isPlanned(real))
		if there && !w.descend(s, &candidate{name: path.Base(root), speltPath: root, realPath: real, kind: kind}, 0) {
			return false
		}
	}
	for _, action := range s.actions {
		if action.reached == nil { // the action is judged all the same
			action.reached = []string{under(s.roots[0], absentName)}
		}
	}
	return true
}

// absentName stands in where a search finds nothing.
const absentName = "(nothing)"

// descend reports whether it could tell what is in every folder.
func (w *walker) descend(s *search, file *candidate, depth int) bool {
	if w.steps++; depth >= s.minDepth {
		w.holds(s, s.expression, file, yes)
	}
	if !file.kind.IsDir() || depth >= s.maxDepth || file.pruned && !s.depthFirst || file.real() == "/proc" || file.real() == "/sys" {
		return true
	}
	entries, foreseeable := w.entries(file.real())
	for _, entry := range entries {
		if w.exhausted() || !w.descend(s, &candidate{parent: file, name: entry.name, kind: entry.kind}, depth+1) {
			return false
		}
	}
	return foreseeable
}

// holds evaluates t for file. reached says how sure it is that find gets as far as t.
func (w *walker) holds(s *search, t *term, file *candidate, reached truth) truth {
	switch t.name {
	case "-a":
		result := yes
		for _, operand := range t.operands {
			if result = min(result, w.holds(s, operand, file, min(reached, result))); result == no {
				break
			}
		}
		return result
	case "-o":
		result := no
		for _, operand := range t.operands {
			if result = max(result, w.holds(s, operand, file, min(reached, yes-result))); result == yes {
				break
			}
		}
		return result
	case ",":
		result := yes
		for _, operand := range t.operands {
			result = w.holds(s, operand, file, reached)
		}
		return result
	case "!":
		return yes - w.holds(s, t.operands[0], file, reached)
	case "-quit":
		w.approximate = true
	case "-prune":
		file.pruned = file.pruned || reached == yes
		return yes
	}
	if !slices.Contains(s.actions, t) {
		return w.passes(t, file)
	}
	t.reached, w.approximate = append(t.reached, file.spelt()), w.approximate || reached != yes
	if slices.Contains(execActions, t.name) || t.name == "-delete" {
		return maybe
	}
	return yes
}

func (w *walker) passes(test *term, file *candidate) truth {
	arg := strings.Join(test.args, "")
	if !known(arg) {
		return maybe
	}
	switch test.name {
	case "-name":
		return truthOf(w.world.match(arg, file.name, 0))
	case "-iname":
		return truthOf(w.world.match(arg, file.name, pattern.NoGlobCase))
	case "-path", "-wholename":
		return truthOf(w.world.match(arg, file.spelt(), 0))
	case "-ipath", "-iwholename":
		return truthOf(w.world.match(arg, file.spelt(), pattern.NoGlobCase))
	case "-type":
		if at := slices.Index([]fs.FileMode{0, fs.ModeDir, fs.ModeSymlink, fs.ModeNamedPipe, fs.ModeSocket}, file.kind); at >= 0 {
			return truthOf(strings.IndexByte(arg, "fdlps"[at]) >= 0)
		}
	case "-true", "-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-noleaf", "-regextype":
		return yes
	case "-false":
		return no
	case "-empty", "-size", "-mtime", "-mmin":
		// The command itself may change these before find looks.
		if info, err := os.Lstat(file.real()); err == nil && w.changes == 0 && len(w.Watch) == 0 {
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
	low, high := cmp.Compare(least, float64(number)), cmp.Compare(most, float64(number))
	switch {
	case wanted < low || wanted > high:
		return no
	case low == high:
		return yes
	}
	return maybe
}
