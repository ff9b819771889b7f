// Package host describes the machine and the user's shell, so that a model writes for them.
package host

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"nacre/internal/base/problem"
)

// Shell is an installed shell that nacre can run commands in.
type Shell struct {
	Name string // one of the known names, such as "bash" or "pwsh"
	Path string
}

var (
	knownShells = []string{"bash", "zsh", "fish", "pwsh", "powershell", "ksh", "mksh", "sh", "dash", "ash"}
	// scriptShells mostly turn up as the parent because something ran nacre through "sh -c".
	scriptShells = []string{"sh", "dash", "ash"}
	// wrappers start nacre on a shell's behalf.
	wrappers = []string{"sudo", "doas", "time", "timeout", "nice", "go"}
)

// FindShell returns the shell to write commands for and to run them in: the configured one, or else
// the one that started nacre, or else the login shell, or else the system's own.
func FindShell(configured, loginShell string) (Shell, error) {
	if configured != "" {
		shell, ok := Workspace{}.shellAt(configured)
		if !ok {
			return Shell{}, notInstalled(configured)
		}
		return shell, nil
	}
	candidates := []string{parentShell(), loginShell, "bash", "sh"}
	if runtime.GOOS == "windows" {
		candidates = []string{"pwsh", "powershell"}
		if parent := parentShell(); slices.Contains(candidates, programName(parent)) {
			candidates = []string{parent}
		}
	}
	for _, candidate := range candidates {
		if shell, ok := (Workspace{}).shellAt(candidate); ok {
			return shell, nil
		}
	}
	return Shell{}, problem.Usage("cannot find a shell to run commands in",
		"set shell in the config to the path of yours")
}

func notInstalled(shell string) error {
	return problem.Usage(fmt.Sprintf("the configured shell %q is not installed, or is not one that nacre knows", shell),
		"set shell to one of "+strings.Join(knownShells, ", ")+", or remove it")
}

func (w Workspace) shellAt(program string) (Shell, bool) {
	name := programName(program)
	if !slices.Contains(knownShells, name) {
		return Shell{}, false
	}
	path, err := w.LookPath(program)
	return Shell{Name: name, Path: path}, err == nil
}

// programName is "zsh" for /usr/bin/zsh-5.9 and "pwsh" for pwsh.exe.
func programName(path string) string {
	name := strings.ToLower(filepath.Base(path))
	if end := strings.IndexAny(name, "-.0123456789"); end > 0 {
		return name[:end]
	}
	return name
}

// parentShell returns the program that started nacre, unless that is only sh.
func parentShell() string {
	parent := &process.Process{Pid: int32(os.Getppid())}
	for range len(wrappers) {
		path, err := parent.Exe()
		if err != nil { // another user's, such as sudo
			path, _ = parent.Name()
		}
		name := programName(path)
		if slices.Contains(scriptShells, name) {
			break
		}
		if !slices.Contains(wrappers, name) {
			return strings.TrimSuffix(path, " (deleted)") // as Linux marks a program that was upgraded
		}
		if parent, err = parent.Parent(); err != nil {
			break
		}
	}
	return ""
}

// InSystemShell returns the arguments that run a command from a config or a role, which must mean
// the same whatever the user's own shell is.
func InSystemShell(command string) []string {
	if runtime.GOOS == "windows" {
		return []string{"powershell", "-NoProfile", "-Command", command}
	}
	return []string{"sh", "-c", command}
}
