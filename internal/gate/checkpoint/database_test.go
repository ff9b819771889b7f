//go:build unix

package checkpoint

import (
	"bufio"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// program is a process that does what it is told, a line at a time, and keeps its files open in between.
type program struct {
	*scratch
	command *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	// ready makes it print a line.
	ready string
}

func (s *scratch) startProgram(ready, name string, args ...string) *program {
	if runtime.GOOS != "linux" {
		need.Program(s, "lsof")
	}
	p := &program{scratch: s, command: exec.Command(need.Program(s, name), args...), ready: ready}
	p.command.Dir = s.dir
	input, err := p.command.StdinPipe()
	want.NoError(s, err)
	output, err := p.command.StdoutPipe()
	want.NoError(s, err)
	want.NoError(s, p.command.Start())
	p.input, p.output = input, bufio.NewReader(output)
	s.Cleanup(p.kill)
	return p
}

func (s *scratch) openDatabase() *program {
	return s.startProgram("select 'ready';", "sqlite3", "app.db")
}

func (s *scratch) openShell() *program { return s.startProgram("echo ready", "bash") }

func (p *program) do(line string) *program {
	_, err := io.WriteString(p.input, line+"\n"+p.ready+"\n")
	want.NoError(p, err)
	for answer := ""; answer != "ready\n"; {
		answer, err = p.output.ReadString('\n')
		want.NoError(p, err)
	}
	return p
}

func (p *program) kill() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

const (
	walDatabase = `sqlite3 app.db "pragma journal_mode=wal; create table t(v); insert into t values ('old')"`
	manyRows    = "insert into t select hex(randomblob(500)) from generate_series(1, 200);"
)

func (s *scratch) rows() string {
	return s.bash(`sqlite3 app.db "pragma integrity_check; select count(*), max(v) from t"`)
}

func TestADatabaseThatIsOpenIsLeftAloneEvenByForce(t *testing.T) {
	need.Program(t, "sqlite3")
	for _, mode := range []string{"wal", "delete", "persist"} {
		t.Run(mode, func(t *testing.T) {
			s := newScratch(t, strings.Replace(walDatabase, "=wal", "="+mode, 1))
			server := s.openDatabase().do("pragma journal_mode=" + mode + "; select * from t;")
			id := s.run(s.watch(), `sqlite3 app.db "delete from t"`).ID
			server.do(manyRows)
			for _, step := range want.Each(t, s.plan(id).Steps) {
				want.Contains(t, step.Conflict, "sqlite3 (process ", "has it open for writing")
				want.Equal(t, step.Blocked, true)
			}
			want.Equal(t, s.apply(id, force).Changed, false)
			want.Contains(t, s.rows(), "ok\n200|")

			server.kill() // which leaves its log behind
			want.Equal(t, s.apply(id, nil).Changed, false)
			s.apply(id, force)
			want.Equal(t, s.rows(), "ok\n1|old\n")
		})
	}
}

func TestALogThatCameAfterTheCommandIsAConflict(t *testing.T) {
	need.Program(t, "sqlite3")
	for name, scope := range map[string]func(*scratch) Scope{
		"watched": (*scratch).watch,
		"named":   func(s *scratch) Scope { return s.targets("app.db") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t, walDatabase)
			id := s.run(scope(s), `sqlite3 app.db "`+manyRows+`"`).ID
			s.openDatabase().do("insert into t values ('z');").kill()
			want.Contains(t, s.describe(s.apply(id, nil).Left), "remove app.db-wal: app.db-wal: it has changed since")

			forced := s.apply(id, force)
			want.Equal(t, s.bash("ls"), "app.db\n")
			s.undo(forced.Record.ID)
			want.Equal(t, s.rows(), "ok\n202|z\n")
		})
	}
}

func TestCommitsThatWereOnlyInTheLogComeBack(t *testing.T) {
	need.Program(t, "sqlite3")
	s := newScratch(t, walDatabase)
	s.openDatabase().do("insert into t values ('z');").kill()
	s.run(s.targets("app.db"), `sqlite3 app.db "drop table t"`)
	s.undo("")
	want.Equal(t, s.rows(), "ok\n2|z\n")
}

func TestReadingADatabaseIsNoConflict(t *testing.T) {
	need.Program(t, "sqlite3")
	s := newScratch(t, walDatabase)
	s.run(s.watch(), `sqlite3 app.db "delete from t"`)
	s.openDatabase().do("select * from t;").kill()
	s.undo("")
	want.Equal(t, s.rows(), "ok\n1|old\n")
}

func TestADatabaseFolderIsUndoneWholeOrNotAtAll(t *testing.T) {
	s := newScratch(t, "mkdir db; echo 1 | tee db/{CURRENT,LOCK,MANIFEST-1,1.log} other")
	before := s.picture()
	id := s.run(s.watch(), "echo 2 | tee db/1.log other").ID
	s.bash("echo 2 | tee db/2.ldb db/MANIFEST-1")
	s.apply(id, nil)
	want.Equal(t, s.bash("cat db/1.log other"), "2\n1\n")
	s.apply(id, func(step Step) bool { return !strings.HasSuffix(step.Path, ".ldb") })
	want.Equal(t, s.bash("cat db/1.log"), "2\n")
	s.apply(id, force)
	before["/db"] = s.picture()["/db"]
	s.wantPicture(before)
}

func TestAFileThatIsOpenIsRestoredInPlace(t *testing.T) {
	for _, opening := range []string{"exec 3>> app.log", "exec 3> app.log"} {
		t.Run(opening, func(t *testing.T) {
			s := newScratch(t, "")
			server := s.openShell().do(opening + "; seq 3 >&3")
			s.run(s.targets("app.log"), ": > app.log")
			s.undo("")
			server.do("echo 4 >&3")
			want.Equal(t, s.bash("cat app.log"), "1\n2\n3\n4\n")
		})
	}
}

func TestAFileThatWouldBePulledFromUnderAProgramIsAConflict(t *testing.T) {
	for command, opening := range map[string]string{
		"echo 2 > data":        "exec 3<> data",
		"touch made":           "exec 3>> made",
		"sed -i.b s/1/2/ data": "exec 3>> data",
	} {
		t.Run(command, func(t *testing.T) {
			s := newScratch(t, "echo 1 > data")
			s.run(s.watch(), command)
			server := s.openShell().do(opening)
			want.Contains(t, s.describe(s.plan("").Steps), ": bash (process ", "has it open for writing")
			server.kill()
			s.undo("")
		})
	}
}

func TestADeletedLogComesBackWithItsWriter(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells cheaply that a small file is open")
	}
	for _, lines := range []string{"3", "3000000"} {
		t.Run(lines, func(t *testing.T) {
			s := newScratch(t, "")
			server := s.openShell().do("exec 3>> app.log; seq " + lines + " >&3")
			s.run(s.targets("-app.log"), "rm app.log")
			server.do("echo meanwhile >&3")
			want.Equal(t, s.undo("").Inexact, []Step{{Path: s.in("app.log"), Action: Restore, Warning: Grown}})
			server.do("echo later >&3")
			want.Equal(t, s.bash("tail -n 3 app.log"), lines+"\nmeanwhile\nlater\n")
		})
	}
}

func TestARotatedLogIsRenamedBackUnderItsWriter(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells cheaply that a small file is open")
	}
	s := newScratch(t, "")
	server := s.openShell().do("exec 3>> app.log; echo 1 >&3")
	s.run(s.targets("-app.log", "app.log.1"), "mv app.log app.log.1")
	server.do("echo 2 >&3")
	want.Equal(t, s.undo("").Inexact, []Step{{Path: s.in("app.log"), From: s.in("app.log.1"), Action: Rename, Warning: Grown}})
	server.do("echo 3 >&3")
	want.Equal(t, s.bash("ls; cat app.log"), "app.log\n1\n2\n3\n")
}

func TestLsofFindsTheSameWriters(t *testing.T) {
	need.Program(t, "lsof")
	s := newScratch(t, "echo 1 | tee appended streamed both read")
	server := s.openShell().do("exec 3>> appended 4> streamed 5<> both 6< read; echo 123 >&4")
	found := writersByLsof()
	pid := server.command.Process.Pid
	for name, writers := range want.Cases(t, map[string][]writer{
		"appended": {{pid: pid, program: "bash", appends: true, streams: true}},
		"streamed": {{pid: pid, program: "bash", streams: true, offset: 4}},
		"both":     {{pid: pid, program: "bash"}},
		"read":     nil,
	}) {
		n, err := lstat(s.in(name))
		want.NoError(t, err)
		want.Equal(t, found[n.inode], writers)
		want.Equal(t, findWriters()[n.inode], writers)
	}
}
