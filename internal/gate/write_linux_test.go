package gate

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestAnEditOfAnotherUsersWritableFileKeepsItsOwner(t *testing.T) {
	need.Superuser(t)
	const nobody = need.Nobody
	folder := t.TempDir()
	path := filepath.Join(folder, "shared")
	want.NoError(t, os.WriteFile(path, []byte("the old text"), 0o600))
	for name, mode := range map[string]os.FileMode{filepath.Dir(folder): 0o755, folder: 0o777, path: 0o666} {
		want.NoError(t, os.Chmod(name, mode))
	}
	runtime.LockOSThread() // the ID is this thread's alone
	defer runtime.UnlockOSThread()
	want.NoError(t, unix.Setfsuid(nobody))
	defer func() { want.NoError(t, unix.Setfsuid(0)) }()

	write, err := readForEdit(path)
	want.NoError(t, err)
	write.after = "new"
	want.NoError(t, write.apply())
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(folder)
	var status unix.Stat_t
	want.NoError(t, unix.Stat(path, &status))
	want.Equal(t, [3]any{string(content), len(entries), status.Uid}, [3]any{"new", 1, uint32(0)})
}
