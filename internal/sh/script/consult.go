package script

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Each of these prints the names that the shell cannot run. The source and the names are passed
// as data, never as code.
const (
	posixLookup = `for name do command -v -- "$name" >/dev/null 2>&1 || printf '%s\n' "$name"; done`
	fishLookup  = `for name in $argv; type -q -- $name; or printf '%s\n' $name; end`

	powerShellCheck = `$errors = $null
$tree = [Management.Automation.Language.Parser]::ParseInput($env:NACRE_SOURCE, [ref]$null, [ref]$errors)
if ($errors) { [Console]::Error.WriteLine($errors[0].Message); exit 1 }
$own = $tree.FindAll({ $args[0] -is [Management.Automation.Language.FunctionDefinitionAst] }, $true).Name
$tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true) |
  ForEach-Object { $_.GetCommandName() } |
  Where-Object { $_ -and $own -notcontains $_ -and -not (Get-Command $_ -ErrorAction Ignore) } | Select-Object -Unique`
)

// consult has the shell parse source, without running it, and look up the programs it calls.
func (s *Shell) consult(ctx context.Context, source string, programs []string) Report {
	const patience = 30 * time.Second // PowerShell can take ten to start on a busy machine
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%s took over %v", s.Name, patience))
	defer cancel()
	missing, syntaxErr := s.runChecks(ctx, source, programs)
	if syntaxErr != nil && ctx.Err() != nil {
		return Report{Unchecked: context.Cause(ctx)}
	}
	return Report{Syntax: syntaxErr, Missing: missing}
}

func (s *Shell) runChecks(ctx context.Context, source string, programs []string) (missing []string, syntaxErr error) {
	if s.powerShell() {
		args := []string{"-NoLogo", "-NoProfile", "-NonInteractive", "-Command", powerShellCheck}
		check := s.Workspace.TrustedCommand(ctx, s.Path, args...)
		check.Env = append(check.Env, "NACRE_SOURCE="+source)
		said, err := check.Output()
		return slices.Collect(strings.FieldsSeq(string(said))), complaint(err)
	}

	flags := []string{"-n"}
	if s.Name == "bash" && strings.Contains(source, "extglob") {
		flags = append(flags, "-O", "extglob") // -n skips the line that would have turned it on
	}
	if s.Name == "zsh" {
		source = "_() { " + source + "\n}" // even with -n it evaluates "!" and $(<file), unless they are in a function
	}
	parse := s.Workspace.TrustedCommand(ctx, s.Path, flags...)
	parse.Stdin = strings.NewReader(source + "\n")
	if _, err := parse.Output(); err != nil {
		return nil, complaint(err)
	}
	return s.lookUp(ctx, programs), nil
}

// lookUp returns the programs that are neither on the path nor known to the shell itself.
func (s *Shell) lookUp(ctx context.Context, programs []string) []string {
	var doubtful []string
	for _, name := range programs {
		if _, err := s.Workspace.LookPath(name); err != nil && (s.Defines == nil || !s.Defines(name)) {
			doubtful = append(doubtful, name)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	args := []string{"-c", posixLookup, s.Name}
	if s.Name == "fish" {
		args = []string{"-c", fishLookup, "--"}
	}
	// If the shell fails, no program is taken to be missing.
	said, _ := s.Workspace.TrustedCommand(ctx, s.Path, append(args, doubtful...)...).Output()
	var missing []string
	for _, name := range doubtful { // the shell's start-up files may have printed things too
		if strings.Contains("\n"+string(said), "\n"+name+"\n") {
			missing = append(missing, name)
		}
	}
	return missing
}

// complaint turns a failed check into the first thing that the shell said about the source.
func complaint(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		for line := range bytes.Lines(exit.Stderr) {
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !bytes.Contains(line, []byte("warning:")) {
				return errors.New(string(line))
			}
		}
	}
	return err
}

// Knows reports whether the shell can run a program or built-in command of that name.
func (s *Shell) Knows(ctx context.Context, name string) bool {
	if s.powerShell() {
		report := s.consult(ctx, name, nil)
		return report.Unchecked == nil && report.Syntax == nil && len(report.Missing) == 0
	}
	return len(s.lookUp(ctx, []string{name})) == 0
}

// callsOneProgram reports whether source is an installed program and plain words, which spares starting a shell to ask.
func (s *Shell) callsOneProgram(source string) bool {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _-./:=,+@", r)
	}
	if words := strings.Fields(source); len(words) > 0 && strings.TrimFunc(source, plain) == "" {
		_, err := s.Workspace.LookPath(words[0])
		return err == nil
	}
	return false
}
