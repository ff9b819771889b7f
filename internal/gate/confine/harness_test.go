//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/restrict"
	"nacre/internal/secret"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// TestMain lets the test binary also be the probe, and a command that makes calls which no shell can.
func TestMain(m *testing.M) {
	if status, isChild := Child(os.Args[1:]); isChild {
		os.Exit(status)
	}
	if len(os.Args) > 2 && os.Args[1] == "try" {
		if err := attempts[os.Args[2]](os.Args[3:]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	unix.Umask(0o022)
	os.Exit(m.Run())
}

func TestEverythingAsAnOrdinaryUser(t *testing.T) { need.RerunAsOrdinaryUser(t) }

var best = sync.OnceValue(Probe)

// inEachWay runs a test on this machine as it is, and as it would be with less.
func inEachWay(t *testing.T, test func(*testing.T, Ability)) {
	t.Parallel()
	need.Namespaces(t)
	full := best()
	want.Equal(t, full.Obstacle, "")
	for name, way := range map[string]Ability{
		"namespaces":    full,
		"no namespaces": {Supervised: true, LendsSockets: true, Landlock: full.Landlock},
		"Debian 12":     {Supervised: true, Namespaces: true, LendsSockets: true, Landlock: restrict.LandlockLinks},
		"a container":   {Supervised: true, Landlock: restrict.LandlockLinks},
		"no listener":   {Namespaces: true, Landlock: restrict.LandlockTruncation},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, way)
		})
	}
}

// scene is a home folder with a project in it, and a folder outside both.
type scene struct {
	*testing.T
	ability                      Ability
	root, home, project, outside string
	rules                        Rules
	store                        checkpoint.Store
	// meanwhile, if it is set, is called while a confined command runs.
	meanwhile func(*Run)
	// beforeEnd, if it is set, is called when the keeper has ended and nacre has yet to tidy up.
	beforeEnd func(*Run)
}

func newScene(t *testing.T, ability Ability, setup string) *scene {
	root, err := filepath.EvalSymlinks(t.TempDir())
	want.NoError(t, err)
	self, err := os.Executable()
	want.NoError(t, err)
	s := &scene{T: t, ability: ability, root: root, home: root + "/home", project: root + "/home/p", outside: root + "/out"}
	for _, folder := range []string{s.project, s.outside, s.home + "/own"} {
		want.NoError(t, os.MkdirAll(folder, 0o755))
	}
	s.store = checkpoint.Store{Folder: s.home + "/own/undo", Home: s.home, Lifetime: time.Hour}
	s.rules = Rules{
		Places: change.PlacesAt(s.project, s.home), Writable: []string{s.project}, Readable: []string{self},
		Own: []string{s.home + "/own"}, Folder: s.home + "/own/confined", HoldsSecret: secret.IsIn,
		Environ: []string{
			"PATH=/usr/bin:/bin", "HOME=" + s.home, "OUT=" + s.outside, "SELF=" + self, "TMPDIR=" + os.TempDir(),
			"GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C",
			"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
		},
	}
	s.free(setup)
	return s
}

func (s *scene) command(script string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	s.Cleanup(cancel)
	command := exec.CommandContext(ctx, need.Program(s, "bash"), "-c", `try() { "$SELF" try "$@"; }; `+script)
	command.Dir = s.project
	command.Env = s.rules.Environ
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command
}

// free runs a script unconfined, and returns its output.
func (s *scene) free(script string) string {
	s.Helper()
	output, err := s.command("set -e; " + script).CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

type outcome struct {
	output, refusals string
	status           int
	record           checkpoint.Record
}

func (s *scene) confined(script string) outcome {
	s.Helper()
	return s.run(s.command(script))
}

func (s *scene) run(command *exec.Cmd) outcome {
	s.Helper()
	journal, err := s.store.StartJournal(s.Context(), checkpoint.Request{Command: "test", Dir: s.project})
	want.NoError(s, err)
	run, err := Prepare(s.rules, s.ability, func() (Journal, error) { return journal, nil })
	want.NoError(s, err)
	run.Wrap(command)
	if s.meanwhile != nil {
		go s.meanwhile(run)
	}
	output, _ := command.CombinedOutput()
	got := outcome{output: string(output), status: command.ProcessState.ExitCode()}
	if s.beforeEnd != nil {
		s.beforeEnd(run)
	}
	refusals, err := run.End(got.status)
	want.NoError(s, err)
	journal.Close()
	got.record, err = journal.Checkpoint.Finish(s.Context(), got.status)
	want.NoError(s, err)
	for _, refusal := range refusals {
		got.refusals += strings.ReplaceAll(refusal.Describe(s.rules.Places), s.outside, "$OUT") + "\n"
	}
	return got
}

// works expects a script to succeed confined, with nothing refused, and returns its output.
func (s *scene) works(script string) string {
	s.Helper()
	got := s.confined("set -e; " + script)
	if got.status != 0 || got.refusals != "" {
		s.Errorf("%s: status %d\n%s%s", script, got.status, got.output, got.refusals)
	}
	return got.output
}

// refuses expects a script to fail, and that to be reported wherever there is a supervisor to see it.
func (s *scene) refuses(script, refusal string) {
	s.Helper()
	got := s.confined(script)
	if got.status == 0 || (s.ability.Supervised && !strings.Contains(got.refusals, refusal)) {
		s.Errorf("%s: status %d, and %q is not among:\n%s%s", script, got.status, refusal, got.refusals, got.output)
	}
}

// listing describes all beneath some folders, down to the times and attributes.
func (s *scene) listing(folders string) string {
	s.Helper()
	return s.free(`find ` + folders + ` -printf '%p %M %U %n %l %T@ %C@\n' | sort; find ` + folders + ` -type f -exec cksum {} + | sort`)
}
