//go:build unix

package e2e

import (
	"os"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"github.com/shirou/gopsutil/v4/process"
	xterm "golang.org/x/term"

	"nacre/internal/testkit/want"
)

func TestACommandHasATerminal(t *testing.T) {
	m := newMachine(t, offers(`[ -t 0 -a -t 1 -a -t 2 ] && printf '\033[31mred\033[m\n'; stty size; until [ "$(stty size)" = '30 70' ]; do sleep 0.01; done`), says("ok"))
	s := m.start("do", "it").expect("red\n24 100\n")
	want.NoError(t, pty.Setsize(s.master, &pty.Winsize{Rows: 30, Cols: 70}))
	s.exits(0)
	want.Contains(t, s.raw(), "\x1b[31mred")
	want.Contains(t, m.sent(2), `\nred\n24 100\n`)
}

func TestACommandHasTheUsersEnvironmentAndNotTheEnvFile(t *testing.T) {
	m := newMachine(t, offers(`greet >got; echo "${FROM_FILE-unset} ${POSIXLY_CORRECT-unset}" >>got`))
	m.env = append(m.env, "BASH_FUNC_greet%%=() { echo hello; }")
	m.write("vars", "FROM_FILE=1")
	m.do("--env-file", "vars").answer(runIt, "y").exits(0)
	want.Equal(t, m.read("got"), "hello\nunset unset\n")
}

func TestAPasswordIsNeverLoggedOrSent(t *testing.T) {
	for read, password := range map[string]string{"read -s": "z#9", "read": "hunter2"} {
		t.Run(read, func(t *testing.T) {
			m := newMachine(t, offers(read+` -p "Pass""word: " p </dev/tty; echo "$p" | tee got; exit 3`), says("Try another."))
			m.do("--log-file", "log").answer(runIt, "y").expect("Password: ").press(password + "\r").exits(3)
			want.Equal(t, m.read("got"), password+"\n")
			want.Contains(t, m.sent(2), "Password:")
			want.Lacks(t, m.sent(2)+m.read("log")+m.stored(), password)
		})
	}
}

func TestPipesAroundATask(t *testing.T) {
	m := newMachine(t, offers("mkdir -p .; ls"), says("Listed."))
	s := m.startLine("echo some context | nacre do --no-enhance it >out 2>err")
	s.expect("; ls\n").answer(runIt, "e").expect("edit › ", "ls").press(" --color=auto -d . ..\r").answer(runIt, "y").exits(0)
	want.Contains(t, m.sent(1), "some context")
	want.Equal(t, m.read("out"), ".\n..\n")
	want.Contains(t, m.read("err"), "Here it is.", "Listed.")
	want.Lacks(t, m.read("err"), "\x1b", "\r")
}

func TestEndlessOutputIntoAClosedPipe(t *testing.T) {
	m := newMachine(t, offers("yes"))
	m.startLine("nacre do --no-enhance it | head -1 >out").exits(0)
	want.Equal(t, m.read("out"), "y\n")
	want.Equal(t, m.requests(), 1)
}

func TestAClosedOrFullOutputHidesNoFailure(t *testing.T) {
	m := newMachine(t, offers("echo bad; exit 7"), says("No idea."), offers("echo precious"))
	m.startProgram("bash", "-c", "set -o pipefail; nacre do --no-enhance it 2>&1 >out | true").exits(7)
	if _, err := os.Stat("/dev/full"); err == nil {
		want.Contains(t, m.startLine("nacre do --no-enhance it >/dev/full").exits(1), "output was lost")
	}
}

func TestAStalledReaderDoesNotHoldTheKeyboard(t *testing.T) {
	m := newMachine(t, offers("echo $$ >pid; exec yes"))
	s := m.startLine("trap : INT; nacre do --no-enhance --timeout 1 it | sleep 600").answer(runIt, "y")
	eventually(t, func() bool {
		pid := strings.TrimSpace(m.read("pid"))
		modes, _ := xterm.GetState(int(s.slave.Fd()))
		return pid != "<none>" && pid != "" && !running(pid) && reflect.DeepEqual(modes, s.modes)
	}, s.text)
	s.press(ctrlC).exits(130)
}

func TestTheModelGetsABoundedExcerpt(t *testing.T) {
	m := newMachine(t, offers("seq 400000 >&2; exit 2"), says("No idea."))
	m.startLine("nacre do --no-enhance it 2>err").exits(2)
	want.Contains(t, m.read("err"), "\n200000\n")
	want.Contains(t, m.sent(2), `\n1\n2\n`, "characters omitted", `\n400000\n`)
	if size := len(m.sent(2)); size > 35_000 {
		t.Errorf("the request has %d bytes", size)
	}
}

// stubborn starts a job in a process group of its own, and neither it nor its shell heeds a polite signal.
const stubborn = `trap '' INT TERM HUP; set -m; sleep 600 & echo $! $$ >pids; echo "run""ning"; while :; do wait; done`

func running(pid string) bool {
	number, _ := strconv.Atoi(pid)
	states, err := (&process.Process{Pid: int32(number)}).Status()
	return err == nil && states[0] != process.Zombie
}

func TestEverythingEndsTogether(t *testing.T) {
	for name, c := range map[string]struct {
		flags  []string
		end    func(*terminal)
		status int
	}{
		"at a timeout": {[]string{"--timeout", "2"}, func(s *terminal) { s.expect("timed out") }, 124},
		"at Ctrl-C":    {nil, func(s *terminal) { s.press(ctrlC).expect("interrupted") }, 130},
		"at SIGTERM":   {nil, func(s *terminal) { _ = s.command.Process.Signal(syscall.SIGTERM) }, 130},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, offers(stubborn))
			s := m.do(c.flags...).answer(runIt, "y").expect("running")
			pids := strings.Fields(m.read("pids"))
			want.Equal(t, len(pids), 2)
			c.end(s)
			s.exits(c.status)
			for _, pid := range want.Each(t, pids) {
				want.Equal(t, running(pid), false)
			}
			want.Equal(t, m.requests(), 1)
		})
	}
}

func TestCtrlCIsOnlyAKeyToAProgramThatReadsKeys(t *testing.T) {
	m := newMachine(t, offers(`stty raw; echo "rea""dy"; head -c 1 >got; sleep 2.5`))
	m.do().answer(runIt, "y").expect("ready").press(ctrlC).exits(0)
	want.Equal(t, m.read("got"), ctrlC)
}

func TestAREPLSurvivesCtrlCInAStatement(t *testing.T) {
	m := newMachine(t, offers(`trap : INT; sh -c 'echo "bu""sy"; exec sleep 600'; stty -icanon; echo "pro""mpt"; sleep 2.5; head -c 1 >got`))
	m.do().answer(runIt, "y").expect("busy").press(ctrlC).expect("prompt").press("k").exits(0)
	want.Equal(t, m.read("got"), "k")
}

func TestTheScreenIsRepairedAfterAKill(t *testing.T) {
	s := newMachine(t, offers(`printf '\033[?1049h\033[?25l'; sleep 600`)).do("--timeout", "2").answer(runIt, "y")
	s.exits(124)
	want.Contains(t, s.raw(), "\x1b[?1049l\x1b[?25h")
}

func TestACommandDoesNotOutliveAKilledNacre(t *testing.T) {
	m := newMachine(t, offers(`sleep 600 & echo $! >pid; echo "run""ning"; wait`))
	s := m.do().answer(runIt, "y").expect("running")
	want.NoError(t, s.command.Process.Kill())
	_ = s.command.Wait()
	eventually(t, func() bool { return !running(strings.TrimSpace(m.read("pid"))) }, s.text)
}

func TestABackgroundJobOutlivesTheTask(t *testing.T) {
	m := newMachine(t, offers("sh start.sh"))
	m.write("start.sh", "sleep 600 >/dev/null 2>&1 & echo $! >pid")
	m.do().answer(runIt, "y").exits(0)
	pid := strings.TrimSpace(m.read("pid"))
	want.Equal(t, running(pid), true)
	number, err := strconv.Atoi(pid)
	want.NoError(t, err)
	want.NoError(t, syscall.Kill(number, syscall.SIGKILL))
}

func TestTheTerminalIsRestoredWhenTheEditorIsTerminated(t *testing.T) {
	s := newMachine(t).start("do").expect("do › ")
	want.NoError(t, s.command.Process.Signal(syscall.SIGTERM))
	s.exits(143)
	want.Contains(t, s.raw(), "\x1b[?2004l")
}

func TestEditingAtTheBottomOfTheScreen(t *testing.T) {
	m := newMachine(t, offers("echo one\necho "+strings.Repeat("two ", 30)+"\necho three"))
	s := m.startLine("seq 50; exec nacre do --no-summary it").answer(runIt, "e").expect("edit › ", "three").press("\x01")
	s.press(up + up + up + "\x05!").shows("[?] › e\nedit › echo one!\n").endsWith("echo three")
	want.Equal(t, strings.Count(s.shown(), "two"), 2*30-1) // in the card, one is cut in two
	s.press(ctrlC).answer(runIt, "n").exits(3)
}
