//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

const rareLine = "2026-03-01T10:00:00 INFO the quota of tenant zebra was raised, password=hunter2hunter2"

// logAround returns a log with rareLine after that many ordinary lines, and as many again.
func logAround(lines int) string {
	var half strings.Builder
	for i := range lines {
		fmt.Fprintf(&half, "2026-03-01T10:%02d:%02d INFO request r%d served in %dms\n", i/60%60, i%60, i, i%977)
	}
	return half.String() + rareLine + "\n" + half.String()
}

func (m *machine) listWindow(tokens int) {
	m.server.Route("/models", fakellm.Reply{Raw: fmt.Sprintf(`{"data":[{"id":"fake","context_length":%d}]}`, tokens)})
}

func callsTool(name, arguments string) fakellm.Reply {
	return fakellm.Reply{Calls: []fakellm.Call{{Name: name, Arguments: arguments}}}
}

var searchesZebra = callsTool("search_files", `{"pattern":"zebra"}`)

func TestWhatDoesNotFitIsReadWithTools(t *testing.T) {
	m := newMachine(t, searchesZebra, callsTool("read_file", `{"path":"app.log","offset":5001,"limit":1}`),
		callsTool("read_file", `{"path":"other.txt"}`), says("See app.log:5001."))
	m.listWindow(8000)
	m.writeTree(map[string]string{"app.log": logAround(5000), "notes.txt": "my notes", "other.txt": "a zebra elsewhere"})
	got := m.run("-f", "app.log", "-f", "notes.txt", "what changed")
	want.Equal(t, got.stdout, "See app.log:5001.\n")
	want.Contains(t, got.stderr, "app.log (534 KB)", "gets an outline")
	want.Contains(t, m.sent(1), "10,001 lines", "Cite the path and line", "my notes", "10000 lines are like that")
	want.Contains(t, m.sent(2), "1 matching line", "app.log:5001:")
	want.Contains(t, m.sent(3), "lines 5001-5001 of 10001")
	want.Contains(t, m.sent(4), "other.txt is not among")
	want.Lacks(t, m.sent(4)+m.stored(), "hunter2", "elsewhere")
	want.Equal(t, len(m.sent(4)) < 8000, true)

	m.server.Script(callsTool("search_files", `{"pattern":"r4999 "}`), says("ok"))
	m.run("-c", "and the last request?")
	want.Contains(t, m.sent(6), "app.log:10001:")
	want.NoError(t, os.Remove(m.path("app.log")))
	want.Contains(t, m.run("-c", "and now?").stderr, "app.log is no longer at")
}

func TestAFolderThatDoesNotFitIsListedAndSearched(t *testing.T) {
	m := withCheckout(t, callsTool("search_files", `{"pattern":"in [a-z]+$"}`), callsTool("read_file", `{"path":"src/.env"}`), says("ok"))
	m.listWindow(8000)
	for i := range 20 {
		m.write(fmt.Sprintf("src/part%d.go", i), strings.Repeat("var x = 1\n", 200))
	}
	m.write("src/README.md", "It counts sheep.")
	want.Contains(t, m.run("-f", "src", "explain").stderr, "src (23 files, 39 KB)")
	want.Contains(t, m.sent(1), "part19.go", "It counts sheep.")
	want.Contains(t, m.sent(3), "2 matching lines", "src/main.go:1:in main", "src/.env is not among")
	want.Lacks(t, m.sent(3), "in env", "in outside", "in draft", "in deploy")
}

func TestAPipeTooLargeToHoldIsReadWithTools(t *testing.T) {
	m := newMachine(t, searchesZebra, says("ok"))
	want.Contains(t, m.pipe(strings.NewReader(logAround(160_000)), "what changed").stderr, "piped input (17 MB)")
	want.Contains(t, m.sent(2), "piped input:160001:")
	want.Equal(t, len(m.stored()) < 100_000, true)
	want.Contains(t, m.run("-c", "and then?").stderr, "piped input was too large to be kept")
}

func TestARefusalShowsThatInputDoesNotFit(t *testing.T) {
	for status, text := range map[int]string{400: "prompt is too long", 413: "no", 429: "Request too large for fake"} {
		t.Run(text, func(t *testing.T) {
			m := newMachine(t, fakellm.Reply{Status: status, Text: text}, says("ok"), searchesZebra, says("ok"))
			want.Equal(t, m.pipe(strings.NewReader(logAround(2000)), "what changed").stdout, "ok\n")
			m.run("-c", "who?")
			want.Contains(t, m.sent(1), "r1000 ")
			want.Lacks(t, m.sent(2)+m.sent(4), "r1000 ")
			want.Contains(t, m.sent(4), "piped input:2001:")
		})
	}
}

func TestAModelWithoutToolsGetsTheBestPassages(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Status: 400, Text: "fake does not support tools"}, says("ok"))
	m.listWindow(4096)
	m.write("app.log", logAround(5000))
	var book strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&book, "The %c%c%c wind blew on.\n", 'g'+i%20, 'g'+i/20%20, 'g'+i/400)
		if i == 1700 {
			book.WriteString("The lighthouse keeper hid his key under the stairs.\n")
		}
	}
	m.write("book.txt", book.String())
	s := m.chat().say("whose quota was raised in @app.log", "only the best passages", "ok")
	want.Contains(t, m.sent(2), "5001:2026-03-01T10:00:00 INFO the quota", "10000 lines are like that")
	want.Lacks(t, m.sent(2), "search_files", "hunter2")
	s.say("/new").say("how does the wind blow in @book.txt", "ok").say("where did the lighthouse keeper put his key", "ok").leave()
	want.Lacks(t, m.sent(3), "under the stairs")
	want.Contains(t, m.sent(4), "1702:The lighthouse keeper")
	want.Equal(t, m.requests(), 4)
}

func TestInputOverTheLimitIsRefusedUnread(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("huge.log", logAround(160_000))
	want.NoError(t, os.Truncate(m.path("huge.log"), 100<<30))
	m.run("-f", "huge.log", "hi").fails(t, 2, "huge.log is over the limit of 2 GB", "limits.file_bytes")
	finish(m.command("sh", "-c", "nacre hi < huge.log")).fails(t, 2, "over the limit of 2 GB", "limits.piped_bytes")
	want.Equal(t, m.requests(), 0)
}

func TestOlderTurnsAreSummarised(t *testing.T) {
	long := says(strings.Repeat("word ", 500))
	m := newMachine(t, long, long, long, long, says("The user is Ada."), says("ok"))
	m.listWindow(4096)
	m.run("my name is Ada")
	for _, question := range []string{"second", "third", "fourth"} {
		want.Equal(t, m.run("-c", question).stderr, "")
	}
	m.server.Script(says("The user is Ada."), says("ok"))
	got := m.run("-c", "fifth")
	want.Equal(t, got.stdout, "ok\n")
	want.Contains(t, got.stderr, "summarising the oldest 6 messages")
	want.Contains(t, m.sent(5), "my name is Ada", "third")
	want.Equal(t, m.run("-c", "sixth").stderr, "")
	for _, request := range want.Each(t, []int{6, 7}) {
		want.Contains(t, m.sent(request), "The user is Ada.", "fourth", "fifth")
		want.Lacks(t, m.sent(request), "my name is Ada", "third")
	}
	want.Contains(t, m.stored(), "my name is Ada")
}

func TestCompactSummarisesNowAndKeepsAttachmentsReadable(t *testing.T) {
	m := newMachine(t, says("First answer."), fakellm.Reply{Text: "Half a summ", Cut: true}, says("A summary."), searchesZebra, says("ok"))
	m.write("app.log", logAround(100))
	s := m.chat().say("/compact", "nothing new").say("look at @app.log", "First answer.").say("/compact", "could not summarise")
	s.say("/compact", "Summarised 2 messages").say("/compact", "nothing new").say("/usage", "(2 summarised)").leave()
	m.chat("-c").say("who was it", "ok").press("/history\r").expect("/history\n", "look at", "First answer.").atPrompt().leave()
	want.Contains(t, m.sent(3), "look at", "First answer.")
	want.Contains(t, m.sent(5), "A summary.", "app.log:101:")
	want.Lacks(t, m.sent(5), "First answer.", "Half a summ", "hunter2")
}

func TestATaskReadsWhatIsAttachedInTheSameWay(t *testing.T) {
	m := withCheckout(t, searchesZebra, says("Done."))
	m.listWindow(16_000)
	elsewhere := filepath.Join(m.scratch.folder(), "far.log")
	m.write(elsewhere, logAround(1000))
	m.write("src/near.tmp", logAround(2000))
	got := m.pipe(strings.NewReader(logAround(3000)), "do", "--yes", "-f", elsewhere, "compare with @src/near.tmp and @src/main.go")
	want.Equal(t, got.status, 0)
	want.Contains(t, got.stderr, "attached src/near.tmp and src/main.go", "gets an outline")
	want.Contains(t, m.sent(1), "in main", "run_command")
	want.Contains(t, m.sent(2), "3 matching lines", "far.log:1001:", "src/near.tmp:2001:", "piped input:3001:")

	m.server.Script(offers("true"))
	want.Contains(t, m.run("do", "--print", "-f", elsewhere, "whose quota").stderr, "only the best passages")
	want.Contains(t, m.sent(3), "1001:2026")
	m.pipe(strings.NewReader("send @outside.txt"), "do", "--print")
	want.Lacks(t, m.sent(4), "in outside")
	m.write("src/main.go", strings.Repeat("in main\n", 30_000))
	m.listWindow(1_000_000)
	m.start("do", "tidy @src").answer("Send it all?", "n").exits(3)
	want.Equal(t, m.requests(), 4)
}

func TestAScriptGetsOnlyItsJSONFromLargeInput(t *testing.T) {
	looks := searchesZebra
	looks.Text = "Let me look."
	m := newMachine(t, looks, says(`{"tenant":"zebra"}`))
	m.listWindow(8000)
	m.writeTree(map[string]string{"app.log": logAround(1000), "schema.json": `{"type":"object","required":["tenant"]}`})
	want.Equal(t, m.run("--schema", "schema.json", "-f", "app.log", "who").stdout, "{\"tenant\":\"zebra\"}\n")
	want.Equal(t, m.requests(), 2)
}

func TestADownloadThatBreaksOffIsNotAttached(t *testing.T) {
	m := newMachine(t, says("ok"))
	for _, lines := range want.Each(t, []int{10, 200_000}) {
		m.server.Route("/app.log", fakellm.Reply{Raw: logAround(lines), Header: map[string]string{"Content-Length": "99000000"}})
		m.run("-f", m.server.URL+"/app.log", "hi").fails(t, 1, "unexpected EOF")
	}
	want.Equal(t, m.requests(), 0)
}
