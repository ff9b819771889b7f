package live

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/config"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
)

// A hook looks at each typed line before it runs. Starting nacre would slow every command, so the hook
// first searches the line, and the aliases and functions that it names, for these words and for a ">".
// It only has to rule out what is plainly harmless: nacre judges the rest.
const (
	losingWords = "rm grm rmdir unlink mv gmv cp gcp ln truncate tee sponge dd rsync rename shred gshred srm wipe " +
		"scrub -delete --remove-files"
	// editors count with a flag that has them edit in place.
	editors = "sed gsed perl ruby"
	// tameGit is all that does not count after "git".
	tameGit = "status log diff show add commit push pull fetch grep blame remote config clone init ls-files " +
		"rev-parse describe shortlog help"
	// longestScanned bounds the text that is searched. A longer line counts. A longer function is a program
	// in its own right, whose every branch would otherwise be taken for something that the line does.
	longestScanned = 1000

	nothingHeld = "nacre: nothing large is held for this shell; `nacre undo --forget` deletes every checkpoint"
)

// typedBlanks returns what the hooks for typed lines are filled in with. folder is for their pipes.
func typedBlanks(shell string, typed config.Typed, folder string) []string {
	quote := func(text string) string { return script.Quote(shell, text) }
	patterns := func(words string) string { return "'" + strings.ReplaceAll(words, " ", "'|'") + "'" }
	blanks := []string{
		"@TYPED@", string(typed), "@RUNTIME@", quote(folder), "@PROGRAM@", quote(ownPath()),
		"@LOSERS@", patterns(losingWords), "@EDITORS@", patterns(editors), "@TAMEGIT@", patterns(tameGit),
		"@LONGEST@", strconv.Itoa(longestScanned), "@NOTHINGHELD@", quote(nothingHeld),
	}
	if shell != "fish" {
		return blanks
	}
	anyOf := func(words string) string { return "(" + strings.ReplaceAll(words, " ", "|") + `)(?![\w.:+-])` }
	suspect := `>(?!\s?/dev/null|&[12-])|(?<![\w.:+-])(` + anyOf(losingWords) + "|" +
		anyOf(editors) + `.*\s(-\w*i|--in-place)|git\s+(?!` + anyOf(tameGit) + "))"
	sh, _ := exec.LookPath("sh")
	return append(blanks, "@SUSPECT@", quote(suspect), "@SH@", quote(cmp.Or(sh, "/bin/sh")))
}

// The hook passes the line in variables. The context is a list of entries, each of which ends with byte
// 0x1e. An entry is one of these letters, a name, and after byte 0x1f a value.
const (
	entryAlias    = 'a'
	entryFunction = 'f' // with no value if it is too long
	entryVariable = 'v'
	entryOddGlobs = 'g'
	entryCDPath   = 'c'
	entryIndirect = 'i' // only a function made the line suspect
	entryWords    = 'w' // the name is those of "undo" and "forget" that are nacre's
	entryMidLine  = 'm' // the cursor is still in the line
	entryTooLate  = 'n' // the line can no longer be cancelled
)

// CheckpointsVariable is set by `undo` at the prompt to the IDs of the checkpoints that its shell has taken.
const CheckpointsVariable = "NACRE_CHECKPOINTS"

// TypedLine is a line that a shell is about to run, with all that the shell knows of its meaning.
type TypedLine struct {
	// Text is as it was typed, and Source as it will run.
	Text, Source   string
	Customisations script.Customisations
	// Indirect is set if only what is inside a function suggests that it may lose a file.
	Indirect bool
	// Words lists those of "undo" and "forget" that the shell leaves to nacre.
	Words []string
	// MidLine is set if the cursor is still in the line, and TooLate if the line cannot be cancelled.
	MidLine, TooLate bool
}

// ReadTypedLine returns the line that a hook has put in the environment, and the workspace without it
// but with the variables that it names, exported or not.
func ReadTypedLine(workspace host.Workspace) (TypedLine, host.Workspace) {
	line := TypedLine{Text: strings.TrimRight(workspace.Getenv("NACRE_LINE"), "\n")}
	line.Source = cmp.Or(workspace.Getenv("NACRE_SOURCE"), line.Text)
	definitions := map[string]script.Definition{}
	hasFishAlias := false
	endsEntry := func(r rune) bool { return r == 0x1e }
	for entry := range strings.FieldsFuncSeq(workspace.Getenv("NACRE_CONTEXT"), endsEntry) {
		name, value, _ := strings.Cut(entry[1:], "\x1f")
		definition := definitions[name]
		switch entry[0] {
		case entryAlias:
			definition.Alias = value
			definitions[name] = definition
		case entryFunction:
			definitions[name] = withFunction(definition, name, value)
		case entryVariable:
			workspace.Environ = append(workspace.Variables(), name+"="+value)
		case entryOddGlobs:
			line.Customisations.OddGlobs = true
		case entryCDPath:
			line.Customisations.SearchesForFolders = true
		case entryIndirect:
			line.Indirect = true
		case entryWords:
			line.Words = strings.Fields(name)
		case entryMidLine:
			line.MidLine = true
		case entryTooLate:
			line.TooLate = true
		}
		hasFishAlias = hasFishAlias || (workspace.Shell.Name == "fish" && definitions[name].Alias != "")
	}
	line.Indirect = line.Indirect && !hasFishAlias
	line.Customisations.Define = func(name string) script.Definition { return definitions[name] }
	return line, workspace.Without("NACRE_LINE", "NACRE_SOURCE", "NACRE_CONTEXT")
}

// fishAlias matches a function that only passes its arguments on, which is what fish's alias makes.
var fishAlias = lazy.Regexp(`^function [^\n]*\n\s*([^\n]*?) \$argv;?\s*end\s*$`)

func withFunction(definition script.Definition, name, source string) script.Definition {
	alias := fishAlias().FindStringSubmatch(source)
	switch {
	case source == "":
		definition.Unknown = true
	case alias != nil && !strings.Contains(alias[1], "$argv"):
		definition.Alias = strings.Replace(alias[1], "command "+name, name, 1)
	default:
		definition.Function = source
	}
	return definition
}

// HasWord reports whether typing word at the prompt does what nacre means by it.
func (l TypedLine) HasWord(word string) bool { return slices.Contains(l.Words, word) }

// Checkpoints returns the IDs of the checkpoints of the lines that were typed in the shell.
func (s *Session) Checkpoints() []string {
	ids, _ := s.request("builtin echo $__nacre_checkpoints")
	return strings.Fields(ids)
}

// AddCheckpoints has `undo` at the prompt count these among them.
func (s *Session) AddCheckpoints(ids []string) {
	code := "__nacre_checkpoints+=%s"
	if s.Name() == "fish" {
		code = "set -ga __nacre_checkpoints %s"
	}
	s.request(fmt.Sprintf(code, s.quote(" "+strings.Join(ids, " "))))
}
