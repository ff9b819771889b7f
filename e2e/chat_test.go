//go:build unix

package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestTheFirstChatAsksTwoQuestionsAndTheNextNone(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Reasoning: "Pondering.", Text: "It is **so**."})
	s := m.start().endsWith("Show the model's thinking?  ❯ Yes    No").press(right).endsWith("Yes  ❯ No").press("\r")
	s.endsWith("Let the model use tools?  ❯ Yes    No").press("y").atPrompt().say("is it", "◆ fake\nIt is so.\n7 tokens in · 3 out · ")
	want.Lacks(t, s.leave(), "Pondering", "$")
	want.Contains(t, m.sent(1), "get_time")

	s = m.start().atPrompt().shows("thinking hidden · tools on")
	s.say("/togglethinking", "shown").say("/toggletools", "off").say("again", "Pondering.\n\nIt is so.")
	want.Lacks(t, s.press("quit\r").exits(0), "Yes")
	want.Lacks(t, m.sent(2), "get_time", "is it")
	m.start().atPrompt().shows("thinking shown · tools off").press("EXIT\r").exits(0)
}

func TestHelpAndMistakes(t *testing.T) {
	m := newMachine(t, says("ok"))
	s := m.chat().say("/help", strings.Fields("/help /history /model /provider /save /load /clear /new /upload /image /clearimage /paste /edit "+
		"/togglethinking /toggletools /system /set /role /retry /copy /run /usage /quit exit")...)
	s.say("/modle x", "did you mean /model?").say("/save", "needs a name").say("/new idea", "takes nothing").say("  ")
	s.say("/retry", "no message").say("/copy", "no answer").say("/run", "no answer").say("/history", "nothing has been said")
	want.Equal(t, m.requests(), 0)
	s.say("/etc/hosts is empty", "ok").say("/tmp is full", "ok").say("exit codes explained", "ok").leave()
	want.Equal(t, m.requests(), 3)
}

func TestEachVoiceHasItsColour(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Reasoning: "Pondering.", Calls: []fakellm.Call{{Name: "get_time", Arguments: "{}"}}}, says("Noon."))
	s := m.chat("--tools").say("when", "• get_time {}", "Noon.")
	colours := map[string]bool{}
	for row, line := range strings.Split(s.shown(), "\n") {
		if line == "you › when" || line == "◆ fake" || line == "Pondering." || line == "• get_time {}" {
			colours[fmt.Sprint(s.emulated().CellAt(2, row).Style.Fg)] = true
		}
	}
	want.Equal(t, len(colours), 4)
	s.press("/history\r").expect("/history\n", "you › when\n\n◆ fake\n• get_time {}\n  → ", "Noon.").atPrompt().leave()
}

func TestCtrlCStopsTheAnswerAndKeepsIt(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Text: "Half of the answ", Stall: true}, says("ok"))
	s := m.chat().press("first\r").endsWith("Half of the answ").press(ctrlC).then("Half of the answ\nInterrupted.")
	s.press("dropped").endsWith("dropped").press(ctrlC).atPrompt().say("second", "ok")
	want.Contains(t, m.sent(2), `"first"},{"role":"assistant","content":"Half of the answ"},{"role":"user","content":"second"}`)
	s.press(ctrlC).then("again to leave").press(ctrlC).exits(130)
}

func TestRetryReplacesTheAnswerAndResendsARejectedMessage(t *testing.T) {
	m := newMachine(t, says("Poor."), says("Better."), fakellm.Reply{Status: 400, Text: "no good"}, says("Taken."))
	s := m.chat().say("one", "Poor.").say("/retry", "Better.").say("two", "no good", "/retry sends it again").say("/retry", "Taken.")
	want.Contains(t, m.sent(2), `"messages":[{"role":"user","content":"one"}]`)
	s.leave()
	m.run("-c", "three")
	want.Contains(t, m.sent(5), `[{"role":"user","content":"one"},{"role":"assistant","content":"Better."},{"role":"user","content":"two"},{"role":"assistant","content":"Taken."},`)
}

const twoBlocks = "Either:\n\n```python\nprint(1)\n```\n\n1. Or:\n   ```console\n   $ echo made > made; echo out$((6*7))\n   sample\n   ```\n"

func TestCopy(t *testing.T) {
	s := newMachine(t, says(twoBlocks+"\x1b[201~")).chat().say("how", "[1] python", "[2] console")
	s.say("/copy 1", "Copied").say("/copy", "Copied").say("/copy 3", "has 2 blocks").leave()
	for _, text := range want.Each(t, []string{"print(1)", twoBlocks + "␛[201~"}) {
		want.Contains(t, s.raw(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(text))+"\a")
	}
}

func TestRunGoesThroughTheGateAndItsOutputJoinsTheChat(t *testing.T) {
	m := newMachine(t, says(twoBlocks), says("It writes."), fakellm.Reply{Text: "```sh\ntouch cut", Cut: true})
	s := m.chat().say("how").say("/run 1", "python, not a shell")
	s.press("/run 2\r").answer(runIt, "x").answer(runIt, "n").atPrompt()
	want.Equal(t, m.read("made"), "<none>")
	s.press("/run\r").answer(runIt, "y").then("out42\n✓ done")
	want.Equal(t, m.read("made"), "made\n")
	s.say("and?", "ended before").say("/run", "cut off").leave()
	want.Contains(t, m.sent(3), "was not run", "exit status 0", "out42")

	m.run("-c", "more")
	want.Lacks(t, m.sent(4), "It writes.")
}

func TestAResumedChatTellsWhatWasRunFromWhatWasSaid(t *testing.T) {
	m := newMachine(t, says("```sh\necho out$((6*7))\n```"))
	s := m.chat().say("how").press("/run\r").answer(runIt, "n").atPrompt()
	s.press("/run\r").answer(runIt, "y").then("out42").leave()
	want.Equal(t, strings.Count(m.run("sessions", "export", "last").stdout, "## You"), 1)

	s = m.chat("-c").shows("[1] sh", "This command was not run", "This command was run")
	want.Lacks(t, s.shown(), "› This command", "```")
	s.say("/retry").leave()
	want.Contains(t, m.sent(2), `"messages":[{"role":"user","content":"how"}]`)
}

func TestRevisingOneBlockLeavesTheAnswerAsItWas(t *testing.T) {
	m := newMachine(t, says("```sh\necho one\n```\n```sh\necho two$((6*7))\n```"), says("It prints."), says("```sh\nnosuch-program\n```"), says("```sh\necho revised\n```"))
	s := m.chat("--tools").say("how").press("/run 1\r").answer(runIt, "x").answer(runIt, "r")
	s.expect("change ›").press("otherwise\r").answer(runIt, "y").then("revised")
	s.press("/run 2\r").answer(runIt, "y").then("two42").say("/usage", "4 answers · 28 tokens in").leave()
	want.Lacks(t, m.sent(2)+m.sent(3), "get_time")

	s = m.chat("-c").shows("[2] sh", "The change: otherwise", "nosuch-program, which")
	want.Lacks(t, s.shown(), "› Change", "› That cannot", "[3]")
	s.say("/retry").leave()
	want.Contains(t, m.sent(5), `"messages":[{"role":"user","content":"how"}]`)
}

func TestHintsDuringRunNameTheChatsCommands(t *testing.T) {
	s := newMachine(t, says("```sh\ntrue\n```"), says("")).chat().say("how")
	s.press("/run\r").answer(runIt, "x").answer(runIt, "n").then("try another model with /model").leave()
}

func TestAQuestionWrapsBetweenItsAnswers(t *testing.T) {
	m := newMachine(t, says("```sh\ntrue\n```"))
	m.columns = 30
	m.chat().say("how").press("/run\r").endsWith("[a]uto\n[e]dit [?] ›").press("n\r").atPrompt().leave()

	m.columns = 60
	m.write(".env", "A=1")
	m.chat().press("/upload .env\r").endsWith("anyway?\n[y]es [N]o ›").press("n\r").atPrompt().leave()
}

func TestUsageAndCost(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"fake","context_length":9000,"pricing":{"prompt":"0.001","completion":"0.002"}},{"id":"unpriced"}]}`})
	s := m.chat().say("/usage", "nothing yet", "of a window of 9000").say("one", "tok/s · ~$0.013").say("/model unpriced").say("two", "tok/s")
	want.Equal(t, strings.Count(s.shown(), "$"), 1)
	s.say("/usage", "2 answers · 14 tokens in · 6 out", "~$0.013 for the 1 answer", "4 messages").leave()
}

func TestHistorySurvivesEveryProtocol(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Calls: []fakellm.Call{{Name: "get_time", Arguments: "{}"}}}, says("Noon."))
	tables := "system_prompt = 'Be brief.'\n"
	for _, protocol := range []string{"anthropic", "gemini", "ollama"} {
		tables += fmt.Sprintf("[providers.via-%[1]s]\nprotocol = %[1]q\nbase_url = %[2]q\n", protocol, m.server.URL)
	}
	m.configure(tables)
	m.server.Route("/v1beta/models", fakellm.Reply{Raw: `{"models":[{"name":"models/fake","supportedGenerationMethods":["generateContent"]}]}`})
	image := m.writeImage("a.png", 8, 8)
	s := m.chat("--tools").say("/upload a.png").say("when", "Noon.")
	for i, c := range want.Each(t, [][2]string{{"anthropic", "tool_result"}, {"gemini", "functionResponse"}, {"ollama", "tool_name"}}) {
		s.say("/provider via-"+c[0]+" fake", "on via-"+c[0]).say("and", "Noon.")
		want.Contains(t, m.sent(3+i), c[1], "get_time", "Be brief.", "when", base64.StdEncoding.EncodeToString(image))
		want.Lacks(t, m.sent(3+i), "a.png")
	}
	s.say("/history").shows("[attached: a.png]").leave()
}

func TestALongHistoryIsFittedWithANotice(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure("max_history_messages = 4")
	s := m.chat().say("first").say("second").say("third", "oldest 2 messages are left out", "max_history_messages")
	want.Lacks(t, m.sent(3), "first")
	s.press("/history\r").expect("/history\n", "first", "third").atPrompt().leave()
}

func TestPipedInputIsAttachedToTheFirstMessage(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.skipQuestions()
	m.startLine("echo /clear | nacre chat").atPrompt().say("what is this", "ok").leave()
	want.Contains(t, m.sent(1), `piped input\">\n/clear\n</attachment>\n\nwhat is this`)
}

func TestADumbTerminal(t *testing.T) {
	m := newMachine(t, says("It is **so**."))
	m.env = append(m.env, "TERM=dumb")
	listModels(m, 3)
	s := m.start().answer("thinking?", "").answer("tools?", "n").answer("you", "/model").expect("1  acme/llama-1", "4  fake [current]")
	s.answer("A number", "2").answer("you", `one\`).press("two\r").expect("It is **so**.").expect("you › ").press(ctrlC).answer("you", "exit").exits(0)
	want.Contains(t, m.sent(1), `"acme/llama-2"`, `one\ntwo`)
	want.Lacks(t, s.raw(), "\x1b")
}

func TestARetryThatFailsKeepsTheAnswerAndOneAfterRunReplacesIt(t *testing.T) {
	m := newMachine(t, offers("true"), fakellm.Reply{Status: 400, Text: "no good"}, says(""), says("Other."))
	s := m.chat().say("one").say("/retry", "The earlier answer stands").say("/retry", "The earlier answer stands", "another model with /model")
	want.Contains(t, m.run("sessions", "show", "last").stdout, "you › one\n\n◆ fake\nHere it is.")
	s.press("/run\r").answer(runIt, "n").atPrompt().say("/retry", "Other.").leave()
	want.Equal(t, m.run("sessions", "show", "last").stdout, "you › one\n\n◆ fake\nOther.\n")
}

func TestTypingPreparesTheRequestAndItsBeginningStaysTheSame(t *testing.T) {
	m := newMachine(t, calls("get_time", "{}"), says("Noon."))
	s := m.chat("--tools", "-r", "files")
	asked := len(m.server.Others())
	s.press("wh")
	eventually(t, func() bool { return len(m.server.Others()) > asked }, func() string { return "the list of models was not fetched" })
	s.say("en", "Noon.").say("sure", "Noon.").leave()
	want.Equal(t, len(m.server.Others()), asked+1)
	for n := 1; n < 3; n++ {
		before, after, _ := strings.Cut(m.sent(n), `],"`)
		want.Equal(t, strings.HasPrefix(m.sent(n+1), before) && strings.HasSuffix(m.sent(n+1), after), true)
	}
}

func TestAnEnterThatFollowsALetterDoesNotAnswerTheNextQuestion(t *testing.T) {
	s := newMachine(t).start().endsWith("Show the model's thinking?  ❯ Yes    No").press("n\r")
	s.endsWith("Let the model use tools?  ❯ Yes    No").press("n\r").atPrompt().shows("thinking hidden · tools off").leave()
}
