package live

import (
	"cmp"
	"os"
	"path/filepath"

	"nacre/internal/base/lazy"
	"nacre/internal/sh/host"
)

var execLine = lazy.Regexp(`(?m)^[^#\n]*\bexec\s+\S*nacre shell\b`)

// ExecLine is a start-up file's line that replaces the shell with `nacre shell`. By then the shell's name
// and arguments are lost, so `nacre init --wrap` is better.
type ExecLine struct{ Shell, File string }

// FindExecLine returns the line that may have started nacre: the one in the start-up file of the likely
// shell, or else in another's.
func FindExecLine(workspace host.Workspace, likely string) (line ExecLine, found bool) {
	if workspace.Getenv(InsideVariable) != "" { // which the line tests
		return ExecLine{}, false
	}
	files := map[string]string{
		"bash": filepath.Join(workspace.Home(), ".bashrc"),
		"zsh":  filepath.Join(cmp.Or(workspace.Getenv("ZDOTDIR"), workspace.Home()), ".zshrc"),
	}
	for _, shell := range []string{likely, "zsh", "bash"} {
		if text, _ := os.ReadFile(files[shell]); execLine().Match(text) {
			return ExecLine{Shell: shell, File: files[shell]}, true
		}
	}
	return ExecLine{}, false
}

// PastExecLine returns the way to start the workspace's shell so that it passes over the line.
func PastExecLine(workspace host.Workspace) Restart {
	environ := append(workspace.Variables(), InsideVariable+"=plain")
	return Restart{Path: workspace.Shell.Path, Args: []string{workspace.Shell.Name}, Environ: environ}
}
