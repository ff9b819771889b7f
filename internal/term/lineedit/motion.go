package lineedit

import "strings"

// target is where one of vi's motions leads.
type target struct {
	at        int
	inclusive bool // an operator takes in the character there
}

// motion leads nowhere if it is unknown or finds nothing. whole is false if it needs another key.
func (e *Editor) motion(count int, motion string) (_ target, whole bool) {
	at := e.cursor
	big := strings.ContainsAny(motion[:1], "WBE")
	repeat := func(step func(int) int) int {
		for range count {
			at = step(at)
		}
		return at
	}
	switch motion {
	case "f", "F", "t", "T", "g":
		return target{at: at}, false
	case "h":
		at = max(repeat(e.before), e.lineStart(e.cursor))
	case "l", " ":
		at = min(repeat(e.after), e.lineEnd(e.cursor))
	case "0":
		at = e.lineStart(at)
	case "^":
		at = e.firstNonBlank()
	case "$":
		at = e.lineEnd(at)
	case "gg":
		at = 0
	case "G":
		at = len(e.text)
	case "w", "W":
		repeat(func(at int) int { return e.skip(e.skip(at, e.classAt(at, big)), isSpace) })
	case "b", "B":
		repeat(func(at int) int {
			at = e.skipBack(at, isSpace)
			return e.skipBack(at, e.classAt(e.before(at), big))
		})
	case "e", "E":
		return target{repeat(func(at int) int {
			at = e.skip(e.after(at), isSpace)
			return e.before(e.skip(at, e.classAt(at, big)))
		}), true}, true
	case ";":
		target := e.seek(count, e.vi.lastFind)
		if target.at == at { // t stops just short of what it found
			target = e.seek(count+1, e.vi.lastFind)
		}
		return target, true
	case ",":
		if find := e.vi.lastFind; find != "" {
			return e.seek(count, string(find[0]^' ')+find[1:]), true
		}
	default:
		if strings.ContainsAny(motion[:1], "fFtT") {
			e.vi.lastFind = motion
			return e.seek(count, motion), true
		}
	}
	return target{at: at}, true
}

// lines returns the whole lines that an operator covers with j, k, gg or G, or when it is doubled.
func (e *Editor) lines(count int, motion string) (from, to int) {
	above, below := 0, count-1
	switch motion {
	case "gg":
		return 0, e.lineEnd(e.cursor)
	case "G":
		return e.lineStart(e.cursor), len(e.text)
	case "j":
		below = count
	case "k":
		above, below = count, 0
	}
	from, to = e.lineStart(e.cursor), e.lineEnd(e.cursor)
	for range above {
		from = e.lineStart(max(from-1, 0))
	}
	for range below {
		to = e.lineEnd(e.after(to))
	}
	return from, to
}

func (e *Editor) firstNonBlank() int {
	return min(e.skip(e.lineStart(e.cursor), isSpace), e.lineEnd(e.cursor))
}

// classAt returns the test for characters of the same sort as the one at an offset: spaces, letters,
// or punctuation, where a big word has both of the last two.
func (e *Editor) classAt(at int, big bool) func(rune) bool {
	switch c := e.runeAt(at); {
	case isSpace(c):
		return isSpace
	case big:
		return not(isSpace)
	case isWord(c):
		return isWord
	}
	return func(c rune) bool { return !isSpace(c) && !isWord(c) }
}

// seek is f, F, t or T, with its character.
func (e *Editor) seek(count int, find string) target {
	if find == "" {
		return target{at: e.cursor}
	}
	at := e.cursor
	forward := find[0] == 'f' || find[0] == 't'
	for range count {
		from, index := e.lineStart(at), strings.LastIndex
		within := e.text[from:at]
		if forward {
			from, index = min(e.after(at), e.lineEnd(at)), strings.Index
			within = e.text[from:e.lineEnd(at)]
		}
		found := index(within, find[1:])
		if found < 0 {
			return target{at: e.cursor}
		}
		at = from + found
	}
	switch find[0] {
	case 't':
		at = e.before(at)
	case 'T':
		at = e.after(at)
	}
	return target{at, forward}
}

// object returns the word, the quotation or the bracketed text that the cursor is in, with what
// surrounds it if around is set.
func (e *Editor) object(around bool, kind string) (from, to int) {
	if strings.EqualFold(kind, "w") {
		class := e.classAt(e.cursor, kind == "W")
		from, to = e.skipBack(e.cursor, class), e.skip(e.cursor, class)
		if around {
			to = e.skip(to, func(c rune) bool { return c == ' ' })
		}
		return from, to
	}
	for _, pair := range []string{"()b", "[]", "{}B", "<>", `""`, "''", "``"} {
		if !strings.Contains(pair, kind) {
			continue
		}
		if from, to, found := e.enclosing(pair[0], pair[1]); found {
			if around {
				return from, to + 1
			}
			return from + 1, to
		}
	}
	return e.cursor, e.cursor
}

// enclosing returns the offsets of the innermost pair of marks around the cursor, or else of the next.
func (e *Editor) enclosing(open, end byte) (from, to int, found bool) {
	var opened []int
	for at, c := range []byte(e.text) {
		switch last := len(opened) - 1; {
		case c == end && last >= 0:
			if e.cursor <= at && (opened[last] <= e.cursor || last == 0) {
				return opened[last], at, true
			}
			opened = opened[:last]
		case c == open:
			opened = append(opened, at)
		}
	}
	return 0, 0, false
}
