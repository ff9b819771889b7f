// Package need finds what some tests need beyond Go itself. Without it a test is skipped, except in
// CI, where a missing prerequisite is a failure.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name)
	}
	return path
}

// Command needs a program that accepts args, which an older version of it would not.
func Command(t testing.TB, name string, args ...string) {
	t.Helper()
	if command := exec.Command(name, args...); command.Run() != nil {
		missing(t, command.String())
	}
}

// Shared returns the path of a file in the folder of reference material beside the checkout.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		missing(t, "../shared/"+name)
	}
	return path
}

// Root returns the checkout's folder.
func Root() string { return root }

// root is found before any test can change the working folder, which starts as the package's.
var root = func() string {
	folder, _ := os.Getwd()
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}()

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}
