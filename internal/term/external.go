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

	if err := t.streams.EditFile(ctx, path); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(path)
	text = strings.ReplaceAll(string(edited), "\r\n", "\n")
	return strings.TrimRight(strings.TrimLeft(text, "\ufeff\n"), " \t\n"), err
}

// EditFile runs the user's own editor on path, on the terminal if there is one.
func (s *Streams) EditFile(ctx context.Context, path string) error {
	words := editorCommand(runtime.GOOS, cmp.Or(s.getenv("VISUAL"), s.getenv("EDITOR")), path)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	if terminal := s.Terminal(); terminal != nil {
		command.Stdin = terminal.in
		command.Stdout, command.Stderr = terminal.file, terminal.file
	}
	defer IgnoreInterrupts()() // in the editor, Ctrl-C is the editor's
	if err := command.Run(); err != nil {
		err = problem.WithHint(fmt.Errorf("the editor failed: %w", err), "set EDITOR to one that is installed")
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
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
