package live

import (
	"bytes"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/sh/proc"
)

// Inside is the user's call for help at the prompt of a program that the shell is running, such as ssh
// or a REPL. Until the next call of Next, the program's output is held back and the terminal is nacre's.
type Inside struct {
	// Command is the line that started the program.
	Command string
	// Environ is the program's environment, and so the shell's. It is nil where the system keeps that private.
	Environ []string

	screen     *transcript
	foreground int32
}

// Screen returns the end of what the program has shown, without anything that was typed unseen.
func (i *Inside) Screen(mask func(string) string) string { return i.screen.text(mask) }

// keyWatch finds the fix key among the keys that are typed to a program.
type keyWatch struct {
	key     []byte
	held    []byte // what may be its beginning
	inPaste bool
}

// keyPatience is how long the beginning of the fix key is kept from the program.
const keyPatience = time.Second

// mayFind reports whether keys are worth sifting.
func (w *keyWatch) mayFind(keys []byte) bool {
	return len(w.held) > 0 || (len(w.key) > 0 && bytes.IndexByte(keys, w.key[0]) >= 0)
}

// followPastes notes whether a paste is still open after keys.
func (w *keyWatch) followPastes(keys []byte) {
	start := bytes.LastIndex(keys, []byte(ansi.BracketedPasteStart))
	if end := bytes.LastIndex(keys, []byte(ansi.BracketedPasteEnd)); start != end {
		w.inPaste = start > end
	}
}

// sift returns the keys that go to the program, and whether the fix key follows them. Keys that come
// with it were typed before there was a question, and are dropped.
func (w *keyWatch) sift(keys []byte) (before []byte, found bool) {
	keys = append(w.held, keys...)
	w.held = nil
	for at := range keys {
		rest := keys[at:]
		w.followPastes(rest[:min(len(rest), len(ansi.BracketedPasteStart))])
		switch {
		case w.inPaste:
		case bytes.HasPrefix(rest, w.key):
			return keys[:at], true
		case bytes.HasPrefix(w.key, rest) && string(rest) != "\x1b": // Esc is a key of its own
			w.held = bytes.Clone(rest)
			return keys[:at], false
		}
	}
	return keys, false
}

// takesHelpKey reports whether the fix key is nacre's just now. At the shell's own prompt the hooks have it.
// An editor may have a use for it, a password may contain it, and another nacre answers it itself.
func (s *Session) takesHelpKey() bool {
	if !s.follower.isAtProgram() || proc.ModeOf(s.master) == proc.HiddenLines {
		return false
	}
	front := s.foreground()
	theirs, _ := front.Exe()
	ours, _ := os.Executable()
	return int(front.Pid) != s.command.Process.Pid && theirs != ours
}

// callForHelp ends the wait of Next with an Inside.
func (s *Session) callForHelp() {
	s.showing.Lock()
	inside := s.follower.inside()
	inside.foreground = s.foreground().Pid
	inside.Environ = environOf(s.foreground())
	s.turns <- Turn{Inside: inside}
}

func (s *Session) lendInside(inside *Inside) {
	s.keyboard.stop()
	s.lentInside = inside
	_, _ = s.terminal.Write([]byte(ansi.ResetStyle + "\r\n"))
	s.giveBack()
	s.giveBack = func() {}
}

// TypeInside types text at the program's prompt in place of what is there, once the dialogue has ended.
// It reports false, and types nothing, if some of text might run without the user's Enter, or if the
// program is no longer there.
func (s *Session) TypeInside(inside *Inside, text string) bool {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	needsPaste := strings.ContainsAny(text, "\n\t")
	isSafe := !strings.ContainsFunc(text, isControl) && (!needsPaste || inside.screen.takesPastes)
	if !isSafe || s.foreground().Pid != inside.foreground {
		return false
	}
	if needsPaste {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	if inside.screen.isMidLine() {
		text = "\x05\x15" + text // Ctrl-E and Ctrl-U, which empty the line in any line editor and without one
	}
	s.toType = []byte(text)
	return true
}

// returnInside draws the program's prompt again, and lets it go on.
func (s *Session) returnInside() {
	s.terminal.EndLine()
	_, _ = s.terminal.Write(s.lentInside.screen.lastRow())
	if len(s.toType) > 0 {
		s.keyboard.forward(s.toType)
	}
	s.lentInside = nil
	s.toType = nil
	s.connect()
	s.showing.Unlock()
}
