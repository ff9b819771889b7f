//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

const execLine = `[ -n "${NACRE_SHELL-}" ] || exec nacre shell`

func wrapLine(shell string) string {
	if shell == "fish" {
		return "nacre init fish --wrap | source"
	}
	return `eval "$(nacre init ` + shell + ` --wrap)"`
}

// opens starts the shell itself, as a terminal does.
func (u *shellUser) opens(args ...string) *shellUser {
	u.t.Helper()
	u.writeStartUpFiles()
	u.terminal = u.startProgram(u.name, args...)
	return u.idle()
}

func (u *shellUser) isAssisted() *shellUser {
	u.t.Helper()
	return u.does("BUMP()", "forgotten")
}

func TestWrapAssistsEveryInteractiveShell(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.write("a", "one")
		u.write(filepath.Join(u.home, ".bash_profile"), "PATH="+filepath.Dir(u.nacre)+":$PATH; . ~/.bashrc")
		u.rc = wrapLine(u.name) + "\nexport TIMES=\"x$TIMES\""
		want.Equal(t, u.opens("-l").shown(), shellPrompt)
		u.isAssisted().does("echo $TIMES.", "x.").does("rm a", "deleted a").takesBack("undo", "rm a")
		u.does(u.either("shopt -q login_shell", "[[ -o login ]]", "status is-login")+" && echo lo''gin", "login")
		u.does(u.either(". ~/.bashrc", ". ~/.zshrc", "source ~/.config/fish/config.fish")).isAssisted()
		u.does(u.name).isAssisted().does("exit 0").does("exec " + u.name + " -i").isAssisted()
		want.Lacks(t, u.does("env | grep NACRE").latest(), "NACRE_RESTART")
		u.enter("exit 7").exits(7)
	})
}

func TestWrapKeepsTheShellThatWasAskedFor(t *testing.T) {
	u := newShellUser(newMachine(t), "zsh")
	u.rc = wrapLine("zsh")
	u.writeStartUpFiles()
	u.env = append(u.env, "SHELL=/bin/bash")
	u.terminal = u.startProgram("bash")
	u.does("zsh").isAssisted().does("echo ${ZSH_NAME}.", "zsh.").does("exit 0").quit()
}

func TestWrapLeavesACommandAlone(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.rc = wrapLine(u.name)
		u.writeStartUpFiles()
		const command = `echo "ran[$NACRE_SHELL]"; exit 5`
		want.Contains(t, u.startProgram(u.name, "-ic", command).exits(5), "ran[]")
		remote := u.machine.command(u.name, "-c", command)
		remote.Env = append(remote.Env, "SSH_CLIENT=127.0.0.1 1 22") // with which bash reads .bashrc
		want.Equal(t, finish(remote), result{stdout: "ran[]\n", status: 5})
	})
}

func TestWrapKeepsAnEditorsIntegration(t *testing.T) {
	for _, name := range want.Each(t, []string{"bash", "zsh"}) {
		u := newShellUser(anotherMachine(t), name)
		u.rc = wrapLine(name)
		u.sh(`mkdir editor; echo '. ~/.bashrc; editor=joined' > editor/init; echo 'ZDOTDIR=~; . ~/.zshrc; editor=joined' > editor/.zshrc`)
		u.env = append(u.env, "ZDOTDIR="+u.path("editor"))
		u.opens(strings.Fields(u.either("--init-file editor/init", "-i", ""))...).isAssisted().does("echo $editor", "joined").quit()
	}
}

func TestWrapFallsBackToThePlainShell(t *testing.T) {
	inEachShell(t, nil, func(_ *testing.T, u *shellUser) {
		u.rc = wrapLine(u.name)
		usual := u.env
		u.env = append(slices.Clone(usual), "XDG_RUNTIME_DIR=/dev/fd") // a folder in which nothing can be made
		u.opens().shows("not assisted")
		u.does(`echo "[$NACRE_SHELL]"`, "[]").quit()

		u.env = usual
		u.write(u.configPath(), "not toml")
		u.opens().shows("config.toml")
		u.does("echo ali''ve", "alive").quit()
	})
}

// instantPrompt does to a starting zsh what Powerlevel10k's does, which no package here has.
const instantPrompt = `print -n '\e7early> '; stty -icanon
exec {in}<&0 {out}>&1 </dev/null >$HOME/early 2>&1; __p9k_instant_prompt_active=1
late() { exec <&$in >&$out 2>&1; print -n '\e8\e[J'; stty icanon; precmd_functions=(${precmd_functions:#late}) }
precmd_functions+=(late)
`

func TestAnInstantPromptDoesNotCloseTheTerminal(t *testing.T) {
	for _, line := range want.Each(t, []string{wrapLine("zsh"), execLine}) {
		u := newShellUser(anotherMachine(t), "zsh")
		u.rc = instantPrompt + line
		u.opens().isAssisted().enter("echo re''ading; cat").expect("reading").press("typo\x7f\x7fped\r\x04")
		want.Equal(t, u.latest(), "reading\ntyped\ntyped\n")
		want.NoError(t, u.enter("exit 0").command.Wait())
	}
}

func TestTheExecLineIsMadeHarmless(t *testing.T) {
	u := newShellUser(newMachine(t), "zsh")
	u.rc = execLine
	u.writeStartUpFiles()
	u.terminal = u.startProgram("bash")
	u.does("zsh", "--wrap").isAssisted().does("echo ${ZSH_NAME}.", "zsh.").does("exit 0").quit()
	finish(u.machine.command("zsh", "-ic", "true")).fails(t, 2, "needs a terminal", wrapLine("zsh"))

	u.write(u.configPath(), "not toml")
	u.opens().shows("not assisted")
	u.does("echo ali''ve", "alive").quit()
}

func TestTmuxSeesThroughTheWrapper(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		need.Program(t, "tmux")
		socket, err := os.MkdirTemp("", "tmux") // a test's own folder is too long for one
		want.NoError(t, err)
		tmux := fmt.Sprintf("tmux -f /dev/null -S %s/s ", socket)
		defer func() { u.sh(tmux + "kill-server; rm -r " + socket) }()
		shows := func(query, expected string) {
			t.Helper()
			eventually(t, func() bool { return strings.Contains(u.sh(tmux+query), expected) }, func() string { return u.sh(tmux + query) })
		}
		u.rc = wrapLine(u.name)
		u.opens().does(tmux + "new -d " + u.name + " -i").quit()
		shows("capture-pane -p", shellPrompt)
		u.sh("mkdir sub; " + tmux + "send 'cd sub' Enter 'BUMP()' Enter")
		shows("capture-pane -p", "forgotten")
		if runtime.GOOS == "linux" {
			shows("display -p '#{pane_current_path}'", "/sub")
			u.sh(tmux + "send cat Enter")
			shows("display -p '<#{pane_current_command}>'", "<cat>")
			u.sh(tmux + "send C-d")
			shows("display -p '<#{pane_current_command}>'", "<"+u.name+">")
		}
	})
}

// Like bash-preexec, this sets its trap during the first prompt, and takes a command for the user's if it
// is the first since the prompt was ready.
const preexec = `__bp_interactive_mode() { ready=1; }
watch() { [[ $ready && $BASH_COMMAND != __bp_* ]] || return 0; ready=; echo "$BASH_COMMAND" >> seen; }
install() { trap watch DEBUG; PROMPT_COMMAND[0]=__bp_interactive_mode; __bp_interactive_mode; }
declare -ft install; PROMPT_COMMAND=install
`

func TestATrapSetAtTheFirstPromptSeesTheFirstCommand(t *testing.T) {
	for _, rc := range want.Each(t, []string{preexec + wrapLine("bash"), wrapLine("bash") + "\n" + preexec, preexec + `eval "$(nacre init bash)"`}) {
		u := newShellUser(anotherMachine(t), "bash")
		u.rc = rc
		u.write("a", "")
		u.opens().does("echo one").does("rm a", "deleted a").does("echo three")
		want.Contains(t, u.read("seen"), "echo one\nrm a\necho three\n")
		u.quit()
	}
}
