//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/procfs"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// server returns a socket of the test's own, and a check of whether anything has reached it.
func server(t *testing.T, network, address string) (at string, isReached func() bool) {
	var (
		socket syscall.Conn
		err    error
	)
	if network == "udp" || network == "unixgram" {
		var listener net.PacketConn
		listener, err = net.ListenPacket(network, address)
		want.NoError(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		socket, at = listener.(syscall.Conn), listener.LocalAddr().String()
	} else {
		var listener net.Listener
		listener, err = net.Listen(network, address)
		want.NoError(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		socket, at = listener.(syscall.Conn), listener.Addr().String()
	}
	raw, err := socket.SyscallConn()
	want.NoError(t, err)
	return at, func() (isReached bool) {
		want.NoError(t, raw.Control(func(fd uintptr) {
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			isReached = ready > 0
		}))
		return isReached
	}
}

// shortFolder returns one whose sockets' paths fit in an address.
func shortFolder(t *testing.T, folder string) string {
	file, err := os.Open(folder)
	want.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return through(int(file.Fd()))
}

func TestNoOtherProgramsSocketIsReached(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "mkfifo pipe")
		tcp, tcpReached := server(t, "tcp", "127.0.0.1:0")
		udp, udpReached := server(t, "udp", "127.0.0.1:0")
		abstract, abstractReached := server(t, "unix", "@"+s.root[max(len(s.root)-60, 0):])
		_, outsideReached := server(t, "unix", shortFolder(t, s.outside)+"/s")
		_, insideReached := server(t, "unix", shortFolder(t, s.project)+"/s")
		_, logReached := server(t, "unixgram", shortFolder(t, s.outside)+"/log")
		_, port, _ := strings.Cut(tcp, ":")

		s.refuses("try dial tcp "+tcp, "the network ("+tcp+")")
		s.refuses("try fast-open "+port, "")
		if got := s.confined("try dial udp " + udp + " > /dev/null; true"); ability.Supervised {
			want.Contains(t, got.refusals, "the network")
			s.refuses("echo x > pipe", "another program through pipe")
		}
		want.Equal(t, tcpReached() || udpReached(), false)

		for _, network := range want.Each(t, []bool{false, true}) {
			s.rules.Network = network
			s.refuses("try dial unix '"+abstract+"'", "another program through @")
			s.refuses("try dial unix ../../out/s", "another program through $OUT/s")
			s.refuses("try dial unix s", "another program through s")
			s.refuses("try dial unixgram ../../out/log", "another program through $OUT/log")
			s.confined("try send-from-pair ../../out/log")
			want.Equal(t, abstractReached() || outsideReached() || insideReached() || logReached(), false)
		}
		s.works("try dial tcp " + tcp + "; try dial udp " + udp)
		want.Equal(t, tcpReached() && udpReached(), true)
	})
}

func TestACommandCanTalkToItself(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "")
		if ability.Namespaces {
			s.works("try serve tcp 127.0.0.1:0")
		} else {
			s.refuses("try serve tcp 127.0.0.1:0", "listen on a port")
		}
		if ability.Supervised && ability.LendsSockets {
			s.works("try serve unix s; cd $TMPDIR; try serve unix s")
		}
		if ability.Supervised {
			s.works("try terminal; echo 1 > /dev/shm/a; ln /dev/shm/a /dev/shm/b; grep -q 1 /dev/shm/b; rm /dev/shm/b")
		}
		s.works("sleep 60 & kill $!; wait; timeout 0.01 sleep 60 || true; nice true; set -m; sleep 60 & kill -- -$!; wait")
	})
}

func TestNoOtherProcessIsTouched(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "")
		other := exec.Command("sleep", "600")
		other.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		want.NoError(t, other.Start())
		pid := strconv.Itoa(other.Process.Pid)
		for _, script := range want.Each(t, []string{
			"kill -KILL P", "kill -KILL -- -P", "try ptrace P", "try limit P", "renice -n 5 -p P", "cat /proc/P/environ",
		}) {
			s.refuses(strings.ReplaceAll(script, "P", pid), "another process (sleep)")
		}
		s.confined(strings.ReplaceAll("try tgkill P; try pidfd P; try sigio P; echo 1000 > /proc/P/oom_score_adj", "P", pid))
		want.NoError(t, other.Process.Signal(unix.SIGUSR1))
		want.Error(t, other.Wait(), "user defined signal 1")

		want.Equal(t, s.confined("kill -KILL $PPID; try ptrace $PPID; exit 7").status, 7)
		segment, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4096, 0o600)
		want.NoError(t, err)
		s.refuses("try attach "+strconv.Itoa(segment), "")
		_, err = unix.SysvShmCtl(segment, unix.IPC_RMID, nil)
		want.NoError(t, err)
	})
}

func TestThereAreNoPrivileges(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "cp /bin/true mine; cp /bin/true sudo; chmod u+s sudo")
		want.Equal(t, s.works("grep -E 'CapEff|NoNewPrivs' /proc/self/status"), "CapEff:\t0000000000000000\nNoNewPrivs:\t1\n")
		s.refuses("chmod u+s mine", "privileges")
		s.refuses("mknod null c 1 3", "privileges")
		s.refuses("try namespace", "a sandbox of its own")
		s.refuses("try io_uring", "")
		if ability.Supervised {
			want.Equal(t, s.confined("./sudo").refusals, "wanted privileges (sudo)\n")
		}
	})
}

func TestNothingIsTypedIntoATerminal(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "")
		terminal := func() *os.File {
			master, other, err := pty.Open()
			want.NoError(t, err)
			t.Cleanup(func() { _, _ = master.Close(), other.Close() })
			return other
		}
		own := terminal()
		command := s.command("echo hello > /dev/tty && stty size && try type")
		command.Stdin = own
		command.ExtraFiles = []*os.File{nil, own}
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: keeper.TerminalFD}
		got := s.run(command)
		want.Equal(t, got.output, "0 0\noperation not permitted\n")
		want.Equal(t, got.refusals != "", ability.Supervised)
		s.refuses("echo x > "+terminal().Name(), "type into the terminal")
	})
}

func TestNoProcessIsLeftBehind(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "")
		mark := fmt.Sprint("600.", time.Now().UnixNano())
		got := s.confined(strings.ReplaceAll(`sleep M & (trap '' TERM HUP; setsid sleep M &); nohup sleep M 2> /dev/null &
			echo $TMPDIR; exit 5`, "sleep M", "sleep "+mark))
		want.Equal(t, got.status, 5)
		want.Equal(t, got.refusals, "wanted to leave a process running\n")
		want.Lacks(t, allCommandLines(), mark)
		_, err := os.Stat(strings.TrimSpace(got.output))
		want.Equal(t, os.IsNotExist(err), true)
	})
}

func allCommandLines() (lines string) {
	for _, pid := range procfs.Processes() {
		lines += procfs.Of(pid, "cmdline") + "\n"
	}
	return lines
}

func TestTheTemporaryFolderGoesWithoutNacreAndOnlyOnce(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "")
		var next string
		s.beforeEnd = func(run *Run) {
			temp := run.caches.temp
			if !ability.Supervised { // it is mounted, so the keeper can only empty it
				want.Equal(t, s.free("ls -A "+temp), "")
				return
			}
			want.NoError(t, os.Mkdir(temp, privateFolder)) // as the project's next run does
			next = temp
		}
		s.works("cd $TMPDIR; mkdir d; touch d/f; chmod 500 d")
		if next != "" {
			want.NoError(t, os.Remove(next))
		}
	})
}

func TestStoppingEndsWhatHasLeftTheSessionAndIgnoresTheSignal(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "")
		mark := fmt.Sprint("600.", time.Now().UnixNano())
		s.meanwhile = func(run *Run) {
			for _, err := os.Stat(s.project + "/ready"); err != nil; _, err = os.Stat(s.project + "/ready") {
				time.Sleep(time.Millisecond)
			}
			run.Stop()
		}
		got := s.confined(`setsid sh -c "trap '' TERM; : > ready; exec sleep ` + mark + `" & wait`)
		want.Equal(t, got.status, 128+int(syscall.SIGTERM))
		want.Lacks(t, allCommandLines(), mark)
	})
}

func TestSignalsAndParallelJobsCauseNoFailure(t *testing.T) {
	need.Program(t, "make")
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, `printf 'all: $(addsuffix .done,$(shell seq 24))\n%%.done:\n\t@mkdir d$* && cp /bin/true d$*/t && d$*/t && mv d$* e$* && rm -r e$* && touch $@\n' > Makefile`)
		// No $(...) where the signals land: bash 5.2 fails on a trap that comes while it parses one, even when free.
		got := s.works(`make -j8 & built=$!
			dash -c 'for i in $(seq 150); do : & echo $i >> lines; done; wait' &
			(trap : USR1; me=$BASHPID; (until [ -e calm ]; do kill -USR1 $me 2> /dev/null || :; sleep 0.001; done) &
			 for i in {1..300}; do echo $i >> trapped; done; : > calm; while [ -e /proc/$! ]; do wait || :; done) &
			wait $built; wait; cat lines trapped | wc -l; ls *.done | wc -l`)
		want.Equal(t, got, "450\n24\n")
	})
}

func TestTheProbeFindsWhatTheMachineGives(t *testing.T) {
	t.Parallel()
	need.Namespaces(t)
	s := newScene(t, Ability{}, "")
	for refused, found := range want.Cases(t, map[string]string{
		"":                    "{Obstacle: Supervised:true Namespaces:true",
		"namespaces":          "{Obstacle: Supervised:true Namespaces:false",
		"listener":            "{Obstacle: Supervised:false Namespaces:true",
		"listener namespaces": "{Obstacle:a trial failed",
		"landlock":            "{Obstacle:it needs Linux 5.19",
		"honesty":             "{Obstacle:a trial failed: the command could read outside the project",
	}) {
		want.Contains(t, s.free("try probe "+refused), found)
	}
	s.ability = best()
	want.Contains(t, s.confined("try probe").output, "nacre is itself being run confined")
}

func TestSomeFoldersAreNeverAProject(t *testing.T) {
	s := newScene(t, Ability{}, "mkdir ~/.ssh ~/.config")
	for folder, why := range want.Cases(t, map[string]string{
		s.home: "home folder", s.root: "not a project", "/": "not a project", "/etc": "not a project", "/tmp": "not a project",
		s.home + "/.ssh": "credentials", s.home + "/.config": "not a project", s.home + "/own": "nacre's own",
	}) {
		_, err := Project(change.PlacesAt(folder, s.home), s.rules.Own)
		want.Error(t, err, why)
	}
}

func TestOnlyARepositoryThatPointsBackIsWritable(t *testing.T) {
	need.Program(t, "git")
	s := newScene(t, Ability{}, `git init -q $OUT; git -C $OUT commit -q --allow-empty -m one; git -C $OUT worktree add -q ~/linked
		echo "gitdir: $OUT/.git" > .git`)
	for folder, writable := range want.Cases(t, map[string][]string{
		s.home + "/linked": {s.home + "/linked", s.outside + "/.git"}, s.project: {s.project},
	}) {
		got, err := Project(change.PlacesAt(folder, s.home), s.rules.Own)
		want.NoError(t, err)
		want.Equal(t, got, writable)
	}
}
