//go:build unix

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/cli"
	"nacre/internal/gate/confine"
	"nacre/internal/term"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// TestMain makes the test binary be nacre when it is run under that name, so that the race
// detector covers the processes under test too.
func TestMain(m *testing.M) {
	if status, isChild := confine.Child(os.Args[1:]); isChild { // the probe runs it under its real name
		os.Exit(status)
	}
	switch filepath.Base(os.Args[0]) {
	case "nacre":
		os.Exit(cli.Main(os.Args[1:], os.Environ(), term.NewStreams(os.Stdin, os.Stdout, os.Stderr, os.Getenv)))
	case "mcp-server":
		serveMCP()
	default:
		for _, inherited := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
			if signal.Ignored(inherited) { // as in a background job or under nohup; children would ignore it too
				signal.Notify(make(chan os.Signal, 1), inherited)
			}
		}
		m.Run()
	}
}

const (
	heldKey = "sk-test-0123456789abcdef"
	// patience bounds every wait. A test that passes never comes near it.
	patience = time.Minute
	// heavyPatience is for work that can take over a minute when the processors are crowded.
	heavyPatience = 5 * time.Minute
)

// machine is a user's machine: a home, a scratch working folder, and a scripted provider that is
// configured as "work".
type machine struct {
	t         testing.TB
	server    *fakellm.Server
	scratch   *scratch
	home, dir string
	nacre     string
	env       []string
	columns   int
	// answersQueries gives its terminals that ability, without which fish 4 waits.
	answersQueries bool
	// patience, if it is set, is how long its commands may run.
	patience time.Duration
}

func newMachine(t *testing.T, replies ...fakellm.Reply) *machine {
	t.Parallel()
	return anotherMachine(t, replies...)
}

// anotherMachine is newMachine for a test that needs several.
func anotherMachine(t *testing.T, replies ...fakellm.Reply) *machine {
	self, err := os.Executable()
	want.NoError(t, err)
	return machineFor(t, self, replies...)
}

func machineFor(t testing.TB, binary string, replies ...fakellm.Reply) *machine {
	m := &machine{t: t, server: fakellm.New(t, replies...), scratch: newScratch(t), columns: 100}
	m.home, m.dir = m.scratch.folder(), m.scratch.folder()
	bin, notOllama := m.scratch.folder(), fakellm.New(t)
	notOllama.Route("/api/tags", fakellm.Reply{Status: 404})
	m.nacre = filepath.Join(bin, "nacre")
	want.NoError(t, os.Symlink(binary, m.nacre))
	m.env = []string{
		"NACRE_HOME=" + m.home, "HOME=" + m.home, "PATH=" + bin + ":" + os.Getenv("PATH"), "TERM=xterm-256color",
		"SHELL=" + need.Program(t, "bash"), "OLLAMA_HOST=" + notOllama.URL, "GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"SSH_TTY=/dev/null", // so that a test never touches the real clipboard
	}
	m.configure("")
	return m
}

// configure writes the config, with settings before the provider's table.
func (m *machine) configure(settings string) {
	m.write(m.configPath(), fmt.Sprintf("provider = 'work'\n%s\n[providers.work]\nbase_url = '%s/v1'\nmodel = 'fake'\nkey = '%s'\n", settings, m.server.URL, heldKey))
}

func (m *machine) unconfigure() { want.NoError(m.t, os.Remove(m.configPath())) }

func (m *machine) configPath() string { return filepath.Join(m.home, "config.toml") }

func (m *machine) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(m.dir, name)
}

func (m *machine) write(name, content string) {
	want.NoError(m.t, os.WriteFile(m.path(name), []byte(content), 0o600))
}

// read returns a file's content, or "<none>".
func (m *machine) read(name string) string {
	data, err := os.ReadFile(m.path(name))
	if err != nil {
		return "<none>"
	}
	return string(data)
}

// stored returns all that nacre has kept in its state and cache folders, and checks that it is private.
func (m *machine) stored() string {
	var all strings.Builder
	for _, folder := range []string{"state", "cache"} {
		_ = filepath.Walk(filepath.Join(m.home, folder), func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				m.t.Errorf("%s has mode %v", path, info.Mode())
			}
			if err == nil && !info.IsDir() {
				all.WriteString(m.read(path))
			}
			return nil
		})
	}
	return all.String()
}

// sent returns the body of chat request number n, counting from 1.
func (m *machine) sent(n int) string { return m.server.AwaitChats(m.t, n)[n-1].Body }

func (m *machine) requests() int { return len(m.server.Chats()) }

// command has no controlling terminal, even if the tests are run from one.
func (m *machine) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.t.Context(), max(m.patience, patience))
	m.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.SysProcAttr = m.dir, m.env, &syscall.SysProcAttr{Setsid: true}
	return command
}

type result struct {
	stdout, stderr string
	status         int
}

func (m *machine) run(args ...string) result { return m.pipe(nil, args...) }

func (m *machine) pipe(input io.Reader, args ...string) result {
	command := m.command(m.nacre, args...)
	command.Stdin = input
	return finish(command)
}

func finish(command *exec.Cmd) result {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// fails checks the status, and that the error is one line and a hint.
func (r result) fails(t *testing.T, status int, parts ...string) {
	t.Helper()
	want.Equal(t, r.status, status)
	want.Contains(t, r.stderr, parts...)
	lines := strings.Split(strings.TrimSpace(r.stderr), "\n")
	if len(lines) < 2 || !strings.HasPrefix(lines[len(lines)-2], "nacre: ") || !strings.HasPrefix(lines[len(lines)-1], "hint: ") {
		t.Errorf("not an error with a hint:\n%s", r.stderr)
	}
}

func eventually(t testing.TB, condition func() bool, otherwise func() string) {
	t.Helper()
	for deadline := time.Now().Add(patience / 2); !condition(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(otherwise())
		}
	}
}

func says(text string) fakellm.Reply { return fakellm.Reply{Text: text} }
