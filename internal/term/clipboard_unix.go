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
	for _, program := range []struct {
		variable string // which is set on its desktop
		argv     []string
	}{
		{"HOME", []string{"pbcopy"}},
		{"WAYLAND_DISPLAY", []string{"wl-copy"}},
		{"DISPLAY", []string{"xclip", "-in", "-selection", "clipboard"}},
		{"DISPLAY", []string{"xsel", "--input", "--clipboard"}},
		{"TERMUX_VERSION", []string{"termux-clipboard-set"}},
	} {
		if getenv(program.variable) == "" {
			continue
		}
		command := exec.Command(program.argv[0], program.argv[1:]...)
		command.Stdin = strings.NewReader(text)
		if err := command.Run(); err == nil {
			return nil
		}
	}
	return errors.New("no clipboard program works")
}
