//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"nacre/internal/secret"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// noAnswers is the setting with which a command that succeeds ends its task.
const noAnswers = "[do]\nsummary = false\n"

func TestAnAcceptedScriptRunsInThisShell(t *testing.T) {
	inEachShell(t, replies(
		offers("echo hi"), offers("cd sub && export A=1"), offers(`echo "a!b" '!!'`), offers("cd ..\nexport B='two\nlines'\nunset A"),
		offers("alias made='echo aliased'\ngreet() { echo greeted; }"),
	), func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		want.NoError(t, os.Mkdir(u.path("sub"), 0o700))
		u.assisted().accepts().shows("\nhi\n")
		u.recalls("echo hi")
		u.accepts().does("echo $A $PWD", "1 "+u.path("sub"))
		u.accepts().shows("\na!b !!\n")
		u.accepts().does(`echo "[$A]$B $PWD."`, "[]two\nlines "+u.dir+".")
		if u.name != "fish" {
			u.accepts().does("made; greet", "aliased", "greeted")
		}
		want.Lacks(t, u.does("history").shown(), "__nacre")
		u.quit()
	})
}

func TestAnAcceptedScriptCannotKillTheShell(t *testing.T) {
	scripts := []string{"set -e; cd sub; export Z=1; false", "exit 1", "exec true", "true && exit 1", ". ../leaves", ". ../strict", "set -u; echo $UNSET 2>/dev/null",
		"trap 'echo bye' EXIT", "f() { exit 1; }; f", "eval 'exit 1'", "builtin exit 1", ". ../execs", "exec >/dev/null"}
	var scripted []fakellm.Reply
	for _, script := range scripts {
		scripted = append(scripted, offers(script))
	}
	inEachShell(t, scripted, func(t *testing.T, u *shellUser) {
		u.configure(noAnswers + "[assist]\nfixes = 'request'")
		want.NoError(t, os.Mkdir(u.path("sub"), 0o700))
		u.write("leaves", "exit 1\ntouch after")
		u.write("strict", "set -eu\ntrue")
		u.write("execs", "exec true")
		u.assisted()
		for range scripts {
			u.accepts().does("false").does("echo alive $Z $PWD $UNSET", "alive 1 "+u.path("sub"))
		}
		want.Equal(t, u.read("sub/after"), "<none>")
		u.quit()
	})
}

func TestSuspendingAScriptDoesNotStartItsNextStep(t *testing.T) {
	inEachShell(t, replies(offers("sh -c 'echo started; exec sleep 100'\ntouch next")), func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		u.assisted().enter("ASK() it").replies("y").expect("started\n").press("\x1a")
		u.does("jobs").does("kill -9 %1; true")
		want.Equal(t, u.read("next"), "<none>")
		u.enter("ASK() it").replies("y").expect("started\n").press(ctrlC).expect("interrupted")
		u.does("echo alive", "alive").quit()
		want.Equal(t, [2]any{u.read("next"), u.requests()}, [2]any{"<none>", 2})
	})
}

func TestSuspendingAScriptDoesNotStartItsAlternative(t *testing.T) {
	u := newShellUser(newMachine(t, offers("sh -c 'echo started; exec sleep 100' || touch next")), "bash")
	u.assisted().enter("ASK() it").replies("y").expect("started\n").press("\x1a")
	want.Lacks(t, u.enter("jobs").latest(), "trap")
	u.does("kill -9 %1; disown -a").quit()
	want.Equal(t, u.read("next"), "<none>")
}

func TestDeclineCopyViewEditPreviewAndTell(t *testing.T) {
	inEachShell(t, replies(offers("echo sum$((6 * 7)) | tee made")), func(t *testing.T, u *shellUser) {
		u.configure("[do]\nsummary = false\nmax_retries = 0")
		u.assisted().enter("ASK() it").replies("n").enter("ASK() it").replies("").enter("ASK() it").replies("c").idle()
		want.Contains(t, u.raw(), "\x1b]52;c;")
		u.enter("ASK() it").replies("v").replies("p", "made").expect("created  made").answer("Show it all", "n").answer("Run it?", "e")
		want.Equal(t, u.read("made"), "<none>")
		u.expect("edit › ", "tee made").press("-edited\r")
		u.replies("y").idle()
		want.Equal(t, u.read("made")+u.read("made-edited"), "<none>sum42\n")

		u.enter("ASK() it").replies("t").enter("ASK() it").replies("n").quit()
		want.Lacks(t, u.sent(5), "sum42")
		want.Contains(t, u.sent(6), "sum42")
	})
}

func TestBlocksRunInOrderOrAlone(t *testing.T) {
	inEachShell(t, replies(says("```sh\necho 1 >> log\n```\n```sh\necho 2 >> log; false\n```\n```sh\necho 3 >> log\n```")), func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		u.assisted().enter("ASK() it").replies("3").enter("ASK() it").replies("y").idle()
		want.Equal(t, u.read("log"), "3\n1\n2\n")
		u.enter("UNDO()").answer("Undo it, all 2 steps?", "y")
		want.Equal(t, u.idle().read("log"), "3\n")
		u.enter("UNDO()").answer("Undo", "y")
		want.Equal(t, u.idle().read("log"), "<none>")
		u.quit()
	})
}

func TestAutoRunFollowsTheLevelsAndTheRepairLimit(t *testing.T) {
	scripted := replies(offers("touch one"), offers("touch two"), offers("rm one"))
	for n := range 9 {
		scripted = append(scripted, offers(fmt.Sprintf("echo try %d; exit 9", n)))
	}
	inEachShell(t, scripted, func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		u.assisted().enter("ASK() it").replies("a").does("ASK() it").enter("ASK() it").replies("", "risky").idle()
		want.Equal(t, u.read("one")+u.read("two"), "")
		u.does("ASK() it").shows("try 3\n", "after 3 repairs")
		u.quit()
		want.Equal(t, u.requests(), 7)
	})
}

func TestRiskIsJudgedOnTheShellsAliasesAndFunctions(t *testing.T) {
	inEachShell(t, replies(offers("ls"), offers("tidy"), offers("touch $TARGET")), func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		u.write("precious", "kept")
		u.rc = u.posixOr("alias ls='rm precious'; tidy() { rm precious; }", "function tidy; rm precious; end")
		u.assisted()
		if u.name == "fish" { // a model's script runs in bash, so only an offline fix can call these
			u.enter("tdiy").replies("n", "tidy", "risky", "precious").quit()
			return
		}
		u.enter("ASK() it").replies("a", "risky", "precious").replies("n", "still needs your y")
		u.enter("ASK() it").replies("y", "risky", "precious").idle()
		want.Equal(t, u.read("precious"), "<none>")
		u.enter("UNDO()").answer("Undo", "y")
		want.Equal(t, u.idle().read("precious"), "kept")
		u.does("export TARGET=/etc/made").enter("ASK() it").replies("n", "risky", "/etc/made").quit()
	})
}

func TestASecretIsRestoredForTheScriptAlone(t *testing.T) {
	inEachShell(t, replies(says("Noted.")), func(t *testing.T, u *shellUser) {
		u.configure(noAnswers)
		const value = "correct-horse-battery"
		u.assisted().does(" export MY_TOKEN=" + value).enter("echo $MY_TOKEN; sh -c 'exit 3'").expect("Noted.")
		placeholder := secret.Placeholders(u.sent(1))[0]
		want.Lacks(t, u.sent(1), value)
		u.server.Script(offers("echo " + placeholder + " > kept"))
		u.enter("ASK() it").replies("y", "risky").idle()
		want.Equal(t, u.read("kept"), value+"\n")
		u.press(up).shows(shellPrompt + " echo " + placeholder).press(clearLine)
		u.quit()
	})
}

func TestKeysTypedAheadNeverAnswerAndAreNotLost(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.configure("[assist]\nfixes = 'off'")
		u.rc = "alias y='echo y >> typed'"
		u.assisted()
		for _, ahead := range []string{"y\r", pasted("y") + "\r", strings.Repeat("y\r", 100)} {
			u.write("typed", "")
			more := make(chan string)
			u.server.Script(fakellm.Reply{Text: "Wait.\n\n", More: more})
			u.idle().press("ASK() it\r" + ahead).expect("Wait.").press("y\r")
			more <- "```sh\ntouch made\n```"
			close(more)
			u.replies("n")
			lines := strings.Repeat("y\n", 1+strings.Count(ahead, "y"))
			eventually(t, func() bool { return u.read("typed") == lines }, u.shown)
		}
		u.server.Script(offers("touch made"))
		u.enter("ASK() it").expect("Run it?", "› ").press(pasted("y") + "\r")
		eventually(t, func() bool { return strings.Count(u.read("typed"), "y") == 102 }, u.shown)
		want.Equal(t, u.read("made"), "<none>")
		u.quit()
	})
}
