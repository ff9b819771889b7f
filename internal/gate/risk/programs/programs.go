// Package programs knows what programs do with their arguments. Most are a row in a table, which README.md
// describes, and the rest have a handler. What they do goes into a report, and what they start goes to the [Shell].
package programs

import (
	"runtime"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

// Shell is all that a program can ask of the interpreter. It is much what a process can ask of the system: to
// change its own folder, environment and input, and to start others. The interpreter takes those changes back
// when the program ends.
type Shell interface {
	// Chdir changes the program's folder, until back is called or the program ends.
	Chdir(folder string) (back func())
	// Getenv returns a variable's value, which may have holes.
	Getenv(name string) string
	// Setenv exports a variable to what the program starts.
	Setenv(name, value string)
	// Clearenv empties the environment.
	Clearenv()
	// Input returns the standard input that the next program to start would get.
	Input() hole.Data
	// SetInput replaces that input.
	SetInput(input hole.Data)

	// Run starts another program, and returns its output.
	Run(args []string) hole.Data
	// RunAs is Run for a command that is not quite sure to be as args has it.
	RunAs(manner Manner, args []string) hole.Data
	// RunScript starts a new shell on source. params is $0 and the positional parameters, or nil.
	RunScript(dialect, source string, params []string) hole.Data
	// RunInput is for a shell that takes its commands from standard input, or from a substitution.
	RunInput(c *Call)
	// RunRemote returns the report on a command that runs on another machine or in a container.
	RunRemote(command RemoteCommand) *report.Report
	// RunBuiltin carries out a command whose row says "interpreted".
	RunBuiltin(c *Call) hole.Data
	// SearchCode looks through text that may hold shell commands for any that are risky.
	SearchCode(text string)
}

// Manner is a way in which a command is uncertain.
type Manner uint8

// The manners.
const (
	Wrapped      Manner = iota // the wrapper may or may not reach the shell's own commands
	Guessed                    // the words only look like a command
	InAnyOrder                 // its files may come in any order
	WithoutFiles               // it is tried as it would be if its list of files were empty
)

// RemoteCommand is a script, or else a program with its arguments and its folder.
type RemoteCommand struct {
	Script string
	Args   []string
	Dir    string
	Input  hole.Data
}

// Rules is what programs are judged by.
type Rules struct {
	Table Table
	// Allow holds the first words of commands that the user vouches for.
	Allow   [][]string
	Flavour Flavour
	// Foreign is set if the flavour is the less likely one, in which a call that is an error counts for nothing.
	Foreign bool
	// GitAlias, if it is set, returns the text of one of git's aliases in a folder, or "".
	GitAlias func(dir, name string) string
}

// Analyzer judges the programs of one command, and adds what they do to its report.
type Analyzer struct {
	*report.Report
	rules     Rules
	shell     Shell
	ambiguous string
}

// NewAnalyzer returns an Analyzer for the programs that shell starts.
func NewAnalyzer(by Rules, shell Shell, to *report.Report) *Analyzer {
	return &Analyzer{Report: to, rules: by, shell: shell}
}

// RemoteRules returns the rules for another machine, which is taken to be like most servers.
func (a *Analyzer) RemoteRules() Rules {
	return Rules{Table: a.rules.Table, Flavour: GNU, Foreign: NativeFlavour(runtime.GOOS) != GNU}
}

// Ambiguity names a program whose words the other flavour reads differently, or returns "".
func (a *Analyzer) Ambiguity() string { return a.ambiguous }
