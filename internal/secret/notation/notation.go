// Package notation writes a value so that it keeps its meaning where it stands: in a YAML scalar, a
// shell word, a URL inside a JSON string, and so on. It goes by the text before the value and the
// rest of its line, so it works on an answer that is still arriving. Where it cannot be sure of a
// spelling, it gives none.
package notation

import (
	"slices"
	"strings"

	"nacre/internal/base/lazy"
)

// longestLookBack bounds the search for a fence, a shebang or other signs of a language.
const longestLookBack = 32 << 10

// Spot is a position in a text, with what is known of how it will be read.
type Spot struct {
	layers []layer // the outermost first
	// lead is the line up to the spot without its indentation, and next is the byte after it, if any.
	lead, next string
	inShell    bool
	// inQuotes is set if a pair of quotes holds the value and nothing else.
	inQuotes bool
	// isVariable is set after $ or ${, where any value would be taken for a name.
	isVariable bool
}

// At returns the spot of text[start:end]. text is Markdown or a bare file, and must reach the end of that line.
func At(text string, start, end int) Spot {
	label, around := blockAround(surroundingsOf(text, start, end))
	layers := layersIn(languageLabelled(label), around)
	return Spot{
		layers:     layers,
		lead:       strings.TrimSpace(around.lead()),
		next:       around.after[:min(1, len(around.after))],
		inShell:    len(layers) > 0 && layers[0].isShell,
		inQuotes:   isQuoted(text, start, end),
		isVariable: isVariable(text, start),
	}
}

// InCommand returns the spot of command[start:end] as the program sees it, once the shell has taken
// its own quoting off. The caller must add that quoting.
func InCommand(command string, start, end int) Spot {
	layers := shellLayers(surroundingsOf(command, start, end))
	return Spot{
		layers:     layers[1:],
		inShell:    true,
		inQuotes:   isQuoted(command, start, end),
		isVariable: isVariable(command, start),
	}
}

var (
	stringOpening   = lazy.Regexp(`^[\s=:,(\[{]["']$`)
	variableOpening = lazy.Regexp(`(\$\{|(^|[\s=:"'])\$)$`)
)

func isQuoted(text string, start, end int) bool {
	opening := text[max(start-2, 0):start]
	return stringOpening().MatchString(opening) && strings.HasPrefix(text[end:], opening[1:])
}

func isVariable(text string, start int) bool {
	return variableOpening().MatchString(text[max(start-2, 0):start])
}

// Spelling is how to write a value at a spot.
type Spelling struct {
	Text string
	// ReplacesQuotes is set if Text also takes the place of the quotes on either side of the spot.
	ReplacesQuotes bool
}

// Spell returns the spelling at s of a value that was written as found at each of origins. With no
// origin, found is the value itself. possible is false if no spelling is sure to be read back as the value.
func (s Spot) Spell(found string, origins []Spot) (spelling Spelling, possible bool) {
	if slices.ContainsFunc(origins, s.repeats) {
		return Spelling{Text: found}, true
	}
	if s.isVariable {
		return Spelling{}, false
	}
	var from []layer
	if len(origins) > 0 {
		from = origins[0].layers
	}
	// Inner layers that the two have in common stay as they were written, if the outer ones allow it.
	shared := sharedInnerLayers(from, s.layers)
	if text, ok := write(read(found, from[:len(from)-shared]), s.layers[:len(s.layers)-shared]); ok {
		return Spelling{Text: text}, true
	}
	value := read(found, from)
	if text, ok := write(value, s.layers); ok {
		return Spelling{Text: text}, true
	}
	return s.requote(value)
}

// repeats reports whether s is on the same line as origin, to be read in the same way. A line of a
// .env file is not, once it is in a script.
func (s Spot) repeats(origin Spot) bool {
	sameLine := s.lead != "" && s.lead == origin.lead && s.next == origin.next
	return sameLine && (origin.inShell || !s.inShell)
}

// requote spells value in other quotes than those that s is in.
func (s Spot) requote(value string) (Spelling, bool) {
	if !s.inQuotes || len(s.layers) == 0 {
		return Spelling{}, false
	}
	outer, innermost := s.layers[:len(s.layers)-1], s.layers[len(s.layers)-1]
	if innermost.requote == nil {
		return Spelling{}, false
	}
	text, ok := write(value, append(slices.Clip(outer), layer{write: innermost.requote}))
	return Spelling{Text: text, ReplacesQuotes: true}, ok
}

func sharedInnerLayers(a, b []layer) (count int) {
	for count < min(len(a), len(b)) && a[len(a)-1-count].name == b[len(b)-1-count].name {
		count++
	}
	return count
}

// read takes the escapes of layers off text.
func read(text string, layers []layer) string {
	for _, l := range layers {
		if l.read != nil {
			text = l.read(text)
		}
	}
	return text
}

// write puts the escapes of layers on text.
func write(text string, layers []layer) (written string, possible bool) {
	for _, l := range slices.Backward(layers) {
		text, possible = l.write(text)
		if !possible {
			return "", false
		}
	}
	return text, true
}

// surroundings is the text around a value in one document, which may be embedded in another.
type surroundings struct {
	before string
	after  string // as far as the end of the line
	depth  int    // how many documents are around this one
}

// deepestNesting is where reading stops, and only a plain value is written.
const deepestNesting = 6

// embedding returns the surroundings in a document that this one holds.
func (s surroundings) embedding(before, after string) surroundings {
	return surroundings{before: before, after: after, depth: s.depth + 1}
}

// from returns s without the text before start.
func (s surroundings) from(start int) surroundings {
	s.before = s.before[start:]
	return s
}

func surroundingsOf(text string, start, end int) surroundings {
	after, _, _ := strings.Cut(text[end:], "\n")
	from := lineStart(text, max(start-longestLookBack, 0))
	return surroundings{before: text[from:start], after: strings.TrimSuffix(after, "\r")}
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lead returns the line up to the value.
func (s surroundings) lead() string { return s.before[lineStart(s.before, len(s.before)):] }

// earlierLines returns the lines just above the value's that are not blank, the nearest first.
func (s surroundings) earlierLines() (lines []string) {
	const most = 200
	for end := lineStart(s.before, len(s.before)); end > 0 && len(lines) < most; {
		start := lineStart(s.before, end-1)
		if line := s.before[start : end-1]; strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
		end = start
	}
	return lines
}

// inside returns the surroundings within a string that has content so far, and ends at closer.
func (s surroundings) inside(content string, quoting layer, closer string) surroundings {
	after, _, _ := strings.Cut(s.after, closer)
	return s.embedding(read(content, []layer{quoting}), after)
}

// endsLine reports whether nothing but a comment follows the value.
func (s surroundings) endsLine() bool {
	rest := strings.TrimLeft(s.after, " \t")
	return rest == "" || (rest != s.after && rest[0] == '#')
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
