//go:build unix

package e2e

import (
	"regexp"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// These tests are about commands that nobody meant to run.

func TestACommandFromASentenceIsNeverPrintedOrRunUnread(t *testing.T) {
	for _, reply := range []string{
		"`sed -i s/a/b/ f` has already changed that file.",
		"That was done with `touch made`.",
		"touch -a made would not help, because the file is gone",
	} {
		t.Run(reply, func(t *testing.T) {
			m := newMachine(t, says(reply))
			m.write("f", "a")
			printed := m.run("do", "--print", "undo", "it")
			printed.fails(t, 1, "nothing was printed", reply)
			want.Equal(t, printed.stdout, "")
			m.run("do", "--yes", "undo", "it").fails(t, 3, "picked out of the model's prose")
			m.do("--yes").expect("picked out of").answer(runIt, "").exits(3)
			want.Equal(t, m.read("f")+m.read("made"), "a<none>")
		})
	}
}

func TestADraftInReasoningIsNotPrinted(t *testing.T) {
	const draft = "```sh\ntouch draft\n```\n"
	for _, reply := range want.Each(t, []string{
		"[THINK]" + draft + "[/THINK]I cannot.",
		"<|channel|>analysis<|message|>" + draft + "<|end|><|start|>assistant<|channel|>final<|message|>I cannot.",
	}) {
		got := anotherMachine(t, says(reply)).run("do", "--print", "try")
		got.fails(t, 1, "I cannot.")
		want.Lacks(t, got.stdout+got.stderr, "draft")
	}
}

func TestACommandCutByAnErrorFieldIsNotPrinted(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Raw: `data: {"choices":[{"delta":{"content":"ls /tmp"}}]}` +
		"\n\nerror: {\"code\":400,\"message\":\"the slot was lost\"}\n\ndata: [DONE]\n\n"})
	got := m.run("do", "--print", "list")
	got.fails(t, 1, "the slot was lost")
	want.Equal(t, got.stdout, "")
}

func TestTheWholeCommandComesOutOfItsFence(t *testing.T) {
	const command = "cat > notes.md <<'EOF'\n```sh\nmake\n```\nEOF"
	m := newMachine(t, offers(command), says("1. ```sh\n   ls -l\n   ```"), offers(command))
	want.Equal(t, m.run("do", "--print", "write"), result{stdout: command + "\n"})
	want.Equal(t, m.run("do", "--print", "list"), result{stdout: "ls -l\n"})
	m.chat().say("how").press("/run\r").answer(runIt, "y").then("done").leave()
	want.Equal(t, m.read("notes.md"), "```sh\nmake\n```\n")
}

func TestHalfAHereDocumentIsNotPrinted(t *testing.T) {
	got := newMachine(t, offers("cat > notes.md <<EOF\n```sh\nmake")).run("do", "--print", "write")
	got.fails(t, 1, "unclosed here-document")
	want.Equal(t, got.stdout, "")
}

func TestANoIsNotRepaired(t *testing.T) {
	for _, command := range []string{"diff a b", "cat a | grep -c z", "cd . && cmp <(cat a) b && echo same"} {
		t.Run(command, func(t *testing.T) {
			m := newMachine(t, offers(command), says("They differ."))
			m.write("a", "1\n")
			m.write("b", "2\n")
			got := m.run("do", "--yes", "compare")
			want.Equal(t, got.status, 1)
			want.Contains(t, got.stderr, "how it says no")

			m.env = append(m.env, "NACRE_HISTORY=    1  "+command, "NACRE_LAST_STATUS=1")
			m.run("fix").fails(t, 1, "nothing to fix", "nacre fix --command '"+command+"'")
			want.Equal(t, m.requests(), 2)
			want.Contains(t, m.sent(2), "nothing to repair")
		})
	}
}

func TestTheShellTakesANoAsAnAnswer(t *testing.T) {
	inEachShell(t, replies(offers("true")), func(t *testing.T, u *shellUser) {
		u.write("a", "1\n")
		u.assisted().does("echo 2 > b; diff a b && echo same", "< 1")
		u.does(u.posixOr("cmp <(cat a) b", "cmp (cat a | psub) b"), "differ")
		u.does(u.posixOr("echo was $?", "echo was $status"), "was 1").quit()
		want.Equal(t, u.requests(), 0)
	})
}

func TestAHintDoesWhatItSaysWhenPasted(t *testing.T) {
	lastCommand := regexp.MustCompile("run `(nacre .*)`\n$")
	for question, args := range map[string][]string{
		"fix why does sort a > notes.txt fail":  {"-m", "other", "fix", "why does sort a > notes.txt fail"},
		"doctor it's $(rm notes.txt); a * mess": {"doctor", "it's", "$(rm notes.txt);", "--model=other", "a", "*", "mess"},
	} {
		t.Run(question, func(t *testing.T) {
			m := newMachine(t, says("Because."))
			m.write("notes.txt", "kept")
			hint := lastCommand.FindStringSubmatch(m.run(args...).stderr)
			if hint == nil {
				t.Fatal("there is no command in the hint")
			}
			want.Equal(t, finish(m.command("sh", "-c", hint[1])).stdout, "Because.\n")
			want.Contains(t, m.sent(1), `"model":"other"`, question)
			want.Equal(t, m.read("notes.txt"), "kept")
		})
	}
}

func TestAHintIsMasked(t *testing.T) {
	m := newMachine(t)
	m.env = append(m.env, "DB_PASSWORD=it's-9-long-enough")
	got := m.run("fix", "why", "is", heldKey, "or", "it's-9-long-enough", "refused")
	got.fails(t, 2, "nacre ask fix why is NACRE_SECRET_")
	want.Lacks(t, got.stderr, heldKey, "9-long-enough")
	want.Equal(t, m.stored(), "")

	m.run("check", "--json", "rm", "a b").fails(t, 2, `nacre check --json 'rm '\''a b'\'''`)
	m.run("-m", "other", "doctro").fails(t, 2, "`nacre doctor -m other`", "`nacre ask -m other doctro`")
}

func TestCheckSaysWhatUndoCannotReach(t *testing.T) {
	m := newMachine(t)
	m.write("f", "a")
	for command, said := range want.Cases(t, map[string]string{
		"ssh box rm -rf /srv/data":       "\ndeletes /srv/data on box; cannot be undone\n",
		"docker exec db rm -r /var/data": "\ndeletes /var/data in the container db; cannot be undone\n",
		"(sleep 1; sed -i s/a/b/ f) &":   "\nleaves a process running, which cannot be undone",
	}) {
		got := m.run("check", command).stdout
		want.Contains(t, got, said)
		want.Lacks(t, got, "this folder", "can be undone")
	}
}

func TestFilesAreNotMovedOntoEachOtherUnasked(t *testing.T) {
	m := newMachine(t, offers(`for f in *.txt; do mv "$f" sorted; done`))
	m.write("a.txt", "a")
	m.write("b.txt", "b")
	m.run("do", "--yes", "sort", "them").fails(t, 3, "risky: mv puts both a.txt and b.txt at sorted")
	want.Equal(t, m.read("a.txt")+m.read("b.txt"), "ab")
}
