package term

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"nacre/internal/problem"
)

// EditExternally opens text in the user's own editor, and returns what they saved.
func (t *Terminal) EditExternally(ctx context.Context, text string) (string, error) {
	folder, err := os.MkdirTemp("", "nacre-edit-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "text")
	if text != "" {
		text += "\n"
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return "", err
	}

	// By convention the variable is shell source, so that it can carry flags.
	editor := cmp.Or(t.streams.getenv("VISUAL"), t.streams.getenv("EDITOR"), "vi")
	command := exec.CommandContext(ctx, "sh", "-c", editor+` "$1"`, "sh", path)
	if runtime.GOOS == "windows" {
		command = exec.CommandContext(ctx, "notepad", path)
	}
	command.Stdin, command.Stdout, command.Stderr = t.in, t.file, t.file
	defer IgnoreInterrupts()() // in the editor, Ctrl-C is the editor's
	if err := command.Run(); err != nil {
		return "", cmp.Or(context.Cause(ctx), problem.WithHint(fmt.Errorf("the editor failed: %w", err), "set EDITOR to one that is installed"))
	}
	edited, err := os.ReadFile(path)
	return strings.TrimRight(strings.TrimLeft(strings.ReplaceAll(string(edited), "\r\n", "\n"), "\ufeff\n"), " \t\n"), err
}
