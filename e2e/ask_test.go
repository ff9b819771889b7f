//go:build unix

package e2e

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"nacre/internal/cli"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestAnAnswerIsAllThatIsWritten(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Reasoning: "Let me think.", Text: "It is **blue**."})
	want.Equal(t, m.run("what", "colour", "is", "it"), result{stdout: "It is **blue**.\n"})
	want.Contains(t, m.sent(1), `"messages":[{"role":"user","content":"what colour is it"}]`)

	want.Contains(t, m.start("why").exits(0), "Let me think.\n\nIt is blue.\n7 tokens in · 3 out · ")
	want.Lacks(t, m.startLine("nacre why >out").exits(0), "think")
	m.configure("show_reasoning = false\nsystem_prompt = 'Be brief.'")
	want.Lacks(t, m.start("why").exits(0), "think")
	want.Contains(t, m.sent(4), `{"role":"system","content":"Be brief."}`)
}

func TestReasoningWithOnlyAClosingTagStaysOutOfAPipe(t *testing.T) {
	m := newMachine(t, says("Maybe red.\n</think>\n\nBlue."))
	want.Equal(t, m.run("-m", "qwen3:4b", "colour?").stdout, "Blue.\n")
}

func TestNoColourAndDumbTerminals(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Reasoning: "hm", Text: "yes"})
	base := m.env
	for variable, lacks := range want.Cases(t, map[string]string{"NO_COLOR=1": "\x1b[2;3m", "TERM=dumb": "\x1b"}) {
		m.env = slices.Concat(base, []string{variable})
		s := m.start("well?")
		want.Contains(t, s.exits(0), "hm", "yes")
		want.Lacks(t, s.raw(), lacks)
	}
}

func TestForeignTextIsInert(t *testing.T) {
	const attack = "a\x1b]52;c;ZXZpbA==\x07\x1b[2J\u009b1A\u202eb"
	m := newMachine(t, fakellm.Reply{Reasoning: attack, Text: attack}, says(attack), says(attack), fakellm.Reply{Status: 400, Text: attack})
	m.server.Route("/models", fakellm.Reply{Raw: `{"data":[{"id":"a\u001b[2J\u202eb"}]}`})
	s := m.start("hello")
	s.exits(0)
	for _, output := range want.Each(t, []string{s.raw(), m.run("hello").stdout, m.run("--json", "hello").stdout, m.run("hello").stderr, m.run("models").stdout}) {
		want.Contains(t, output, "[2J")
		want.Lacks(t, output, "\x1b]", "\x1b[2J", "\x07", "\u009b", "\u202e")
	}
}

func TestWhereFlagsEnd(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("notes.txt", "private notes")
	r := m.run("what", "does", "rm", "-f", "notes.txt", "do")
	want.Contains(t, r.stderr, "-f was read as part of the text")
	want.Contains(t, m.sent(1), `"content":"what does rm -f notes.txt do"`)

	want.Equal(t, m.run("sum this up", "-f", "notes.txt", "-m", "other").stderr, "")
	want.Contains(t, m.sent(2), "private notes", `"model":"other"`)

	for i, words := range want.Each(t, [][]string{{"-m", "do", "ask", "x"}, {"--", "do", "you", "-c"}, {"help", "me", "out"}, {"no"}, {"-c", "model"}, {"-cm", "models", "more"}}) {
		want.Equal(t, m.run(words...), result{stdout: "ok\n"})
		want.Contains(t, m.sent(3+i), words[len(words)-1]+`"}]`)
	}
}

func TestMistakesCostNoRequest(t *testing.T) {
	m := newMachine(t, says("ok"))
	for line, hint := range want.Cases(t, map[string]string{
		"docter": "nacre doctor", "model": "nacre models", "steup": "nacre setup", "udno": "nacre undo", "undo my commit": "nacre ask undo my commit",
		"groq llama": "nacre -p groq", "doctor who": "nacre ask doctor who", "--jsno hi": "--help", "ask": "type it after",
		"-c hi": "without -c", "-f absent hi": "a glob", "-f . hi": "no file in it", "caht": "nacre chat", "chat": "needs a terminal", "chat with me": "nacre ask with me",
		"-r gti hi": "did you mean git", "-p wrok hi": "did you mean work", "do": "type it after",
		"do --timeout -1 x": "whole number", "do --print --yes x": "keep one", "do -p work --ollama-model m x": "drop --provider",
		"--log-file . hi": "--log-file", "models zzz": "hint: the provider has fake", "models fkae": "did you mean fake?",
		"help docter": "`nacre help doctor`", "--dry-run tidy up": "belongs to `nacre do`", "roles a b": "one name", "undo --list a": "no ID",
		"hcat": "nacre chat", "chta": "nacre chat", "tools": "nacre tool", "configure": "nacre setup", "history": "nacre sessions",
		"do -y x": "did you mean --yes?", "do --dryrun x": "did you mean --dry-run?", "do --tools x": "belongs to `nacre ask`", "-la x": "put -- before",
		"-p": "`--provider NAME` to use", "do --timeout 1m x": "`--timeout SECS` to stop", "-p cohere hi": "adds any compatible", "-p groq hi": "`nacre setup -p groq`",
		"completion tcsh": "one of bash", "completion bash x": "no words", "sessions lst": "export, list", "sessions show a b": "nacre ask sessions show a b",
	}) {
		m.run(strings.Fields(line)...).fails(t, 2, hint)
	}
	want.Equal(t, m.requests(), 0)
}

func TestWordsNearAShortCommandAreQuestions(t *testing.T) {
	m := newMachine(t, says("ok"))
	for _, word := range want.Each(t, []string{"what", "that", "go", "dog", "fun", "cool", "six", "task", "é"}) {
		want.Equal(t, m.run(word), result{stdout: "ok\n"})
	}
}

func TestHelp(t *testing.T) {
	m := newMachine(t)
	m.write(m.configPath(), "not toml")
	for _, command := range want.Each(t, []string{"ask", "do", "check", "preview", "run", "undo", "sessions", "roles", "models", "setup", "doctor"}) {
		want.Contains(t, m.run(command, "--help").stdout, "Examples:\n  nacre "+command)
		want.Contains(t, m.run("help").stdout, "  "+command+" ")
	}
	want.Contains(t, m.run("help", "sessions", "delete").stdout, "--all")
	want.Contains(t, m.run("help", "--help").stdout, "nacre help undo")
	want.Contains(t, m.run("--version").stdout, "nacre version ")
	want.Equal(t, m.run("version"), m.run("--version"))
	want.Contains(t, m.run("__complete", "doc").stdout, "doctor")
	want.Contains(t, m.start("ask").exits(0), "Usage:")
	want.Equal(t, m.stored(), "")
}

func TestHelpShowsTheFlagsThatApply(t *testing.T) {
	m := newMachine(t)
	overview := m.run("--help").stdout
	want.Contains(t, overview, "-c, --continue", "-f, --file", "--json", "With a model:")
	want.Lacks(t, overview, "--env-file")
	want.Equal(t, m.run("-c", "-m", "x", "--help").stdout, overview)
	for _, command := range want.Each(t, cli.Commands().Commands()) {
		want.Equal(t, strings.Contains(overview, "\n  "+command.Name()+" "), !command.Hidden)
	}
	for _, command := range want.Each(t, []string{"check", "preview", "undo", "usage", "config set", "sessions delete", "roles", "init"}) {
		want.Lacks(t, m.run(append(strings.Fields(command), "--help")...).stdout, "Shared flags", "--model", "--no-mask")
	}
	want.Contains(t, m.run("help", "do").stdout, "--model", "--role", "--no-mask")
	want.Contains(t, m.run("help", "sessions", "show").stdout, "--json")
	want.Contains(t, m.run("models", "-h").stdout, "--provider")
	want.Lacks(t, m.run("models", "-h").stdout, "--role")
	want.Equal(t, m.run("--no-save", "-m", "x", "roles").status, 0)
}

func TestFlagsAndTheirValuesComplete(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.run("-s", "trip", "hi")
	want.Contains(t, m.run("__complete", "-s", "").stdout, "trip\n")
	want.Contains(t, m.run("__complete", "chat", "--set", "").stdout, "temperature=\n")
	want.Contains(t, m.run("__complete", "--").stdout, "--continue", "--model")
	want.Contains(t, m.run("__complete", "-p", "work", "d").stdout, "doctor")
	want.Contains(t, m.run("__complete", "undo", "--").stdout, "--list")
	want.Lacks(t, m.run("__complete", "undo", "--").stdout, "--model")
	want.Contains(t, m.run("__complete", "-p", "").stdout, "work\n", "groq\n")
	want.Contains(t, m.run("__complete", "do", "--role", "").stdout, "git\n")
}

func TestJSON(t *testing.T) {
	call := fakellm.Reply{Text: "Checking.", Calls: []fakellm.Call{{Name: "get_time", Arguments: `{"timezone":"UTC"}`}}}
	m := newMachine(t, call, fakellm.Reply{Reasoning: "hm", Text: "Late."}, fakellm.Reply{Text: "Ha", Limited: true})
	r := m.run("ask", "--json", "--tools", "time?")
	want.Equal(t, r.status, 0)
	want.Contains(t, r.stdout, `{"text":"Checking.\n\nLate.","reasoning":"hm","tool_calls":[{"name":"get_time","arguments":{"timezone":"UTC"},"result":"`,
		`UTC (UTC+00:00)"}],"usage":{"input_tokens":14,"output_tokens":6,`, `"finish":"stop"`)

	r = m.run("--json", "more")
	r.fails(t, 1, "length limit")
	want.Contains(t, r.stdout, `"text":"Ha"`, `"tool_calls":[]`, `"finish":"length"`, `"error":`)
	want.Lacks(t, m.sent(3), "get_time")
}

func TestAnAnswerThatIsNotWholeFails(t *testing.T) {
	refusal := fakellm.Events(`{"choices":[{"delta":{"refusal":"No."},"finish_reason":"stop"}]}`)
	m := newMachine(t, fakellm.Reply{Text: "The first half", Cut: true}, fakellm.Reply{Reasoning: "hm"}, refusal)
	r := m.run("one")
	r.fails(t, 1, "ended before the answer was complete")
	want.Equal(t, r.stdout, "The first half\n")
	m.run("-c", "two").fails(t, 1, "empty")
	want.Contains(t, m.sent(2), `"content":"The first half"`)
	m.run("three").fails(t, 1, "declined")
}

func TestContinue(t *testing.T) {
	m := newMachine(t, says("Paris."), fakellm.Command("ls"), says("Two million."))
	m.configure("[providers.private]\nprotocol = 'anthropic'\nmodel = 'own'\nbase_url = '" + m.server.URL + "'")
	m.run("-p", "private", "-m", "named", "capital?")
	m.run("do", "--print", "a", "task")
	m.run("-c", "size?")
	want.Equal(t, m.server.Chats()[2].URL, "/v1/messages")
	want.Contains(t, m.sent(3), `"model":"named"`, "capital?", "Paris.", "size?")
	want.Lacks(t, m.sent(3), "task")

	m.run("-c", "-p", "work", "more?")
	want.Contains(t, m.sent(4), `"model":"fake"`, "Paris.", `{"role":"assistant","content":"Two million."}`)
	m.run("afresh")
	want.Lacks(t, m.sent(5), "Paris")

	finish(m.command("env", "NACRE_PROVIDER=private", "nacre", "my", "diary"))
	m.run("-c", "more")
	want.Equal(t, m.server.Chats()[6].URL, "/v1/messages")
	m.configure("")
	m.run("-c", "more").fails(t, 2, "was held with private")
}

var tooLong = fakellm.Reply{Status: 400, Text: "prompt is too long"}

func TestARejectedMessageDoesNotSpoilTheConversation(t *testing.T) {
	m := newMachine(t, says("Hello."), tooLong, tooLong, tooLong, says("ok"))
	m.run("hi")
	m.pipe(strings.NewReader("far too much"), "-c", "read", "this").fails(t, 1, "too long")
	want.Contains(t, m.run("-c", "again").stderr, "was rejected")
	want.Contains(t, m.sent(5), `"Hello."},{"role":"user","content":"again"}`)
	want.Contains(t, m.stored(), "far too much")
}

func TestAnInterruptOrAKillKeepsWhatHadArrived(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			m := newMachine(t, fakellm.Reply{Text: "Once upon a time", Stall: true}, says("ok"))
			s := m.start("tell", "a", "story").expect("Once upon a time")
			want.NoError(t, s.command.Process.Signal(signal))
			s.exits(status)
			m.run("-c", "go", "on")
			want.Contains(t, m.sent(2), `"tell a story"},{"role":"assistant","content":"Once upon a time"},{"role":"user","content":"go on"}`)
		})
	}
}

func TestPipedInput(t *testing.T) {
	m := newMachine(t, says("ok"))
	want.Equal(t, m.pipe(strings.NewReader("line one\n"), "sum", "up").stderr, "")
	want.Contains(t, m.sent(1), `piped input\">\nline one\n</attachment>\n\nsum up"`)

	m.pipe(strings.NewReader("\xff\xfeh\x00\xe9\x00?\x00"))
	want.Contains(t, m.sent(2), `"content":"hé?"`)

	r := m.pipe(strings.NewReader("caf\xe9 au lait"), "what")
	want.Equal(t, r.status, 0)
	want.Contains(t, r.stderr, "read as windows-1252")
	want.Contains(t, m.sent(3), "café au lait")

	m.pipe(strings.NewReader("\x89PNG\r\n\x1a\n\x00"), "what")
	want.Contains(t, m.sent(4), "data:image/png;base64,")

	m.pipe(strings.NewReader("\x7fELF\x00"), "what").fails(t, 2, "binary")
	m.configure("[limits]\npiped_bytes = 16777216\nfile_bytes = 200000")
	finish(m.command("sh", "-c", "yes | nacre what")).fails(t, 2, "16 MB", "limits.piped_bytes")
	m.write("big", strings.Repeat("x", 200_001))
	m.run("-f", "big", "what").fails(t, 2, "200000 bytes")
	want.Equal(t, m.requests(), 4)
}

func TestIdleInput(t *testing.T) {
	m := newMachine(t, says("ok"))
	reader, writer, err := os.Pipe()
	want.NoError(t, err)
	want.Equal(t, m.pipe(reader, "--no-stdin", "hello"), result{stdout: "ok\n"})

	command := m.command(m.nacre, "hello")
	command.Stdin = reader
	stderr, _ := command.StderrPipe()
	want.NoError(t, command.Start())
	notice, _ := bufio.NewReader(stderr).ReadString('\n')
	want.Contains(t, notice, "waiting for piped input", "--no-stdin")
	_, _ = io.WriteString(writer, "late words")
	want.NoError(t, writer.Close())
	want.NoError(t, command.Wait())
	want.Contains(t, m.sent(2), "late words")
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Text: strings.Repeat("a line\n", 40_000), Stall: true})
	want.Equal(t, finish(m.command("bash", "-c", "set -o pipefail; nacre count | head -1")), result{stdout: "a line\n"})
}

func TestAFullDiskIsNotSuccess(t *testing.T) {
	m := newMachine(t, says("ok"))
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("needs /dev/full")
	}
	r := finish(m.command("sh", "-c", "nacre hello >/dev/full"))
	want.Equal(t, r.status, 1)
	want.Contains(t, r.stderr, "no space left")
}

func TestHeldKeysStayHere(t *testing.T) {
	const otherKey = "gsk-another-providers-key"
	m := newMachine(t, says("You sent "+heldKey+"."), fakellm.Reply{Status: 401, Text: "Incorrect API key: " + heldKey})
	m.write(filepath.Join(m.home, ".env"), "\ufeffexport GROQ_API_KEY=\""+otherKey+"\"\r\n")
	r := m.pipe(strings.NewReader("A="+heldKey+"\nB="+otherKey), "--log-file", "log", "review", "these")
	want.Contains(t, r.stderr, "masked 2 secrets")
	rejected := m.run("-c", "--log-file", "log", "again")
	rejected.fails(t, 1, "Incorrect API key", "providers.work.key")

	want.Equal(t, m.server.Chats()[0].Header.Get("Authorization"), "Bearer "+heldKey)
	for _, text := range want.Each(t, []string{m.sent(1), m.sent(2), m.stored(), m.read("log"), rejected.stderr}) {
		want.Contains(t, text, "NACRE_SECRET_")
		want.Lacks(t, text, "sk-t", "0123456789abcdef", otherKey)
	}
}

func TestAPlaceholderThatCannotBeRestoredFailsRedirectedOutput(t *testing.T) {
	newMachine(t, says("KEY=NACRE_SECRET_0123456789ab")).run("rewrite").fails(t, 1, "placeholder")
}

func TestNothingIsReadFromTheWorkingDirectory(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write(".env", "NACRE_MODEL=planted")
	m.write("config.toml", "not toml")
	m.run("hello")
	want.Contains(t, m.sent(1), `"model":"fake"`)
	m.run("--env-file", ".env", "hello")
	want.Contains(t, m.sent(2), `"model":"planted"`)
}

func TestTheAnswerArrivesWhenNothingCanBeSaved(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write(filepath.Join(m.home, "state"), "a file in the way")
	r := m.run("hello")
	want.Equal(t, r.stdout, "ok\n")
	want.Equal(t, strings.Count(r.stderr, "not being saved"), 1)
	want.Equal(t, r.status, 0)
}

func TestADeadProxyIsNamedAndLoopbackIgnoresIt(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "HTTP_PROXY="+fakellm.New(t).URL, "https_proxy="+fakellm.New(t).URL)
	m.configure("[providers.far]\nmodel = 'm'\nbase_url = 'https://model.invalid/v1'")
	want.Equal(t, m.run("hello"), result{stdout: "ok\n"})
	m.run("-p", "far", "hello").fails(t, 1, "the proxy", "HTTPS_PROXY")
}
