package live

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
}

// InsideVariable is set in the shell to the path of its terminal.
const InsideVariable = "NACRE_SHELL"

const folderPrefix = "nacre-shell-"

// hookSources gives the files that each shell starts from, and what each is made of.
var hookSources = map[string]map[string][]string{
	"bash": {"shell.bash": {"shell.bash"}},
	"zsh":  {".zshenv": {"shell.zsh", "start.zsh"}, ".zprofile": {"start.zsh"}, ".zshrc": {"start.zsh"}},
	"fish": {"shell.fish": {"shell.fish", "remember.fish"}},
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
	removeStale(o.Runtime)
}

func (o Options) writeHooks(shell, folder, token string) (err error) {
	login := "''"
	if o.Login {
		login = "yes"
	}
	for name, sources := range hookSources[shell] {
		text := hook(sources, "@DIR@", script.Quote(shell, folder), "@TOKEN@", token, "@LOGIN@", login, "@FILE@", name,
			"@VERBS@", strings.Join(o.Verbs, " "), "@VERBPATTERN@", strings.Join(o.Verbs, "|"),
			"@FIXKEY@", keyFor(shell, o.FixKey))
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return err
}

// removeStale removes the folders of processes that were killed.
func removeStale(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), folderPrefix)
		number, _, _ := strings.Cut(rest, "-")
		if pid, err := strconv.Atoi(number); ours && err == nil && hasEnded(pid) {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name())) // it may be another user's
		}
	}
}

func (o Options) command(folder string) *exec.Cmd {
	command := exec.Command(o.Workspace.Shell.Path)
	command.Dir = o.Workspace.StartDir()
	command.Env = o.Workspace.Environ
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
