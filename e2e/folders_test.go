//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func (m *machine) writeTree(files map[string]string) {
	for name, content := range files {
		want.NoError(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
		m.write(name, content)
	}
}

func withCheckout(t *testing.T, replies ...fakellm.Reply) *machine {
	m := newMachine(t, replies...)
	m.configure("[prices]\nfake = {input = 10, output = 50}")
	m.writeTree(map[string]string{
		".git/config": "in git", ".gitignore": "build/\n*.tmp\n", "outside.txt": "in outside",
		"src/main.go": "in main", "src/my lib/lib.go": "in lib", "src/draft.tmp": "in draft", "src/build/out.go": "in build",
		"src/.env": "in env", "src/logo.bin": "\x7fELF\x00\x01in logo",
		"src/deploy": "-----BEGIN RSA " + "PRIVATE KEY-----\nin deploy",
	})
	want.NoError(t, os.Symlink("../outside.txt", m.path("src/link.txt")))
	return m
}

func TestAFolderAndAGlobLeaveOutWhatTheUserWouldNotSend(t *testing.T) {
	m := withCheckout(t, says("ok"))
	unsent := []string{"in git", "in draft", "in build", "in env", "in logo", "in deploy"}
	got := m.run("-f", "src", "explain")
	want.Equal(t, got.stdout, "ok\n")
	want.Contains(t, got.stderr, "logo.bin (binary)", "build/ and draft.tmp (ignored)", ".env and deploy (sensitive)",
		"attaching 2 files: about 28 tokens, $0.00028")
	want.Contains(t, m.sent(1), `src/main.go\">\nin main`, `src/my lib/lib.go\">\nin lib`)
	want.Lacks(t, m.sent(1), append(unsent, "in outside", "read_file")...)

	want.Contains(t, m.run("-f", "src/**", "explain").stderr, "(ignored)", "(binary)", "(sensitive)", "attaching 3 files")
	want.Contains(t, m.sent(2), "in main", "in lib")
	want.Lacks(t, m.sent(2), unsent...)

	want.Equal(t, m.run("-f", "src/draft.tmp", "explain").stderr, "")
	want.Contains(t, m.sent(3), "in draft")
}

func TestABadFolderOrAddressNamesTheCause(t *testing.T) {
	m := withCheckout(t, says("ok"))
	m.writeTree(map[string]string{"bin/tool": "\x7fELF\x00\x01"})
	want.NoError(t, os.Mkdir(m.path("empty"), 0o700))
	for path, cause := range want.Cases(t, map[string]string{
		"absent/": "cannot attach absent/: no such file", "empty": "empty has no file in it", "bin": "only tool (binary)",
	}) {
		m.run("-f", path, "explain").fails(t, 2, cause)
	}
	m.run("-f", m.server.URL+"/absent", "explain").fails(t, 1, "/absent", "HTTP 404")
	want.Equal(t, m.requests(), 0)
}

func TestALoadOverTheThresholdIsAskedAbout(t *testing.T) {
	m := withCheckout(t, says("ok"))
	m.write("src/main.go", strings.Repeat("in main\n", 30_000))
	const question = "Send it all?"
	s := m.start("-f", "src", "explain").expect("2 files: about 60,000 tokens, $0.60").answer(question, "")
	want.Contains(t, s.exits(3), "nothing was sent")
	want.Equal(t, m.requests(), 0)
	m.start("-f", "src", "explain").answer(question, "y").exits(0)
	want.Equal(t, strings.Count(m.sent(1), "in main"), 30_000)
	m.start("-f", "src", "explain").answer(question, "o").exits(0)
	want.Contains(t, m.run("-f", "src", "explain").stderr, "over limits.confirm_tokens", "gets an outline")
	for _, request := range want.Each(t, []int{2, 3}) {
		want.Contains(t, m.sent(request), "search_files", "src/main.go")
		want.Equal(t, len(m.sent(request)) < 10_000, true)
	}
	want.Contains(t, m.run("-f", "src/*.go", "explain").stderr, "attaching 1 file: about 60,000 tokens")
	want.Equal(t, strings.Count(m.sent(4), "in main"), 30_000)
}

func TestAnAddressAndACommandsOutputAreAttached(t *testing.T) {
	m := newMachine(t, says("ok"))
	page := "<title>Notes</title><script>track()</script><p>The release is on Friday.</p>"
	m.server.Route("/page", fakellm.Reply{Raw: page, Header: map[string]string{"Content-Type": "text/html"}})
	m.server.Route("/chart.png", fakellm.Reply{Raw: string(m.writeImage("chart.png", 8, 8))})
	want.Equal(t, m.run("-f", m.server.URL+"/page", "-f", m.server.URL+"/chart.png", "when").status, 0)
	want.Contains(t, m.sent(1), "/page", "The release is on Friday.", "data:image/png")
	want.Lacks(t, m.sent(1), "track()")

	got := finish(m.command("bash", "-c", "nacre -f <(echo first output) -f <(echo second output) compare"))
	want.Equal(t, got.stdout, "ok\n")
	want.Contains(t, m.sent(2), "first output", "second output")
}

func TestAMentionAttachesAFileAndIsCompleted(t *testing.T) {
	m := withCheckout(t, says("ok"))
	s := m.chat().press("explain @sr\t").endsWith("@src/").press("my\t").endsWith(`@src/my\ lib/`).press("\t").endsWith("lib.go")
	s.press("and @outside.txt.\r").then("attached src/my lib/lib.go and outside.txt", "ok")
	want.Contains(t, m.sent(1), "in lib", "in outside")
	s.say("/new").say("ask @ada or a@src why `@src` and curl -d @outside.txt fail, see @src/gone.go", "no file src/gone.go", "ok")
	want.Lacks(t, m.sent(2), "<attachment")
	s.press("see @src/.env\r").answer("Attach it anyway?", "n").then("Nothing was attached")
	s.say("/upload src", "Attached 2 files in src").endsWith("you +2 files ›").leave()
	want.Equal(t, m.requests(), 2)
}
