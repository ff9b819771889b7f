package proc

import (
	"io"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// inertWriter drops the control strings in a command's output, by which it could write the clipboard, set the
// title, or have the terminal type an answer. Colours and cursor movements pass.
type inertWriter struct {
	to io.Writer
	// lead is a byte that was held back because it may begin a control string, or 0.
	lead     byte
	inString bool
	kept     []byte
}

// c1Lead is the first byte of each C1 control in UTF-8.
const c1Lead = 0xc2

func (w *inertWriter) Write(data []byte) (int, error) {
	w.kept = w.kept[:0]
	for _, b := range data {
		w.take(b)
	}
	_, err := w.to.Write(w.kept)
	return len(data), err
}

func (w *inertWriter) take(b byte) {
	lead := w.lead
	w.lead = 0
	control := b // as C1 would have it
	if lead == ansi.ESC {
		control = b + ansi.ST - '\\'
	}
	switch {
	case lead == ansi.ESC && (b < ' ' || b >= ansi.DEL) && b != ansi.ESC:
		// A terminal passes over such a byte and goes on with the sequence, so the two could hide a string.
	case lead != 0 && beginsString(control):
		w.inString = true
		return
	case lead != 0 && control == ansi.ST:
		w.inString = false
		return
	case lead != 0 && !w.inString && b != ansi.ESC && b != c1Lead:
		w.kept = append(w.kept, lead)
	}
	switch {
	case b == ansi.ESC || b == c1Lead:
		w.lead = b
	case w.inString && b == ansi.BEL:
		w.inString = false
	case !w.inString || b == '\n': // a string that is never ended must not hide all that follows
		w.inString = false
		w.kept = append(w.kept, b)
	}
}

func beginsString(control byte) bool {
	return slices.Contains([]byte{ansi.OSC, ansi.DCS, ansi.APC, ansi.PM, ansi.SOS}, control)
}
