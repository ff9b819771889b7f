// Package script reads shell source without running it: whether it parses, whether its programs
// exist, and whether anything in it is left for the user to fill in.
package script

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/sh/host"
	"nacre/internal/sh/parselimit"
)

// Shell checks source for, and prepares it to run in, one installed shell.
type Shell struct {
	host.Shell
	// Workspace is where the shell is asked about source, and where programs are looked for.
	Workspace host.Workspace
	// Defines reports whether a running shell has an alias or a function of that name. It may be nil.
	Defines func(name string) bool
	// Checking starts processes, and a command is checked both when proposed and when offered.
	lastSource string
	lastReport Report
}

// Report is what is known about a piece of source before it runs.
type Report struct {
	Syntax  error    // nil if the shell can parse it
	Missing []string // programs that it calls and that are not installed
	// Unchecked is why the shell gave no verdict, in which case those two say nothing.
	Unchecked error
	// ChangesShell is set if it changes the directory or the variables of the shell it runs in.
	ChangesShell bool
	// ReadsHistory is set if it lists the history, which a new bash or zsh does not have.
	ReadsHistory bool
}

// Inspect checks source. The installed shell judges the syntax, since only it knows its own
// version and dialect.
func (s *Shell) Inspect(ctx context.Context, source string) Report {
	if source == s.lastSource {
		return s.lastReport
	}
	report := s.inspect(ctx, source)
	if ctx.Err() == nil { // an interruption is no answer for the next caller
		s.lastSource, s.lastReport = source, report
	}
	return report
}

func (s *Shell) inspect(ctx context.Context, source string) Report {
	if strings.ContainsRune(source, 0) {
		return Report{Syntax: errors.New("it holds a NUL character")}
	}
	tree, err := s.parse(source)
	if errors.Is(err, parselimit.ErrExceeded) {
		return Report{Syntax: err}
	}
	report := Report{ChangesShell: changesShell(tree)}
	report.ReadsHistory = s.Name != "fish" && !s.powerShell() && readsHistory(tree)
	if s.posix() && err != nil {
		// Shells let an unclosed document pass, and take the rest of the script as its text. The parser
		// would first complain of a backquote in that text, such as one of a fence.
		_, withoutBackquotes := s.parse(strings.ReplaceAll(source, "`", " "))
		if unclosedDocument(withoutBackquotes) {
			report.Syntax = withoutBackquotes
			return report
		}
	}
	if err == nil && !s.powerShell() && s.callsOneProgram(source) {
		return report
	}
	if err != nil { // a dialect that only the shell itself can read still begins with a program
		first, _, _ := strings.Cut(strings.TrimSpace(source), " ")
		tree, _ = s.parse(first)
	}
	verdict := s.consult(ctx, source, programs(tree))
	report.Syntax = verdict.Syntax
	report.Missing = verdict.Missing
	report.Unchecked = verdict.Unchecked
	return report
}

// parse returns an empty tree along with an error. It reads fish and PowerShell as bash, which
// their simple commands resemble.
func (s *Shell) parse(source string) (*syntax.File, error) {
	language := syntax.LangBash
	if s.Name == "zsh" {
		language = syntax.LangZsh
	}
	tree, err := syntax.NewParser(syntax.Variant(language)).Parse(parselimit.Source(source), "")
	if err != nil {
		return &syntax.File{}, err
	}
	return tree, nil
}

func (s *Shell) powerShell() bool { return s.Name == "pwsh" || s.Name == "powershell" }

func (s *Shell) posix() bool { return s.Name != "fish" && !s.powerShell() }

// Argv returns the command line that runs source in a new instance of the shell.
func (s *Shell) Argv(source string) []string { return s.argv(source) }

func (s *Shell) argv(source string, flags ...string) []string {
	if s.powerShell() {
		// By itself PowerShell would turn every failure into status 1.
		const passStatus = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"
		return []string{s.Path, "-NoLogo", "-NoProfile", "-Command", source + passStatus}
	}
	return slices.Concat([]string{s.Path}, flags, []string{"-c", source})
}

// BareArgv is Argv for a shell that reads none of the user's start-up files.
func (s *Shell) BareArgv(source string) []string {
	flags := map[string][]string{"zsh": {"-f"}, "fish": {"--no-config"}}
	return s.argv(source, flags[s.Name]...)
}

// Same reports whether two commands differ at most in layout and comments.
func (s *Shell) Same(a, b string) bool { return s.canonical(a) == s.canonical(b) }

func (s *Shell) canonical(source string) string {
	var printed strings.Builder
	tree, err := s.parse(source)
	if err != nil || syntax.NewPrinter(syntax.Minify(true)).Print(&printed, tree) != nil {
		return strings.TrimSpace(source)
	}
	return printed.String()
}

// Incomplete reports whether source stops in the middle of a command, so that more lines must follow.
func (s *Shell) Incomplete(source string) bool {
	_, err := s.parse(source)
	return syntax.IsIncomplete(err) || strings.HasSuffix(source, `\`) || unclosedDocument(err)
}

func unclosedDocument(err error) bool {
	return err != nil && strings.Contains(err.Error(), "unclosed here-document")
}
