// Package lineedit is a line editor without its terminal: keys go in, and text and a cursor come
// out. It has readline's usual keys, and vi's.
package lineedit

import (
	"slices"
	"strings"

	"nacre/internal/base/safetext"
	"nacre/internal/term/key"
)

// Action is what a key asks of the editor's caller.
type Action int

// The actions.
const (
	None Action = iota
	Accept
	Interrupt
	EndOfInput
	Complete
	OpenEditor
	ClearScreen
	Suspend
)

// Editor edits one text, which may have several lines.
type Editor struct {
	History []string
	Vi      bool
	// Continues lets a backslash typed before Enter start another line.
	Continues bool
	// Width is what the text is wrapped to, and so decides where Up and Down go.
	Width int

	buffer
	undone   []buffer
	killed   string
	previous key.Key
	recall   recall
	vi       vi
}

// Text returns what has been written, in which nothing is active on a terminal.
func (e *Editor) Text() string { return e.text }

// Cursor returns the cursor's offset in the text.
func (e *Editor) Cursor() int { return e.cursor }

// Reset starts afresh with text. What was killed can still be yanked.
func (e *Editor) Reset(text string) {
	e.buffer = buffer{}
	e.undone = nil
	e.previous = ""
	e.recall = recall{lastQuery: e.recall.lastQuery}
	e.vi = vi{}
	e.insert(text)
	e.checkpoint()
}

// Replace puts text in place of what is between two offsets, as one step to undo.
func (e *Editor) Replace(from, to int, text string) {
	e.checkpoint()
	e.cut(from, to)
	e.insert(text)
}

func (e *Editor) insert(text string) { e.buffer.insert(safetext.Prose(text).String()) }

func (e *Editor) checkpoint() {
	const mostSteps = 200
	e.undone = append(e.undone[max(len(e.undone)-mostSteps, 0):], e.buffer)
}

func (e *Editor) undo() {
	for len(e.undone) > 0 {
		last := len(e.undone) - 1
		changed := e.undone[last].text != e.text
		e.buffer, e.undone = e.undone[last], e.undone[:last]
		if changed {
			return
		}
	}
}

// erase removes the text between the cursor and an offset.
func (e *Editor) erase(to int) string {
	e.checkpoint()
	return e.cut(min(e.cursor, to), max(e.cursor, to))
}

// kill is erase for text that can be yanked back. Kills in a row are yanked together.
func (e *Editor) kill(to int) {
	switch e.previous {
	case key.CtrlK, key.CtrlU, key.CtrlW, key.Alt + "d", key.Alt + key.Backspace:
	default:
		e.killed = ""
	}
	if to < e.cursor {
		e.killed = e.erase(to) + e.killed
	} else {
		e.killed += e.erase(to)
	}
}

// Press acts on a key. One that means nothing here does nothing.
func (e *Editor) Press(pressed key.Key) Action {
	defer func() { e.previous = pressed }()
	if e.recall.searching {
		used := e.searchKey(pressed)
		if used {
			return None
		}
	}
	switch {
	case e.Vi:
		return e.viKey(pressed)
	case e.previous == key.Escape && slices.Contains([]key.Key{"b", "f", "d", "<", ">", key.Backspace}, pressed):
		pressed = key.Alt + pressed // for keyboards whose Alt types accents
	case e.previous == key.CtrlX && pressed == key.CtrlU:
		pressed = key.CtrlUnderscore
	}
	return e.edit(pressed)
}

// edit handles the keys that mean the same whatever the mode.
func (e *Editor) edit(pressed key.Key) Action {
	switch pressed {
	case key.Enter:
		return e.enter()
	case key.Tab:
		return Complete
	case key.CtrlC:
		return Interrupt
	case key.CtrlL:
		return ClearScreen
	case key.CtrlZ:
		return Suspend
	case key.CtrlD:
		if e.text == "" {
			return EndOfInput
		}
		e.erase(e.after(e.cursor))
	case key.CtrlE:
		if e.previous == key.CtrlX {
			return OpenEditor
		}
		e.cursor = e.lineEnd(e.cursor)
	default:
		e.move(pressed)
		e.change(pressed)
	}
	return None
}

func (e *Editor) enter() Action {
	if e.Continues && e.cursor == len(e.text) && strings.HasSuffix(e.text, `\`) && !e.previous.Pasted() {
		e.Replace(e.cursor-1, e.cursor, "\n")
		return None
	}
	return Accept
}

func (e *Editor) move(pressed key.Key) {
	switch pressed {
	case key.Left, key.CtrlB:
		e.cursor = e.before(e.cursor)
	case key.Right, key.CtrlF:
		e.cursor = e.after(e.cursor)
	case key.WordLeft, key.Alt + "b":
		e.cursor = e.wordBefore()
	case key.WordRight, key.Alt + "f":
		e.cursor = e.wordAfter()
	case key.Home, key.CtrlA:
		e.cursor = e.lineStart(e.cursor)
	case key.End:
		e.cursor = e.lineEnd(e.cursor)
	case key.PageUp, key.Alt + "<":
		e.cursor = 0
	case key.PageDown, key.Alt + ">":
		e.cursor = len(e.text)
	case key.Up, key.CtrlP:
		e.vertical(-1)
	case key.Down, key.CtrlN:
		e.vertical(1)
	case key.CtrlR:
		e.beginSearch(false)
	}
}

func (e *Editor) change(pressed key.Key) {
	switch pressed {
	case key.NewLine:
		e.Replace(e.cursor, e.cursor, "\n")
	case key.Backspace:
		e.erase(e.before(e.cursor))
	case key.Delete:
		e.erase(e.after(e.cursor))
	case key.CtrlK:
		e.kill(max(e.lineEnd(e.cursor), e.after(e.cursor)))
	case key.CtrlU:
		e.kill(min(e.lineStart(e.cursor), e.before(e.cursor)))
	case key.CtrlW:
		e.kill(e.skipBack(e.skipBack(e.cursor, isSpace), not(isSpace)))
	case key.Alt + key.Backspace:
		e.kill(e.wordBefore())
	case key.Alt + "d":
		e.kill(e.wordAfter())
	case key.CtrlY:
		e.Replace(e.cursor, e.cursor, e.killed)
	case key.CtrlT:
		end := e.after(e.cursor)
		middle := e.before(end)
		start := e.before(middle)
		e.Replace(start, end, e.text[middle:end]+e.text[start:middle])
	case key.CtrlUnderscore:
		e.undo()
	default:
		e.write(pressed)
	}
}

// write types text. A word is one step to undo, and in vi all of an insertion is.
func (e *Editor) write(pressed key.Key) {
	text := pressed.Text()
	if text == "" {
		return
	}
	if !e.Vi && (pressed.Pasted() || e.previous.Pasted() || strings.TrimSpace(e.previous.Text()) == "") {
		e.checkpoint()
	}
	e.insert(text)
}
