package checkpoint

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nacre/internal/gate/change"
)

// overlap is another command, or an undo, that ran during some of a command's time. A comparison cannot
// see who made a change, so each of the two records has the other's changes too.
type overlap struct {
	*header
	// differences is nil while it is still running.
	differences differences
	reach       *reach
	words       string
}

// author is who made a change that two commands were both there for.
type author uint8

const (
	thisCommand author = iota
	otherCommand
	eitherCommand
)

func (h *header) ended() time.Time {
	if h.State != finished {
		return time.Now()
	}
	return h.Time
}

func (h *header) overlaps(other *header) bool {
	// A killed command's time has no known end, and one from version 1 no known start.
	isTimed := func(h *header) bool { return !h.Started.IsZero() && !h.Late && (h.State != running || h.live) }
	if h == other || !isTimed(h) || !isTimed(other) {
		return false
	}
	return h.Started.Before(other.ended()) && other.Started.Before(h.ended())
}

func (s Store) overlapsOf(h *header, past history) (overlaps []overlap) {
	for _, other := range past {
		if !h.overlaps(other) {
			continue
		}
		o := overlap{header: other, words: wordsOf(other)}
		if other.State == running {
			o.reach = s.reachOf(other)
		} else {
			o.differences, _ = s.readDifferences(other) // one that cannot be read claims nothing
		}
		overlaps = append(overlaps, o)
	}
	return overlaps
}

// wordsOf returns the text of a command, with that of the short scripts that it names.
func wordsOf(h *header) string {
	const longestScript = 64 << 10
	words := string(h.Command)
	for _, word := range strings.Fields(words) {
		path := strings.Trim(word, `'";&|()`)
		if !filepath.IsAbs(path) {
			path = filepath.Join(string(h.Dir), path)
		}
		if n, _ := lstat(path); n.kind != regular || n.size > longestScript {
			continue
		}
		if script, err := openFile(path); err == nil {
			text, _ := io.ReadAll(script) // part of it is better than none
			_ = script.Close()
			words += "\n" + string(text)
		}
	}
	return words
}

// mentions reports whether words have the last element of path as a name of its own.
func mentions(words, path string) bool {
	isSeparator := func(r rune) bool { return r <= ' ' || strings.ContainsRune("'\"`;&|()<>[]{},=/\\:", r) }
	name := filepath.Base(path)
	if strings.ContainsFunc(name, isSeparator) {
		return strings.Contains(words, name)
	}
	return slices.Contains(strings.FieldsFunc(words, isSeparator), name)
}

// authorOf weighs the evidence on who made d, the strongest first. words are those of h.
func (s Store) authorOf(d *difference, h *header, words string, o overlap) author {
	theirs := o.differences.at(d.path)
	var namedByThem bool
	if o.State == running {
		_, namedByThem = o.reach.targeted(d.path)
		changedBefore := d.after.kind != absent && d.after.ctime < o.Started.UnixNano()
		if changedBefore || (!namedByThem && !change.Within(d.path, o.reach.Watch...)) {
			return thisCommand
		}
	} else {
		if theirs == nil || theirs.implied || theirs.witness {
			return thisCommand
		}
		namedByThem = !theirs.incidental
		if !sameState(theirs.before, d.before) || !sameState(theirs.after, d.after) {
			// It changed more than once. Only a command that saw it all has the other's change in its record.
			if h.Started.After(o.Started) && h.Time.Before(o.Time) {
				return thisCommand
			}
			return eitherCommand
		}
	}
	const muchLonger = 10
	length, theirLength := h.ended().Sub(h.Started), o.ended().Sub(o.Started)
	for _, evidence := range [][2]bool{
		{!d.incidental, namedByThem},
		{mentions(words, d.path), mentions(o.words, d.path)},
		// A change in a short command's time is very likely its own, if the other is far longer.
		{muchLonger*length <= theirLength, muchLonger*theirLength <= length},
	} {
		switch ours, theirs := evidence[0], evidence[1]; {
		case ours && !theirs:
			return thisCommand
		case theirs && !ours:
			return otherCommand
		}
	}
	return eitherCommand
}

// leaveOthersChanges omits the tasks that would undo another command, and makes a conflict of those that might.
func (p *planner) leaveOthersChanges(past history) {
	overlaps := p.store.overlapsOf(p.header, past)
	if len(overlaps) == 0 || p.header.Journalled {
		return
	}
	words := wordsOf(p.header)
	for _, t := range p.tasks {
		for _, o := range overlaps {
			switch p.store.authorOf(t.difference, p.header, words, o) {
			case otherCommand:
				t.omit()
				if !slices.Contains(p.others, o.id) {
					p.others = append(p.others, o.id)
				}
			case eitherCommand:
				reason := "the command " + o.id + " ran at the same time, and may have made this change"
				t.Conflict = cmp.Or(t.Conflict, reason)
			}
		}
	}
}
