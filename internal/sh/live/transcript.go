package live

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/sh/proc"
)

// transcript is the end of what a program has shown, with the lines that were typed to it. Over ssh the
// terminal's modes do not tell a password from a command, so a line counts as seen only if it was echoed.
type transcript struct {
	tail  []byte
	shown int // bytes in all, of which tail is the last
	// line is being typed, and began when shown was lineStart.
	line      []byte
	lineStart int
	// entered holds the lines whose echo may be still to come, and unseen those that had none.
	entered     []enteredLine
	unseen      []string
	takesPastes bool
}

type enteredLine struct {
	text  string
	start int
	// isHidden is set if the terminal is known to have had its echo off.
	isHidden bool
}

const (
	longestTail = 32 << 10
	// mostUnseen bounds the bytes of unseen lines that are kept.
	mostUnseen = 1 << 20
)

func (t *transcript) add(output []byte) {
	t.shown += len(output)
	t.tail = append(t.tail, output[max(len(output)-longestTail, 0):]...)
	if len(output) > longestTail || len(t.tail) > 2*longestTail {
		t.tail = t.tail[:copy(t.tail, t.tail[len(t.tail)-longestTail:])]
	}
	if !bytes.Contains(output, []byte("\x1b[?2004")) {
		return
	}
	on := bytes.LastIndex(output, []byte(ansi.SetModeBracketedPaste))
	t.takesPastes = on > bytes.LastIndex(output, []byte(ansi.ResetModeBracketedPaste))
}

// since returns, as plain text, what has been shown from that offset on, or "" if that is no longer held.
func (t *transcript) since(offset int) string {
	if t.shown-offset > len(t.tail) {
		return ""
	}
	return proc.PlainText(t.tail[len(t.tail)-(t.shown-offset):])
}

func (t *transcript) typed(keys []byte, isHidden bool) {
	for _, key := range keys {
		if len(t.line) == 0 {
			t.lineStart = t.shown
		}
		switch key {
		case '\r', '\n', ansi.ETX, ansi.EOT:
			t.endLine(isHidden)
		case ansi.DEL, ansi.BS:
			_, size := utf8.DecodeLastRune(t.line)
			t.line = t.line[:len(t.line)-size]
		case ansi.NAK: // Ctrl-U
			t.line = nil
		default:
			t.line = append(t.line[:min(len(t.line), longestTail)], key)
		}
	}
}

func (t *transcript) endLine(isHidden bool) {
	const mostWaiting = 8
	text := strings.TrimSpace(proc.PlainText(t.line))
	t.line = nil
	echoedAlready := !isHidden && strings.HasSuffix(strings.TrimSpace(t.since(t.lineStart)), text)
	if text != "" && !echoedAlready {
		t.entered = append(t.entered, enteredLine{text, t.lineStart, isHidden})
	}
	if len(t.entered) > mostWaiting {
		t.settle(t.entered[0])
		t.entered = t.entered[1:]
	}
}

// settle takes a line as seen only if its echo is the first thing that followed it. Keys as short as a
// pager's are no secret, and striking them everywhere would wreck the text.
func (t *transcript) settle(line enteredLine) {
	const shortestSecret = 3
	isSeen := t.echoes(line) || len(line.text) < shortestSecret
	if (line.isHidden || !isSeen) && len(t.unseen)*len(line.text) < mostUnseen {
		t.unseen = append(t.unseen, line.text)
	}
}

// echoes is false if the line's text comes only on a later row, as when a program repeats a password.
func (t *transcript) echoes(line enteredLine) bool {
	held := t.shown - line.start
	if held > len(t.tail) {
		return false
	}
	row, _, _ := bytes.Cut(t.tail[len(t.tail)-held:], []byte("\n"))
	return strings.HasPrefix(strings.TrimSpace(proc.PlainText(row)), line.text)
}

func (t *transcript) clone() *transcript {
	copied := *t
	copied.tail = bytes.Clone(t.tail)
	copied.line = bytes.Clone(t.line)
	copied.entered = slices.Clone(t.entered)
	copied.unseen = slices.Clone(t.unseen)
	return &copied
}

func (t *transcript) isMidLine() bool { return len(t.line) > 0 }

// lastRow returns what draws the row that the cursor is on, without any question for the terminal.
func (t *transcript) lastRow() []byte {
	row := queries().ReplaceAll(t.tail[bytes.LastIndexByte(t.tail, '\n')+1:], nil)
	if t.takesPastes {
		row = append(row, ansi.SetModeBracketedPaste...)
	}
	return row
}

// text returns the last rows. mask comes first, so that no secret is cut into something unrecognisable.
func (t *transcript) text(mask func(string) string) string {
	const mostRows = 60
	t = t.clone()
	t.endLine(false)
	for _, line := range t.entered {
		t.settle(line)
	}
	slices.SortFunc(t.unseen, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, line := range t.unseen {
		pairs = append(pairs, line, proc.Struck)
	}
	rows := strings.Split(mask(strings.NewReplacer(pairs...).Replace(proc.PlainText(t.tail))), "\n")
	if t.shown > len(t.tail) { // the first may begin in the middle of a secret
		rows = rows[1:]
	}
	return strings.Join(rows[max(len(rows)-mostRows, 0):], "\n")
}
