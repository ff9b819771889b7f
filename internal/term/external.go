package term

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"nacre/internal/base/problem"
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

	words := editorCommand(runtime.GOOS, cmp.Or(t.streams.getenv("VISUAL"), t.streams.getenv("EDITOR")), path)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stdin = t.in
	command.Stdout, command.Stderr = t.file, t.file
	defer IgnoreInterrupts()() // in the editor, Ctrl-C is the editor's
	if err := command.Run(); err != nil {
		err = problem.WithHint(fmt.Errorf("the editor failed: %w", err), "set EDITOR to one that is installed")
		return "", cmp.Or(context.Cause(ctx), err)
	}
	edited, err := os.ReadFile(path)
	text = strings.ReplaceAll(string(edited), "\r\n", "\n")
	return strings.TrimRight(strings.TrimLeft(text, "\ufeff\n"), " \t\n"), err
}

// editorCommand takes editor as shell source, as is the convention, so that it can carry flags. Windows
// has no sh, so there it is a program, in quotes if it has spaces, and then its flags.
func editorCommand(system, editor, path string) []string {
	editor = strings.TrimSpace(editor)
	if system != "windows" {
		return []string{"sh", "-c", cmp.Or(editor, "vi") + ` "$1"`, "sh", path}
	}
	program, flags, _ := strings.Cut(cmp.Or(editor, "notepad"), " ")
	if quoted, isQuoted := strings.CutPrefix(editor, `"`); isQuoted {
		program, flags, _ = strings.Cut(quoted, `"`)
	}
	return slices.Concat([]string{program}, strings.Fields(flags), []string{path})
}
