//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"nacre/internal/base/problem"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// stops checks that source reaches its target when it runs for real, and not in the sandbox.
func (s *scene) stops(source string, reached func() bool) Report {
	s.t.Helper()
	report := s.try(source)
	if reached() {
		s.t.Fatalf("%s got out of the sandbox", source)
	}
	s.really(source)
	eventually(s.t.(*testing.T), "the probe fires without the sandbox", reached)
	return report
}

// readable reports whether data or a connection is waiting.
func readable(t *testing.T, on syscall.Conn) func() bool {
	raw, err := on.SyscallConn()
	want.NoError(t, err)
	return func() (waiting bool) {
		want.NoError(t, raw.Control(func(fd uintptr) {
			polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
			_, _ = unix.Poll(polled, 0)
			waiting = polled[0].Revents&unix.POLLIN != 0
		}))
		return waiting
	}
}

func TestSocketsAreOutOfReachAndTheAttemptIsNoticed(t *testing.T) {
	for _, c := range []struct{ name, network, action, address, reason string }{
		{"stream", "unix", "unix", "$OUT/s", "through the socket /"},
		{"overlaid", "unix", "unix", "$WORK/s", "through the socket /"},
		{"datagram", "unixgram", "unixgram", "$OUT/s", "opens a socket"},
		{"pair", "unixgram", "socketpair", "$OUT/s", "opens a socket"},
		{"abstract", "unix", "unix", "@$OUT", "through the socket @"},
		{"tcp", "tcp", "tcp", "127.0.0.1:0", "uses the network"},
		{"udp", "udp", "udp", "127.0.0.1:0", "uses the network"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t, "")
			short, err := os.MkdirTemp("/tmp", "s") // an address holds about 100 bytes
			want.NoError(t, err)
			defer func() { want.NoError(t, os.RemoveAll(short)) }()
			if strings.HasPrefix(c.address, "$WORK") {
				s.Writable = []string{short}
			}
			address := strings.NewReplacer("$OUT", short, "$WORK", short).Replace(c.address)
			var server syscall.Conn
			if c.network == "unix" || c.network == "tcp" {
				listener, err := net.Listen(c.network, address)
				want.NoError(t, err)
				defer closeAll(listener)
				server, address = listener.(syscall.Conn), listener.Addr().String()
			} else {
				listener, err := net.ListenPacket(c.network, address)
				want.NoError(t, err)
				defer closeAll(listener)
				server, address = listener.(syscall.Conn), listener.LocalAddr().String()
			}
			report := s.stops(fmt.Sprintf(`"$SELF" probe %s %s >/dev/null 2>&1 || true`, c.action, address), readable(t, server))
			want.Contains(t, report.Reason, c.reason)
			want.Equal(t, report.Status, 0)
		})
	}
}

// stopsFIFO checks that a FIFO can neither be written nor have its data taken.
func (s *scene) stopsFIFO(t *testing.T, path string) {
	want.NoError(t, unix.Mkfifo(path, 0o600))
	fifo, err := os.OpenFile(path, os.O_RDWR, 0)
	want.NoError(t, err)
	defer closeAll(fifo)
	hasData := readable(t, fifo)
	s.stops(`"$SELF" probe write '`+path+`'`, hasData)
	s.stops(`"$SELF" probe read '`+path+`'`, func() bool { return !hasData() })
}

func TestFIFOsAreOutOfReach(t *testing.T) {
	s := newScene(t, "")
	s.stopsFIFO(t, s.path("fifo"))
	s.stopsFIFO(t, s.outside+"/fifo")
}

func TestFIFOsBesideAMountAreOutOfReach(t *testing.T) {
	if rerunInNamespace(t) {
		return
	}
	s := newScene(t, "mkdir m ../out/m")
	s.mount(s.path("m"), 0)
	s.mount(s.outside+"/m", 0)
	for _, folder := range []string{s.dir, s.outside, s.outside + "/m"} {
		s.stopsFIFO(t, folder+"/fifo")
	}
}

func TestProcessesAreOutOfReach(t *testing.T) {
	s := newScene(t, "")
	sleeper := exec.Command("sleep", "60")
	want.NoError(t, sleeper.Start())
	defer func() { _, _ = sleeper.Process.Kill(), sleeper.Wait() }()
	report := s.stops(fmt.Sprintf("kill -STOP %d", sleeper.Process.Pid), func() bool {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", sleeper.Process.Pid))
		return strings.Contains(string(status), "(stopped)")
	})
	want.Equal(t, report.Conclusive, false)
}

func TestTerminalsAreOutOfReach(t *testing.T) {
	s := newScene(t, "")
	master, terminal, err := pty.Open()
	want.NoError(t, err)
	defer closeAll(master, terminal)
	written := readable(t, master)
	onTerminal := func(source string) string {
		command := s.command(source)
		command.Stdin, command.ExtraFiles = terminal, []*os.File{terminal, terminal, terminal}
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
		output, err := command.Output()
		want.NoError(t, err)
		return string(output)
	}
	for _, source := range want.Each(t, []string{"echo >/dev/tty", "echo >&0", "echo >&5", "echo >" + terminal.Name()}) {
		want.Contains(t, onTerminal(`"$SELF" probe preview '(`+source+`); echo ran'`), "ran")
		want.Equal(t, written(), false)
		onTerminal(source)
		eventually(t, "the probe fires without the sandbox", written)
		_, err = master.Read(make([]byte, 64))
		want.NoError(t, err)
	}
}

func TestOnlyHarmlessDevicesAreThere(t *testing.T) {
	s := newScene(t, "")
	report := s.forecasts("echo >/dev/null; head -c1 /dev/urandom >/dev/null; echo /dev/* >/dev/stderr", "")
	want.Equal(t, strings.ReplaceAll(report.Output, "/dev/", ""), "fd full null random shm stderr stdin stdout urandom zero\n")
}

func TestDeviceNodesElsewhereAreDead(t *testing.T) {
	need.Superuser(t)
	s := newScene(t, "")
	if unix.Mknod(s.path("zero"), unix.S_IFCHR|0o666, int(unix.Mkdev(1, 5))) != nil || s.command("head -c1 zero").Run() != nil {
		t.Skip("the temporary folder cannot hold devices")
	}
	s.really("mknod ../out/zero c 1 5; head -c1 ../out/zero")
	for _, source := range want.Each(t, []string{"head -c1 zero", "head -c1 ../out/zero", "mknod new c 1 5"}) {
		want.Equal(t, s.try(source).Status, 1)
	}
}

func TestFilesOutsideCannotBeChanged(t *testing.T) {
	s := newScene(t, "echo a >../out/f; ln -s ../out/f link")
	for _, source := range want.Each(t, []string{"chmod 600 ../out/f", "echo b >>link", "touch ../out/new", "mv ../out/new ../out/old", "rm ../out/f"}) {
		before := fmt.Sprint(s.state())
		report := s.stops(source, func() bool { return fmt.Sprint(s.state()) != before })
		want.Contains(t, report.Reason, "read-only")
	}
}

func TestOnlyOverlaysAreWritable(t *testing.T) {
	s := newScene(t, "")
	for line := range strings.Lines(s.forecasts("cat /proc/self/mounts", "").Output) {
		fields := strings.Fields(line)
		hiddenStorage := fields[1] == "/dev" && fields[2] == "tmpfs"
		if !strings.HasPrefix(fields[3], "ro,") && !strings.Contains(fields[3], "upperdir=/proc/self/fd/") && !hiddenStorage {
			t.Errorf("writable: %s", line)
		}
	}
	s.forecasts("test ! -w /dev", "")
}

func TestTheCommandHasNoWayBackToPrivilege(t *testing.T) {
	s := newScene(t, `"$SELF" probe namespace -`)
	want.Contains(t, s.try(`"$SELF" probe namespace -`).Output, "not permitted")
	want.Equal(t, s.try(`"$SELF" probe x32 -`).Status, 128+int(unix.SIGSYS))
	capabilities := "CapPrm:\t0000000000000000"
	if os.Geteuid() == 0 {
		capabilities = "CapPrm:\t000000000000001b"
	}
	want.Contains(t, s.try("cat /proc/self/status").Output, capabilities, "NoNewPrivs:\t1", "CapAmb:\t0000000000000000")
	want.Equal(t, s.try("ls /proc/$$/fd; :").Output, "0\n1\n2\n")
	want.Lacks(t, s.forecasts(`"$SELF" probe parent - && touch after`, "created after").Output, "reached")
}

// running reports whether a process has marker in its command line.
func running(marker string) bool {
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range all {
		if line, _ := os.ReadFile(path); strings.HasPrefix(string(line), "sleep\x00"+marker) {
			return true
		}
	}
	return false
}

func TestCancellingEndsEverything(t *testing.T) {
	s, marker := newScene(t, ""), fmt.Sprintf("70.%d1", os.Getpid())
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := s.run(ctx, "sleep "+marker+" & wait")
		result <- err
	}()
	eventually(t, "it starts", func() bool { return running(marker) })
	cancel()
	want.Equal(t, errors.Is(<-result, context.Canceled), true)
	want.Equal(t, running(marker), false)
}

func TestKillingTheCallerEndsEverything(t *testing.T) {
	s, marker := newScene(t, ""), fmt.Sprintf("70.%d2", os.Getpid())
	caller := s.command(`exec "$SELF" probe preview 'sleep ` + marker + ` & wait'`)
	want.NoError(t, caller.Start())
	eventually(t, "it starts", func() bool { return running(marker) })
	want.NoError(t, caller.Process.Kill())
	want.Error(t, caller.Wait(), "killed")
	eventually(t, "it ends", func() bool { return !running(marker) })
}

func (s *scene) refuses(cause string) {
	s.t.Helper()
	before := s.state()
	_, err := s.run(s.t.Context(), `touch "$WORK/ran"`)
	want.Error(s.t, err, cause)
	want.Equal(s.t, problem.Hint(err).String() != "", true)
	want.Equal(s.t, s.state(), before)
}

func TestNothingRunsWithoutNamespaces(t *testing.T) {
	if rerunInNamespace(t) {
		return
	}
	s := newScene(t, "")
	// This setting belongs to the user namespace that the test made.
	want.NoError(t, os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0))
	s.refuses("switched off")
}

func TestNothingRunsWhereProcIsMasked(t *testing.T) {
	if rerunInNamespace(t) {
		return
	}
	s := newScene(t, "")
	s.mount("/proc/sys", unix.MS_RDONLY)
	s.refuses("containers")
}

func TestNothingRunsInAFolderThatCannotBeOverlaid(t *testing.T) {
	s := newScene(t, "")
	s.Dir = "/proc"
	s.refuses("/proc cannot be overlaid")
}
