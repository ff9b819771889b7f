package script

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/base/lazy"
)

var (
	angled      = lazy.Regexp(`<[A-Za-z](?:[\w ./-]*\w)?>`)
	named       = lazy.Regexp(`/?\bpath/to\b[\w./-]*|\b(?i:your[_-])[\w.-]+`)
	aboutMarkup = lazy.Regexp(`</|(?i:xml|html|svg|plist)`)
	// spokenBlank tells a quoted blank from an HTML tag.
	spokenBlank = lazy.Regexp(`^<(?:(?i:your\b|your_).*|` +
		`(?i:.*(?:name|message|pattern|file|dir|directory|url|token|password|[_ -]id|[_ -]path))|[A-Z]+_[A-Z_]+)>$`)
)

// Blank is a stand-in that a command leaves for the user to fill in, such as <source> or /path/to/dir.
type Blank struct {
	Text string
	// Redirects is set if the shell would take its brackets as redirections, and so empty a file.
	Redirects bool
}

// Blanks returns the blanks in source. One that is harmless and occurs in given, the user's own
// words, is meant literally.
func (s *Shell) Blanks(source, given string) []Blank {
	blanks := s.angledBlanks(source)
	for _, text := range named().FindAllString(source, -1) {
		_, err := os.Lstat(text)
		if err != nil && !slices.ContainsFunc(blanks, func(b Blank) bool { return strings.Contains(b.Text, text) }) {
			blanks = append(blanks, Blank{Text: text})
		}
	}
	return slices.DeleteFunc(blanks, func(b Blank) bool { return !b.Redirects && strings.Contains(given, b.Text) })
}

// angledBlanks tells <name> as a blank from markup in a string, a comment or a here-document, and
// from a pair of redirections. It writes each as a plain word of the same length, and sees where
// in the tree that lands.
func (s *Shell) angledBlanks(source string) []Blank {
	matches := angled().FindAllStringIndex(source, -1)
	if len(matches) == 0 {
		return nil
	}
	plain := angled().ReplaceAllStringFunc(source, func(match string) string { return strings.Repeat("x", len(match)) })
	tree, err := s.parse(plain)

	var blanks []Blank
	for _, match := range matches {
		start, end := match[0], match[1]
		blank := source[start:end]
		intended := end < len(source) && start > 0 && source[start-1] == ' ' && isWordByte(source[end]) // sort <in>out
		where := placeAt(tree, start)
		if err != nil {
			where = quoted // with no tree to go by, take the stricter test
		}
		switch where {
		case bare:
			if !intended {
				blanks = append(blanks, Blank{Text: blank, Redirects: true})
			}
		case quoted:
			if spokenBlank().MatchString(blank) && !aboutMarkup().MatchString(source) {
				blanks = append(blanks, Blank{Text: blank})
			}
		}
	}
	return slices.Compact(blanks)
}

type place int

const (
	elsewhere place = iota // a comment or a here-document
	bare
	quoted
)

func placeAt(tree *syntax.File, offset int) (found place) {
	holds := func(node syntax.Node) bool {
		return int(node.Pos().Offset()) <= offset && offset < int(node.End().Offset())
	}
	for node := range syntax.Preorder(tree) {
		switch node := node.(type) {
		case *syntax.Redirect:
			if node.Hdoc != nil && len(node.Hdoc.Parts) > 0 && holds(node.Hdoc) {
				return elsewhere
			}
		case *syntax.SglQuoted, *syntax.DblQuoted:
			if holds(node) {
				return quoted
			}
		case *syntax.Lit:
			if holds(node) {
				found = bare
			}
		}
	}
	return found
}

func isWordByte(b byte) bool {
	return b == '_' || (b >= '0' && b <= '9') || (b|0x20 >= 'a' && b|0x20 <= 'z')
}
