package programs

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

var systemPrograms = []string{
	"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/opt/homebrew/bin",
}

// Identify returns the table's name for a program, and whether it can be taken to be that program.
func (a *Analyzer) Identify(word string) (name string, trusted bool) {
	name = word
	trusted = hole.Known(word) && !strings.Contains(word, " ")
	if strings.Contains(word, "/") {
		name = path.Base(word)
		trusted = trusted && slices.Contains(systemPrograms, word[:max(strings.LastIndex(word, "/"), 0)])
		if !trusted && hole.Known(word) && a.rules.Table[name] == nil {
			name = path.Base(a.World.Real(a.Here(word)))
		}
	} else if _, exported := a.World.Getenv("BASH_FUNC_" + word + "%%"); exported || a.shadowed(word) {
		trusted = false
	}
	if a.rules.Table[name] == nil { // as in mkfs.ext4 and python3.12, or RM where letter case does not count
		plain, _, _ := strings.Cut(strings.ToLower(name), ".")
		return plain, false
	}
	return name, trusted
}

// shadowed reports whether the working folder, which anyone may have written, supplies the program.
func (a *Analyzer) shadowed(name string) bool {
	return slices.ContainsFunc(a.World.LocalPath, func(folder string) bool {
		return slices.ContainsFunc(a.Locate(folder), func(place string) bool {
			return a.World.Stat(world.Under(place, name)).Exists
		})
	})
}

// unknownProgram is for a program that is not in the table.
func (a *Analyzer) unknownProgram(args []string) {
	switch name := args[0]; {
	case !hole.Known(name):
		a.Doubt("runs a program whose name is not known until then")
		a.RunsUnseen = true
		a.shell.SearchCode(hole.Fill(strings.Join(args, " "), ' '))
	case strings.Contains(name, "/"):
		a.Doubt("runs " + hole.Shown(name) + ", which nacre cannot see into")
		a.RunsUnseen = true
	default:
		a.Doubt("nacre does not know what " + hole.Shown(name) + " does")
	}
	a.skimArgs(args)
}
