package live

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/config"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
	"nacre/internal/term"
)

// Options says which shell to start, and how.
type Options struct {
	// Workspace is where it starts. Its shell is one of Shells.
	Workspace host.Workspace
	Login     bool
	Terminal  *term.Terminal
	// Verbs are the names that, followed by (), are caught at the prompt.
	Verbs  []string
	FixKey config.Shortcut
	// Runtime is the folder to make a private one in.
	Runtime string
	Typed   config.Typed
	// Restart, if it is set, starts the shell as one that nacre has replaced was started.
	Restart *Restart
}

// InsideVariable is set in the shell to the path of its terminal.
const InsideVariable = "NACRE_SHELL"

const folderPrefix = "nacre-shell-"

// hookSources gives the files that each shell starts from, and what each is made of.
var hookSources = map[string]map[string][]string{
	"bash": {
		"shell.bash": {"version.bash", "typed.bash", "words.sh", "shell.bash", "start.bash", "install.bash"},
		"join.bash":  {"typed.bash", "words.sh", "shell.bash", "install.bash"},
	},
	"zsh": {
		".zshenv": {"typed.zsh", "words.sh", "shell.zsh", "start.zsh"}, ".zprofile": {"start.zsh"},
		".zshrc": {"start.zsh"}, "join.zsh": {"typed.zsh", "words.sh", "shell.zsh", "install.zsh"},
	},
	"fish": {"shell.fish": {"typed.fish", "shell.fish", "remember.fish"}},
	"sh":   {"again": {"again.sh"}},
}

// prepare makes the private folder, with the shell's hooks.
func (o Options) prepare() (folder, token string, err error) {
	if folder, err = os.MkdirTemp(o.Runtime, folderPrefix+strconv.Itoa(os.Getpid())+"-"); err != nil {
		return "", "", fmt.Errorf("making a folder for the shell's hooks: %w", err)
	}
	token = rand.Text()
	return folder, token, o.writeHooks(o.Workspace.Shell.Name, folder, token)
}

// prepareRest does what can wait until the shell is starting. The user may exec another shell.
func (o Options) prepareRest(folder, token string) {
	for shell := range hookSources {
		if shell != o.Workspace.Shell.Name {
			_ = o.writeHooks(shell, folder, token) // that exec will say what is missing
		}
	}
	removeStale(o.Runtime, folderPrefix)
}

func (o Options) writeHooks(shell, folder, token string) (err error) {
	login := "''"
	if o.Login {
		login = "yes"
	}
	blanks := append(typedBlanks(shell, o.Typed, folder),
		"@DIR@", script.Quote(shell, folder), "@TOKEN@", token, "@LOGIN@", login, "@FIXKEY@", keyFor(shell, o.FixKey),
		"@VERBS@", strings.Join(o.Verbs, " "), "@VERBPATTERN@", strings.Join(o.Verbs, "|"))
	for name, sources := range hookSources[shell] {
		text := fill(hook(sources...), append(blanks, "@FILE@", name)...)
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return err
}

// ownerOf returns the process ID that follows prefix in a file's name.
func ownerOf(name, prefix string) (pid int, found bool) {
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	_, err := fmt.Sscanf(rest, "%d", &pid)
	return pid, hasPrefix && err == nil
}

// removeStale removes the entries of a folder that are named for a process that has ended.
func removeStale(parent, prefix string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if pid, found := ownerOf(entry.Name(), prefix); found && hasEnded(pid) {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // it may be another user's
		}
	}
}

func (o Options) command(folder string) *exec.Cmd {
	command := exec.Command(o.Workspace.Shell.Path)
	command.Dir = o.Workspace.StartDir()
	if o.Restart != nil {
		command.Path = o.Restart.Path
		command.Args = o.Restart.Args
		command.Env = append(slices.Clone(o.Restart.Environ), folderVariable+"="+folder)
		return command
	}
	command.Env = append(o.Workspace.Variables(), folderVariable+"="+folder)
	if o.Login && o.Workspace.Shell.Name != "bash" { // a login bash ignores --rcfile, so its hooks read those files
		command.Args = append(command.Args, "-l")
	}
	switch o.Workspace.Shell.Name {
	case "bash":
		command.Args = append(command.Args, "--rcfile", filepath.Join(folder, "shell.bash"))
	case "zsh":
		own := o.Workspace.Getenv("ZDOTDIR")
		command.Env = append(command.Environ(), "NACRE_ZDOTDIR="+own, "ZDOTDIR="+folder)
	case "fish":
		command.Args = append(command.Args, "-C", "source "+script.Quote("fish", filepath.Join(folder, "shell.fish")))
	}
	command.Args = append(command.Args, "-i")
	return command
}
