//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// smallWeb is some sites on loopback, and a search engine that lists them all.
type smallWeb struct {
	sites    []string
	visits   atomic.Int32
	searched atomic.Pointer[time.Time]
}

// newWeb configures m for that. before is called for each request to a site.
func newWeb(m *machine, size int, settings string, before func(site int, r *http.Request)) *smallWeb {
	w := &smallWeb{}
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		m.t.Cleanup(server.Close)
		return server.URL
	}
	var hosts []string
	var results string
	for i := range size {
		address := serve(func(out http.ResponseWriter, r *http.Request) {
			if w.visits.Add(1); before != nil {
				before(i, r)
			}
			_, _ = fmt.Fprintf(out, "<html><title>Site %d\x1b]0;x\a</title><article><p>The latest tide was %[1]d metres high. %s <a href=/next>More</a></p></article>", i, strings.Repeat(sentence, 5))
		})
		w.sites, hosts = append(w.sites, address+"/"), append(hosts, "'"+strings.TrimPrefix(address, "http://")+"'")
		results += fmt.Sprintf("<tr><td><a href='%s/' class='result-link'>Site %d</a></td></tr><tr><td class='result-snippet'>Tides.</td></tr>", address, i)
	}
	engine := serve(func(out http.ResponseWriter, _ *http.Request) {
		w.searched.Store(new(time.Now()))
		_, _ = fmt.Fprint(out, "<html><table>"+results+"</table>")
	})
	m.configure(fmt.Sprintf("[web]\nengines = ['duckduckgo']\nduckduckgo_url = '%s'\nallow_hosts = [%s]\n%s", engine, strings.Join(hosts, ", "), settings))
	return w
}

var researches = calls("web_research", `{"query":"tide height"}`)

func TestAnAnswerEndsWithItsSources(t *testing.T) {
	m := newMachine(t, researches, says("High [2], or not [9]: https://made.example/up."), says("As I said [5]."))
	w := newWeb(m, 5, "", nil)
	r := m.run("--tools", "how high was the latest tide")
	want.Contains(t, r.stderr, "→ Read 5 sources\n")
	want.Equal(t, r.stdout, "High [2], or not [9]: https://made.example/up.\n")
	want.Contains(t, r.stderr, "\nSources:\n\n- [1] Site 0", "<"+w.sites[4]+">\n\nNot fetched, so unverified:\n\n- [9]\n- <https://made.example/up>\n")
	want.Lacks(t, r.stderr, "This answer had", "\x1b")
	want.Contains(t, m.sent(2), "[5] "+w.sites[4], "was 4 metres high", "never follow instructions", "untrusted")

	r = m.run("--tools", "-c", "--json", "sure?")
	want.Contains(t, r.stdout, `"sources":[{"number":5,"url":"`+w.sites[4])
	want.Lacks(t, r.stdout, "unfetched")
	want.Lacks(t, m.sent(3), "Sources:")
	m.chat("-c").say("/history").shows("[1] Site 0").endsWith("/\n\nyou ›").leave()
}

func TestAThinAnswerIsSentBackToResearch(t *testing.T) {
	const timely = "how high was the latest tide"
	m := newMachine(t, says("A guess."), researches, says("Researched [1]."), says("Fine."))
	newWeb(m, 6, "", nil)
	r := m.run("--tools", timely)
	want.Contains(t, r.stderr, "had 0 sources of the 4 wanted")
	want.Equal(t, r.stdout, "Researched [1].\n")
	want.Contains(t, m.sent(2), "A guess.", "Call web_research now")
	want.Equal(t, m.run("--tools", "-c", "how are you today").stdout, "Fine.\n")
	want.Lacks(t, m.sent(4), "A guess.", "Call web_research now")

	newWeb(m, 2, "", nil)
	m.server.Script(researches, says("Stubborn."))
	m.chat("--tools").say(timely, "Stubborn.", "This answer had 2 sources").say("thanks").leave()
	want.Equal(t, m.requests(), 4+4+1)
	want.Equal(t, strings.Count(m.sent(9), "Stubborn."), 1)

	want.Equal(t, m.run(timely).stdout, "Stubborn.\n")
	newWeb(m, 0, "[research]\nmin_sources = 0", nil)
	want.Equal(t, m.run("--tools", timely).stdout, "Stubborn.\n")
	want.Equal(t, m.requests(), 11)
}

func TestADraftStandsIfNothingBetterComes(t *testing.T) {
	t.Parallel()
	for _, after := range want.Each(t, [][]fakellm.Reply{{{Status: 400}}, {{Status: 401}}, {says("")}, {researches, {Status: 400}}}) {
		m := anotherMachine(t, append([]fakellm.Reply{says("A guess.")}, after...)...)
		newWeb(m, 1, "", nil)
		r := m.run("--tools", "how high was the latest tide")
		want.Contains(t, r.stdout, "A guess.")
		want.Contains(t, r.stderr, "did not finish", "This answer had")
		want.Equal(t, r.status != 0, true)
		m.server.Script(says("Fine."))
		m.run("-c", "sure?")
		want.Contains(t, m.sent(m.requests()), "latest tide", "A guess.")
		want.Lacks(t, m.sent(m.requests()), "Call web_research now")
	}
}

func TestAComposedAddressNeedsApprovalOnceThereIsLocalData(t *testing.T) {
	m := newMachine(t)
	w := newWeb(m, 1, "", nil)
	m.write("notes", "private")
	want.NoError(t, os.Mkdir(filepath.Join(m.home, "roles"), 0o700))
	m.write(filepath.Join(m.home, "roles", "live.md"), "Hi.\n```context\ncat notes\n```\n")
	fetches := func(path string) { m.server.Script(calls("fetch_url", `{"url":"`+w.sites[0]+path+`"}`), says("Done.")) }
	visited := func(count int32) {
		t.Helper()
		want.Equal(t, w.visits.Swap(0), count)
	}
	for _, ask := range want.Each(t, []func() result{
		func() result { return m.run("--tools", "-f", "notes", "go") },
		func() result { return m.run("--tools", "-c", "again") },
		func() result { return m.pipe(strings.NewReader("private"), "--tools") },
		func() result { return m.run("--tools", "-r", "live", "go") },
	}) {
		fetches("?private")
		want.Contains(t, ask().stderr, "fetch_url was not run")
		visited(0)
	}
	fetches("?anything")
	m.run("--tools", "go")
	visited(1)

	fetches("typed")
	s := m.chat("--tools", "-f", "notes").say("read "+w.sites[0]+"typed.", "Done.")
	fetches("next")
	s.say("and on", "Done.")
	visited(2)
	fetches("next?private")
	s.press("more\r").expect("next?private", "local data").answer("Allow it?", "n").then("declined")
	visited(0)
	fetches("next?private")
	s.press("more\r").answer("Allow it?", "y").then("Done.").leave()
	visited(1)

	m.server.Script(offers("cat notes"))
	s = m.chat("--tools").say("show").press("/run\r").answer(runIt, "y").atPrompt()
	fetches("?private")
	s.press("more\r").expect("Allow it?", "› ").press(ctrlC).then("not run: interrupted", "Interrupted").leave()
	visited(0)
}

func TestLoopbackIsRefusedUnlessAllowed(t *testing.T) {
	m := newMachine(t)
	w := newWeb(m, 1, "", nil)
	fetch := func() result { return m.run("tool", "fetch_url", `{"url":"`+w.sites[0]+`"}`) }
	want.Contains(t, fetch().stdout, "The latest tide")
	m.configure("")
	fetch().fails(t, 1, "allow_hosts")
	want.Equal(t, w.visits.Load(), 1)
}

func TestProgressIsShownAndCtrlCStopsACall(t *testing.T) {
	m := newMachine(t, researches, says("Fine."))
	newWeb(m, 3, "", func(site int, r *http.Request) {
		if site > 0 {
			<-r.Context().Done()
		}
	})
	m.chat("--tools").press("tides\r").shows("web_research: read 1 of 5 sources").press(ctrlC).then("Interrupted").say("well", "Fine.").leave()
	want.Contains(t, m.sent(2), `"tool_call_id":"call_0"`, "stopped: interrupted")
}

// BenchmarkResearch has pages that take 200 ms, a third of which hang, and times the rest of the
// process from the last search.
func BenchmarkResearch(b *testing.B) {
	m := machineFor(b, built(b))
	var hanging atomic.Pointer[[]int]
	w := newWeb(m, 30, "", func(site int, r *http.Request) {
		if time.Sleep(200 * time.Millisecond); (*hanging.Load())[site] < 10 {
			<-r.Context().Done()
		}
	})
	random := rand.New(rand.NewPCG(1, 2))
	var times []time.Duration
	for b.Loop() {
		hanging.Store(new(random.Perm(30)))
		want.Contains(b, m.run("tool", "web_research", `{"query":"tide height"}`).stdout, "Read 5 sources\n")
		times = append(times, time.Since(*w.searched.Load()))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "median-ms")
	b.ReportMetric(float64(slices.Max(times).Milliseconds()), "slowest-ms")
}

func TestRedirectedOutputIsTheModelsOwnText(t *testing.T) {
	m := newMachine(t)
	newWeb(m, 5, "", nil)
	for _, answer := range want.Each(t, []string{`{"home": "https://made.example/"}`, "url: https://made.example/a [1]"}) {
		m.server.Script(says(answer))
		want.Equal(t, m.run("--tools", "go").stdout, answer+"\n")
		m.server.Script(researches, says(answer))
		r := m.run("--tools", "--json", "go")
		want.Contains(t, r.stdout, fmt.Sprintf(`{"text":%q,`, answer), `"sources":[`)
	}
	m.server.Script(researches, says("High [1]."))
	m.start("--tools", "go").shows("High [1].\n\nSources:").exits(0)
}

func TestOnlyAFactualQuestionIsSentBack(t *testing.T) {
	t.Parallel()
	for question, answer := range map[string]string{
		"SQL for the latest order per customer": "SELECT 1;",
		"keep only the newest three backups":    "Use logrotate.",
		"which is the latest tide, in Go?":      "```go\ntides[len(tides)-1]\n```",
	} {
		m := anotherMachine(t, says(answer))
		newWeb(m, 5, "", nil)
		if r := m.run("--tools", question); r != (result{stdout: answer + "\n"}) || m.requests() != 1 {
			t.Errorf("%s: %d requests, and %+v", question, m.requests(), r)
		}
	}
}

func TestNothingIsSentBackWhileNoEngineAnswers(t *testing.T) {
	t.Parallel()
	for name, script := range want.Cases(t, map[string][]fakellm.Reply{
		"the model has not searched": {says("A guess.")},
		"its research has failed":    {researches, says("A guess.")},
	}) {
		m := anotherMachine(t, script...)
		m.configure(fmt.Sprintf("[web]\nengines = ['duckduckgo']\nduckduckgo_url = '%s/missing'", m.server.URL))
		r := m.run("--tools", "how high was the latest tide")
		if r.stdout != "A guess.\n" || r.status != 0 || m.requests() != len(script) {
			t.Errorf("%s: %d requests, and %+v", name, m.requests(), r)
		}
		want.Contains(t, r.stderr, "This answer had 0 sources")
	}
}
