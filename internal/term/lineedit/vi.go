package lineedit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nacre/internal/term/key"
)

// vi is the state of vi mode.
type vi struct {
	commanding bool
	typed      string // the command so far
	lastFind   string // such as "f,"
	wholeLines bool   // the killed text is whole lines

	replacing bool // what is typed takes the place of what is there
	last      change
}

// change is what the command "." repeats.
type change struct {
	count    int
	command  string
	inserted []key.Key
}

// Commanding reports whether the editor is in vi's command mode.
func (e *Editor) Commanding() bool { return e.vi.commanding }

func (e *Editor) viKey(pressed key.Key) Action {
	// A key soon after Escape arrives as one with Alt, and so does Escape and O with the key after.
	rest, withAlt := strings.CutPrefix(string(pressed), string(key.Alt))
	isOneKey := rest == "" || rest[0] == '[' || pressed == key.NewLine
	if withAlt && !isOneKey {
		action := e.viKey(key.Escape)
		for _, c := range rest {
			action = e.viKey(key.Key(c))
		}
		return action
	}
	v := &e.vi
	if v.commanding {
		action := e.commandKey(pressed)
		if v.commanding && e.cursor == e.lineEnd(e.cursor) && e.cursor > e.lineStart(e.cursor) {
			e.cursor = e.before(e.cursor) // it is on a character, not between two
		}
		return action
	}
	if pressed == key.Escape {
		v.commanding, v.replacing = true, false
		e.cursor = max(e.before(e.cursor), e.lineStart(e.cursor))
		return None
	}
	if pressed.Text() != "" || slices.Contains([]key.Key{key.Backspace, key.NewLine, key.CtrlW}, pressed) {
		v.last.inserted = append(v.last.inserted, pressed)
	}
	if v.replacing && pressed.Text() != "" {
		e.cut(e.cursor, min(e.after(e.cursor), e.lineEnd(e.cursor)))
	}
	return e.edit(pressed)
}

func (e *Editor) commandKey(pressed key.Key) Action {
	v := &e.vi
	typed := pressed.Text()
	switch {
	case pressed == key.Backspace:
		typed = "h"
	case pressed == key.Enter && v.typed == "r":
		typed = "\n"
	case typed == "" || pressed.Pasted():
		v.typed = ""
		return e.edit(pressed)
	}
	typed = v.typed + typed
	v.typed = ""
	count, command := cutCount(typed)
	switch {
	case command == "v":
		return OpenEditor
	case typed == ".":
		e.repeat(v.last.count)
	case command == ".":
		e.repeat(count)
	default:
		whole := e.commandToRepeat(count, command)
		if !whole {
			v.typed = typed
		}
	}
	return None
}

// commandToRepeat runs a command, and keeps it for "." if it changed the text or began an insertion.
func (e *Editor) commandToRepeat(count int, command string) (whole bool) {
	before := e.text
	whole = e.command(count, command)
	if whole && (!e.vi.commanding || e.text != before) && !strings.ContainsAny(command[:1], "ujkn") {
		e.vi.last = change{count: count, command: command}
	}
	return whole
}

// repeat types what was inserted only if the command leads to an insertion this time too.
func (e *Editor) repeat(count int) {
	last := e.vi.last
	e.command(count, last.command)
	if !e.vi.commanding {
		for _, pressed := range last.inserted {
			e.viKey(pressed)
		}
		e.viKey(key.Escape)
	}
	e.vi.last = last
}

func cutCount(typed string) (count int, rest string) {
	const most = 1000
	rest = strings.TrimLeft(typed, "0123456789")
	if rest == typed || typed[0] == '0' {
		return 1, typed
	}
	count, _ = strconv.Atoi(typed[:len(typed)-len(rest)]) // too large gives the largest
	return min(count, most), rest
}

// command runs a vi command, and reports whether it was all there. One that means nothing is dropped.
func (e *Editor) command(count int, command string) (whole bool) {
	abbreviations := map[string]string{"x": "dl", "X": "dh", "D": "d$", "C": "c$", "s": "cl", "S": "cc", "Y": "yy"}
	if long, short := abbreviations[command]; short {
		command = long
	}
	if command == "" || command == "r" {
		return false
	}
	switch command[0] {
	case 'd', 'c', 'y':
		return e.operate(command[0], count, command[1:])
	case 'i', 'a', 'I', 'A', 'o', 'O', 'R':
		e.beginInsertion(command[0])
	case 'r', '~':
		e.overwrite(count, command[1:])
	case 'p', 'P':
		e.put(count, command == "p")
	case 'u':
		e.undo()
	case 'k':
		for range count {
			e.vertical(-1)
		}
	case 'j':
		for range count {
			e.vertical(1)
		}
	case '/', '?':
		e.beginSearch(true)
	case 'n':
		e.find(e.recall.back + 1)
	default:
		target, whole := e.motion(count, command)
		e.cursor = target.at
		return whole
	}
	return true
}

func (e *Editor) beginInsertion(how byte) {
	e.checkpoint()
	e.vi.commanding, e.vi.replacing = false, how == 'R'
	switch how {
	case 'a':
		e.cursor = min(e.after(e.cursor), e.lineEnd(e.cursor))
	case 'I':
		e.cursor = e.firstNonBlank()
	case 'A':
		e.cursor = e.lineEnd(e.cursor)
	case 'o':
		e.cursor = e.lineEnd(e.cursor)
		e.insert("\n")
	case 'O':
		e.cursor = e.lineStart(e.cursor)
		e.insert("\n")
		e.cursor--
	}
}

// overwrite replaces characters by with, or swaps their case if that is empty.
func (e *Editor) overwrite(count int, with string) {
	target, _ := e.motion(count, "l")
	replaced := strings.Map(func(c rune) rune {
		switch {
		case with != "":
			return []rune(with)[0]
		case unicode.IsUpper(c):
			return unicode.ToLower(c)
		}
		return unicode.ToUpper(c)
	}, e.text[e.cursor:target.at])
	e.Replace(e.cursor, target.at, replaced)
	if with != "" && replaced != "" {
		e.cursor = e.before(e.cursor)
	}
}

func (e *Editor) put(count int, after bool) {
	const mostRepeated = 1 << 20 // bytes
	count = max(min(count, mostRepeated/(len(e.killed)+1)), 1)
	text, at := strings.Repeat(e.killed, count), e.cursor
	switch {
	case e.vi.wholeLines && after:
		text, at = strings.Repeat("\n"+e.killed, count), e.lineEnd(at)
	case e.vi.wholeLines:
		text, at = strings.Repeat(e.killed+"\n", count), e.lineStart(at)
	case after:
		at = min(e.after(at), e.lineEnd(at))
	}
	e.Replace(at, at, text)
	e.cursor = max(e.before(e.cursor), at)
}

// operate deletes, changes or yanks what rest covers.
func (e *Editor) operate(operator byte, count int, rest string) (whole bool) {
	more, rest := cutCount(rest)
	count *= more
	from, to := e.cursor, e.cursor
	wholeLines := slices.Contains([]string{string(operator), "j", "k", "gg", "G"}, rest)
	switch {
	case rest == "" || rest == "i" || rest == "a":
		return false
	case wholeLines:
		from, to = e.lines(count, rest)
	case rest[0] == 'i' || rest[0] == 'a':
		from, to = e.object(rest[0] == 'a', rest[1:])
	default:
		target, whole := e.motion(count, rest)
		if !whole {
			return false
		}
		from, to = min(from, target.at), max(to, target.at)
		if target.inclusive {
			to = e.after(to)
		}
		if strings.EqualFold(rest, "w") && count == 1 {
			to = min(to, e.lineEnd(from))
		}
		if operator == 'c' && strings.EqualFold(rest, "w") && !isSpace(e.runeAt(from)) {
			to = e.skipBack(to, isSpace) // cw spares the space after the word
		}
	}
	if from == to && !wholeLines && (operator != 'c' || !strings.ContainsAny(rest[:1], "il$w")) {
		return true
	}
	e.killed = e.text[from:to]
	e.vi.wholeLines = wholeLines
	switch {
	case operator == 'y':
		e.cursor = from
		return true
	case operator == 'd' && wholeLines && to < len(e.text):
		to++
	case operator == 'd' && wholeLines:
		from = max(from-1, 0)
	}
	e.Replace(from, to, "")
	e.vi.commanding = operator == 'd'
	return true
}
