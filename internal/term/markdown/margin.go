package markdown

import (
	"slices"
	"strings"

	"nacre/internal/term"
)

// container is a quotation or a list item that lines can be inside.
type container struct {
	quote bool
	// For an item: how far its marker and its text are indented in the source, and its text on the screen.
	markerIndent, textIndent, width int
}

func hangOf(containers []container) []term.Span {
	spans := make([]term.Span, len(containers))
	for i, c := range containers {
		spans[i] = c.hang()
	}
	return slices.Clip(spans)
}

func (c container) hang() term.Span {
	if c.quote {
		return term.Dim.Text("│ ")
	}
	return term.Gap(c.width)
}

// margin is what comes before a line's own text.
type margin struct {
	containers []container
	kept       int         // how many of them the line before was in too
	markers    []term.Span // of the others
	opensItem  bool
	length     int // in the source
	indent     int // columns of white space that no container accounts for
}

func (m margin) lead() []term.Span { return slices.Concat(hangOf(m.containers[:m.kept]), m.markers) }

// readMargin finds which of the open containers line is still in, and which it opens.
func readMargin(open []container, line view) margin {
	const deepest = 20
	m := continueContainers(open, line)
	for len(m.containers) < deepest {
		content := line.text[m.length:]
		operatorOrPrompt := strings.HasPrefix(content, ">=") || strings.HasPrefix(content, ">>> ")
		opened := container{quote: strings.HasPrefix(content, ">") && !operatorOrPrompt}
		marker, length := listMarker(content, m.containers)
		switch {
		case opened.quote:
			m.skip(line.text, 1)
			m.indent = max(m.indent-1, 0)
			marker = opened.hang()
		case length == 0, line.wholeLine() && isRule(content):
			return m
		default:
			opened.markerIndent = m.indent
			m.skip(line.text, length)
			opened.textIndent = opened.markerIndent + length + min(m.indent, codeIndent)
			if box, isTask := taskBox(line.text[m.length:]); isTask {
				marker = keepNumber(marker, box)
				m.skip(line.text, len("[x]"))
			}
			opened.width = term.Width(marker)
			m.indent = 0
			m.opensItem = true
		}
		m.containers = append(slices.Clip(m.containers), opened)
		m.markers = append(m.markers, marker)
	}
	return m
}

// continueContainers takes an item to go on at two columns past its marker, because models indent
// that much under "1." too.
func continueContainers(open []container, line view) (m margin) {
	m.skip(line.text, 0)
	for _, c := range open {
		switch content := line.text[m.length:]; {
		case c.quote && strings.HasPrefix(content, ">"):
			m.skip(line.text, 1)
			m.indent = max(m.indent-1, 0)
		case !c.quote && (strings.TrimSpace(content) == "" || m.indent >= c.markerIndent+2):
			m.indent = max(m.indent-c.textIndent, 0)
		default:
			return m
		}
		m.kept++
		m.containers = open[:m.kept]
	}
	return m
}

// skip passes over length bytes and the white space after them, which becomes the indent.
func (m *margin) skip(line string, length int) {
	const tabStop = 4
	m.indent = 0
	for m.length += length; m.length < len(line); m.length++ {
		switch line[m.length] {
		case ' ':
			m.indent++
		case '\t':
			m.indent += tabStop - m.indent%tabStop
		default:
			return
		}
	}
}

// listMarker returns what to show for the marker that content begins with, and its length or 0.
func listMarker(content string, within []container) (term.Span, int) {
	const mostDigits = 9
	source, _, spaced := strings.Cut(strings.ReplaceAll(content, "\t", " "), " ")
	number := strings.TrimRight(source, ".)")
	isNumber := number != "" && len(number) <= mostDigits && strings.Trim(number, "0123456789") == ""
	switch {
	case !spaced || source == "":
	case source == "-" || source == "*" || source == "+" || source == "•":
		depth := len(slices.DeleteFunc(slices.Clone(within), func(c container) bool { return c.quote }))
		return term.Accent.Text([]string{"• ", "◦ ", "▪ "}[depth%3]), len(source)
	case isNumber && len(number) == len(source)-1:
		return term.Accent.Text(source + " "), len(source)
	}
	return term.Span{}, 0
}

func taskBox(content string) (term.Span, bool) {
	switch {
	case strings.HasPrefix(content, "[ ] "):
		return term.Accent.Text("☐ "), true
	case strings.HasPrefix(content, "[x] "), strings.HasPrefix(content, "[X] "):
		return term.Good.Text("☑ "), true
	}
	return term.Span{}, false
}

// keepNumber puts a task's box in place of a bullet, or after a number.
func keepNumber(marker, box term.Span) term.Span {
	if first := marker.String()[0]; first >= '0' && first <= '9' {
		return box.Style().Text(marker.String() + box.String())
	}
	return box
}
