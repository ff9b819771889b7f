package lineedit

import (
	"cmp"
	"strings"

	"nacre/internal/base/safetext"
	"nacre/internal/term/key"
)

// recall is the editor's place in the history.
type recall struct {
	back  int            // how many lines back, where 0 is the one being written
	left  map[int]buffer // each line as it was last seen, by how far back it is
	shown buffer         // as it was when it was recalled

	searching, failed bool
	toEdit            bool // Enter ends the search without accepting the line, as in vi
	query, lastQuery  string
}

func (r recall) untouched(now buffer) bool {
	return r.back > 0 && r.shown == now
}

// Search returns what is being looked for in the history, if anything is, and whether it was found.
func (e *Editor) Search() (query string, searching, found bool) {
	return e.recall.query, e.recall.searching, !e.recall.failed
}

func (e *Editor) browse(step int) {
	if back := e.recall.back - step; back >= 0 && back <= len(e.History) {
		e.goBack(back)
	}
}

func (e *Editor) goBack(back int) {
	if e.recall.left == nil {
		e.recall.left = map[int]buffer{}
	}
	e.recall.left[e.recall.back] = e.buffer
	e.checkpoint()
	left, seen := e.recall.left[back]
	e.buffer = left
	if !seen {
		e.insert(e.History[len(e.History)-back])
	}
	if e.vi.commanding {
		e.cursor = 0
	}
	e.recall.back = back
	e.recall.shown = e.buffer
}

func (e *Editor) beginSearch(toEdit bool) {
	e.recall.searching = true
	e.recall.toEdit = toEdit
	e.recall.query = ""
	e.recall.failed = false
}

// find shows the latest line that holds the query, among those at least that far back.
func (e *Editor) find(back int) {
	query := strings.ToLower(e.recall.query)
	again := back > e.recall.back && e.recall.back > 0
	for ; back <= len(e.History); back++ {
		line := e.History[len(e.History)-back]
		alreadyShown := again && line == e.text
		if !alreadyShown && strings.Contains(strings.ToLower(line), query) {
			e.goBack(back)
			e.recall.failed = false
			return
		}
	}
	e.recall.failed = true
}

// searchKey reports whether the search used the key up. Any other ends the search.
func (e *Editor) searchKey(pressed key.Key) bool {
	r := &e.recall
	switch {
	case pressed == key.CtrlR:
		r.query = cmp.Or(r.query, r.lastQuery)
		e.find(r.back + 1)
	case pressed == key.Backspace:
		r.query = r.query[:safetext.LastCharacter(r.query)]
		e.find(1)
	case pressed.Text() != "":
		r.query += safetext.Prose(strings.ReplaceAll(pressed.Text(), "\n", " ")).String()
		e.find(max(r.back, 1))
	case pressed == key.CtrlG || pressed == key.CtrlC:
		r.searching = false
		e.goBack(0)
	default:
		r.searching = false
		r.lastQuery = r.query
		return pressed == key.Escape || (pressed == key.Enter && r.toEdit)
	}
	return true
}
