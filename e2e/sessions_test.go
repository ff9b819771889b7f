//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func (m *machine) sessionFiles() []string {
	files, err := filepath.Glob(filepath.Join(m.home, "state", "sessions", "*.jsonl"))
	want.NoError(m.t, err)
	return files
}

func TestSaveLoadAndNew(t *testing.T) {
	m := newMachine(t, says("ok"))
	s := m.chat().say("/role shell").say("about cats").say("/save ../escape", "cannot be a session's name").say("/save my pets", "Saved").say("and dogs")
	s.say("/new", "/load my pets").say("/role none").say("about rust").press("/save my pets\r").answer("Overwrite it?", "").then("Not saved")
	want.Lacks(t, m.sent(3), "cats", "Everyday work")
	s.say("/load my pest", "did you mean my pets? /load lists them").press("/load\r").expect("Sessions", "about rust").press("cats\r").expect("and dogs").atPrompt().shows("you (shell) ›")
	s.say("and fish").leave()
	want.Contains(t, m.sent(4), "about cats", "and dogs", "Everyday work")
	want.Lacks(t, m.sent(4), "about rust")

	s = m.start("-c").expect("you › and fish").atPrompt().say("/new").say("about go").press("/save my pets\r").answer("Overwrite it?", "y").then("Saved")
	s.leave()
	want.Equal(t, m.run("sessions", "show", "my pets").stdout, "you › about go\n\n◆ fake\nok\n")
	want.Equal(t, len(m.sessionFiles()), 2)
}

func TestClearListsAndAsks(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.run("an old question")
	s := m.chat().say("mine").say("/save kept").press("/clear\r").answer("Clear how?", "d").expect("kept", "an old question").answer("Delete 2 sessions", "").then("Nothing was deleted")
	want.Equal(t, len(m.sessionFiles()), 2)
	s.press("/clear\r").answer("Clear how?", "n").atPrompt().say("still")
	s.press("/clear\r").answer("Clear how?", "").then("/load kept goes back").say("afresh")
	want.Contains(t, m.sent(3), "mine")
	want.Lacks(t, m.sent(4), "mine")
	s.press("/clear\r").answer("Clear how?", "d").answer("Delete 3 sessions", "y").then("deleted 3 sessions")
	s.press("/clear\r").answer("Clear how?", "d").then("no saved session").leave()
	want.Equal(t, len(m.sessionFiles()), 0)
	m.run("-c", "more").fails(t, 2, "no earlier conversation")
}

func TestTheSessionsCommand(t *testing.T) {
	m := newMachine(t, says("Use **nginx**."), says("Purr."))
	want.Equal(t, m.run("sessions", "--json"), result{stdout: "[]\n"})
	m.write("notes", "```\nport 80")
	m.run("-f", "notes", "which server")
	m.run("about cats " + heldKey)
	id := strings.Fields(m.run("sessions", "search", "NGINX", "server").stdout)[0]
	want.Contains(t, m.run("sessions").stdout, "ask  about cats NACRE_SECRET_", id+"  "+time.Now().Format("2006-"), "ask  which server\n")
	m.run("sessions", "search", "nginx", "cats").fails(t, 1, "no session holds")

	want.Equal(t, m.run("sessions", "show", id[len(id)-6:]).stdout, "you › [attached: notes]\nwhich server\n\n◆ fake\nUse **nginx**.\n")
	want.Contains(t, m.run("sessions", "export", id).stdout, "## You\n\n``````\n<attachment name=\"notes\">\n```\nport 80", "## fake\n\nUse **nginx**.\n")
	want.Contains(t, m.run("sessions", "export", "last", "--format", "json").stdout, `{"version":1,"id":"`, `"role":"assistant","parts":[{"kind":"text","text":"Purr."}]`)
	m.run("sessions", "show", "../../config").fails(t, 2, "there is no session")
	m.run("sessions", "delete").fails(t, 2, "--all")
	m.run("sessions", "delete", id).fails(t, 3, "--yes")
	m.start("sessions", "delete", id).answer("Delete 1 session", "y").exits(0)
	want.Equal(t, len(m.sessionFiles()), 1)
	want.Equal(t, m.run("sessions", "delete", "--all", "--yes").status, 0)
	want.Equal(t, len(m.sessionFiles()), 0)
}

func TestAShownTaskHasOnlyYourWordsUnderYourName(t *testing.T) {
	m := newMachine(t, says("Greets.\n```\necho hello\n```"), says("It greeted."))
	want.Equal(t, m.run("do", "--yes", "greet "+heldKey).status, 0)
	shown := m.run("sessions", "show", "last").stdout
	want.Contains(t, shown, "you › greet NACRE_SECRET_", "echo hello", "It printed:", "It greeted.")
	want.Equal(t, strings.Count(shown, "you ›"), 1)
	want.Lacks(t, shown, "Task:", heldKey)
}

func TestSessionsExpireOnlyIfAskedAndNeverUnannounced(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.run("unnamed")
	m.chat().say("named").say("/save keeper").leave()
	old := time.Now().AddDate(0, 0, -31)
	for _, file := range m.sessionFiles() {
		want.NoError(t, os.Chtimes(file, old, old))
	}
	for _, setting := range want.Each(t, []string{"", "session_days = 0", "session_days = 32"}) {
		m.configure(setting)
		want.Contains(t, m.run("sessions").stdout, "unnamed")
	}
	m.configure("session_days = 30")
	want.Contains(t, m.run("fresh").stderr, "deleted 1 session that expired after 30 days", "(unnamed)")
	want.Equal(t, len(m.sessionFiles()), 2)
	want.Contains(t, m.run("sessions").stdout, "fresh", "keeper")

	for _, file := range m.sessionFiles() {
		want.NoError(t, os.Chtimes(file, old, old))
	}
	listed := m.run("sessions", "--json")
	want.Contains(t, listed.stderr, "deleted 1 session", "(fresh)", "session_days")
	want.Lacks(t, listed.stdout, "fresh")
}

func TestNoSaveLeavesNoTrace(t *testing.T) {
	m := newMachine(t, says("ok"))
	listModels(m, 2)
	m.start("--no-save").shows("❯ Yes").press("y").shows("tools?").press("n").atPrompt().say("/model llama 1").say("private " + heldKey).leave()
	m.run("--no-save", "private")
	m.run("do", "--print", "private", "--no-save")
	want.Equal(t, m.usage("--no-save").Total.Requests, 3)
	want.Lacks(t, m.stored(), "private")
	storedApartFromCounts := func() string {
		want.NoError(t, os.RemoveAll(filepath.Join(m.home, "state", "usage")))
		return m.stored()
	}
	want.Equal(t, storedApartFromCounts(), "")

	m.run("public")
	before := storedApartFromCounts()
	m.run("-c", "--no-save", "private")
	want.Contains(t, m.sent(5), "public")
	want.Equal(t, storedApartFromCounts(), before)
	m.chat("--no-save").say("worth keeping").say("/save after all").leave()
	want.Contains(t, m.run("sessions", "show", "after all").stdout, "worth keeping")
}

func TestLoadImportsFromConsoleAI(t *testing.T) {
	m := newMachine(t, says("ok"))
	folder := filepath.Join(m.home, ".chat_sessions")
	want.NoError(t, os.Mkdir(folder, 0o700))
	m.write(filepath.Join(folder, "old.json"), "\ufeff"+`[{"role":"user","parts":[{"text":"hola `+heldKey+`"}]},{"role":"model","parts":[{"text":"Buenas."}]}]`)
	m.write(filepath.Join(folder, "bad.json"), `{"role":"user"}`)
	m.chat().press("/load bad\r").expect("not a JSON array").atPrompt().press("/load old\r").expect("Imported", "Buenas.").atPrompt().say("more").leave()
	want.Contains(t, m.sent(1), "hola NACRE_SECRET_", `{"role":"assistant","content":"Buenas."}`)
	want.Contains(t, m.run("sessions", "show", "old").stdout, "Buenas.", "more")
}

func TestAResumedConversationIsNotMovedUnasked(t *testing.T) {
	m := newMachine(t, says("ok"))
	listModels(m, 2)
	m.configure(fmt.Sprintf("[providers.private]\nbase_url = '%s/v1'\nmodel = 'fake'", m.server.URL))
	m.chat("private", "llama", "2").leave()
	m.run("-p", "private", "a private matter")
	m.start("-c").expect("fake on private", "a private matter").atPrompt().leave()

	m.configure("")
	m.chat().press("/load last\r").answer("Continue it with work instead?", "").atPrompt().say("hi").leave()
	want.Lacks(t, m.sent(2), "private matter")
}

func TestTwoContinuationsAtOnceEachSendTheirOwnQuestion(t *testing.T) {
	more := make(chan string)
	m := newMachine(t, says("ok"), fakellm.Reply{Text: "Half", More: more}, says("ok"))
	m.run("the start")
	first := m.start("-c", "the first")
	m.sent(2)
	m.run("-c", "--no-save", "the second")
	m.run("-c", "the third")
	close(more)
	first.exits(0)
	for n, question := range want.Cases(t, map[int]string{3: "the second", 4: "the third"}) {
		want.Contains(t, m.sent(n), "the start", question)
		want.Lacks(t, m.sent(n), "the first", "Half")
	}
}

func TestAnOpenFenceSwallowsNoLaterTurn(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Text: "```go\nfunc a", Limited: true},
		fakellm.Reply{Text: "1. ~~~~\n   b", Cut: true}, says("ok"))
	m.run("one")
	m.run("-c", "two")
	m.run("-c", "three\n```\nc")
	want.Contains(t, m.run("sessions", "export", "last").stdout,
		"func a\n```\n\n## You", "   b\n   ~~~~\n\n## You", "c\n```\n\n## fake")

	newWeb(m, 1, "", nil)
	m.server.Script(researches, fakellm.Reply{Text: "```sh\nls", Limited: true})
	m.run("--tools", "go")
	want.Contains(t, m.run("sessions", "export", "last").stdout, "ls\n```\n\nSources:")
}

func TestNamedSessions(t *testing.T) {
	m := newMachine(t, says("ok"))
	want.Equal(t, m.run("-s", "pets", "about cats"), result{stdout: "ok\n"})
	m.run("about rust")
	m.run("--session", "PETS", "and dogs")
	want.Contains(t, m.sent(3), "about cats", "and dogs")
	want.Lacks(t, m.sent(3), "rust")
	s := m.chat("-s", "pets").shows("and dogs")
	m.run("sessions", "rename", "pets", "animals").fails(t, 1, "in use")
	s.say("and fish").leave()
	m.chat("-s", "unused").leave()
	want.Equal(t, len(m.sessionFiles()), 2)

	want.Equal(t, m.run("sessions", "rename", "pets", "my animals").status, 0)
	m.run("-c", "and birds")
	want.Contains(t, m.run("sessions", "show", "my animals").stdout, "about cats", "and fish", "and birds")
	unnamed := strings.Fields(m.run("sessions", "search", "rust").stdout)[0]
	m.run("sessions", "rename", unnamed, "My Animals").fails(t, 2, "already a session called my animals")
	m.run("sessions", "rename", unnamed, "../rust").fails(t, 2, "cannot be a session's name")
	m.run("sessions", "rename", "pets", "x").fails(t, 2, `no session "pets"`)
	m.run("-s", unnamed, "and go")
	want.Contains(t, m.sent(6), "about rust")
	m.run("-s", "../escape", "hi").fails(t, 2, "cannot be a session's name")
	m.run("-s", "pets", "-c", "hi").fails(t, 2, "-c and -s")
	m.run("session", "list").fails(t, 2, "did you mean `nacre sessions list`")
	want.Equal(t, len(m.sessionFiles()), 2)
}

func TestTwoProcessesStartingOneNameDoNotMix(t *testing.T) {
	m := newMachine(t, says("ok"))
	s := m.chat("-s", "notes")
	m.run("-s", "notes", "the first")
	s.say("the second", "saved without a name").leave()
	want.Lacks(t, m.run("sessions", "show", "notes").stdout, "the second")
	want.Contains(t, m.run("sessions").stdout, "the first", "the second")
}
