//go:build linux

package procfs

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/testkit/want"
)

func TestAChildIsFoundWhateverItsName(t *testing.T) {
	program := filepath.Join(t.TempDir(), "a) S 1 (b")
	want.NoError(t, os.Symlink("/bin/sh", program))
	child := exec.Command(program, "-c", "read line; exit 0")
	input, err := child.StdinPipe()
	want.NoError(t, err)
	want.NoError(t, child.Start())
	pid := child.Process.Pid

	want.Equal(t, slices.Contains(Processes(), pid), true)
	want.Equal(t, Parent(pid), os.Getpid())
	want.Equal(t, Status(pid, "PPid", 10), os.Getpid())
	want.Equal(t, Descends(pid, os.Getppid()), true)
	want.Equal(t, Descends(os.Getpid(), pid), false)

	want.NoError(t, input.Close())
	want.NoError(t, child.Wait())
	want.Equal(t, Parent(pid), -1)
}

func TestAUmaskIsReadAfresh(t *testing.T) {
	var umasks Umasks
	defer umasks.Close()
	defer unix.Umask(unix.Umask(0o027))
	want.Equal(t, umasks.Of(os.Getpid()), 0o027)
	unix.Umask(0o002)
	want.Equal(t, umasks.Of(os.Getpid()), 0o002)
	want.Equal(t, umasks.Of(math.MaxInt32), -1)
}

func TestALongFileIsReadWhole(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "long"), strings.Repeat("0123456789", 1000)
	want.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	want.Equal(t, Text(path), text)
}
