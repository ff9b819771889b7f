package docx

import (
	"bytes"
	"strings"
)

// longestName holds for names that are repeated, of an author or a style.
const longestName = 60

// format is what changes the meaning of a run of text.
type format struct {
	appearance
	insertion, deletion string // the labels of tracked changes
}

// changed returns f inside a tracked change, which may be nil.
func (f format) changed(change *element) format {
	if change == nil {
		return f
	}
	by := ""
	if author := change.attribute("author"); author != "" {
		by = " by " + clipped(author, longestName)
	}
	switch change.name {
	case "ins":
		f.insertion = "inserted" + by
	case "moveTo":
		f.insertion = "moved here" + by
	case "del":
		f.deletion = "deleted" + by
	case "moveFrom":
		f.deletion = "moved away" + by
	}
	return f
}

// unscripted returns f for what nacre adds to a run, which is never raised or lowered with it.
func (f format) unscripted() format {
	f.script = baseline
	return f
}

func (f format) apply(text string) string {
	if f.script != baseline {
		text = around(text, f.script.write)
	}
	if f.struck || f.doubleStruck {
		text = around(text, func(core string) string { return "~~" + core + "~~" })
	}
	if f.hidden {
		text = "[hidden: " + text + "]"
	}
	for _, change := range []string{f.insertion, f.deletion} {
		if change != "" {
			text = "[" + change + ": " + text + "]"
		}
	}
	return text
}

// around changes text without the spaces at its ends.
func around(text string, change func(core string) string) string {
	core := strings.TrimSpace(text)
	if core == "" {
		return text
	}
	before, after, _ := strings.Cut(text, core)
	return before + change(core) + after
}

// output gathers the text. Word splits runs at will, so those of one format are joined before they are marked.
type output struct {
	text       []byte
	runs       []byte
	format     format // of runs
	mostBytes  int
	hasContent bool // as opposed to marks and spaces
}

func (o *output) isFull() bool { return len(o.text)+len(o.runs) > o.mostBytes }

func (o *output) write(text string, f format) {
	f.font = ""
	if text == "" || o.isFull() {
		return
	}
	if f != o.format {
		o.flush()
		o.format = f
	}
	o.runs = append(o.runs, text...)
	o.hasContent = o.hasContent || strings.TrimSpace(text) != ""
}

func (o *output) flush() {
	if len(o.runs) > 0 {
		o.text = append(o.text, o.format.apply(string(o.runs))...)
		o.runs = o.runs[:0]
	}
}

// mark writes what shows the document's structure.
func (o *output) mark(text string) {
	o.flush()
	if !o.isFull() {
		o.text = append(o.text, text...)
	}
}

func (o *output) endLine() { o.mark("\n") }

// offset returns how much has been written.
func (o *output) offset() int {
	o.flush()
	return len(o.text)
}

// since returns what has been written after an earlier offset.
func (o *output) since(offset int) []byte {
	o.flush()
	return o.text[min(offset, len(o.text)):]
}

// capture returns what write writes, as one line, instead of keeping it.
func (o *output) capture(write func()) string {
	start := o.offset()
	write()
	written := o.since(start)
	if o.isFull() { // and must stay so
		return ""
	}
	o.text = o.text[:start]
	return oneLine(written)
}

func oneLine(text []byte) string {
	return string(bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\n"), []byte("<br>")))
}

func (o *output) String() string {
	o.flush()
	return string(o.text)
}

// clipped returns text, or its start if it is over mostBytes.
func clipped(text string, mostBytes int) string {
	if len(text) <= mostBytes {
		return text
	}
	return strings.ToValidUTF8(text[:mostBytes], "") + "…"
}
