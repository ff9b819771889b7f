// Package key turns what a terminal sends into key presses.
package key

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Key is a key press: the text that it types, or else the sequence that is its usual name. A paste
// is one Key.
type Key string

// The keys that have names. Any other is written as its bytes, such as "\x01" or Alt + "b".
const (
	Alt       Key = "\x1b"
	Escape    Key = "\x1b"
	Enter     Key = "\r"
	NewLine   Key = "\x1b\r" // Alt-Enter, or Shift-Enter where the terminal tells that apart
	Tab       Key = "\t"
	Backspace Key = "\x7f"
	Delete    Key = "\x1b[3~"
	Up        Key = "\x1b[A"
	Down      Key = "\x1b[B"
	Right     Key = "\x1b[C"
	Left      Key = "\x1b[D"
	WordRight Key = "\x1b[1;5C"
	WordLeft  Key = "\x1b[1;5D"
	Home      Key = "\x1b[H"
	End       Key = "\x1b[F"
	PageUp    Key = "\x1b[5~"
	PageDown  Key = "\x1b[6~"

	CtrlA          Key = "\x01"
	CtrlB          Key = "\x02"
	CtrlC          Key = "\x03"
	CtrlD          Key = "\x04"
	CtrlE          Key = "\x05"
	CtrlF          Key = "\x06"
	CtrlG          Key = "\x07"
	CtrlK          Key = "\x0b"
	CtrlL          Key = "\x0c"
	CtrlN          Key = "\x0e"
	CtrlP          Key = "\x10"
	CtrlR          Key = "\x12"
	CtrlT          Key = "\x14"
	CtrlU          Key = "\x15"
	CtrlW          Key = "\x17"
	CtrlX          Key = "\x18"
	CtrlY          Key = "\x19"
	CtrlZ          Key = "\x1a"
	CtrlUnderscore Key = "\x1f"
)

const pasteStart, pasteEnd = ansi.BracketedPasteStart, ansi.BracketedPasteEnd

// Next returns the key that sent begins with, and its length. That is 0 if the key is not all there,
// which a lone Escape never is: only time tells it from the start of another key.
func Next(sent []byte) (Key, int) {
	length := 1
	switch {
	case bytes.HasPrefix(sent, []byte(pasteStart)):
		end := bytes.Index(sent, []byte(pasteEnd))
		if end < 0 && bytes.HasSuffix(sent, []byte(CtrlC)) { // the way out, if the end has been lost
			return CtrlC, len(sent)
		}
		if end < 0 {
			return "", 0
		}
		return Key(sent[:end]), end + len(pasteEnd)
	case bytes.HasPrefix(sent, []byte("\r\n")):
		return Enter, 2
	case bytes.HasPrefix(sent, []byte("\x1b\x1b")), bytes.HasPrefix(sent, []byte("\x1b\x03")):
	case bytes.HasPrefix(sent, []byte("\x1b[")), bytes.HasPrefix(sent, []byte("\x1bO")):
		length = 2
		if bytes.HasPrefix(sent, []byte("\x1b[[")) { // F1 to F5 on the Linux console
			length = 3
		}
		final := bytes.IndexFunc(sent[length:], func(c rune) bool { return c < ' ' || c >= '@' || sent[1] == 'O' })
		if final < 0 {
			return "", 0
		}
		length += final
		if sent[length] >= ' ' && sent[length] < utf8.RuneSelf {
			length++
		}
	default:
		character := bytes.TrimPrefix(sent, []byte(Alt))
		if !utf8.FullRune(character) {
			return "", 0
		}
		_, size := utf8.DecodeRune(character)
		length = len(sent) - len(character) + size
	}
	return usualName(Key(sent[:length])), length
}

func usualName(sent Key) Key {
	switch sent {
	case "\n", "\x1bOM":
		return Enter
	case "\x1b\n", "\x1b[13;2u", "\x1b[27;2;13~":
		return NewLine
	case "\b":
		return Backspace
	case "\x1b\b":
		return Alt + Backspace
	case "\x1b[3;5~":
		return Alt + "d"
	case "\x1b[1~", "\x1b[7~":
		return Home
	case "\x1b[4~", "\x1b[8~":
		return End
	case "\x1b[1;3C":
		return WordRight
	case "\x1b[1;3D":
		return WordLeft
	case "\x1bOA", "\x1bOB", "\x1bOC", "\x1bOD", "\x1bOH", "\x1bOF":
		return "\x1b[" + sent[2:]
	}
	return sent
}

// Pasted reports whether k is a paste.
func (k Key) Pasted() bool { return strings.HasPrefix(string(k), pasteStart) }

// Text returns what k types or pastes, which may be nothing.
func (k Key) Text() string {
	if k.Pasted() {
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(k[len(pasteStart):]))
	}
	if k == "" || k[0] < ' ' || k == Backspace {
		return ""
	}
	return strings.ToValidUTF8(string(k), "\ufffd") // a stray byte would match inside a character
}
