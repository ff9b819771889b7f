//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/app/task"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

const writeIt = "Write it?"

// uses is a call of a tool with arguments that are strings, given as names and values.
func uses(tool string, pairs ...string) fakellm.Reply {
	arguments := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	encoded, _ := json.Marshal(arguments) // strings always encode
	return calls(tool, string(encoded))
}

func runs(command string) fakellm.Reply { return uses("run_command", "command", command) }

func reads(path string) fakellm.Reply { return uses("read_file", "path", path) }

func edits(path, old, replacement string) fakellm.Reply {
	return uses("edit_file", "path", path, "old", old, "new", replacement)
}

func writes(path, content string) fakellm.Reply {
	return uses("write_file", "path", path, "content", content)
}

func saying(text string, reply fakellm.Reply) fakellm.Reply {
	reply.Text = text
	return reply
}

// report runs a task with --json and --yes.
func (m *machine) report(args ...string) (report task.Report) {
	m.t.Helper()
	got := m.run(append([]string{"do", "--json", "--yes"}, args...)...)
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		m.t.Fatalf("%v: %+v", err, got)
	}
	want.Equal(m.t, report.Status, got.status)
	return report
}

// lastSent returns the last message of request n, which has the result of the step before it.
func (m *machine) lastSent(n int) string {
	var request struct {
		Messages []struct {
			Content string `json:"content"`
		} `json:"messages"`
	}
	want.NoError(m.t, json.Unmarshal([]byte(m.sent(n)), &request))
	return request.Messages[len(request.Messages)-1].Content
}

const (
	subtracts = "echo $(($1 - $2))\n"
	adds      = "echo $(($1 + $2))\n"
)

// withBug makes the working folder a project whose test fails.
func (m *machine) withBug() *machine {
	m.write("sum.sh", subtracts)
	m.write("Makefile", "test:\n\ttest `sh sum.sh 1 2` = 3\n")
	return m
}

// separateHome gives the user a home folder that is not nacre's, and returns it.
func (m *machine) separateHome() string {
	home := m.scratch.folder()
	m.env = append(m.env, "HOME="+home, "TMPDIR="+m.scratch.folder())
	return home
}

var taskID = regexp.MustCompile("nacre undo ([0-9a-f]{6})`? takes")

func TestATaskOfTenStepsAsksOnceAndReadsAtAGlance(t *testing.T) {
	m := newMachine(t,
		saying("Make sum.sh add.", runs("ls")), reads("Makefile"), uses("search_files", "pattern", "sum"), runs("cat absent"),
		edits("sum.sh", "-", "*"), edits("sum.sh", "/", "+"), edits("sum.sh", "*", "+"), writes("notes", "Adds.\n"),
		runs("mv notes NOTES"), runs("grep + sum.sh"), says("It adds now."),
	).withBug()
	s := m.start("do", "make", "the", "tests", "pass").expect(
		"Make sum.sh add.\n• ls\n• read Makefile\n• search this folder for \"sum\"\n• cat absent · exit status 1\n",
		"Task: Make sum.sh add.", "-"+subtracts, "[Y]es [n]o [a]uto [r]evise [?]").press("a\r")
	screen := s.exits(0)
	_, unasked, _ := strings.Cut(regexp.MustCompile(`[0-9a-f]{6}`).ReplaceAllString(screen, "ID"), "✓ done")
	want.Contains(t, unasked, ` · modified sum.sh · step ID
• sum.sh · not written: old does not occur in the file
▸ edit sum.sh
@@ -1 +1 @@
-echo $(($1 * $2))
+echo $(($1 + $2))
✓ done · modified sum.sh · step ID
▸ edit notes
@@ -0,0 +1 @@
+Adds.
✓ done · created notes · step ID
▸ mv notes NOTES
✓ done · renamed notes · step ID
• grep + sum.sh

It adds now.

modified sum.sh; created NOTES
1 created, 1 modified; nacre undo ID takes that back`, "10 steps · 77 tokens in · 33 out")
	want.Equal(t, m.read("sum.sh"), adds)
	want.Contains(t, m.lastSent(5), "exit status 1", "No such file")
	want.Contains(t, m.lastSent(10), "exit status 0", "Files changed: renamed notes")

	id := taskID.FindStringSubmatch(screen)[1]
	want.Contains(t, m.run("undo", "--diff", id).stdout, "-"+adds, "+"+subtracts)
	want.Equal(t, m.run("undo", "--yes").status, 0)
	want.Equal(t, m.read("notes")+m.read("sum.sh"), "Adds.\n"+adds)
	m.start("undo", id).answer("all 3 steps?", "y").exits(0)
	want.Equal(t, m.read("notes")+m.read("NOTES")+m.read("sum.sh"), "<none><none>"+subtracts)
	m.run("undo", "--yes", id).fails(t, 1, "undone already")
}

var redoID = regexp.MustCompile(`nacre undo (\w+)\W* takes all of that back`)

// threeEdits is a machine whose task has changed a once and b twice.
func threeEdits(t *testing.T) (m *machine, id string) {
	m = newMachine(t, edits("a", "a", "A"), edits("b", "b", "B"), edits("b", "B", "BB"), says("Done."))
	m.write("a", "a")
	m.write("b", "b")
	return m, m.report("it").Undo
}

func TestOneIDRedoesATaskThatWasUndone(t *testing.T) {
	m, id := threeEdits(t)
	m.write("b", "mine")
	redo := redoID.FindStringSubmatch(m.run("undo", "--yes", "--force", id).stderr)[1]
	want.Equal(t, m.read("a")+m.read("b"), "ab")
	m.run("undo", "--yes", id).fails(t, 1, "nacre undo "+redo)
	want.Contains(t, m.run("undo", "--diff", redo).stdout, "+A", "+mine")

	want.Equal(t, m.run("undo", "--yes", redo).status, 0)
	want.Equal(t, m.read("a")+m.read("b"), "Amine")
	want.Equal(t, m.run("undo", "--yes", "--force", id).status, 0)
	want.Equal(t, m.read("a")+m.read("b"), "ab")
}

func TestWhatIsLeftOutOfATasksUndoDoesNotHoldUpTheRest(t *testing.T) {
	for name, c := range map[string]struct{ flag, edited, files string }{
		"a conflict in the last step":  {"--skip-conflicts", "b", "amine"},
		"a conflict in the first step": {"--skip-conflicts", "a", "mineb"},
		"a file that is kept":          {"--keep=b", "other", "aBB"},
	} {
		t.Run(name, func(t *testing.T) {
			m, id := threeEdits(t)
			m.write(c.edited, "mine")
			want.Equal(t, m.run("undo", "--yes", c.flag, id).status, 0)
			want.Equal(t, m.read("a")+m.read("b"), c.files)
		})
	}
	t.Run("nothing but conflicts", func(t *testing.T) {
		m, id := threeEdits(t)
		m.sh("echo mine | tee a b")
		m.run("undo", "--yes", "--skip-conflicts", id).fails(t, 1, "nothing was undone")
	})
}

func TestATaskIsNotUndoneFromUnderALaterEdit(t *testing.T) {
	m := newMachine(t, edits("sum.sh", "-", "+"), writes("notes", "Adds.\n"), says("Done.")).withBug()
	id := m.report("it").Undo
	m.write("sum.sh", "mine")
	want.Equal(t, m.run("undo", "--yes", id).status, 1)
	want.Equal(t, m.read("sum.sh")+m.read("notes"), "mineAdds.\n")
}

func TestATaskOnEveryProtocol(t *testing.T) {
	for protocol, path := range map[string]string{"openai": "/v1", "responses": "/v1", "anthropic": "/v1", "gemini": "/v1beta", "ollama": ""} {
		t.Run(protocol, func(t *testing.T) {
			both := saying("Fix the sum.", reads("sum.sh"))
			both.Calls = append(both.Calls, runs("wc -l Makefile").Calls...)
			m := newMachine(t, both, edits("sum.sh", "-", "+"), says("Fixed. Try:\n```sh\ntouch fenced\n```")).withBug()
			m.write(m.configPath(), fmt.Sprintf("[providers.work]\nprotocol = %q\nbase_url = '%s%s'\nmodel = 'fake'", protocol, m.server.URL, path))
			report := m.report("fix it")
			want.Equal(t, report.Ending, task.Answered)
			want.Equal(t, report.Files, []task.File{{Path: "sum.sh", Change: "modified"}})
			want.Equal(t, [3]int{len(report.Steps), report.Questions, report.Usage.Input}, [3]int{3, 0, 21})
			want.Equal(t, m.read("sum.sh")+m.read("fenced"), adds+"<none>")
			want.Contains(t, m.sent(1), "run_command", "read_file", "search_files", "edit_file", "write_file", "give_up")
			want.Contains(t, m.sent(2), "$(($1 - $2))", "2 Makefile")

			m.server.Script(says("Nothing more."))
			want.Equal(t, m.report("-c", "anything else?").Undo, report.Undo)
			want.Contains(t, m.sent(4), "2 Makefile", "anything else?")
		})
	}
}

func TestAModelWithoutToolCallsTakesStepsInFences(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Status: 400, Text: "this model does not support tools"},
		offers("cat sum.sh"), offers("echo fixed > notes"), says("It printed:\n```\nfixed\n```")).withBug()
	s := m.start("do", "fix it").expect("• cat sum.sh\n", subtracts).answer(runIt, "y")
	want.Contains(t, s.exits(0), "created notes", "2 steps")
	want.Contains(t, m.sent(3), "$(($1 - $2))", "next command")
	want.Lacks(t, m.sent(4), "run_command")
	want.Equal(t, m.requests(), 4)
}

func TestTheFirstRequestPicturesTheProject(t *testing.T) {
	t.Parallel()
	m := repository(t).withBug()
	m.sh("git checkout -qb side HEAD~; echo x > a; git commit -qam side; git rebase main || true")
	m.sh("mkdir -p node_modules/left; touch node_modules/left/index.js; echo node_modules > .gitignore")
	m.write("package.json", `{"scripts":{"lint":"eslint ."}}`)
	m.write("AGENTS.md", "Use tabs. The key is "+heldKey+"\n"+strings.Repeat("More advice.\n", 2000))
	m.server.Script(reads("sum.sh"), says("Done."))
	m.report("first")
	want.Contains(t, m.sent(1), "sum.sh", "rebase in progress", "Make targets: test", "package.json: lint", "Use tabs.", "[There is more.]")
	want.Lacks(t, m.sent(1), heldKey, "index.js")
	if size := len(m.sent(1)); size > 8000 {
		t.Errorf("the first request has %d bytes", size)
	}
	prefix, _, _ := strings.Cut(m.sent(1), `}],"stream"`)
	want.Contains(t, m.sent(2), prefix)
	m.report("second")
	prefix, _, _ = strings.Cut(prefix, "Task: first")
	want.Contains(t, m.sent(3), prefix)
}

func TestALongTaskFitsASmallWindow(t *testing.T) {
	var script []fakellm.Reply
	for n := range 28 {
		script = append(script, runs(fmt.Sprintf("seq -f 'step %d, line %%g' 2000", n)))
	}
	m := newMachine(t, append(script, says("Counted."))...)
	m.write(m.configPath(), m.read(m.configPath())+"context_window = 8192\n")
	want.Equal(t, m.report("count in words").Ending, task.Answered)
	want.Equal(t, m.requests(), 29)
	for n := 2; n <= 29; n++ {
		want.Contains(t, m.sent(n), "count in words", fmt.Sprintf("step %d, line 1\\n", n-2))
		if size := len(m.sent(n)); size > 3*8192 {
			t.Errorf("request %d has %d bytes", n, size)
		}
	}
}

func TestHowATaskEnds(t *testing.T) {
	touches := replies(runs("touch a"), runs("touch b"), runs("touch c"), says("Done."))
	for name, c := range map[string]struct {
		replies       []fakellm.Reply
		flags         string
		ending        task.Ending
		status, steps int
	}{
		"with the last command's status": {replies(runs("exit 7"), reads("sum.sh"), says("Done.")), "", task.Answered, 7, 2},
		"well after a failure":           {replies(runs("exit 7"), runs("true"), says("Done.")), "", task.Answered, 0, 2},
		"by giving up":                   {replies(runs("true"), uses("give_up", "reason", "no way")), "", task.GaveUp, 1, 1},
		"at a refusal":                   {replies(runs("true"), runs("rm sum.sh"), says("Done.")), "", task.Refused, 3, 2},
		"after an edit that failed":      {replies(edits("sum.sh", "absent", "x"), says("Fixed!")), "", task.Refused, 3, 1},
		"at the most steps":              {touches, "--max-steps 2", task.MaxSteps, 1, 2},
		"well with the last step":        {touches, "--max-steps 3", task.Answered, 0, 3},
		"at the most cost":               {touches, "--max-cost 0.025", task.MaxCost, 1, 2},
		"at a cost that is not known":    {touches, "--max-cost 1 -m other", task.MaxCost, 2, 0},
		"at the most retries":            {replies(runs("exit 5"), runs("exit 6"), runs("true")), "--max-retries 1", task.MaxRepairs, 6, 2},
		"in circles":                     {replies(reads("sum.sh")), "", task.Circles, 1, 3},
		"in circles of edits": {
			slices.Repeat(replies(edits("sum.sh", "-", "+"), edits("sum.sh", "+", "-")), 9), "", task.Circles, 1, 6,
		},
		"in circles of fences": {replies(offers("touch a")), "", task.Circles, 1, 1},
		"with a cut reply":     {replies(runs("true"), fakellm.Reply{Calls: runs("touch a").Calls, Cut: true}), "", task.Failed, 1, 1},
		"with no step":         {replies(says("I will not.")), "", task.Answered, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, c.replies...).withBug()
			m.configure("[prices.fake]\ninput = 1000\noutput = 1000")
			report := m.report(append(strings.Fields(c.flags), "it")...)
			want.Equal(t, [3]any{report.Ending, report.Status, len(report.Steps)}, [3]any{c.ending, c.status, c.steps})
			want.Equal(t, m.read("sum.sh"), subtracts)
		})
	}
}

func TestTheReportKeepsStandardOutputToItself(t *testing.T) {
	m := newMachine(t, runs("echo "+heldKey+"; echo shown | tee made"), says("Made."))
	got := m.run("do", "--json", "--yes", "it")
	want.Equal(t, strings.Count(got.stdout, "\n"), 1)
	want.Lacks(t, got.stdout, heldKey)

	m.server.Script(runs("echo shown | tee made"), says("Made."))
	report := m.report("it")
	want.Equal(t, report.Answer, "Made.")
	want.Equal(t, report.Steps[0], task.Step{
		Tool: "run_command", Command: "echo shown | tee made", Status: new(0), Output: "shown", Undo: report.Steps[0].Undo,
	})
}

func TestRedirectedOutputGetsWhatCommandsPrintOrElseTheAnswer(t *testing.T) {
	m := newMachine(t, runs("cat sum.sh"), says("It subtracts."), reads("sum.sh"), says("It subtracts.")).withBug()
	want.Equal(t, m.run("do", "--yes", "show it").stdout, subtracts)
	want.Equal(t, m.run("do", "--yes", "what does it do").stdout, "It subtracts.\n")
}

func TestWhatScriptsRelyOn(t *testing.T) {
	m := newMachine(t).withBug()
	for _, step := range replies(runs("cat sum.sh"), offers("cat sum.sh"), reads("sum.sh"), writes("made", ""), runs("touch made")) {
		m.server.Script(step)
		before := m.requests()
		got := m.run("do", "it")
		got.fails(t, 3, "no terminal")
		want.Equal(t, [2]any{got.stdout, m.requests()}, [2]any{"", before + 1})
	}
	want.Equal(t, m.run("do", "--print", "it").stdout, "touch made\n")
	want.Contains(t, m.run("do", "--yes", "--dry-run", "it").stdout, "touch made")
	want.Equal(t, m.read("made"), "<none>")

	m.write(m.separateHome()+"/notes", "private\n")
	for _, step := range replies(offers("cat ~/notes"), runs("cat ~/notes")) {
		m.server.Script(step, runs("touch made"))
		before := m.requests()
		want.Equal(t, m.run("do", "--yes", "--no-summary", "--max-retries", "0", "it").stdout, "private\n")
		want.Equal(t, m.requests(), before+1)
		want.Lacks(t, m.sent(before+1), "sum.sh", "run_command")
	}
}

func TestAProjectGoesToAnotherMachineOnlyWithConsent(t *testing.T) {
	m := newMachine(t).withBug()
	m.relayingOllama()
	m.env = append(m.env, "NACRE_PROVIDER=ollama", "NACRE_MODEL=mine")
	start := func() *terminal {
		m.server.Script(runs("cat sum.sh"), says("Read."))
		return m.start("do", "it")
	}
	start().expect("ollama.com").answer("Allow", "").answer(runIt, "y").exits(0)
	start().answer("Allow", "n").answer(runIt, "y").exits(0)
	want.Lacks(t, start().expect("only write one command").answer(runIt, "y").exits(0), "Allow")
	m.server.Script(edits("sum.sh", "$1 -", "x"), reads("sum.sh"), says("No."))
	m.start("do", "it").exits(3)
	for _, request := range m.server.Chats() {
		want.Lacks(t, request.Body, "Makefile", "$2", "does not occur")
	}

	m.server.Script(reads("sum.sh"), says("Read."))
	want.Equal(t, m.report("it").Questions, 0)
	want.Contains(t, m.sent(m.requests()), "Makefile", "$2")

	want.NoError(t, os.Remove(m.home+"/state/consent.json"))
	start().answer("Allow", "y").exits(0)
	want.Lacks(t, start().exits(0), "Allow")
}

func TestCtrlCStopsTheStepAndThenTheTask(t *testing.T) {
	const slow = `touch begun; echo "run""ning"; sleep 600`
	m := newMachine(t, runs(slow), fakellm.Reply{Text: "Hmm", Stall: true}, runs("touch other"), runs(slow+"0"))
	s := m.start("do", "--yes", "it").expect("running").press(ctrlC)
	s.answer("instead", "be quick").expect("Hmm").press(ctrlC)
	s.answer("instead", "make other").expect("running").press(ctrlC)
	want.Contains(t, s.expect("instead › ").press(ctrlC).exits(130), "created begun and other", "nacre undo")
	want.Contains(t, m.sent(2), "interrupted it", "be quick")
	want.Equal(t, m.requests(), 4)
}

func TestCtrlZSuspendsAStep(t *testing.T) {
	m := newMachine(t, runs(`echo "run""ning" | tee begun; until [ -e go ]; do sleep 0.01; done`), says("Finished."))
	s := m.startProgram("bash", "--norc", "-i").expect("bash").press("nacre do it\r").answer(runIt, "y")
	s.expect("running").press("\x1a").expect("Stopped").press("touch go; fg; exit\r").expect("Finished.").exits(0)
}

func TestAChangeCanBeRevisedOrRefused(t *testing.T) {
	m := newMachine(t, edits("sum.sh", "-", "*"), edits("sum.sh", "-", "+"), runs("touch made")).withBug()
	s := m.start("do", "it").answer(writeIt, "?").expect("tell the model").answer(writeIt, "r").answer("change", "add them")
	want.Contains(t, s.answer(writeIt, "y").answer(runIt, "n").exits(3), "modified sum.sh", "nacre undo")
	want.Contains(t, m.lastSent(2), "add them")
	want.Equal(t, m.read("sum.sh")+m.read("made"), adds+"<none>")
	want.Equal(t, m.requests(), 3)
}

func TestATaskGoesOnAfterAKill(t *testing.T) {
	m := newMachine(t, edits("sum.sh", "-", "+"), runs(`touch half; echo "run""ning"; sleep 600`), writes("rest", "x"), says("Done.")).withBug()
	m.run("do", "-c").fails(t, 2, "no earlier task")
	s := m.start("do", "--yes", "mend the sum").expect("running")
	m.run("do", "-c").fails(t, 1, "still open")
	want.NoError(t, s.command.Process.Kill())
	_ = s.command.Wait()

	report := m.report("-c")
	want.Equal(t, [2]int{report.Status, len(report.Files)}, [2]int{0, 3})
	want.Contains(t, m.sent(3), "mend the sum", "interrupted before it finished", "modified sum.sh; created half")
	want.Equal(t, m.run("undo", "--yes", report.Undo).status, 0)
	want.Equal(t, m.read("sum.sh")+m.read("half")+m.read("rest"), subtracts+"<none><none>")

	m.dir = m.scratch.folder()
	m.run("do", "-c").fails(t, 2, "no earlier task")
}

func TestAnEditKeepsWhatItDoesNotChange(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"CRLF":           {"a\r\nport 1\r\nb", "a\r\nport 2\r\ntls\r\nb"},
		"a BOM":          {"\uFEFFport 1\n", "\uFEFFport 2\ntls\n"},
		"Latin-1":        {"caf\xe9\nport 1\n", "caf\xe9\nport 2\ntls\n"},
		"UTF-16":         {"\xff\xfep\x00o\x00r\x00t\x00 \x001\x00", "\xff\xfep\x00o\x00r\x00t\x00 \x002\x00\n\x00t\x00l\x00s\x00"},
		"a secret":       {"API_KEY=" + heldKey + "\nport 1\n", "API_KEY=" + heldKey + "\nport 2\ntls\n"},
		"text met twice": {"port 1\nport 1\n", "port 1\nport 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, reads("app.conf"), edits("app.conf", "port 1", "port 2\ntls"), says("Done."))
			m.write("app.conf", c.before)
			want.NoError(t, os.Chmod(m.path("app.conf"), 0o751))
			m.report("it")
			want.Equal(t, m.read("app.conf"), c.after)
			want.Lacks(t, m.sent(3), heldKey)
			info, err := os.Stat(m.path("app.conf"))
			want.NoError(t, err)
			want.Equal(t, info.Mode(), 0o751)
		})
	}
}

func TestAnEditOfAFileThatHasChangedIsRefused(t *testing.T) {
	fix := edits("sum.sh", "-", "+")
	m := newMachine(t, reads("sum.sh"), fix, fix, reads("sum.sh"), fix, says("Done.")).withBug()
	s := m.start("do", "it").expect(writeIt, "› ")
	m.write("sum.sh", "# mine\n"+subtracts)
	s.press("y\r").expect("• read sum.sh").answer(writeIt, "y").exits(0)
	want.Contains(t, m.lastSent(3), "read it again")
	want.Contains(t, m.lastSent(4), "read it again")
	want.Equal(t, m.read("sum.sh"), "# mine\n"+adds)
}

func TestAskInTheShellIsATask(t *testing.T) {
	script := replies(reads("sum.sh"), edits("sum.sh", "-", "+"), runs("mkdir sub && cd sub"), writes("notes", "x"), says("All done."))
	inEachShell(t, script, func(t *testing.T, u *shellUser) {
		u.withBug()
		u.assisted().enter("ASK() fix it").expect("• read sum.sh").answer(writeIt, "a").expect("All done.")
		u.does("echo $PWD", u.path("sub")).does("cd ..")
		want.Equal(t, u.read("sum.sh")+u.read("sub/notes"), adds+"x")
		u.enter("UNDO()").answer("all 3 steps?", "y")
		want.Equal(t, u.idle().read("sum.sh")+u.read("sub/notes"), subtracts+"<none>")
		u.quit()
	})
}

func TestDoInTheChatIsATask(t *testing.T) {
	m := newMachine(t, says("It subtracts."), edits("sum.sh", "-", "+"), says("Fixed."), says("You are welcome."),
		says("Not now.")).withBug()
	s := m.chat().say("what is wrong?", "It subtracts.").press("/do fix that\r").answer(writeIt, "y")
	s.then("Fixed.", "/undo").press("/undo\r").answer("Undo", "n").atPrompt()
	s.say("thanks", "You are welcome.")
	want.Equal(t, m.read("sum.sh"), adds)
	s.press("/undo\r").answer("Undo", "y").then("undid 1 change").say("is it fixed?", "Not now.").leave()
	want.Equal(t, m.read("sum.sh"), subtracts)
	want.Contains(t, m.sent(2), "what is wrong?", "fix that", "edit_file")
	want.Contains(t, m.sent(4), "Fixed.")
	want.Lacks(t, m.sent(4), "carry out the user's task", "give_up", "just run undo")
	want.Contains(t, m.sent(5), "just run undo", "is it fixed?")
}
