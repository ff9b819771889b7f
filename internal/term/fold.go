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

// open returns line with each label replaced by its text, even if the label has lost its end.
func (f folds) open(line string) string {
	if !strings.Contains(line, "[paste ") {
		return line
	}
	var pairs []string
	for at, text := range f {
		for label := f.label(at); strings.Contains(label, ":"); label = label[:len(label)-1] {
			pairs = append(pairs, label, text)
		}
	}
	return strings.NewReplacer(pairs...).Replace(line)
}

// endingLabel returns the length of the label that line ends with, or 0.
func (f folds) endingLabel(line string) int {
	for at := range f {
		if label := f.label(at); strings.HasSuffix(line, label) {
			return len(label)
		}
	}
	return 0
}
