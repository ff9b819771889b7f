//go:build unix

package e2e

import (
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

const fixKey = "\x18f"

func TestAQuestionMarkAsksAboutTheLastOutput(t *testing.T) {
	inEachShell(t, replies(says("It is fine.")), func(t *testing.T, u *shellUser) {
		u.write("x", "")
		u.assisted().does("echo 9''3% used").does("? isn't that > x a problem?", "It is fine.")
		want.Contains(t, u.sent(1), "93% used", "isn't that", "a problem?")
		u.does(" echo pri''vate").does("? and that", "It is fine.").quit()
		want.Lacks(t, u.sent(2), "private")
		want.Equal(t, u.hasCheckpoints(), false)
	})
}

func TestOutputGoesToAnotherMachineOnlyWithConsent(t *testing.T) {
	u := newShellUser(newMachine(t, says("It is fine.")), "bash")
	u.env = append(u.env, "OLLAMA_HOST="+u.server.URL, "NACRE_PROVIDER=ollama", "NACRE_MODEL=big-cloud")
	u.server.Route("/api/tags", fakellm.Reply{Raw: `{"models":[{"name":"big-cloud"}]}`})
	u.assisted().does("echo 9''3% used").enter("? is it").expect("and the output").answer("Allow", "n")
	u.answer("Allow", "n").expect("It is fine.")
	want.Lacks(t, u.sent(1), "93%")
	u.quit()
}

func TestTheSameFailureGetsOneRequest(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		const timed = `sh -c 'echo jammed in process $$; exit 4'`
		u.assisted().enter(timed).replies("n").does(timed).does("true").does(timed)
		want.Equal(t, u.requests(), 1)
		u.enter("FIX()").replies("n").enter(fails).replies("n").quit()
		want.Equal(t, u.requests(), 3)
	})
}

func TestASlowFixShowsASpinner(t *testing.T) {
	inEachShell(t, replies(fakellm.Reply{Stall: true}), func(_ *testing.T, u *shellUser) {
		u.rc = u.either("", "setopt prompt_sp prompt_cr", "")
		u.assisted().enter(fails).shows("Looking for a fix").press(ctrlC)
		u.quit()
	})
}

// remote stands in for ssh: the terminal is raw, and whatever is echoed comes from the other side.
const remote = `import os, pty
os.environ["PS1"] = "box$ "
pty.spawn(["sh", "-c", "stty -echo; printf 'Password: '; read word; stty echo; echo; echo wrong: $word; exec sh -i"])`

func TestHelpInsideAProgram(t *testing.T) {
	answers := replies(says("Make it.\n```sh\ntouch made\n```"), says("```sh\ntouch one\ntouch two\n```"), says("```python\n6 * 7\n```"))
	inEachShell(t, answers, func(t *testing.T, u *shellUser) {
		need.Program(t, "python3")
		u.write("remote.py", remote)
		u.assisted().does("export DEPLOY_TOKEN=plum-tree-sundial").enter("python3 remote.py").expect("Password: ")
		u.press("opensesame\r").expect("box$ ").press("ls $DEPLOY_TOKEN\r").expect("No such file", "box$ ")
		u.press(fixKey).answer("ask ", "").endsWith("box$")
		want.Equal(t, u.requests(), 0)

		u.press("half").endsWith("half").press(fixKey).answer("ask ", "why is that?")
		u.expect("Make it.", "not checked", "cannot be undone").endsWith("box$ touch made")
		want.Contains(t, u.sent(1), "remote.py", "No such file", "why is that?")
		want.Lacks(t, u.sent(1)+u.stored(), "opensesame")
		want.Lacks(t, u.sent(1), "plum-tree-sundial")
		want.Equal(t, u.read("made"), "<none>")
		u.press("\r").endsWith("box$").press(fixKey).answer("ask ", "more").expect("it is not typed").endsWith("box$")
		u.press("exit\r")
		want.Equal(t, u.idle().read("made")+u.read("one"), "<none>")

		u.enter("python3 -q").endsWith(">>>").press(fixKey).answer("ask ", "the answer").endsWith(">>> 6 * 7")
		u.press("\r").expect("42", ">>> ").press("\x04")
		u.quit()
	})
}

func TestAnEditorKeepsTheFixKey(t *testing.T) {
	u := newShellUser(newMachine(t), "bash")
	u.assisted().enter(`printf '\033[?1049hfu''ll'; head -1 > keys; printf '\033[?1049l'`).expect("full").press(fixKey + "\r")
	want.Equal(t, u.idle().read("keys"), fixKey+"\n")
	u.quit()
}

func TestATaskActivatesAVirtualEnvironment(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.sh(need.Program(t, "python3") + " -m venv --without-pip .venv")
		u.configure("[do]\nenhance = false\nsummary = false")
		u.server.Script(offers("source .venv/bin/activate" + u.posixOr("", ".fish")))
		u.integrated().enter("nacre do activate it").replies("y").endsWith("(.venv) " + shellPrompt)
		u.does("which python3", ".venv/bin").does("deactivate")
		want.Lacks(t, u.enter("which python3").latest(), ".venv")
		want.Equal(t, strings.HasSuffix(u.shown(), "\n"+shellPrompt), true)
		u.quit()
	})
}

func TestHistoryIsOnlyInTheUsersShell(t *testing.T) {
	u := newShellUser(newMachine(t, offers("history | grep ssh")), "bash")
	u.configure("[do]\nenhance = false\nsummary = false")
	refused := u.run("do", "--yes", "which hosts")
	want.Equal(t, refused.status, 3)
	want.Contains(t, refused.stderr, "not run: it would run in a new shell, which has no history")
	u.assisted().does("echo ssh box").enter("? which hosts").replies("y").expect("echo ssh box")
	u.quit()
}
