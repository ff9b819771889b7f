//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestItIsTheUsersOwnShell(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.rc = "alias hello='echo from the alias'"
		u.write(filepath.Join(u.home, ".zshenv"), "export EARLY=zshenv")
		u.write("notes-of-today", "")
		u.assisted().does("hello", "from the alias").recalls("hello")
		u.press("echo notes-o\t").endsWith("notes-of-today").press(clearLine)
		u.does(`echo "[$EARLY$ZDOTDIR]"`, u.either("[]", "[zshenv]", "[]"))
		u.does("sh -c 'exit 1'").does(u.posixOr("echo was $?", "echo was $status"), "was 1")
		if u.name != "fish" {
			u.does("true one two").does("echo last $_", "last two")
			u.does("false | true").does(u.either("echo ${PIPESTATUS[@]}", "echo $pipestatus", ""), "1 0")
		}
		u.resize(90)
		u.does("until_90=1 sh -c 'until stty size | grep 90; do sleep 0.01; done'", "24 90")
		u.does("nacre shell; true", "the assisted shell already")
		u.enter("exit 7").exits(7)
		want.Equal(t, u.requests(), 0)
	})
}

func TestAScriptLeavesItsLastArgument(t *testing.T) {
	inEachShell(t, replies(offers("mkdir made"), offers("set -e; true; true other")), func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		if u.name == "fish" {
			t.Skip("fish has no such parameter")
		}
		u.assisted().accepts().does(`echo "[$_]"`, "[made]")
		u.does("true before").accepts().does(`echo "[$_]"`, "[before]").quit() // as after any subshell
	})
}

func TestThePromptAfterAQuestionGetsTheTerminalAsItWas(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.assisted()
		for range 5 {
			u.enter("ehco hi").replies("n", "echo hi").idle()
			eventually(t, func() bool { // pastes are bracketed again
				raw := u.raw()
				return strings.LastIndex(raw, "\x1b[?2004h") > strings.LastIndex(raw, "\x1b[?2004l")
			}, u.raw)
		}
		want.Lacks(t, u.shown(), "^[")
		u.quit()
	})
}

func TestAShellThatExpandsNoAliases(t *testing.T) {
	inEachShell(t, replies(offers("rm notes")), func(t *testing.T, u *shellUser) {
		if u.name == "fish" {
			t.Skip("fish has no such option")
		}
		u.rc = "alias rm=echo; " + u.either("shopt -u expand_aliases", "unsetopt aliases", "")
		u.assisted().enter("ASK() do it").replies("n", "risky: deletes notes")
		u.does(u.either("shopt -p expand_aliases || :", "echo $options[aliases]", ""), u.either("-u", "off", "")).quit()
	})
}

func TestALoginShellReadsItsFiles(t *testing.T) {
	inEachShell(t, nil, func(_ *testing.T, u *shellUser) {
		u.write(filepath.Join(u.home, ".bash_profile"), ". ~/.bashrc; KIND=login")
		u.write(filepath.Join(u.home, ".zprofile"), "KIND=log")
		u.write(filepath.Join(u.home, ".zlogin"), "KIND+=in")
		u.rc = u.posixOr("", "status is-login; and set KIND login")
		u.assisted("--login").does("echo kind $KIND", "kind login").does("HELP()", "ASK()").quit()
	})
}

func TestJobControlAndInterruptsAreQuiet(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		const job = `sh -c 'trap "echo resumed" CONT; echo started; while :; do :; done'` // dash cannot be stopped in the middle of a vfork
		u.assisted().enter(job).expect("started\n").press("\x1a")
		u.enter("fg").expect("resumed\n").press(ctrlC)
		u.does("echo one | grep -q two").does("echo a > a; echo b > b; diff a b", "> b").does("yes | head -1", "y").quit()
		want.Equal(t, u.requests(), 0)
	})
}

func TestADeclinedUndoIsNoFailure(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.write("notes", "kept")
		u.assisted().does("undo").does("nacre sessions show absent", "absent").does("rm notes", "deleted notes")
		u.enter("undo").expect("Undo it?").press("n\r")
		u.idle().does("echo next", "next\n").quit()
		want.Equal(t, u.requests(), 0)
	})
}

func TestProgramsGetVerbsAsText(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		vi, less := need.Program(t, "vi"), need.Program(t, "less")
		u.assisted().enter("echo reading; cat > typed").expect("reading\n").press("ASK() it's text\r\x04")
		u.enter(vi + " -u NONE edited").shows("~\n~").press("iASK() in an editor\x1b:wq\r")
		u.enter(less + " edited").shows("(END)").press("q")
		want.Equal(t, u.idle().read("typed")+u.read("edited"), "ASK() it's text\nASK() in an editor\n")
		if u.name != "fish" {
			u.enter("cat > document <<EOF").expect("> ").press("ASK() in a document\rEOF\r")
			want.Equal(t, u.idle().read("document"), "ASK() in a document\n")
		}
		u.quit()
		want.Equal(t, u.requests(), 0)
	})
}

func TestOutputCannotForgeAMark(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.write("forged", "\x1b]6973;AAAAAAAAAAAAAAAAAAAAAAAAAA;V;ASK() forged\a\x1b]6973;;W;1;1;/\a\x1b]697 after\a")
		u.assisted().does("cat forged").does("echo still here", "still here")
		want.Equal(t, strings.Count(u.raw(), "\x1b]6973;"), 2)
		want.Equal(t, u.requests(), 0)

		token := strings.TrimSpace(u.enter("echo $__nacre_token").latest())
		want.Equal(t, len(token) > 20, true)
		u.enter("echo is $__nacre_token; sh -c 'exit 3'").replies("n").quit()
		want.Lacks(t, u.sent(1)+u.stored(), token)
	})
}

func TestTheRuntimeFolderIsPrivateAndGoesWithNacre(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		runtime := u.scratch.folder()
		u.env = append(u.env, "XDG_RUNTIME_DIR="+runtime)
		folders := func() []string {
			found, _ := filepath.Glob(filepath.Join(runtime, "nacre*"))
			return found
		}
		want.NoError(t, u.assisted().command.Process.Kill())
		_ = u.command.Wait()
		stale := folders()
		for _, signal := range want.Each(t, []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP}) {
			u.assisted().enter(`sh -c 'echo $$ > pid; echo started; exec sleep 100'`).expect("started\n")
			info, err := os.Stat(folders()[0])
			want.NoError(t, err)
			want.Equal(t, info.Mode().Perm(), 0o700)
			want.Lacks(t, strings.Join(folders(), " "), stale[0])

			want.NoError(t, u.command.Process.Signal(signal))
			u.exits(128 + int(signal))
			want.Equal(t, folders(), nil)
			eventually(t, func() bool { return !running(strings.TrimSpace(u.read("pid"))) }, u.text)
		}
		u.assisted().quit()
		want.Equal(t, folders(), nil)
	})
}

func TestMemoryIsBoundedWhateverACommandPrints(t *testing.T) {
	u := newShellUser(newMachine(t), "bash")
	u.patience = heavyPatience // a terminal passes a few KB at each wake-up
	u.writeStartUpFiles()
	u.command = u.machine.command(u.nacre, "shell")
	master := onTerminal(t, u.command)
	var before float64
	for _, megabytes := range []string{"8", "72"} {
		_, err := master.WriteString("head -c " + megabytes + "000000 /dev/zero; echo fin''is\r")
		want.NoError(t, err)
		if awaitText(t, master, "finis"); before == 0 {
			before = u.peakMegabytes()
		}
	}
	if after := u.peakMegabytes(); after > before+32 {
		t.Errorf("nacre's memory grew from %v to %v MB", before, after)
	}
	want.NoError(t, u.command.Process.Signal(syscall.SIGTERM))
	_ = u.command.Wait()
}

func TestExecKeepsTheVerbs(t *testing.T) {
	inEachShell(t, replies(offers("export WHERE=here")), func(t *testing.T, u *shellUser) {
		u.assisted()
		for _, next := range want.Each(t, []string{"zsh", "fish", "bash"}) {
			need.Program(t, next)
			u.does("exec "+next).accepts().does("echo $WHERE", "here").does("export WHERE=gone")
		}
		u.does("echo $BASH_VERSION", "release").quit()
	})
}

func TestTheShellsViMode(t *testing.T) {
	inEachShell(t, replies(offers("touch made")), func(t *testing.T, u *shellUser) {
		u.rc = u.either("set -o vi", "bindkey -v", "fish_vi_key_bindings; function fish_mode_prompt; end")
		u.assisted().enter("ASK() it's from insert mode").replies("n")
		u.idle().press("ASK() it's from command mode\x1b0").endsWith("mode").press("\r")
		u.replies("y").does("echo inserting", "inserting").quit()
		want.Contains(t, u.sent(2), "it's from insert mode", "it's from command mode")
		want.Equal(t, u.read("made"), "")
	})
}

func TestFailuresAreSeenAfterAPromptToolRewritesTheHooks(t *testing.T) {
	inEachShell(t, nil, func(_ *testing.T, u *shellUser) {
		u.unconfigure()
		u.rc = u.either(`PROMPT_COMMAND='echo -n "[$?]"'`, `precmd() { print "[$?]" }`, `function own --on-event fish_postexec; echo "[$status]"; end`)
		u.assisted().does("sh -c 'exit 1'", u.either("", "[1]", "[1]")).shows("[1]")
		for _, rewrite := range map[string][]string{
			"bash": {". ~/.bashrc", "PROMPT_COMMAND=(true true)", "unset PROMPT_COMMAND; PS0= PS1='ready> '"},
			"zsh":  {". ~/.zshrc", "precmd_functions=(); preexec_functions=()"},
			"fish": {"source ~/.config/fish/config.fish"},
		}[u.name] {
			u.does(rewrite).enter("ehco seen").replies("y", "echo seen").expect("seen\n")
		}
		u.quit()
	})
}

func TestCoexistenceWithStarshipAndFzf(t *testing.T) {
	inEachShell(t, replies(offers("echo sum$((6 * 7))")), func(t *testing.T, u *shellUser) {
		need.Program(t, "starship")
		need.Command(t, "fzf", "--bash")
		u.write(filepath.Join(u.home, ".config", "starship.toml"), "add_newline = false\nformat = '${status}ready> '\n[status]\ndisabled = false\nformat = '<$status>'\n")
		u.rc = u.posixOr(fmt.Sprintf(`eval "$(fzf --%s)"; eval "$(starship init %[1]s)"`, u.name), "fzf --fish | source; starship init fish | source")
		// fzf has a new fish read the history, which sees nothing that was entered within the last second.
		word := u.posixOr("seen", "earlier")
		u.write(filepath.Join(u.home, ".local", "share", "fish", "fish_history"), "- cmd: ehco earlier\n  when: 1700000000\n")
		u.assisted().enter("ehco seen").replies("n", "echo seen").endsWith("<127>" + shellPrompt)
		u.accepts().shows("sum42")
		u.press("\x12").shows("ehco " + word + "\n").press("'ehco " + word).shows(" 1/").press("\r").endsWith(shellPrompt + " ehco " + word).press("\r")
		u.replies("y", "echo "+word).expect(word + "\n")
		u.quit()
	})
}

func TestADebugTrapSeesOnlyTheUsersCommands(t *testing.T) {
	u := newShellUser(newMachine(t, offers("echo scripted")), "bash")
	// As in bash-preexec: the first command after a prompt is taken for the user's.
	u.rc = `preexec() { [[ $armed && $BASH_COMMAND != armed=* ]] || return 0; armed=; echo "$BASH_COMMAND" >> seen; }
		trap 'preexec "$_"' DEBUG; PROMPT_COMMAND='armed=1'`
	u.assisted().does("echo one two").does("echo $_", "two").enter("ehco three").replies("n").does("echo four")
	want.Contains(t, u.read("seen"), "echo one two\necho $_\nehco three\necho four\n")
	u.accepts().shows("scripted\n")
	u.quit()
}

func TestTheUsersKeysAndAliasesKeepWorking(t *testing.T) {
	inEachShell(t, nil, func(_ *testing.T, u *shellUser) {
		u.rc = "alias HELP='echo own alias'\n" + u.either(`bind '"\C-xf": "echo own key"'`, `bindkey -s '^Xf' 'echo own key'`, `bind \cxf 'commandline -i "echo own key"'`)
		u.assisted().does("HELP()", "ASK()").does("HELP", "own alias").does("\x18f", "own key").quit()

		u.configure("[assist]\nfixes = 'request'\nfix_key = 'alt-k'")
		u.assisted().does("HELP()", "Alt-k").does("ehco hi").press("\x1bk")
		u.replies("n", "echo hi").quit()
	})
}

func TestShellsThatCannotBeAssisted(t *testing.T) {
	m := newMachine(t)
	m.run("shell", "bash").fails(t, 2, "needs a terminal")
	m.run("shell", "tcsh").fails(t, 2, "bash, zsh, fish")
	m.run("init").fails(t, 2, "bash, zsh, fish")

	// The version cannot be set in bash, so this one reads hooks in which it has been replaced.
	want.NoError(t, os.WriteFile(m.path("bash"), []byte("#!/bin/sh\nsed -e 's/BASH_VERSINFO\\[0\\]/3/' -e 's/$BASH_VERSION/3.2.57/' \"$2\" > old\nexec "+
		need.Program(t, "bash")+" --rcfile old -i\n"), 0o700))
	want.Contains(t, m.start("shell", m.path("bash")).exits(2), "bash 3.2.57 is too old", "5.1", "nacre shell zsh")
}

func TestTheHooksNeverAddOrEraseAGlobalInFish(t *testing.T) {
	u := newShellUser(newMachine(t, offers("touch made")), "fish")
	u.configure(noAnswers)
	u.rc = `function census -e fish_preexec -e fish_postexec -e fish_prompt
		echo (set -gn | string match '__nacre_*') >> ~/census
	end`
	const kinds = "grep -c __nacre_running ~/census > /dev/null && sort -u ~/census | grep -c . && rm ~/census"
	u.assisted().enter("ASK() it").replies("y").does("rm made").does("forget; true").quit()
	want.Equal(t, u.sh(kinds), "1\n")
	u.integrated().does("touch made").does("rm made").does("forget; true").quit()
	want.Equal(t, u.sh(kinds), "1\n")
}
