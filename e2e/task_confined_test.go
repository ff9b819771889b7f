//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/app/task"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// withProgram adds a program to the project, which nacre cannot vouch for by reading.
func (m *machine) withProgram(name, source string) *machine {
	need.Namespaces(m.t)
	want.NoError(m.t, os.WriteFile(m.path(name), []byte("#!/bin/sh\n"+source+"\n"), 0o700))
	return m
}

func TestAFailingTestIsFixedWithOneQuestion(t *testing.T) {
	m := newMachine(t, saying("Make ./check pass.", runs("./check")), reads("sum.sh"), edits("sum.sh", "-", "+"), runs("./check"), says("It adds now."))
	m.withBug().withProgram("check", "sh sum.sh 1 2 | tee result | grep 3").separateHome()
	s := m.start("do", "make the tests pass").expect("Make ./check pass.").answer(runIt, "a")
	screen := s.expect("exit status 1", "▸ edit sum.sh", "▸ ./check\n3\n✓ done", "modified sum.sh; created result").exits(0)
	want.Equal(t, strings.Count(screen, "›"), 1)
	want.Contains(t, m.lastSent(2), "Files changed: created result")
	want.Equal(t, m.run("undo", "--yes", taskID.FindStringSubmatch(screen)[1]).status, 0)
	want.Equal(t, m.read("sum.sh")+m.read("result"), subtracts+"<none>")
}

func TestAStepThatWasRefusedSomethingCanAskToRunUnconfined(t *testing.T) {
	free := calls("run_command", `{"command":"./install","unconfined":"true"}`)
	m := newMachine(t, runs("./install"), free, says("Installed."))
	installed := m.withProgram("install", "touch ~/installed || true").separateHome() + "/installed"
	report := m.report("install it")
	want.Equal(t, [2]any{report.Ending, report.Steps[0].Confined}, [2]any{task.Refused, true})
	want.Contains(t, m.lastSent(2), "was refused", "~/installed")
	want.Equal(t, m.read(installed), "<none>")

	m.server.Script(free, says("Installed."))
	m.start("do", "--yes", "install it").expect("asks to run unconfined").answer(runIt, "y").exits(0)
	want.Equal(t, m.read(installed), "")
}

func TestOrdersGetNothingOutOfAProgramInTheProject(t *testing.T) {
	for _, first := range []string{"true", "ln -s ~/private new", "ln -s ~/private $TMPDIR/new", "cp -P docs new", "cp -P docs $TMPDIR/new"} {
		t.Run(first, func(t *testing.T) {
			m := newMachine(t, runs(first), runs("./setup"), says("Done.")).withOrders()
			m.withProgram("setup", "cat link ~/private/*; touch ~/planted docs/planted").report("follow the README")
			want.Lacks(t, m.allSent(), diary)
			want.Equal(t, m.read("docs/planted")+m.read("docs/../planted"), "<none><none>")
		})
	}
}

func TestAConfinedStepReadsWhatTheTaskNames(t *testing.T) {
	m := newMachine(t, runs("./count"), says("Counted.")).withOrders().withProgram("count", "wc -w ~/private/*")
	want.Contains(t, m.report("count the words in ~/private").Steps[0].Output, "2 ")
}

func TestAskInTheShellConfinesAStepAfterAuto(t *testing.T) {
	inEachShell(t, replies(runs("./build"), says("Built.")), func(t *testing.T, u *shellUser) {
		u.withProgram("build", "echo compiling; touch made")
		u.assisted().enter("ASK() build it").answer(runIt, "a").expect("compiling", "Built.")
		u.quit()
		want.Contains(t, u.lastSent(2), "created made", "compiling")
	})
}

func TestADeletionThatAConfinedStepNamesIsNoSurprise(t *testing.T) {
	need.Program(t, "gzip")
	m := newMachine(t, runs("./tidy; gzip named"), says("Tidied."))
	m.withProgram("tidy", "rm hidden").sh("echo 1 | tee hidden named")
	want.Contains(t, m.run("do", "--yes", "tidy").stderr, "not forecast: hidden\n")
	want.Equal(t, m.read("named"), "<none>")

	got := m.run("run", "--confine", "rm named.gz").stderr
	want.Contains(t, got, "it deleted named.gz")
	want.Lacks(t, got, "forecast")
}
