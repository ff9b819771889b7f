//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestStartUpFilesThatChangeTheShell(t *testing.T) {
	const aliases = "for name in printf read eval source trap export set return; do alias $name='echo shadowed'; done"
	const functions = "read() { echo shadowed; }; eval() { echo shadowed; }; trap() { echo shadowed; }; exit() { builtin exit; }"
	t.Parallel()
	for name, rc := range map[string]string{
		"bash/aliases":   aliases,
		"bash/functions": functions,
		"bash/strict":    "set -euC",
		"bash/posix":     "set -o posix",
		"bash/comments":  "shopt -u interactive_comments",
		"bash/timeout":   "readonly TMOUT=900",
		"bash/keys":      `stty kill undef; bind '"\C-u": "echo shadowed\n"'; bind '"$": "shadowed"'`,
		"zsh/aliases":    "alias -g R='| shadowed'; " + aliases,
		"zsh/functions":  functions,
		"zsh/strict":     "setopt errexit nounset noclobber ksh_arrays warn_create_global",
		"zsh/keys":       `bindkey -s '^U' 'echo shadowed\n' '$' shadowed`,
		"fish/functions": "function printf; end",
	} {
		t.Run(name, func(t *testing.T) {
			shell, _, _ := strings.Cut(name, "/")
			u := newShellUser(newMachine(t, offers("cd sub # ; touch comment\nA=1; declare -x A; exit 1")), shell)
			want.NoError(t, os.Mkdir(u.path("sub"), 0o700))
			u.configure("[assist]\nfixes = 'request'")
			u.rc = "alias deploy='echo deployed'\n" + rc
			u.assisted().does("depoly && true").enter("FIX()").replies("y").expect("deployed\n")
			u.accepts().does("pwd; printenv A", u.path("sub")+"\n1\n")
			want.Lacks(t, u.shown(), "shadowed", "__nacre", "readonly", "-: command")
			want.Equal(t, u.read("sub/comment"), "<none>")
			u.enter("builtin exit 0").exits(0)
		})
	}
}

func TestTracingShowsNothingOfTheHooks(t *testing.T) {
	for _, name := range want.Each(t, []string{"bash", "zsh"}) {
		u := newShellUser(anotherMachine(t), name)
		u.assisted().does("set -x").does("echo traced", "echo traced\n").does("false").does("set +x")
		want.Lacks(t, u.quit(), "__nacre")
	}
}

func TestAnErrorTrapFiresOnceForAFailure(t *testing.T) {
	u := newShellUser(newMachine(t), "bash")
	u.rc = "trap 'echo $BASH_COMMAND >> errors' ERR"
	u.assisted().does("false").quit()
	want.Equal(t, u.read("errors"), "false\n")
}

func TestVerbsOutliveAChangeOfKeyBindings(t *testing.T) {
	inEachShell(t, nil, func(_ *testing.T, u *shellUser) {
		u.rc = u.either("", "own() { echo >> finished }", "function fish_mode_prompt; end")
		u.assisted().does(u.either("set -o vi", "zle -N zle-line-finish own", "fish_vi_key_bindings")).does("BUMP()", "forgotten")
		if u.name == "zsh" { // a plug-in that wraps nacre's widget, which then wraps it
			u.does("zle -A zle-line-finish old; new() { zle old }; zle -N zle-line-finish new").does("BUMP()", "forgotten").does("wc -l < finished", "4\n")
		}
		u.quit()
	})
}

func TestALineEnteredWithCtrlOIsFollowed(t *testing.T) {
	u := newShellUser(newMachine(t, offers("true")), "bash")
	u.assisted().press("read -ep 'Wo''rd: '; " + fails + "\x0f").expect("Word: ").press("opensesame\r")
	u.replies("n").quit()
	want.Contains(t, u.sent(1), "read -ep")
	want.Lacks(t, u.sent(1), "opensesame")
}

func TestABashThatCannotBeHookedSaysSo(t *testing.T) {
	u := newShellUser(newMachine(t), "bash")
	u.rc = "readonly PROMPT_COMMAND"
	u.assisted().shows("not assisted")
	want.Lacks(t, u.does("true").quit(), "readonly variable")
}

func TestTheShellOutlivesItsFolders(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.assisted().does("mkdir gone; cd gone; rmdir ../gone").does("cat absent", "cd to a folder")
		want.Lacks(t, u.enter("cat absent").latest(), "nacre")
		u.does("cd /; rm -r $XDG_RUNTIME_DIR/nacre-*").enter("false").expect("has been deleted").press("echo ali''ve\r").expect("alive\n")
		want.Lacks(t, u.quit(), "requests", "does not answer")
	})
}

func TestACommentOrARefusedExitIsNoFailure(t *testing.T) {
	u := newShellUser(newMachine(t, offers("true")), "bash")
	u.assisted().enter("ehco hi").replies("n").does("# a note").does("sh -c 'kill -STOP $$'").does("exit", "stopped jobs").quit()
	want.Equal(t, u.requests(), 0)
}

func TestEscapeAndCtrlDDeclineAnAskedQuestion(t *testing.T) {
	u := newShellUser(newMachine(t, offers("touch made")), "bash").assisted()
	for _, key := range want.Each(t, []string{"\x1b", "\x04"}) {
		u.enter("ASK() it").expect("Run it?", "› ").press(key)
		u.does("echo whole", "whole\n")
	}
	want.Lacks(t, u.quit(), "not found")
	want.Equal(t, u.read("made"), "<none>")
}
