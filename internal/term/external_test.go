package term

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestTheEditorOnWindows(t *testing.T) {
	for editor, wanted := range want.Cases(t, map[string][]string{
		"":                              {"notepad", "text"},
		"code --wait":                   {"code", "--wait", "text"},
		`"C:\Program Files\vim.exe" -f`: {`C:\Program Files\vim.exe`, "-f", "text"},
	}) {
		want.Equal(t, editorCommand("windows", editor, "text"), wanted)
	}
}
