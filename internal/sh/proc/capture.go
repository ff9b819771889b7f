package proc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// kept is how many bytes of each end of the output are held, whatever a command prints.
const kept = 512 << 10

// Struck stands in output for a line that the user typed.
const Struck = "[typed by the user]"

// Capture holds the beginning and the end of a command's output.
type Capture struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
	modes      screenModes
	// What the user typed to the command is held only to be struck from its output.
	echoed, hidden []byte
}

// Add takes the next piece of output.
func (c *Capture) Add(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.modes.observe(data)
	toHead := min(len(data), kept-len(c.head))
	c.head = append(c.head, data[:toHead]...)
	c.tail = append(c.tail, data[toHead:]...)
	if excess := len(c.tail) - kept; excess > kept {
		c.dropped += excess
		c.tail = c.tail[:copy(c.tail, c.tail[excess:])]
	}
}

// Write is Add, for a Capture that is given one stream of a command.
func (c *Capture) Write(data []byte) (int, error) {
	c.Add(data)
	return len(data), nil
}

// IsFullScreen reports whether the command has the whole screen just now.
func (c *Capture) IsFullScreen() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.modes.changed[fullScreen]
}

// UsedFullScreen reports whether the command has been a full-screen program at any time.
func (c *Capture) UsedFullScreen() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.modes.everFullScreen
}

// ScreenRepairs returns the sequences that turn off the terminal modes that the command left on.
func (c *Capture) ScreenRepairs() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.modes.repairs()
}

// NoteTyped takes keys that were given to the command, with or without an echo.
func (c *Capture) NoteTyped(keys []byte, hidden bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	typed := &c.echoed
	if hidden {
		typed = &c.hidden
	}
	for _, key := range keys[:min(len(keys), max(0, kept-len(*typed)))] {
		if key == ansi.DEL || key == ansi.BS {
			_, size := utf8.DecodeLastRune(*typed)
			*typed = (*typed)[:len(*typed)-size]
		} else {
			*typed = append(*typed, key)
		}
	}
}

// Excerpt returns the output as plain text of about limit characters at most: its head, a marker,
// and its tail. Lines that the user typed are left out, since one may be a password that was
// echoed. mask comes first, so that no secret is cut into something unrecognisable.
func (c *Capture) Excerpt(limit int, mask func(string) string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	strike := c.typedLines(mask)
	clean := func(raw []byte) []rune { return []rune(strike.Replace(mask(PlainText(raw)))) }
	if c.dropped == 0 {
		text := clean(slices.Concat(c.head, c.tail))
		if len(text) <= limit {
			return string(text)
		}
		return joinEnds(text[:limit/3], text[len(text)-(limit-limit/3):], len(text)-limit)
	}
	// Next to the gap is half a word, which could be half a secret.
	const space = " \r\n"
	head := clean(c.head[:max(bytes.LastIndexAny(c.head, space), kept-4096)])
	tail := clean(c.tail[min(uint(bytes.IndexAny(c.tail, space)), 4096):])
	fromHead, fromTail := min(len(head), limit/3), min(len(tail), limit-limit/3)
	return joinEnds(head[:fromHead], tail[len(tail)-fromTail:], c.dropped+len(head)-fromHead+len(tail)-fromTail)
}

func joinEnds(head, tail []rune, omitted int) string {
	return fmt.Sprintf("%s\n[... about %d characters omitted ...]\n%s", string(head), omitted, string(tail))
}

// typedLines strikes out what was typed. Short answers in plain sight, such as "y" and "yes", stay:
// they explain the output, and striking them everywhere would wreck it.
func (c *Capture) typedLines(mask func(string) string) *strings.Replacer {
	const shortestEchoed = 4
	endsLine := func(r rune) bool { return r < ' ' && r != '\t' && r != ansi.ESC }
	split := func(typed []byte, shortest int) (lines []string) {
		for line := range strings.FieldsFuncSeq(string(typed), endsLine) {
			line = strings.TrimSpace(ansi.Strip(line))
			if len(line) >= shortest {
				lines = append(lines, mask(line))
			}
		}
		return lines
	}
	lines := slices.Concat(split(c.echoed, shortestEchoed), split(c.hidden, 1))
	slices.SortFunc(lines, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, line := range lines {
		pairs = append(pairs, line, Struck)
	}
	return strings.NewReplacer(pairs...)
}

// PlainText returns what a terminal would be left showing: no escape sequences, and only the last
// state of a line that was redrawn, as a progress bar's is.
func PlainText(raw []byte) string {
	var text []byte
	for line := range strings.Lines(ansi.Strip(strings.ToValidUTF8(string(raw), "\ufffd"))) {
		line = strings.TrimRight(line, "\r\n")
		for _, r := range line[strings.LastIndexByte(line, '\r')+1:] {
			if r == ansi.BS && len(text) > 0 && text[len(text)-1] != '\n' {
				_, size := utf8.DecodeLastRune(text)
				text = text[:len(text)-size]
			} else if r >= ' ' || r == '\t' {
				text = utf8.AppendRune(text, r)
			}
		}
		text = append(text, '\n')
	}
	return string(bytes.Trim(text, "\n"))
}
