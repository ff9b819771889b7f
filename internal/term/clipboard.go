package term

import (
	"errors"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/problem"
)

// Copy puts text on the user's clipboard and says how it went. Over SSH, or with no clipboard
// program, it asks the terminal to do it, and a terminal never says whether it did.
func (t *Terminal) Copy(text string) error {
	remote := t.streams.getenv("SSH_TTY") != "" || t.streams.getenv("SSH_CONNECTION") != ""
	if !remote && copyLocally(text, t.streams.getenv) == nil {
		t.Paragraph(Dim.Text("Copied."))
		return nil
	}
	if !t.Capable() {
		return problem.WithHint(errors.New("there is no clipboard to copy to"), "install wl-clipboard, xclip or xsel")
	}
	t.control(ansi.SetSystemClipboard(text))
	t.Paragraph(Dim.Text("Copied, if your terminal lets programs set the clipboard (OSC 52)."))
	return nil
}
