//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

type usageFigures struct {
	Day             string   `json:"day"`
	Model           string   `json:"model"`
	Requests        int      `json:"requests"`
	Input           int      `json:"input_tokens"`
	Output          int      `json:"output_tokens"`
	Cost            *float64 `json:"cost_usd"`
	TokensEstimated bool     `json:"tokens_estimated"`
	CostEstimated   bool     `json:"cost_estimated"`
}

type usageReport struct {
	Days  []usageFigures `json:"days"`
	Total usageFigures   `json:"total"`
}

func (m *machine) usage(flags ...string) (report usageReport) {
	want.NoError(m.t, json.Unmarshal([]byte(m.run(append([]string{"usage", "--json"}, flags...)...).stdout), &report))
	return report
}

// charges is an answer whose service reports its tokens and what they cost.
func charges(input, output int, dollars float64) fakellm.Reply {
	return fakellm.Events(`{"choices":[{"delta":{"content":"ok"},"finish_reason":"stop"}]}`,
		fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"cost":%g}}`, input, output, dollars), "[DONE]")
}

func TestEveryRequestIsCountedAndOutlivesItsSession(t *testing.T) {
	m := newMachine(t, says("ok"))
	want.Contains(t, m.run("usage").stdout, "No requests since")
	m.run("one")
	m.chat().say("two").leave()
	m.run("doctor")
	m.server.Script(offers("true"))
	m.run("do", "--print", "three")
	m.server.Script(fakellm.Reply{Calls: []fakellm.Call{{Name: "get_time", Arguments: "{}"}}}, says("Noon."))
	m.run("--tools", "when")
	answered := m.requests()
	m.server.Script(fakellm.Reply{Status: 401})
	m.run("refused")
	m.run("sessions", "delete", "--all", "--yes")
	want.Equal(t, m.usage().Total, usageFigures{Requests: answered, Input: 7 * answered, Output: 3 * answered})

	shown := m.run("usage")
	want.Contains(t, shown.stdout, time.Now().Format(time.DateOnly)+"  work:fake", "unknown")
	want.Contains(t, shown.stderr, "nacre config set prices.fake")
	want.Equal(t, m.run("config", "set", "prices.fake", "{input = 1000, output = 0}").status, 0)
	want.Contains(t, m.run("usage").stdout, fmt.Sprintf("~$%.3f", 0.007*float64(answered)))
}

func TestUsageTellsReportedFromEstimated(t *testing.T) {
	m := newMachine(t, charges(1000, 200, 0.25), says("ok"), fakellm.Reply{Text: strings.Repeat("word", 50), Cut: true},
		fakellm.Reply{Text: "Half way. ", Stall: true})
	m.server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"listed","pricing":{"prompt":"0.001","completion":"0.002"}}]}`})
	m.run("-m", "billed", "hi")
	m.run("-m", "listed", "hi")
	m.run("-m", "cut", strings.Repeat("word", 100))
	killed := m.start("-m", "killed", "hi there").expect("Half")
	want.NoError(t, killed.command.Process.Kill())
	_ = killed.command.Wait()

	today := time.Now().Format(time.DateOnly)
	want.Equal(t, m.usage().Days, []usageFigures{
		{Day: today, Model: "billed", Requests: 1, Input: 1000, Output: 200, Cost: new(0.25)},
		{Day: today, Model: "cut", Requests: 1, Input: 100, Output: 50, TokensEstimated: true},
		{Day: today, Model: "killed", Requests: 1, Input: 2, TokensEstimated: true},
		{Day: today, Model: "listed", Requests: 1, Input: 7, Output: 3, Cost: new(0.013), CostEstimated: true},
	})
	want.Contains(t, m.run("usage").stdout, "200  $0.25\n", "~50  unknown\n", "3  ~$0.013\n", "~$0.26 + unknown\n")
}

func TestUsageFitsANarrowTerminal(t *testing.T) {
	m := newMachine(t, charges(1000, 200, 0.25))
	m.run("-m", "a-model-with-a-long-name", "hi")
	m.columns = 60
	m.start("usage").expect("work:a-model-with-a-long-name").expect("$0.25 · requests 1 · 1,000 in · 200 out").exits(0)
}

func TestUsageSinceAnEarlierDay(t *testing.T) {
	m := newMachine(t, charges(1, 1, 0.5))
	m.run("hi")
	const line = `{"version":%d,"id":"%s","time":"2025-03-%sT23:30:00-08:00","state":"answered","provider":"old","model":"m",` +
		`"usage":{"input_tokens":1,"output_tokens":1,"cost_usd":%d}}` + "\n"
	march := filepath.Join(m.home, "state", "usage", "2025-03.jsonl")
	m.write(march, fmt.Sprintf(line, 1, "a", "14", 10)+`{"version":1,"id":"to`+fmt.Sprintf(line, 1, "b", "15", 2))
	want.Equal(t, *m.usage().Total.Cost, 0.5)
	want.Equal(t, *m.usage("--since", "2025-03-15").Total.Cost, 2.5)
	all := m.run("usage", "--since", "2025")
	want.Contains(t, all.stdout, "2025-03-14  old:m", "All days    old:m", "$12.50")
	want.Contains(t, all.stderr, "1 damaged line")
	m.run("usage", "--since", "03/04/2025").fails(t, 2, "is not a date", "year first")
	m.write(march, fmt.Sprintf(line, 2, "a", "14", 10))
	want.Contains(t, m.run("usage", "--since", "2025").stderr, "it is version 2")
}

func TestTheCapStopsBeforeItIsPassed(t *testing.T) {
	m := newMachine(t, charges(10, 400, 0.4))
	m.configure("limits.monthly_usd = 1\n[prices.fake]\ninput = 0\noutput = 1000\n[prices.free]\ninput = 0\noutput = 0")
	want.Equal(t, m.run("one").status, 0)
	want.Contains(t, m.sent(1), `tokens":1000`)
	m.server.Script(fakellm.Reply{Text: "Long", Limited: true}, charges(10, 400, 0.4))
	m.run("two").fails(t, 1, "cut off at 600 tokens, to stay within the monthly cap")
	want.Equal(t, m.run("three").status, 0)

	m.run("-c", "four").fails(t, 1, "could pass the monthly cap of $1.00: $0.80 is spent", "limits.monthly_usd")
	m.run("do", "--print", "five").fails(t, 1, "monthly cap")
	m.chat().say("six", "monthly cap", "/retry").leave()
	want.Equal(t, m.requests(), 3)
	want.Contains(t, m.run("usage").stdout, "This month: $0.80 of the cap of $1.00.")
	want.Equal(t, m.run("-m", "free", "seven").status, 0)
}

func TestTheCapHoldsForProcessesAtOnce(t *testing.T) {
	more := make(chan string)
	m := newMachine(t, fakellm.Reply{Text: "ok", More: more})
	m.configure("max_tokens = 300\nlimits.monthly_usd = 1\n[prices.fake]\ninput = 0\noutput = 1000")
	const processes, affordable = 8, 3
	results := make(chan result, processes)
	var running sync.WaitGroup
	for range processes {
		running.Go(func() { results <- m.run("hi") })
	}
	for range processes - affordable {
		(<-results).fails(t, 1, "$0.90 is reserved for requests under way")
	}
	close(more)
	running.Wait()
	want.Equal(t, m.requests(), affordable)
	want.Equal(t, m.usage().Total.Requests, affordable)
	want.Equal(t, m.run("now there is room").status, 0)
}

func TestTheCapWithoutAListedPrice(t *testing.T) {
	m := newMachine(t, charges(1000, 200, 0.6))
	proxy := fakellm.New(t, says("ok")) // it stands in for the host, which is never looked up
	m.env = append(m.env, "HTTP_PROXY="+proxy.URL)
	m.configure("limits.monthly_usd = 1\n[providers.far]\nbase_url = 'http://far.invalid/v1'\nmodel = 'big-4.1'")
	m.run("-p", "far", "hi").fails(t, 2, "the price of big-4.1 is unknown", "nacre config set prices.big-4.1")
	want.Equal(t, len(proxy.Chats()), 0)
	m.run("config", "set", "prices.big-4.1", "{input = 2, output = 5}")
	want.Equal(t, m.run("-p", "far", "hi").status, 0)

	want.Equal(t, m.run("a gateway that reports what it charges").status, 0)
	m.run(strings.Repeat("word ", 1000)).fails(t, 1, "monthly cap")

	folder := filepath.Join(m.home, "state", "usage")
	want.NoError(t, os.RemoveAll(folder))
	m.write(folder, "not a folder")
	m.run("hi").fails(t, 1, "cap cannot be checked")
	m.configure("")
	want.Contains(t, m.run("hi").stderr, "will not count this")
}
