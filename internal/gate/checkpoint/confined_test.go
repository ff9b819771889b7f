//go:build linux

package checkpoint_test

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/confine"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// TestMain supplies confine to the package's own tests, which cannot import it since it imports them.
func TestMain(m *testing.M) {
	if status, isChild := confine.Child(os.Args[1:]); isChild {
		os.Exit(status)
	}
	ability := sync.OnceValue(confine.Probe)
	checkpoint.RunConfined = func(t testing.TB, command *exec.Cmd, journal *checkpoint.Journal) {
		need.Namespaces(t)
		run, err := confine.Prepare(confine.Rules{
			Places: change.Places{Dir: command.Dir}, Writable: []string{command.Dir}, Folder: t.TempDir(),
			Environ: append(command.Env, "GORACE=atexit_sleep_ms=0"), HoldsSecret: func(string) bool { return false },
		}, ability(), func() (confine.Journal, error) { return journal, nil })
		want.NoError(t, err)
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		run.Wrap(command)
		output, runErr := command.CombinedOutput()
		_, err = run.End(0)
		want.NoError(t, err)
		if runErr != nil {
			t.Errorf("%v\n%s", runErr, output)
		}
	}
	m.Run()
}
