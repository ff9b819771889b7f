//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// shellUser is someone at the prompt of a real shell.
type shellUser struct {
	*terminal
	name, rc string
}

const shellPrompt = "ready>"

var startUpFiles = map[string][2]string{
	"bash": {".bashrc", "PS1='ready> '\n"},
	"zsh":  {".zshrc", "PS1='ready> '; bindkey -e\n"},
	"fish": {".config/fish/config.fish", "function fish_prompt; echo 'ready> '; end; set fish_greeting; set fish_autosuggestion_enabled 0\n"},
}

// inEachShell runs test with a user who has yet to open their shell.
func inEachShell(t *testing.T, replies []fakellm.Reply, test func(*testing.T, *shellUser)) {
	t.Parallel()
	for name := range startUpFiles {
		t.Run(name, func(t *testing.T) { test(t, newShellUser(newMachine(t, replies...), name)) })
	}
}

func replies(list ...fakellm.Reply) []fakellm.Reply { return list }

func newShellUser(m *machine, name string) *shellUser {
	m.answersQueries, m.columns = true, 120
	m.env = append(m.env, "SHELL="+need.Program(m.t, name), "LANG=C.UTF-8", "XDG_RUNTIME_DIR="+m.scratch.folder(), "skip_global_compinit=1")
	for _, folder := range []string{".config/fish", ".local/share/fish/generated_completions", ".cache/fish/generated_completions"} { // or fish makes them, slowly
		want.NoError(m.t, os.MkdirAll(filepath.Join(m.home, folder), 0o700))
	}
	m.t.Cleanup(m.awaitTypedCheckpoints)
	return &shellUser{terminal: &terminal{machine: m}, name: name}
}

// awaitTypedCheckpoints lets the nacre that a hook has started finish its record after the shell has gone, so
// that it does not write in a home that is being removed.
func (m *machine) awaitTypedCheckpoints() {
	isOurs := func(cmdline string) bool {
		arguments, _ := os.ReadFile(cmdline) // the process may have ended
		if !strings.Contains(string(arguments), "\x00shell\x00--checkpoint\x00") {
			return false
		}
		environ, _ := os.ReadFile(filepath.Join(filepath.Dir(cmdline), "environ"))
		return strings.Contains(string(environ), "HOME="+m.home+"\x00")
	}
	eventually(m.t, func() bool {
		all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return !slices.ContainsFunc(all, isOurs)
	}, func() string { return "a typed line's checkpoint outlived its shell" })
}

// either picks the code for this user's shell.
func (u *shellUser) either(bash, zsh, fish string) string {
	return map[string]string{"bash": bash, "zsh": zsh, "fish": fish}[u.name]
}

func (u *shellUser) posixOr(posix, fish string) string { return u.either(posix, posix, fish) }

func (u *shellUser) writeStartUpFiles() {
	for name, file := range startUpFiles {
		if name == u.name {
			file[1] += u.rc + "\n"
		}
		u.write(filepath.Join(u.home, file[0]), file[1])
	}
}

// assisted starts the assisted shell, and waits for its prompt.
func (u *shellUser) assisted(flags ...string) *shellUser {
	u.t.Helper()
	u.writeStartUpFiles()
	u.terminal = u.start(append(append([]string{"shell"}, flags...), u.name)...)
	return u.idle()
}

// integrated starts the shell itself, with the code from `nacre init`.
func (u *shellUser) integrated() *shellUser {
	u.t.Helper()
	u.rc += "\n" + u.posixOr(`eval "$(nacre init `+u.name+`)"`, "nacre init fish | source")
	u.writeStartUpFiles()
	u.terminal = u.startProgram(u.name, "-i")
	return u.idle()
}

func (u *shellUser) idle() *shellUser {
	u.t.Helper()
	u.endsWith(shellPrompt)
	return u
}

// enter types a line at the prompt, and does not wait for it to finish.
func (u *shellUser) enter(line string) *shellUser {
	u.t.Helper()
	u.idle().press(line)
	eventually(u.t, func() bool { return !strings.HasSuffix(u.shown(), shellPrompt) }, u.shown)
	u.seen = len(u.text())
	u.press("\r")
	return u
}

// does enters a line, and checks what comes between it and the next prompt.
func (u *shellUser) does(line string, parts ...string) *shellUser {
	u.t.Helper()
	want.Contains(u.t, u.enter(line).latest(), parts...)
	return u
}

// latest waits for a prompt, and returns the rows since the one that had the prompt before it.
func (u *shellUser) latest() string {
	u.t.Helper()
	rows := strings.TrimSuffix(u.idle().shown(), shellPrompt)
	_, rows, _ = strings.Cut(rows[max(strings.LastIndex(rows, shellPrompt), 0):], "\n")
	return rows
}

// replies answers a question about a command, once parts have been shown.
func (u *shellUser) replies(answer string, parts ...string) *shellUser {
	u.t.Helper()
	u.expect(parts...).answer("Run ", answer)
	return u
}

// accepts asks for a script, runs it, and waits for the prompt.
func (u *shellUser) accepts() *shellUser {
	u.t.Helper()
	return u.enter("ASK() do it").replies("y").idle()
}

// recalls checks the latest entry in the history.
func (u *shellUser) recalls(entry string) *shellUser {
	u.t.Helper()
	u.idle().press(up).endsWith(entry).press("\x05" + clearLine)
	return u.idle()
}

func (u *shellUser) quit() string {
	u.t.Helper()
	return u.enter("exit 0").exits(0)
}

func TestTheTaskPromptTakesTheChatsWordsForHelpAndLeaving(t *testing.T) {
	m := newMachine(t)
	m.start("do").answer("do ", "help").expect("plain words").answer("do ", "/help").expect("plain words").answer("do ", "/exit").exits(0)
	want.Equal(t, m.requests(), 0)
}
