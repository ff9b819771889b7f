//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// escapes has sequences that nacre never writes itself, and then a word that shows where they went.
const escapes = "\x1b]2:t\x1b[9J\x1bc\u009b8J\u202e\x0eMARK"

func inert(t *testing.T, outputs ...string) {
	t.Helper()
	for _, output := range want.Each(t, outputs) {
		want.Contains(t, output, "MARK")
		want.Lacks(t, output, "\x1b]2", "\x1b[9J", "\x1bc", "\x9b8J", "\u202e", "\x0e")
	}
}

// printsInertly runs nacre on a terminal, where it does the most to its output.
func (m *machine) printsInertly(t *testing.T, status int, args ...string) {
	t.Helper()
	s := m.start(args...)
	s.exits(status)
	inert(t, s.raw())
}

func quoted(text string) string {
	encoded, _ := jsontext.AppendQuote(nil, text)
	return string(encoded)
}

func TestEscapesInAnswersAndErrors(t *testing.T) {
	const entities = "&#27;[9J &#x9b;8J &#x202e;"
	text := strings.ReplaceAll("# @\n\n**@** `@` [@](http://a.example/@) <http://a.example/@> $@$ "+entities+"\n\n| @ |\n|---|\n| @ |\n\n```@\n@\n```\n\n```sh\necho '@'\n```\n", "@", escapes)
	answer := fakellm.Reply{Reasoning: escapes, Text: text}
	m := newMachine(t, answer, fakellm.Reply{Status: 503, Text: escapes, Header: map[string]string{"Retry-After": "0.01"}}, fakellm.Reply{Status: 403, Raw: escapes}, answer)
	s := m.chat().say("one").say("two", "HTTP 503", "HTTP 403").say("/history").press("/run\r").answer("Run ", "n").atPrompt()
	s.leave()
	inert(t, s.raw())
	m.printsInertly(t, 0, "do", "--no-enhance", "--dry-run", "it")

	m.pipe(strings.NewReader(escapes))
	for _, args := range [][]string{{"list"}, {"--json"}, {"search", "MARK"}, {"show", "last"}, {"export", "last"}, {"export", "--json", "last"}} {
		m.printsInertly(t, 0, append([]string{"sessions"}, args...)...)
	}
	s = m.chat("-c").press("/load\r").shows("Sessions", "MARK").press(ctrlC).then("Interrupted")
	s.leave()
	inert(t, s.raw())
}

func TestEscapesInModelIDs(t *testing.T) {
	m := newMachine(t, says("ok"), fakellm.Reply{Status: 404, Text: "model not found"})
	m.server.Route("/models", fakellm.Reply{Raw: fmt.Sprintf(`{"data":[{"id":"fake"},{"id":%s,"name":%[1]s},{"id":%s}]}`, quoted("odd"+escapes), quoted("other"+escapes))})
	m.printsInertly(t, 0, "models")
	m.printsInertly(t, 0, "models", "--json")
	s := m.chat().press("/model\r").shows("Models of", "MARK").press("odd\r").then("on work").say("hi", "MARK", "ok")
	s.press("/model o\t\t").press(clearLine).say("/usage").leave()
	inert(t, s.raw())
	m.printsInertly(t, 1, "-m", "odd", "hi")
}

func TestEscapesInPagesAndToolResults(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, "<title>%s</title><p>%[1]s &#27;[9J %s</p>", escapes, strings.Repeat(sentence, 5))
	}))
	t.Cleanup(site.Close)
	page := `{"url":"` + site.URL + `"}`
	m := newMachine(t, calls("fetch_url", page, "odd", `{"word":`+quoted(escapes)+`}`, "failing", "{}"), says("See [1]."))
	m.write(m.home+"/odd", escapes)
	const table = "[tools.%s]\ndescription = 'Odd.'\nprogram = ['sh', '-c', '%s']\ntrusted = true\nparameters = { properties = { word = { type = 'string' } } }\n"
	m.configure(fmt.Sprintf(table+table+"[web]\nallow_hosts = ['%s']", "odd", "cat odd", "failing", "cat odd >&2; exit 1", site.Listener.Addr()))
	s := m.chat("--tools").say("read "+site.URL, "Sources", "MARK").say("/history")
	s.leave()
	inert(t, s.raw())
	m.printsInertly(t, 0, "tool", "fetch_url", page)
	m.printsInertly(t, 0, "tool", "odd")
	m.printsInertly(t, 1, "tool", "failing")
}

func TestEscapesInFileNames(t *testing.T) {
	const name = "odd\x9b8J" + escapes
	m := newMachine(t, says("ok"))
	m.dir = m.path(name)
	want.NoError(t, os.Mkdir(m.dir, 0o700))
	m.write(name, escapes+"\n")
	m.write(name+".bin", "\x00\x01\x02")
	m.printsInertly(t, 2, "-f", "*.bin", "what")
	s := m.chat().say("/upload *MARK", "MARK").say("what").say("/history").press("/upload o\t\t").press(clearLine).say("/usage")
	s.leave()
	inert(t, s.raw())

	m.printsInertly(t, 0, "check", "rm '"+escapes+"' odd*")
	m.printsInertly(t, 0, "check", "--json", "rm '"+escapes+"' odd*")
	m.start("run", ": '"+escapes+"'; mv *.bin 'new"+name+"'; rm odd*").exits(0)
	m.printsInertly(t, 0, "undo", "--list")
	m.printsInertly(t, 0, "undo", "--list", "--json")
	m.write(name, "later")
	m.printsInertly(t, 1, "undo", "--yes")
	m.printsInertly(t, 0, "undo", "--yes", "--force")
	want.Equal(t, m.read(name), escapes+"\n")

	need.Namespaces(t)
	m.printsInertly(t, 1, "preview", "--diff", "cat *MARK; sed -i s/^/x/ *MARK; ln -s *MARK link; false")
	m.printsInertly(t, 0, "preview", "--json", "cat *MARK; rm odd*")
}
