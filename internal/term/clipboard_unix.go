//go:build unix

package term

import (
	"errors"
	"os/exec"
	"strings"
)

// copyLocally tries each clipboard program whose desktop is there. The library for this searches
// the PATH whenever nacre starts, which in WSL takes longer than all the rest.
func copyLocally(text string, getenv func(string) string) error {
	for _, row := range [][]string{
		{"HOME", "pbcopy"}, {"WAYLAND_DISPLAY", "wl-copy"}, {"DISPLAY", "xclip", "-in", "-selection", "clipboard"},
		{"DISPLAY", "xsel", "--input", "--clipboard"}, {"TERMUX_VERSION", "termux-clipboard-set"},
	} {
		if getenv(row[0]) == "" {
			continue
		}
		command := exec.Command(row[1], row[2:]...)
		if command.Stdin = strings.NewReader(text); command.Run() == nil {
			return nil
		}
	}
	return errors.New("no clipboard program works")
}
