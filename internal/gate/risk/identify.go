package risk

import (
	"path"
	"slices"
	"strings"
)

var systemPrograms = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/opt/homebrew/bin"}

// identify returns the table's name for a program, and whether it can be taken to be that program.
func (w *walker) identify(word string) (name string, trusted bool) {
	name, trusted = word, known(word) && !strings.Contains(word, " ")
	if strings.Contains(word, "/") {
		name, trusted = path.Base(word), trusted && slices.Contains(systemPrograms, word[:max(strings.LastIndex(word, "/"), 0)])
		if !trusted && known(word) && w.judge.programs[name] == nil {
			name = path.Base(w.world.real(under(w.dirs[0], word)))
		}
	} else if _, exported := w.judge.Getenv("BASH_FUNC_" + word + "%%"); exported || w.shadowed(word) {
		trusted = false
	}
	if w.judge.programs[name] == nil { // as in mkfs.ext4 and python3.12, or RM where letter case does not count
		plain, _, _ := strings.Cut(strings.ToLower(name), ".")
		return plain, false
	}
	return name, trusted
}

// shadowed reports whether the working folder, which anyone may have written, supplies the program.
func (w *walker) shadowed(name string) bool {
	return slices.ContainsFunc(w.world.localPath, func(folder string) bool {
		return slices.ContainsFunc(w.dirs, func(dir string) bool { return w.world.stat(under(under(dir, folder), name)).exists })
	})
}

// stranger is for a program that is not in the table.
func (w *walker) stranger(args []string) {
	switch name := args[0]; {
	case !known(name):
		w.doubt("runs a program whose name is not known until then")
		w.runsUnseen = true
		w.codeIn(fill(strings.Join(args, " "), ' '))
	case strings.Contains(name, "/"):
		w.doubt("runs " + shown(name) + ", which nacre cannot see into")
		w.runsUnseen = true
	default:
		w.doubt("nacre does not know what " + shown(name) + " does")
	}
	w.suspect(args)
}
