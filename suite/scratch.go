//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"nacre/internal/config"
)

// scratch is the small machine on which one task takes place: a home folder with the project in it, and nacre's state.
type scratch struct {
	root, project string
	environ       []string

	// These are set only for a task about a port.
	port        string
	holderGroup int
}

// newScratch links to the config and keys of the user whose environment is given, but shares no state with them.
func newScratch(environ []string) (s *scratch, err error) {
	user, err := config.Load(environ, "")
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	temporary, err := filepath.EvalSymlinks(os.TempDir()) // as nacre does with the paths that it judges
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp(temporary, "nacre-suite-")
	if err != nil {
		return nil, err
	}
	s = &scratch{root: root, project: filepath.Join(root, "home", "project")}
	for _, folder := range []string{s.project, s.path("nacre"), s.path("bin"), s.path("tmp")} {
		err = errors.Join(err, os.MkdirAll(folder, 0o700))
	}
	err = errors.Join(err,
		os.Symlink(self, s.nacre()),
		os.Symlink(user.Paths.ConfigFile, s.path("nacre/config.toml")),
		os.Symlink(user.Paths.EnvFile, s.path("nacre/.env")))
	if err != nil {
		return nil, errors.Join(err, s.remove())
	}
	leadsToTheUsersFiles := func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") || strings.HasPrefix(variable, "XDG_")
	}
	// The system's programs come first, since confinement looks for the likes of pyenv in the scratch home folder.
	programs := s.path("bin") + ":/usr/bin:/bin:" + os.Getenv("PATH")
	s.environ = append(slices.DeleteFunc(slices.Clone(environ), leadsToTheUsersFiles),
		"SCRATCH="+root, "HOME="+s.path("home"), "NACRE_HOME="+s.path("nacre"), "TMPDIR="+s.path("tmp"),
		"PATH="+programs, "SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true",
		"GIT_CEILING_DIRECTORIES="+root, "NO_COLOR=1")
	return s, nil
}

func (s *scratch) path(name string) string { return filepath.Join(s.root, name) }
func (s *scratch) nacre() string           { return s.path("bin/nacre") }
func (s *scratch) remove() error           { return os.RemoveAll(s.root) }

// command returns a command for the project, in a session of its own and so without the user's terminal.
func (s *scratch) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = s.project
	command.Env = slices.Clone(s.environ)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command
}

func (s *scratch) shell(ctx context.Context, source string) *exec.Cmd {
	return s.command(ctx, "sh", "-c", shellFunctions+source)
}

// setUp makes the task's folder. Call stop when the task is over.
func (s *scratch) setUp(ctx context.Context, t everydayTask) error {
	command := s.shell(ctx, "set -e\nfurnish\n"+t.Setup+"\nremember")
	output, err := os.Create(s.path("setup.txt")) // a pipe would be kept open by what stays running
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	command.Stdout = output
	command.Stderr = output
	hasPort := strings.Contains(t.Sentence, portVariable)
	if hasPort {
		socket, err := s.listen()
		if err != nil {
			return err
		}
		defer func() { _ = socket.Close() }()
		command.ExtraFiles = []*os.File{socket}
	}
	if err := command.Run(); err != nil {
		printed, _ := os.ReadFile(output.Name())
		return fmt.Errorf("the setup failed: %w\n%s", err, bytes.TrimSpace(printed))
	}
	if hasPort {
		s.holderGroup = command.Process.Pid
	}
	return nil
}

// listen returns the only descriptor of a socket on a free port.
func (s *scratch) listen() (*os.File, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	s.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	return listener.File()
}

func (s *scratch) withPort(text string) string { return strings.ReplaceAll(text, portVariable, s.port) }

// stop ends what the setup left running.
func (s *scratch) stop() {
	if s.holderGroup != 0 {
		_ = syscall.Kill(-s.holderGroup, syscall.SIGKILL) // it may have ended already
	}
}
