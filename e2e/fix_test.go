//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// fails has no offline fix.
const fails = `sh -c 'echo the "widget is" jammed; exit 42'`

func TestAnOfflineFixNeedsNoProvider(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		need.Program(t, "git")
		u.unconfigure()
		u.rc = "alias deploy='echo deployed'"
		u.assisted().does("git init -q").enter("gti status").replies("y", "  git status\n").expect("No commits yet")
		u.recalls("git status")
		u.enter("git statsu").replies("n", "  git status\n")
		u.enter("depoly").replies("y", "  deploy\n").expect("deployed\n")
		want.Lacks(t, u.enter(fails).latest(), "nacre")
		u.does("FIX()", "no model provider")
		u.server.Script(offers("true"))
		u.does("export NACRE_PROVIDER=ollama OLLAMA_HOST=" + u.server.URL).enter(fails).replies("n").quit()
	})
}

func TestAModelsFixComesFromTheCapturedOutput(t *testing.T) {
	inEachShell(t, replies(offers("sh -c 'exit 43'"), offers("sh -c 'exit 43'")), func(t *testing.T, u *shellUser) {
		u.assisted().does("echo earlier").enter("echo ran >> count; "+fails).replies("y").expect("exit status 43", "repeated a command")
		u.does(u.posixOr("echo was $?", "echo was $status"), "was 43").quit()
		want.Contains(t, u.sent(1), "echo earlier", "exit status 42", `It printed:\n`+"```"+`\nthe widget is jammed\n`+"```")
		want.Contains(t, u.sent(2), "exit status 43")
		want.Equal(t, u.read("count"), "ran\n")
		want.Contains(t, u.stored(), `"kind":"shell"`, `"status":43`, `"type":"repair"`)
	})
}

func TestAFixGivesWayAndStaysAvailable(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		more := make(chan string)
		u.server.Script(fakellm.Reply{Text: "Unjam it.\n", More: more})
		u.assisted().enter(fails).sent(1)
		u.press("echo half").endsWith(shellPrompt + " echo half")
		more <- "```sh\ntouch made\n```"
		close(more)
		u.press("\x18f")
		u.replies("y", "Unjam it.").endsWith(shellPrompt + " echo half").press(" done\r").expect("half done\n")
		want.Equal(t, [2]any{u.read("made"), u.requests()}, [2]any{"", 1})

		u.server.Script(offers("touch unwanted"))
		for i, next := range []string{"yes | head -1 > next", "echo y > next", "nice echo y > next"} {
			u.enter(fmt.Sprint(fails, " ", i)).expect("Run it?", "› ").press("\x1b[O\x1b[?62c").press(next + "\r")
			eventually(t, func() bool { return u.read("next") == "y\n" }, u.shown)
			u.write("next", "")
		}
		u.enter(fails+" last").expect("Run it?", "› ").press("FIX()\r")
		u.replies("").does("true").does("FIX()", "nothing to fix")
		want.Equal(t, [2]any{u.read("unwanted"), u.requests()}, [2]any{"<none>", 5})

		u.press("ehco ahead\rtouch after\r")
		eventually(t, func() bool { return u.read("after") == "" }, u.shown)
		want.Lacks(t, u.quit(), "echo ahead")
	})
}

func TestFixesOnRequestOrOff(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.configure("[assist]\nfixes = 'request'")
		u.assisted().does("ehco hi").enter("FIX()").replies("n", "echo hi").does(fails)
		want.Equal(t, u.requests(), 0)
		u.enter("FIX()").replies("n").quit()
		u.configure("[assist]\nfixes = 'off'")
		u.assisted().does("ehco hi").does("FIX()", "fixes are off").quit()
		want.Equal(t, u.requests(), 1)
	})
}

func TestARemoteProviderIsSentNoFailureWithoutConsent(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.env = append(u.env, "OLLAMA_HOST="+u.server.URL, "NACRE_PROVIDER=ollama", "NACRE_MODEL=big-cloud")
		u.server.Route("/api/tags", fakellm.Reply{Raw: `{"models":[{"name":"big-cloud"}]}`})
		u.assisted().enter(fails).expect("ollama.com").answer("Allow", "")
		u.enter(fails).answer("Allow", "n")
		u.does(fails).quit()
		u.assisted().does(fails)
		want.Equal(t, u.requests(), 0)
		u.enter("ASK() unrelated").expect("project's file names").answer("Allow", "")
		u.replies("n")
		want.Lacks(t, u.sent(1), "jammed")

		u.enter("FIX()").answer("Allow", "y")
		u.replies("n").quit()
		want.Lacks(t, u.assisted().enter(fails).replies("n").quit(), "Allow")
		want.Contains(t, u.sent(3), "jammed")
	})
}

func TestPrivateCommandsAndPasswordsAreNeverCaptured(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.write("login", `stty -echo; printf 'Password: '; read -r word < /dev/tty; stty echo; printf '\nName: '; read -r name; echo "bad: $word $name"; exit 5`)
		u.assisted().does(" echo confidential; ehco x").does("FIX()", "nothing to fix").does(" echo confidential")
		want.Equal(t, u.requests(), 0)
		u.enter("sh login").expect("Password: ").press("opensesame\r").expect("Name: ").press("rumpelstiltskin\r")
		u.replies("n").quit()
		want.Contains(t, u.sent(1), "bad: ")
		want.Lacks(t, u.sent(1)+u.stored(), "confidential", "opensesame", "rumpelstiltskin")
	})
}

func TestFixOnItsOwn(t *testing.T) {
	m := newMachine(t, offers("touch made"))
	need.Program(t, "git")
	fix := func(command, output string, flags ...string) result {
		return m.pipe(strings.NewReader(output), append([]string{"fix", "--command", command}, flags...)...)
	}
	want.Equal(t, fix("gti status", "bash: gti: command not found", "--offline", "--print"), result{stdout: "git status\n"})
	want.Equal(t, fix("gti status", "", "--print"), result{stdout: "git status\n"})
	fix("widget", "jammed", "--offline", "--print").fails(t, 1, "no offline fix")
	fix("gti status", "").fails(t, 3, "git status", "no terminal")
	m.run("fix").fails(t, 2, "nacre init")
	want.Equal(t, m.requests(), 0)

	want.Equal(t, fix("touch ran; widget", "jammed by "+heldKey, "--print").stdout, "touch made\n")
	want.Contains(t, m.sent(1), "touch ran; widget", "jammed by NACRE_SECRET_")
	m.startLine("echo jammed | nacre fix --command widget").answer(runIt, "y").exits(0)
	want.Equal(t, m.read("ran")+m.read("made"), "<none>")
}

func TestFixNeverComesBackToTheCommandThatFailedFirst(t *testing.T) {
	const first = "echo first; exit 7"
	m := newMachine(t, offers("echo second; exit 8"), offers(first))
	m.startLine("echo first | nacre fix --command '"+first+"'").answer(runIt, "y").expect("repeated a command").exits(8)
}

func TestTheFirstFixCountsAsARepair(t *testing.T) {
	m := newMachine(t, offers("echo 1; exit 7"), offers("echo 2; exit 7"), offers("echo 3; exit 7"), offers("true"))
	s := m.startLine("echo jammed | nacre fix --command widget")
	s.answer(runIt, "y").answer(runIt, "y").answer(runIt, "y").expect("after 3 repairs").exits(7)
	want.Equal(t, m.requests(), 3)
}

func TestAnOfflineFixThatFailsIsFixedInTurn(t *testing.T) {
	m := newMachine(t)
	s := m.startLine("nacre fix --offline --command 'mkdri a/b'")
	want.Contains(t, s.answer(runIt, "y").answer(runIt, "y").exits(0), "  mkdir a/b\n", "  mkdir -p a/b\n")
}

func TestInitJoinsNacreToAPlainShell(t *testing.T) {
	inEachShell(t, replies(offers("echo written"), fakellm.Reply{Status: 400}), func(t *testing.T, u *shellUser) {
		want.NoError(t, os.Mkdir(u.path("sub"), 0o700))
		u.integrated().press("say it's written\x18w").endsWith(shellPrompt + " echo written").press(clearLine)
		want.Contains(t, u.sent(1), "say it's written", "Shell: "+u.name)
		u.idle().press("keep this\x18w").expect("scripted error").endsWith(shellPrompt + " keep this").press(clearLine)

		u.does("ehco mended").enter("nacre fix").replies("y", "echo mended").expect("mended\n")
		u.recalls("echo mended")

		script := u.posixOr(`cd sub && export A="it's"`, `cd sub; and set -gx A "it's"`)
		u.server.Script(offers(script))
		want.Lacks(t, u.enter("nacre do --no-enhance --no-summary it").replies("y").latest(), "will not")
		u.recalls(script).does("echo $A $PWD", "it's "+u.path("sub")).does("nacre --version", "nacre").quit()
	})
}
