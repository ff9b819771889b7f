package live

import (
	"errors"
	"os"
	"os/exec"

	"nacre/internal/term"
)

var errWindows = errors.New("the assisted shell needs a Unix terminal; on Windows, run it in WSL")

func launch(*exec.Cmd, *term.Terminal) (master, slave *os.File, err error) {
	return nil, nil, errWindows
}

func openPipe(string) (*os.File, error) { return nil, errWindows }

func resize(*os.File, *term.Terminal) {}

func hasEnded(int) bool { return false }

func hasJobEnded(int) bool { return true }

func ensurePrivate(string) error { return errWindows }

func foregroundOf(*os.File) int { return 0 }

// JoinShell does nothing, since Windows has no process groups to join.
func JoinShell(string) {}

func replaceWith(string, []string, []string) error { return errWindows }

func takeBack(*os.File) []byte { return nil }
