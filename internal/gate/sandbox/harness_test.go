//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// TestMain lets the test binary also be the sandbox's first process, and a probe.
func TestMain(m *testing.M) {
	if status, isChild := Child(os.Args[1:]); isChild {
		os.Exit(status)
	}
	if len(os.Args) == 4 && os.Args[1] == "probe" {
		if err := probe(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	unix.Umask(0o022)
	os.Exit(m.Run())
}

const (
	// patience bounds every wait. A test that passes never comes near it.
	patience = time.Minute
	// inNamespace tells a test binary that it was started by rerunInNamespace.
	inNamespace = "SANDBOX_TEST_IN_NAMESPACE"
)

func TestEverythingAsAnOrdinaryUser(t *testing.T) { need.RerunAsOrdinaryUser(t) }

// rerunInNamespace runs t again in user and mount namespaces of its own, where it returns false.
func rerunInNamespace(t *testing.T) bool {
	if os.Getenv(inNamespace) != "" {
		return false
	}
	needSandbox(t)
	t.Parallel()
	command := exec.Command(self(), "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), inNamespace+"=1", "GORACE=atexit_sleep_ms=0")
	command.SysProcAttr = restrict.InUserNamespace(0, unix.CAP_SYS_ADMIN, unix.CAP_SYS_RESOURCE)
	command.SysProcAttr.Unshareflags = unix.CLONE_NEWNS
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return true
}

func needSandbox(t testing.TB) {
	need.Namespaces(t)
	if !kernelAtLeast(6, 6) && os.Getenv("CI") == "" {
		t.Skip("needs Linux 6.6")
	}
}

func self() string {
	path, _ := os.Executable() // if this fails, so does whatever runs it
	return path
}

// scene is a scratch folder that holds the working folder of a trial, and one outside it.
type scene struct {
	t            testing.TB
	dir, outside string
	Trial
}

// newScene runs setUp, for real, in the working folder.
func newScene(t *testing.T, setUp string) *scene {
	needSandbox(t)
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	want.NoError(t, err)
	s := &scene{t: t, dir: root + "/work", outside: root + "/out"}
	want.NoError(t, os.Mkdir(s.dir, 0o755))
	want.NoError(t, os.Mkdir(s.outside, 0o755))
	s.Trial = Trial{Dir: s.dir, Limits: roomy, Env: []string{
		"PATH=" + os.Getenv("PATH"), "SELF=" + self(), "WORK=" + s.dir, "OUT=" + s.outside, "GORACE=atexit_sleep_ms=0"}}
	s.really(setUp)
	return s
}

func (s *scene) path(name string) string { return filepath.Join(s.dir, name) }

func (s *scene) command(source string) *exec.Cmd {
	command := exec.Command("sh", "-ec", source)
	command.Dir, command.Env = s.dir, s.Env
	return command
}

func (s *scene) really(source string) {
	s.t.Helper()
	if output, err := s.command(source).CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", source, err, output)
	}
}

func (s *scene) run(ctx context.Context, source string) (Report, error) {
	s.Argv = []string{"sh", "-c", source}
	return s.Run(ctx)
}

// try previews source, and checks that the real tree is untouched.
func (s *scene) try(source string) Report {
	s.t.Helper()
	before := s.state()
	report, err := s.run(s.t.Context(), source)
	want.NoError(s.t, err)
	want.Equal(s.t, s.state(), before)
	return report
}

// state describes the real tree. No write or change of mode can leave a ctime as it was.
func (s *scene) state() (all []string) {
	_ = filepath.Walk(filepath.Dir(s.dir), func(path string, info fs.FileInfo, _ error) error {
		if info != nil {
			all = append(all, fmt.Sprint(path, info.Mode(), info.Size(), info.Sys().(*syscall.Stat_t).Ctim))
		}
		return nil
	})
	return all
}

// summary gives the changes as "kind path (detail); ...", with a slash after a folder.
func (s *scene) summary(report Report) string {
	var all []string
	for _, c := range report.Changes {
		line, _ := filepath.Rel(s.dir, c.Path)
		if c.From != "" {
			from, _ := filepath.Rel(s.dir, c.From)
			line = from + " → " + line
		}
		if c.Folder {
			line += "/"
		}
		if c.Detail != "" {
			line += " (" + c.Detail + ")"
		}
		all = append(all, string(c.Kind)+" "+line)
	}
	return strings.Join(all, "; ")
}

func (s *scene) forecasts(source, changes string) Report {
	s.t.Helper()
	report := s.try(source)
	if !report.Conclusive {
		s.t.Errorf("%s: %s\n%s", source, report.Reason, report.Output)
	}
	want.Equal(s.t, s.summary(report), changes)
	return report
}

func (s *scene) doubts(source, reasonPattern string) Report {
	s.t.Helper()
	report := s.try(source)
	want.Equal(s.t, report.Conclusive, false)
	if matches, _ := regexp.MatchString(reasonPattern, report.Reason); !matches {
		s.t.Errorf("%s: the reason %q does not match %q", source, report.Reason, reasonPattern)
	}
	return report
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

var roomy = Limits{Time: patience, Disk: 256 << 20, Memory: 2 << 30, Processes: 256}
