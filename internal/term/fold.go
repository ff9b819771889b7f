package term

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// folds holds the texts that the editor shows only by a label, since it cannot draw more than a
// screenful.
type folds []string

// fold returns text, or its label if it is too tall to add to line.
func (p *Prompt) fold(line, text string) string {
	const surelyShort = 80
	if len(text) < surelyShort && !strings.Contains(text, "\n") {
		return text
	}
	if _, height := p.terminal.Size(); p.rows(line+text) <= height*2/3 {
		return text
	}
	at := slices.Index(p.folds, text)
	if at < 0 {
		at, p.folds = len(p.folds), append(p.folds, text)
	}
	return p.folds.label(at)
}

func (f folds) label(at int) string {
	lines := strings.Count(strings.TrimSuffix(f[at], "\n"), "\n") + 1
	return fmt.Sprintf("[paste %d: %s, %d characters]", at+1, Plural(lines, "line"), utf8.RuneCountInString(f[at]))
}

// open returns line with each label replaced by its text.
func (f folds) open(line string) string {
	if !strings.Contains(line, "[paste ") {
		return line
	}
	var pairs []string
	for at, text := range f {
		pairs = append(pairs, f.label(at), text)
	}
	return strings.NewReplacer(pairs...).Replace(line)
}
