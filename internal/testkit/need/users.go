//go:build linux

package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"nacre/internal/testkit/want"
)

// Nobody is the user and the group that a test takes to be an ordinary user.
const Nobody = 65534

// isRerun is set for the tests that RerunAsOrdinaryUser starts.
const isRerun = "NACRE_TEST_IS_RERUN"

// Superuser needs the tests to be running as root.
func Superuser(t testing.TB) {
	t.Helper()
	if os.Getenv(isRerun) != "" {
		t.Skip("done by the run as root")
	}
	if os.Geteuid() != 0 {
		missing(t, "root")
	}
}

// RerunAsOrdinaryUser needs root, and runs all of the package's tests again without it.
func RerunAsOrdinaryUser(t *testing.T) {
	Superuser(t)
	t.Parallel()
	folder := t.TempDir()
	program, err := os.ReadFile("/proc/self/exe")
	want.NoError(t, err)
	want.NoError(t, os.Chmod(filepath.Dir(folder), 0o755))
	want.NoError(t, os.Chown(folder, Nobody, Nobody))
	command := exec.Command(filepath.Join(folder, "test"))
	syscall.ForkLock.RLock() // a process that another test forked meanwhile would keep the copy from being run
	err = os.WriteFile(command.Path, program, 0o755)
	syscall.ForkLock.RUnlock()
	want.NoError(t, err)
	command.Dir = folder
	command.Env = append(os.Environ(), isRerun+"=1", "TMPDIR="+folder, "GORACE=atexit_sleep_ms=0")
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: Nobody, Gid: Nobody}}
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
