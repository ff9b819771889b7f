// Package fix corrects a failed command without a model. It reads the disk, but prints nothing and runs nothing.
// A wrong correction costs more than a missed one, so it stays silent when unsure.
package fix

import (
	"strings"

	"nacre/internal/base/safetext"
)

// Failure is a command that failed, and what is known of where it ran.
type Failure struct {
	Command string
	Output  string // plain text; empty if it was not captured
	Status  int    // -1 if not known
	Shell   string // bash, zsh, fish, or another name

	Dir, Home, Path string // the working folder, the home folder and $PATH

	// These may be nil. Each is called at most once, and only if needed.
	Names   func() []string // the shell's aliases, functions and builtins
	History func() []string // recent command lines, oldest first
	// Git returns the full names of the refs, HEAD included, and the remotes of the repository that holds a folder.
	Git func(folder string) (refs, remotes []string)
}

// Suggestion is a corrected command. Why may hold words of the command and of its output.
type Suggestion struct {
	Command string
	Why     string
}

// A mechanism corrects one kind of fault in one call of the line. It returns the zero Suggestion if it cannot.
type mechanism func(*attempt, call) Suggestion

// attempt is a failure made ready for the mechanisms.
type attempt struct {
	*world
	line   string
	calls  []call
	output output
}

const longestCommand = 4096

// Suggest returns a corrected command, if it is confident of one.
func Suggest(failure Failure) (Suggestion, bool) {
	const interrupted, mostFaults = 130, 4
	line := strings.TrimSpace(failure.Command)
	if len(line) > longestCommand || failure.Status == interrupted {
		return Suggestion{}, false
	}
	w := newWorld(failure)
	out := readOutput(failure.Output)
	found := retype(line)
	if found.Command == "" {
		found = w.requote(line, out)
	}
	if found.Command == "" {
		found = w.correct(line, out,
			fixProgram, fixDoubled, quotePattern, fixProjectName, fixArchive, applyRules, fixExecuteBit, takeSuggested,
			followAdvice, fixChoice, fixSubcommand, fixLongFlag, passOn, fixPath, makeFolder, addSudo)
	}
	if found.Command == "" {
		return Suggestion{}, false
	}
	// The output tells of the first fault only. Others are fixed if the line alone shows them.
	for range mostFaults {
		next := w.correct(found.Command, output{}, fixProgram, fixSubcommand, fixProjectName, fixPath)
		if next.Command == "" {
			break
		}
		found = Suggestion{next.Command, found.Why + "; " + next.Why}
	}
	if found.Command == line || safetext.Hides(found.Command) {
		return Suggestion{}, false
	}
	return found, true
}

func (w *world) correct(line string, out output, mechanisms ...mechanism) Suggestion {
	a := &attempt{world: w, line: line, output: out}
	a.calls, _ = parse(line)
	suspects := out.speakers(a.calls)
	for _, try := range mechanisms {
		for _, c := range suspects {
			if found := try(a, c); found.Command != "" {
				found.Command = strings.TrimSpace(found.Command)
				return found
			}
		}
	}
	return Suggestion{}
}

// because makes a Suggestion of an edit's result, which is empty if the edit could not be made.
func because(why, command string) Suggestion { return Suggestion{Command: command, Why: why} }
