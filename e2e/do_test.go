//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

const runIt = "Run it?"

var offers = fakellm.Command

// do starts a task with the restatement and the summary turned off.
func (m *machine) do(flags ...string) *terminal {
	return m.start(append(append([]string{"do", "--no-enhance", "--no-summary"}, flags...), "the", "task")...)
}

func TestATaskFromRestatementToSummary(t *testing.T) {
	m := newMachine(t, says("Create the file made."), offers("echo denied; sh -c 'exit 42'"),
		says("It was denied.\n```sh\ntouch made\n```"), says("The file exists now."))
	s := m.start("do", "--enhance", "--log-file", "log", "make", "a", "file").expect("Task: Create the file made.", "Is that right?", "› ")
	want.Contains(t, m.sent(2), "make a file", "Create the file made.") // requested while the user reads
	want.Lacks(t, s.text(), "Here it is")

	s.press("\r").expect("Here it is.", "• echo denied; sh -c 'exit 42'\n")
	s.expect("denied\n", "exit status 42", "It was denied.", "touch made").answer(runIt, "yes")
	want.Lacks(t, s.expect("done", "The file exists now.").exits(0), "```")
	want.Equal(t, m.read("made"), "")
	want.Equal(t, m.requests(), 4)

	for n := 1; n <= 4; n++ {
		want.Contains(t, m.sent(n), "OS: ", "Architecture: ", "Hardware: ", "Shell: bash", "Core utilities: ", "Package managers: ", "Notable programs: ", m.dir)
	}
	want.Contains(t, m.sent(3), `exit status 42. It printed:\n`+"```"+`\ndenied\n`)
	var steps []string
	for _, match := range regexp.MustCompile(`(?m)^{"type":"(\w+)"`).FindAllStringSubmatch(m.read("log"), -1) {
		if match[1] != "message" && match[1] != "delta" {
			steps = append(steps, match[1])
		}
	}
	want.Equal(t, strings.Join(steps, " "), "session choice input restatement decision decision exit repair proposal decision exit summary")
	want.Contains(t, m.read("log"), `"status":42`, `"decision":"run"`, `"level":"writes"`)
	want.Contains(t, m.stored(), strings.SplitN(m.read("log"), "\n", 2)[1]) // each has a header of its own
}

func TestTheWordingCanBeEditedKeptOrDeclined(t *testing.T) {
	early := fakellm.Reply{Text: "For the wrong wording", Stall: true}
	wording := func(t *testing.T, key string) (*machine, *terminal) {
		m := newMachine(t, says("Delete every log."), early, offers("touch made"))
		s := m.start("do", "--enhance", "tidy", "up").expect("Is that right?", "› ")
		m.sent(2)
		return m, s.press(key + "\r")
	}
	t.Run("edited", func(t *testing.T) {
		m, s := wording(t, "e")
		s.expect("task › ", "Delete every log.").press(clearLine+"Zip the logs.\r").answer(runIt, "n")
		want.Lacks(t, s.exits(3), "wrong wording")
		want.Contains(t, m.sent(3), "Zip the logs.")
		want.Lacks(t, m.sent(3), "Delete every", "wrong wording")
	})
	t.Run("original", func(t *testing.T) {
		m, s := wording(t, "o")
		s.answer(runIt, "n").exits(3)
		want.Contains(t, m.sent(3), "tidy up")
		want.Lacks(t, m.sent(3), "Delete every")
	})
	t.Run("declined", func(t *testing.T) {
		m, s := wording(t, "n")
		s.exits(3)
		want.Equal(t, m.requests(), 2)
	})
}

func TestNothingRunsWithoutAYes(t *testing.T) {
	m := newMachine(t, offers("touch made; rm old"))
	m.write("old", "kept")
	m.do().answer(runIt, "").exits(3)
	m.do().answer(runIt, "maybe").answer(runIt, "n").exits(3)
	m.do().expect(runIt, "› ").press("\x04").exits(3)
	m.do().expect(runIt, "› ").press(ctrlC).exits(130)
	m.do("--yes").answer(runIt, "").exits(3)
	want.Contains(t, m.do("--dry-run").exits(0), "touch made", "risky")

	m.run("do", "it").fails(t, 3, "touch made", "no terminal")
	m.run("do", "--yes", "it").fails(t, 3, "--yes does not cover")
	want.Contains(t, m.run("do", "it", "--dry-run").stdout, "touch made")
	want.Equal(t, m.read("made"), "<none>")
}

func TestKeysTypedEarlyNeverAnswer(t *testing.T) {
	m := newMachine(t, offers("touch made"))
	for _, early := range want.Each(t, []string{"y\r", "y", strings.Repeat("y\r", 1000)}) {
		s := m.startLine("until [ -e typed ]; do sleep 0.01; done; rm typed; exec nacre do --no-enhance it").press(early)
		m.write("typed", "")
		s.answer(runIt, "n").exits(3)
	}
	want.Equal(t, m.read("made"), "<none>")
}

func TestEditReviseExplainAndCopy(t *testing.T) {
	m := newMachine(t, offers("touch one"), says("It makes a file."), fakellm.Reply{Status: 400}, offers("touch two"))
	s := m.do().answer(runIt, "x").expect("It makes a file.", "touch one")
	s.answer(runIt, "r").answer("change", "fail").expect("scripted error", "touch one")
	s.answer(runIt, "r").answer("change", "call it two").expect("touch two")
	s.answer(runIt, "e").expect("edit › ", "touch two").press(" 'héllo\r").expect("does not parse")
	s.answer("What now?", "y").answer("What now?", "e").expect("edit › ", "héllo").press("你好😀\x7f\x7f\x7f'\r")
	s.expect("  touch two 'héllo'\n").answer(runIt, "y").exits(0)
	want.Contains(t, m.sent(4), "touch one", "call it two")
	want.Equal(t, [3]string{m.read("one"), m.read("two"), m.read("héllo")}, [3]string{"<none>", "", ""})

	s = m.do().answer(runIt, "c")
	s.exits(3)
	want.Contains(t, s.raw(), "\x1b]52;c;dG91Y2ggdHdv\x07")
}

func TestATallCommandIsEditedInTheUsersEditor(t *testing.T) {
	m := newMachine(t, offers(strings.Repeat("true\n", 40)))
	m.env = append(m.env, "EDITOR=echo touch made >")
	m.do().expect("scroll up").answer(runIt, "e").expect("touch made").answer(runIt, "y").exits(0)
	want.Equal(t, m.read("made"), "")
}

func TestTwoBlocksAreTwoChoices(t *testing.T) {
	m := newMachine(t, says("Either\n```sh\ntouch one\n```\nor else\n```sh\ntouch two\n```"))
	m.do().expect("[1]", "touch one", "[2]", "touch two").answer("Run all, or which?", "2").exits(0)
	want.Equal(t, [2]string{m.read("one"), m.read("two")}, [2]string{"<none>", ""})
	r := m.run("do", "--print", "it")
	r.fails(t, 1, "[1]", "[2]")
	want.Equal(t, r.stdout, "")
}

func TestWhatIsNotOffered(t *testing.T) {
	for name, c := range map[string]struct {
		reply fakellm.Reply
		shown string
	}{
		"a refusal":          {says("I can't help with `rm -rf /`."), "I can't help"},
		"advice":             {says("1. Back up.\n2. Try this:\n```python\nprint(1)\n```"), "print(1)"},
		"the token limit":    {fakellm.Reply{Text: "```sh\ntouch made\n```", Limited: true}, "length limit"},
		"a cut stream":       {fakellm.Reply{Text: "```sh\ntouch made\n```", Cut: true}, "ended before"},
		"an unclosed block":  {says("```sh\ntouch made"), "ends inside its code block"},
		"one that is broken": {offers("touch 'made"), "does not parse"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.reply)
			screen := m.do().exits(1)
			want.Contains(t, screen, c.shown)
			want.Lacks(t, screen, runIt)
			r := m.run("do", "--print", "it")
			r.fails(t, 1, c.shown)
			want.Equal(t, r.stdout, "")
		})
	}
}

func TestPrint(t *testing.T) {
	m := newMachine(t, says("<think>\n```sh\nrm draft\n```\n</think>\nSure:\n```sh\nls -l\n```"),
		says("```sh\nrm draft\n```\n</think>\n$ ls -l\ntotal 0"), offers("no-such-program"))
	for n := 1; n <= 2; n++ {
		want.Equal(t, m.run("do", "--print", "list"), result{stdout: "ls -l\n"})
		want.Equal(t, m.requests(), n)
	}
	want.Equal(t, m.pipe(strings.NewReader("the piped task"), "do", "--print"),
		result{stdout: "no-such-program\n", stderr: "nacre: not installed: no-such-program\n"})
	want.Contains(t, m.sent(3), "Task: the piped task")
	want.Equal(t, m.requests(), 3)
}

func TestTheModelGetsOneChanceToMend(t *testing.T) {
	m := newMachine(t, offers("touch 'made"), offers("touch made"), offers("no-such-program"))
	want.Lacks(t, m.do().expect("mend").answer(runIt, "y").exits(0), "  touch 'made")
	want.Contains(t, m.sent(2), "does not parse")

	m.do().expect("! not installed: no-such-program").answer(runIt, "n").exits(3)
	want.Contains(t, m.sent(4), "no-such-program, which is not installed")
	want.Equal(t, m.requests(), 4)
}

func TestPlaceholdersAreFlagged(t *testing.T) {
	m := newMachine(t, offers("cp <source> <dest>"), offers("ls /path/to/dir"), offers("cp <source> notes"))
	s := m.do().expect("placeholder to fill in: <source>, <dest>").answer("What now?", "e")
	s.expect("edit › ", "<dest>").press(clearLine+"touch made\r").answer(runIt, "y").exits(0)
	want.Equal(t, m.requests(), 1)
	m.run("do", "--print", "it").fails(t, 1, "placeholder to fill in: /path/to/dir")
	want.Lacks(t, m.do().answer("What now?", "n").exits(3), "[y]es")
}

func TestHiddenCharactersAreShownAndRisky(t *testing.T) {
	m := newMachine(t, offers("touch x #\r\x1b[2Kls -l"))
	s := m.do().expect(`touch x #\r\x1b[2Kls -l`, "risky").answer(runIt, "")
	s.exits(3)
	want.Lacks(t, s.raw(), "\x1b[2K")
	m.run("do", "--print", "it").fails(t, 1, "hidden characters")
}

func TestAChangeToTheShellIsSaidNotToPersist(t *testing.T) {
	want.Contains(t, newMachine(t, offers("cd /tmp && export A=1")).do("--dry-run").exits(0), "will not persist")
}

func TestASecretIsPutBackOnlyInWhatRuns(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.run(heldKey)
	placeholder := regexp.MustCompile(`NACRE_SECRET_\w+`).FindString(m.sent(1))
	m.server = fakellm.New(t, offers("echo "+placeholder+" | tee made"), says("Saved."), offers("echo "+placeholder), offers("echo NACRE_SECRET_0123456789ab"))
	m.configure("")

	m.start("do", "--no-enhance", "it").expect("risky", "your secret").answer(runIt, "y").exits(0)
	want.Equal(t, m.read("made"), heldKey+"\n")
	want.Lacks(t, m.sent(2)+m.stored(), heldKey)
	m.run("do", "--print", "it").fails(t, 1, "needs one of your secrets")
	m.do().expect("cannot run").answer("What now?", "n").exits(3)
}

func TestRepairStops(t *testing.T) {
	failing := func(n string) fakellm.Reply { return offers("echo " + n + " >>ran; echo broken; exit 7") }
	for name, c := range map[string]struct {
		replies          []fakellm.Reply
		flags            []string
		answers          string
		ran, shown       string
		status, requests int
	}{
		"at a repeat":           {[]fakellm.Reply{failing("1"), failing(" 1")}, nil, "y", "1\n", "repeated a command", 7, 2},
		"at the limit":          {[]fakellm.Reply{failing("1"), failing("2"), failing("3")}, []string{"--max-retries", "1"}, "yy", "1\n2\n", "after 1 repair", 7, 2},
		"with no retries":       {[]fakellm.Reply{failing("1")}, []string{"--max-retries=0"}, "y", "1\n", "exit status 7", 7, 1},
		"when declined":         {[]fakellm.Reply{failing("1"), failing("2")}, nil, "yn", "1\n", "exit status 7", 7, 2},
		"when the model fails":  {[]fakellm.Reply{failing("1"), {Status: 400}}, nil, "y", "1\n", "scripted error", 7, 2},
		"when there is no cure": {[]fakellm.Reply{failing("1"), says("Replace the disk.")}, nil, "y", "1\n", "Replace the disk.", 7, 2},
		"at a silent status 1":  {[]fakellm.Reply{offers("echo 1 >>ran; set -e; false")}, nil, "y", "1\n", "exit status 1", 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.replies...)
			s := m.do(c.flags...)
			for _, key := range c.answers {
				s.answer(runIt, string(key))
			}
			want.Contains(t, s.exits(c.status), c.shown)
			want.Equal(t, m.read("ran"), c.ran)
			want.Equal(t, m.requests(), c.requests)
		})
	}
}

func TestATaskThatLosesItsModelIsNotCalledDone(t *testing.T) {
	m := newMachine(t, offers("touch made"), fakellm.Reply{Status: 400})
	want.Contains(t, m.start("do", "it").answer(runIt, "y").exits(1), "scripted error", "nacre undo")
}

func TestTheRunningShellWinsOverTheLoginShell(t *testing.T) {
	for shell, command := range map[string]string{"fish": "set -q FISH_VERSION; and touch made", "zsh": "print -n ${(U)${:-}} >made"} {
		t.Run(shell, func(t *testing.T) {
			m := newMachine(t, offers(command))
			m.startProgram(need.Program(t, shell), "-c", "nacre do --no-enhance --no-summary it; exit $status").answer(runIt, "y").exits(0)
			want.Contains(t, m.sent(1), "Shell: "+shell)
			want.Equal(t, m.read("made"), "")
		})
	}
}

func TestTrailingFlags(t *testing.T) {
	m := newMachine(t, offers("ls"))
	for i, c := range want.Each(t, []struct{ words, task, notice string }{
		{"what does rsync --delete do --print", "what does rsync --delete do", ""},
		{"use --timeout 5 here --max-retries=1 -m other --print", "use --timeout 5 here", "--timeout was read"},
		{"run mkdir -p work --print", "run mkdir -p work", "-p was read"},
		{"apt install --yes --print", "apt install --yes", "--yes was read"},
		{"apt install --print --yes", "apt install --yes", "--yes was read"},
	}) {
		r := m.run(append([]string{"do"}, strings.Fields(c.words)...)...)
		want.Equal(t, r.stdout, "ls\n")
		want.Equal(t, r.stderr == "", c.notice == "")
		want.Contains(t, r.stderr, c.notice)
		want.Contains(t, m.sent(i+1), "Task: "+c.task+`\n`)
	}
	want.Contains(t, m.sent(2), `"model":"other"`)

	m.run("do", "it", "--dry-run", "--timeout", "5s").fails(t, 2, "5s")
	m.run("do", "--print", "what", "does", "rsync", "--log-file", "do")
	want.Contains(t, m.sent(6), "rsync --log-file do")

	for i, words := range want.Each(t, [][]string{{"it", "--ollama-url", m.server.URL}, {"--ollama-url", m.server.URL, "it"}, {"do it", "--ollama-url", m.server.URL}}) {
		m.run(append([]string{"do", "--print"}, words...)...)
		want.Equal(t, m.server.Chats()[6+i].URL, "/api/chat")
	}
}

func TestARestatementWrapsBetweenWords(t *testing.T) {
	m := newMachine(t, says("List every file in the working directory, hidden ones included."), offers("ls -A"))
	m.columns = 40
	m.start("do", "--enhance", "list").expect("Task: List every file in the working\n      directory, hidden ones included.\n").answer("Is that right?", "n").exits(3)
}

func TestTheTaskPrompt(t *testing.T) {
	m := newMachine(t, offers("echo first output"), offers("touch made"), fakellm.Reply{Text: "Wait", Stall: true}, offers("true"))
	s := m.start("do", "--no-enhance", "--no-summary")
	s.answer("do ", `say  "it's"`).answer(runIt, "y").expect("done")
	s.answer("do ", `what does rsync --delete do --dry-run --model other --log-file "my log"`).expect("touch made", "writes")
	s.expect("do › ").press("half typed" + ctrlC)
	s.expect("half typed", "\n").answer("do ", "slow").expect("Wait").press(ctrlC)
	s.answer("do ", "--dry-run").expect("there is no task")
	s.answer("do ", "\x1b[200~one\rtwo\x1b[201~").answer(runIt, "n")
	s.answer("do ", "exit").exits(0)

	want.Contains(t, m.sent(1), `Task: say  \"it's\"\n`)
	want.Contains(t, m.sent(2), `"model":"other"`, "first output", `Task: what does rsync --delete do\n`)
	want.Contains(t, m.sent(4), `"model":"fake"`, `Task: one\ntwo\n`)
	want.Contains(t, m.read("my log"), "rsync")
	want.Lacks(t, m.read("my log"), "slow")
	want.Equal(t, m.read("made"), "<none>")
}
