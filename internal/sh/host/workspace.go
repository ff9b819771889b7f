package host

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Workspace is where commands run: a folder, an environment and a shell. It is a value that is passed
// down, because nacre's own process never moves, while the user's shell does. As with [exec.Cmd], an
// empty Dir or a nil Environ stands for the process's own.
type Workspace struct {
	Dir     string
	Environ []string // in the form of os.Environ
	Shell   Shell
}

// Variables returns the environment, in the form of os.Environ. The caller may change the result.
func (w Workspace) Variables() []string {
	if w.Environ == nil {
		return os.Environ()
	}
	return slices.Clone(w.Environ)
}

// LookupEnv returns a variable's value as a command would get it.
func (w Workspace) LookupEnv(name string) (value string, isSet bool) {
	if w.Environ == nil {
		return os.LookupEnv(name)
	}
	for _, entry := range slices.Backward(w.Environ) {
		if entryName, value, _ := strings.Cut(entry, "="); isSameVariable(entryName, name) {
			return value, true
		}
	}
	return "", false
}

func isSameVariable(a, b string) bool {
	if runtime.GOOS == "windows" {
		return strings.EqualFold(a, b)
	}
	return a == b
}

// Getenv returns a variable's value, or "" if it is not set.
func (w Workspace) Getenv(name string) string {
	value, _ := w.LookupEnv(name)
	return value
}

// Home returns the user's home folder, or "".
func (w Workspace) Home() string {
	return cmp.Or(strings.TrimSpace(w.Getenv("HOME")), strings.TrimSpace(w.Getenv("USERPROFILE")))
}

// TempDir returns the folder in which commands keep temporary files.
func (w Workspace) TempDir() string { return cmp.Or(w.Getenv("TMPDIR"), os.TempDir()) }

// Without returns the workspace without the named variables.
func (w Workspace) Without(names ...string) Workspace {
	w.Environ = slices.DeleteFunc(w.Variables(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
	return w
}

// WithShell returns the workspace with the shell of that name, which is looked for on its PATH.
func (w Workspace) WithShell(name string) (Workspace, error) {
	if name == w.Shell.Name {
		return w, nil
	}
	shell, found := w.shellAt(name)
	if !found {
		return w, notInstalled(name)
	}
	w.Shell = shell
	return w, nil
}

// LookPath is [exec.LookPath] in the workspace. It passes over relative folders on the PATH, so that a
// project cannot supply a program that nacre starts for itself.
func (w Workspace) LookPath(program string) (string, error) {
	if filepath.Base(program) != program {
		if w.Dir != "" && !filepath.IsAbs(program) {
			program = w.Dir + string(filepath.Separator) + program // Join would read "link/.." wrongly
		}
		return exec.LookPath(program)
	}
	for _, folder := range filepath.SplitList(w.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// StartDir returns the folder to start a child in. It is "" where nacre is in that folder already,
// since a child can inherit a folder that it could not enter by name.
func (w Workspace) StartDir() string {
	if own, err := os.Getwd(); err == nil && own == w.Dir {
		return ""
	}
	return w.Dir
}

// TrustedCommand is [exec.CommandContext] in the workspace. It is for programs that nacre chose: what a
// model or the user wrote goes through the gate.
func (w Workspace) TrustedCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	path, err := w.LookPath(program)
	command := exec.CommandContext(ctx, cmp.Or(path, program), args...)
	command.Args[0] = program
	command.Err = err
	command.Dir = w.StartDir()
	command.Env = w.Variables()
	return command
}
