package proc

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"
)

// switches are the terminal modes that a program turns on and is meant to turn off again.
var switches = [...]struct{ on, off string }{
	fullScreen: {ansi.SetModeAltScreenSaveCursor, ansi.ResetModeAltScreenSaveCursor},
	{ansi.HideCursor, ansi.ShowCursor},
	{ansi.SetModeBracketedPaste, ansi.ResetModeBracketedPaste},
	{ansi.SetModeCursorKeys, ansi.ResetModeCursorKeys},
	{ansi.SetModeMouseNormal, ansi.ResetModeMouseNormal},
	{ansi.SetModeMouseButtonEvent, ansi.ResetModeMouseButtonEvent},
	{ansi.SetModeMouseAnyEvent, ansi.ResetModeMouseAnyEvent},
}

const fullScreen = 0

// screenModes follows the switches in a command's output, since one that is killed leaves them on.
type screenModes struct {
	changed        [len(switches)]bool
	everFullScreen bool
}

func (s *screenModes) observe(output []byte) {
	if !bytes.Contains(output, []byte("\x1b[?")) {
		return
	}
	for i, mode := range switches {
		if on, off := bytes.LastIndex(output, []byte(mode.on)), bytes.LastIndex(output, []byte(mode.off)); on != off {
			s.changed[i] = on > off
			s.everFullScreen = s.everFullScreen || i == fullScreen
		}
	}
}

// repairs returns the sequences that turn off what is still on.
func (s *screenModes) repairs() (sequences string) {
	for i, mode := range switches {
		if s.changed[i] {
			sequences += mode.off
		}
	}
	return sequences
}
