package report

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
)

// Read is a place from which a command may print or copy something.
type Read struct {
	// Path is absolute, with its links followed. Where only a folder above the file is known, it is that
	// folder, and where the file could be anywhere it is "".
	Path string
	Kind ReadKind
}

// ReadKind says what a command takes from a place.
type ReadKind uint8

// The kinds.
const (
	Content       ReadKind = iota // of the file, or of those beneath the folder
	LinkedContent                 // Content, also of whatever the links beneath the folder lead to
	Names                         // and sizes and times, but no content
	Repository                    // whatever git shows when it runs in the folder
)

// Lists records that the command prints what is at each of words, or beneath it, without its content.
func (r *Report) Lists(words ...string) {
	for _, word := range words {
		for _, file := range r.Locate(word) {
			r.noteRead(file, Names)
		}
	}
}

// RunsGit records that git runs in the working folder.
func (r *Report) RunsGit() {
	for _, dir := range r.At().Dirs {
		r.noteRead(dir, Repository)
	}
}

func (r *Report) noteRead(file string, kind ReadKind) {
	if at := hole.Index(file, hole.All); at >= 0 && hole.Index(file, hole.AnyText) < 0 {
		file = file[:strings.LastIndexByte(file[:at], '/')+1]
		if kind == Content { // the files that fill the hole may be links
			kind = LinkedContent
		}
	}
	if !hole.Known(file) || !path.IsAbs(file) {
		r.found.Reads = append(r.found.Reads, Read{Kind: kind})
		return
	}
	for _, place := range r.resolved(effect{Access: Reading, path: file}) {
		r.found.Reads = append(r.found.Reads, Read{place, kind})
	}
}

// gatherReads completes the assessment's Reads.
func (r *Report) gatherReads() {
	kind := Content
	if r.FollowsLinks {
		kind = LinkedContent
	}
	for _, e := range r.effects {
		if e.Access == Reading {
			r.noteRead(e.path, kind)
		}
	}
	r.found.Reads = slices.Compact(r.found.Reads)
}
