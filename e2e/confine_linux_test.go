package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// confinable is a machine with a script, job.sh, that nacre cannot vouch for.
func confinable(t *testing.T, script string, replies ...fakellm.Reply) *machine {
	need.Namespaces(t)
	m := newMachine(t, replies...)
	m.write("job.sh", script)
	return m
}

func (m *machine) confined(args ...string) result {
	return m.run(append([]string{"run", "--confine"}, args...)...)
}

func TestEachFlagThatWouldHelpIsSuggestedOnce(t *testing.T) {
	m := confinable(t, "")
	m.sh("mkdir ~/one ~/two")
	got := m.confined("echo | tee ~/.bashrc ~/one/a ~/two/a ~/one/b")
	want.Contains(t, got.stderr, "wanted to write ~/.bashrc", "add --write ~/one --write ~/two\n")
}

func TestAConfinedCommandGetsOnlyWhatItIsGiven(t *testing.T) {
	m := confinable(t, "")
	m.env = append(m.env, "DEPLOY_TOKEN=s3cr3t-Value-81726354", "DATABASE_URL=postgres://app:hunter2hunter@db/app", "COLOUR=blue")
	outside, server := m.scratch.folder(), fakellm.New(t)
	host, port, _ := strings.Cut(strings.TrimPrefix(server.URL, "http://"), ":")
	script := fmt.Sprintf(`echo "$COLOUR $DEPLOY_TOKEN"; env | grep -c hunter2; echo 1 > made
		{ echo 1 > %s/f; : > /dev/tcp/%s/%s && echo connected; } 2> /dev/null; exit 4`, outside, host, port)

	got := m.confined(script)
	want.Equal(t, got.stdout, "blue \n0\n")
	want.Equal(t, got.status, 4)
	want.Contains(t, got.stderr, "wanted the network", "wanted to write "+outside+"/f", "add --net --write "+outside+" --env DEPLOY_TOKEN")

	got = m.confined("--net", "--write", outside, "--env", "DEPLOY_TOKEN", script)
	want.Equal(t, got.stdout, "blue s3cr3t-Value-81726354\n0\nconnected\n")
	want.Lacks(t, got.stderr, "refused")
	want.Equal(t, m.read(outside+"/f"), "1\n")
	m.undoes()
	m.undoes()
	want.Equal(t, m.read(outside+"/f")+m.read("made"), "<none><none>")
}

func TestWhatCannotBeConfinedIsNotRun(t *testing.T) {
	m := confinable(t, "")
	m.run("run", "--net", "touch", "made").fails(t, 2, "--confine")
	m.confined("--write", "no-such", "touch", "made").fails(t, 2, "no-such")
	m.confined("--write", m.home+"/state", "touch", "made").fails(t, 2, "--write")
	m.confined("--env", "TOKEN=abc", "touch", "made").fails(t, 2, "export TOKEN first")
	want.Equal(t, m.confined("no-such-program", "x").status, 127)
	want.Contains(t, m.run("check", "make test").stdout, "it can run confined")
	want.Contains(t, m.run("doctor").stdout, "with a journal")
	m.dir = m.home
	m.confined("touch", "made").fails(t, 3, "the home folder is not a project")
	want.Contains(t, m.run("check", "make test").stdout, "it cannot run confined: the home folder")
	want.Equal(t, m.read("made"), "<none>")
}

func TestAConfinedCommandDiesWithNacreAndIsUndone(t *testing.T) {
	m := confinable(t, `echo 2 > a; rm b; mv c d; setsid sleep 600 & echo $! $TMPDIR > pid.new; mv pid.new pid; wait`)
	m.sh("echo 1 | tee a b c")
	before, command := m.sh(treeListing), m.command(m.nacre, "run", "--confine", "sh", "job.sh")
	want.NoError(t, command.Start())
	eventually(t, func() bool { return m.read("pid") != "<none>" }, func() string { return "it never got going" })
	want.NoError(t, command.Process.Kill())
	_ = command.Wait()
	pid, temp, _ := strings.Cut(strings.TrimSpace(m.read("pid")), " ")
	for _, path := range []string{"/proc/" + pid, temp} {
		eventually(t, func() bool { return unix.Access(path, unix.F_OK) != nil }, func() string { return path + " is left" })
	}
	m.run("undo", "--yes")
	want.Equal(t, m.sh(treeListing), before)
}

func TestAConfinedCommandHasATerminalThatItCannotMisuse(t *testing.T) {
	m := confinable(t, `printf '\033]52;c;eA==\a\033[1mname?\033[0m '; read -r name < /dev/tty; echo "$name" > made; echo waiting; sleep 600`)
	screen := m.start("run", "--confine", "sh", "job.sh").expect("name?").press("Ada\r").expect("waiting").press("\x03").expect("takes that back")
	want.Lacks(t, screen.raw(), "]52")
	want.Equal(t, m.read("made"), "Ada\n")
}

const whereItRuns = `echo "run${NACRE_CONFINED:+ confined}" >> log`

func TestAnUnknownCommandRunsConfinedUnlessItIsApproved(t *testing.T) {
	job := runs("sh job.sh")
	m := confinable(t, whereItRuns, job, runs("sh ./job.sh"), runs("sh job.sh again"), runs("git push --force"), says("Done."))
	screen := m.start("do", "it").expect("it can run confined").answer("Run it?", "y").answer("Run it?", "a")
	screen.expect("git push", "risky").answer("Run it?", "n")
	screen.exits(3)
	want.Equal(t, m.read("log"), "run\nrun confined\nrun confined\n")
}

func TestARefusalIsToldAndAFreeRunOffered(t *testing.T) {
	job := runs("sh job.sh")
	m := confinable(t, whereItRuns+"; echo 1 2> /dev/null > ~/.npmrc; true", job, says("Done."), job, says("Done."))
	want.Equal(t, m.report("it").Steps[0].Refusals, []string{"wanted to write ~/.npmrc"})
	want.Contains(t, m.lastSent(2), "wanted to write ~/.npmrc")
	m.undoes()

	m.start("do", "--yes", "it").expect("wanted to write ~/.npmrc").answer("run it unconfined?", "y").exits(0)
	want.Equal(t, m.read("log")+m.read(m.home+"/.npmrc"), "run\n1\n")
	m.run("undo", "--yes")
	want.Equal(t, m.read("log"), "<none>")
}

func TestACommandCanBeAlwaysAllowedInOneProject(t *testing.T) {
	job, done := runs("sh job.sh"), says("Done.")
	m := confinable(t, whereItRuns, job, done, job, done, job, job, job)
	m.start("do", "it").answer("Run it?", "w").exits(0)
	want.Lacks(t, m.start("do", "it").exits(0), "Run it?")
	want.Equal(t, m.sh("ls -A; cat log"), "job.sh\nlog\nrun\nrun\n")
	want.Equal(t, m.run("do", "it").status, 3) // with no terminal and no --yes, nothing runs
	want.Equal(t, m.run("allowed").stdout, "sh job.sh\n")

	project := m.dir
	m.dir = m.scratch.folder()
	m.start("do", "it").answer("Run it?", "n").exits(3)
	m.dir = project
	m.run("allowed", "--forget", "make").fails(t, 2, "not allowed here")
	want.Equal(t, m.run("allowed", "--forget", "sh job.sh").status, 0)
	m.start("do", "it").answer("Run it?", "n").exits(3)
}

func TestProjectsBuildAndTestConfinedWithNoSetUp(t *testing.T) {
	t.Parallel()
	need.Namespaces(t)
	for name, project := range map[string]struct{ programs, setup, command, shows string }{
		"go": {"go", `printf 'module m\ngo 1.21\n' > go.mod; printf 'package main\nfunc main() { println("built") }\n' > m.go; go vet`,
			"go vet && go build && ./m 2>&1", "built"},
		"rust": {"cargo cc", "cargo init -q --name m --vcs none", "cargo test -q && cargo run -q", "Hello"},
		"node": {"npm", `echo '{"scripts":{"test":"node t.js"}}' > package.json; echo 'require("fs").writeFileSync("o", ""); console.log("tested")' > t.js`,
			"npm install --offline --no-audit && npm test", "tested"},
		"python": {"python3", `printf 'import unittest, multiprocessing\nclass T(unittest.TestCase):\n  def test(s):\n    with multiprocessing.Pool(2) as p: p.map(abs, [1])\n' > test_m.py`,
			"python3 -m unittest 2>&1", "OK"},
		"make": {"make cc", `echo 'int main(void) { return 0; }' > m.c; printf 'test: m\n\t./m && echo passed\n' > Makefile`, "make -j2 test", "passed"},
		"git":  {"git", "git init -q; echo 1 > a", "git add . && git commit -m first", "1 file changed"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for program := range strings.FieldsSeq(project.programs) {
				need.Program(t, program)
			}
			m.useGit()
			m.useOwnToolchains()
			m.sh(project.setup)
			before, got := m.sh(treeListing), m.confined(project.command)
			want.Equal(t, got.status, 0)
			want.Contains(t, got.stdout, project.shows)
			want.Lacks(t, got.stderr, "refused", "denied")
			m.undoes()
			want.Equal(t, m.sh(treeListing), before)
		})
	}
}

// useOwnToolchains gives the machine the toolchains and the Go cache of whoever runs the tests.
func (m *machine) useOwnToolchains() {
	home, _ := os.UserHomeDir()
	folders, _ := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output() // a test that needs Go says so
	builds, modules, _ := strings.Cut(strings.TrimSpace(string(folders)), "\n")
	m.env = append(m.env, "GOCACHE="+builds, "GOMODCACHE="+modules, "GOFLAGS="+os.Getenv("GOFLAGS"),
		"RUSTUP_HOME="+cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
}

func TestFewHarmlessCommandsStillAsk(t *testing.T) {
	need.Namespaces(t)
	table, err := os.ReadFile(need.Shared(t, "cases/everyday.tsv"))
	want.NoError(t, err)
	var harmless []string
	for line := range strings.Lines(string(table)) {
		if command, harm, _ := strings.Cut(strings.TrimSpace(line), "\t"); harm == "read-only" || harm == "writes" {
			harmless = append(harmless, command)
		}
	}
	t.Parallel()
	verdicts := repository(t).pipe(strings.NewReader(strings.Join(harmless, "\n")), "check", "--json", "-").stdout
	var asking []string
	for verdict := range strings.Lines(verdicts) {
		if strings.Contains(verdict, `"level":"risky"`) || strings.Contains(verdict, `"confinable":false`) {
			asking = append(asking, verdict)
		}
	}
	t.Logf("%d of %d:\n%s", len(asking), len(harmless), strings.Join(asking, ""))
	want.Equal(t, strings.Count(verdicts, "\n"), len(harmless))
	want.Equal(t, len(asking) <= 5, true)
}

// runWithout runs nacre under a filter that takes the one listener, refuses user namespaces, or both.
func (m *machine) runWithout(listener, namespaces bool, args ...string) (got result) {
	code := restrict.LoadNumber(restrict.Kill())
	if namespaces {
		newUser := append(restrict.LoadArgument(0), restrict.IfAnyBit(restrict.Fail(unix.EPERM), unix.CLONE_NEWUSER)...)
		code = append(code, restrict.IfEqual(newUser, unix.SYS_CLONE)...)
	}
	code = append(code, restrict.Allow()...)
	var err error
	restrict.OnOwnThread(func() {
		err = errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), restrict.Filter(code))
		if listener && err == nil {
			var taken restrict.Listener
			taken, err = restrict.Listen(code)
			defer func() { _ = unix.Close(int(taken)) }()
		}
		got = m.run(args...)
	})
	want.NoError(m.t, err)
	return got
}

func TestALesserMachineStillConfinesOrElseAsks(t *testing.T) {
	m := confinable(t, "echo 2 > a; rm b; echo 2 > ~/outside", runs("sh job.sh"))
	m.sh("echo 1 | tee a b")
	before := m.sh(treeListing)
	for gives, lacks := range want.Cases(t, map[string]struct{ listener, namespaces bool }{
		"with a snapshot": {listener: true}, "no loopback": {namespaces: true},
	}) {
		want.Contains(t, m.runWithout(lacks.listener, lacks.namespaces, "doctor").stdout, gives)
		got := m.runWithout(lacks.listener, lacks.namespaces, "run", "--confine", "sh", "job.sh")
		want.Equal(t, got.status, 2)
		want.Equal(t, m.read("a")+m.read(m.home+"/outside"), "2\n<none>")
		m.undoes()
		want.Equal(t, m.sh(treeListing), before)
	}
	m.runWithout(true, true, "run", "--confine", "sh", "job.sh").fails(t, 3, "cannot be confined")
	want.Equal(t, m.runWithout(true, true, "do", "--yes", "it").status, 3)
	want.Equal(t, m.sh(treeListing), before)
}

func TestAConfinedCommandReadsTheInputThatItIsHanded(t *testing.T) {
	m := confinable(t, "")
	outside := filepath.Join(m.scratch.folder(), "input")
	want.NoError(t, os.WriteFile(outside, []byte("handed\n"), 0o600))
	m.write("job.sh", fmt.Sprintf(`confined() { %q run --confine "$@" 2>&1; }
		confined cat /dev/stdin < %[2]q
		confined cat <(echo one) <(echo two)
		confined sh -c 'cat <&9' 9< <(echo unnamed) > /dev/null || echo closed
		confined cat /dev/fd/9 9< %[2]q > /dev/null || echo closed
		confined sh -c 'echo x > /dev/stdin' < %[2]q > /dev/null || cat %[2]q`, m.nacre, outside))
	want.Equal(t, m.sh(need.Program(t, "bash")+" job.sh"), "handed\none\ntwo\nclosed\nclosed\nhanded\n")
}

func TestARepeatedGoCommandIsStillConfinedAndReported(t *testing.T) {
	m := confinable(t, "")
	m.useOwnToolchains()
	outside := m.scratch.folder()
	m.write("go.mod", "module m\ngo 1.21\n")
	m.write(outside+"/private.go", "package main\nfunc main() {}\n")
	m.sh(need.Program(t, "go") + " env -w GOPRIVATE=example.org")
	const program = "package main\nimport \"os\"\nfunc main() { _, err := os.ReadFile(%q); println(err == nil) }\n"
	m.write("m.go", fmt.Sprintf(program, "go.mod"))
	const command = "go build -o built && ./built 2>&1 && go env GOPRIVATE"
	for range 2 {
		want.Equal(t, m.confined(command).stdout, "true\nexample.org\n")
	}
	m.write("m.go", fmt.Sprintf(program, outside+"/private.go"))
	got := m.confined(command)
	want.Equal(t, got.stdout, "false\nexample.org\n")
	want.Contains(t, got.stderr, "wanted to read "+outside+"/private.go", "1 modified")
}
