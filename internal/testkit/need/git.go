package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// GitWithTables returns a line of shell that makes git one which can keep refs in tables. That came in
// 2.45, so it may be further along the PATH than the system's.
func GitWithTables(t testing.TB) string {
	t.Helper()
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		git := filepath.Join(folder, "git")
		if exec.Command(git, "init", "--ref-format=reftable", t.TempDir()).Run() == nil {
			return "git() { '" + git + "' \"$@\"; }; "
		}
	}
	missing(t, "git 2.45 or later")
	return ""
}
