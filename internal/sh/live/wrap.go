package live

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"nacre/internal/base/lazy"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
)

// With `nacre init --wrap`, a starting shell replaces itself with nacre, which starts it again just as it
// was started: the same program, arguments and environment. So whatever a terminal or an editor put
// there takes effect. When that shell reaches the same line, it loads the hooks.
const (
	// restartVariable carries a Restart to the nacre that replaces the shell.
	restartVariable = "NACRE_RESTART"
	// folderVariable is set in an assisted shell to the folder of its hooks.
	folderVariable = "NACRE_SHELL_HOOKS"
	// plainVariable is set to the process ID of a shell that could not be assisted.
	plainVariable = "NACRE_PLAIN"
)

// Restart is how a shell was started.
type Restart struct {
	Path          string
	Args, Environ []string
}

// Assist returns the code that makes the starting shell with that process ID an assisted one, or "" if
// it is to stay as it is. workspace is the shell's.
func Assist(workspace host.Workspace, pid int) string {
	name := workspace.Shell.Name
	shell := &process.Process{Pid: int32(pid)}
	parent, _ := shell.Ppid()
	folder := workspace.Getenv(folderVariable)
	if owner, isOurs := ownerOf(filepath.Base(folder), folderPrefix); isOurs && owner == int(parent) {
		return loadHooks(name, folder)
	}
	restart, err := restartOf(shell, workspace)
	if err != nil || !restart.isRepeatable() || workspace.Getenv(plainVariable) == strconv.Itoa(pid) {
		return ""
	}
	const longestVariable = 120 << 10
	encoded := restart.encode()
	if len(encoded) > longestVariable {
		return ""
	}
	replace := "exec " + script.Quote(name, ownPath()) + " shell " + name
	switch name {
	case "fish": // whose standard input is the code that it is reading
		return "set -gx " + restartVariable + " " + encoded + "; " + replace + " <&1"
	case "zsh":
		return "__nacre_leave; builtin export " + restartVariable + "=" + encoded + "; builtin " + replace
	}
	return "builtin export " + restartVariable + "=" + encoded + "; builtin " + replace
}

func loadHooks(shell, folder string) string {
	if shell == "fish" {
		return "source " + script.Quote(shell, filepath.Join(folder, "shell.fish"))
	}
	return "builtin source " + script.Quote(shell, filepath.Join(folder, "join."+shell))
}

// restartOf falls back on the present environment where the system does not keep the first.
func restartOf(shell *process.Process, workspace host.Workspace) (Restart, error) {
	path, pathErr := shell.Exe()
	args, err := shell.CmdlineSlice()
	environ := environOf(shell)
	if len(environ) == 0 {
		environ = workspace.Variables()
	}
	return Restart{Path: path, Args: args, Environ: environ}, errors.Join(pathErr, err)
}

// environOf returns the environment that a process was started with, or nothing.
func environOf(started *process.Process) []string {
	environ, _ := started.Environ()
	return slices.DeleteFunc(environ, func(entry string) bool { return entry == "" })
}

var commandFlag = lazy.Regexp(`^([-+][a-zA-Z]*c|--command)`)

// isRepeatable reports whether starting the shell again would give a prompt, and the same one.
func (r Restart) isRepeatable() bool {
	first := host.Workspace{Environ: r.Environ}
	// These drive the shell themselves: a program that reads its prompts, and Midnight Commander.
	if len(r.Args) == 0 || first.Getenv("TERM") == "dumb" || first.Getenv("MC_SID") != "" {
		return false
	}
	needed := []string{r.Path, first.Getenv("ZDOTDIR")}
	for i, arg := range r.Args[1:] {
		if commandFlag().MatchString(arg) {
			return false
		}
		if flag := strings.TrimLeft(r.Args[i], "-"); flag == "rcfile" || flag == "init-file" {
			needed = append(needed, arg)
		}
	}
	return !slices.ContainsFunc(needed, func(path string) bool {
		info, err := os.Stat(path)
		return path != "" && (err != nil || info.Mode()&os.ModeNamedPipe != 0)
	})
}

// encode gives the path, the number of arguments, those, and the environment. None of them holds a NUL.
func (r Restart) encode() string {
	fields := slices.Concat([]string{r.Path, strconv.Itoa(len(r.Args))}, r.Args, r.Environ)
	return base64.RawURLEncoding.EncodeToString([]byte(strings.Join(fields, "\x00")))
}

// RestartIn returns how the shell that nacre has replaced was started, or nil if it has replaced none.
func RestartIn(workspace host.Workspace) *Restart {
	decoded, _ := base64.RawURLEncoding.DecodeString(workspace.Getenv(restartVariable))
	fields := append(strings.Split(string(decoded), "\x00"), "")
	count, _ := strconv.Atoi(fields[1])
	if count < 1 || count > len(fields)-3 {
		return nil
	}
	return &Restart{Path: fields[0], Args: fields[2 : 2+count], Environ: fields[2+count : len(fields)-1]}
}

// OnTerminal replaces nacre with itself, with the controlling terminal for its standard streams. It returns
// only if that fails.
func OnTerminal(environ []string) error { return replaceWith(ownPath(), os.Args, environ) }

// Plainly replaces nacre with the shell, unassisted. It returns only if that fails.
func (r Restart) Plainly() error {
	workspace := host.Workspace{Environ: r.Environ}.Without(plainVariable)
	return replaceWith(r.Path, r.Args, append(workspace.Environ, plainVariable+"="+strconv.Itoa(os.Getpid())))
}
