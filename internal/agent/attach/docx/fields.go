package docx

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nacre/internal/base/lazy"
)

// field is an instruction to Word, followed by the result that Word last worked out for it.
type field struct {
	instruction []byte
	form        *element // ffData, if it is a form field
	inResult    bool
	start       int // the output's offset where it began
}

// text writes text where it belongs: the result of a field inside an instruction is part of that.
func (r *reader) text(text string, f format) {
	const longestInstruction = 64 << 10
	for _, open := range slices.Backward(r.fields) {
		if !open.inResult {
			room := longestInstruction - len(open.instruction)
			if len(text) <= room {
				open.instruction = append(open.instruction, text...)
			}
			return
		}
	}
	r.out.write(text, f)
}

func (r *reader) instruct(text string) {
	if len(r.fields) > 0 {
		r.text(text, format{})
	}
}

// endInstructions keeps a field that never ends from swallowing the rest of the document.
func (r *reader) endInstructions() {
	for _, open := range r.fields {
		open.inResult = true
	}
}

func (r *reader) fieldMark(mark *element, f format) {
	const deepest = 20 // as in Word
	last := len(r.fields) - 1
	switch kind := mark.attribute("fldCharType"); {
	case kind == "begin" && last < deepest:
		r.fields = append(r.fields, &field{form: mark.child("ffData"), start: r.out.offset()})
	case kind == "separate" && last >= 0:
		r.fields[last].inResult = true
	case kind == "end" && last >= 0:
		ended := r.fields[last]
		r.fields = r.fields[:last]
		r.finishField(ended, f)
	}
}

func (r *reader) simpleField(e *element, f format) {
	simple := &field{instruction: []byte(e.attribute("instr")), start: r.out.offset()}
	r.walk(e, f)
	r.finishField(simple, f)
}

var instructionWord = lazy.Regexp(`"[^"]*"|\S+`)

// finishField adds what the field's result does not show.
func (r *reader) finishField(ended *field, f format) {
	words := instructionWord().FindAllString(string(ended.instruction), 20)
	for i, word := range words {
		words[i] = strings.Trim(word, `"`)
	}
	after := func(word string) string {
		at := slices.IndexFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
		if at < 0 || at == len(words)-1 {
			return ""
		}
		return words[at+1]
	}
	if len(words) == 0 {
		return
	}
	f = f.unscripted()
	hasResult := len(bytes.TrimSpace(r.out.since(ended.start))) > 0
	switch name := strings.ToUpper(words[0]); {
	case name == "HYPERLINK":
		r.target(after(name), after(`\l`), ended.start, f)
	case name == "FORMCHECKBOX":
		box := ended.form.child("checkBox")
		r.text(tickBox(cmp.Or(box.child("checked"), box.child("default")).isOn()), f)
	case hasResult, name == "XE", name == "TC", name == "TA": // these three mark entries for an index
	case name == "FORMDROPDOWN":
		r.text(chosen(ended.form.child("ddList")), f)
	case name == "FORMTEXT":
		r.text("[not filled in]", f)
	case name == "SYMBOL":
		code, _ := strconv.ParseInt(after(name), 0, 32)
		r.text(symbol(after(`\f`), rune(code)), f)
	default:
		r.text("{"+string(bytes.TrimSpace(ended.instruction))+"}", f)
	}
}

func tickBox(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}

func chosen(dropDown *element) string {
	entries := slices.Collect(dropDown.all("listEntry"))
	at, _ := strconv.Atoi(cmp.Or(dropDown.value("result"), dropDown.value("default")))
	if at < 0 || at >= len(entries) {
		return ""
	}
	return entries[at].attribute("val")
}

func (r *reader) link(link *element, f format) {
	start := r.out.offset()
	r.walk(link, f)
	r.target(r.links[link.attribute("id")].target, link.attribute("anchor"), start, f.unscripted())
}

// target follows a link's text, which began at start, with its address, unless that would say nothing new.
func (r *reader) target(address, anchor string, start int, f format) {
	if address == "" || address[0] == '\\' { // a place in the document itself
		return
	}
	if anchor != "" {
		address += "#" + anchor
	}
	shown := strings.TrimSuffix(string(r.out.since(start)), "/")
	if shown != strings.TrimSuffix(strings.TrimPrefix(address, "mailto:"), "/") {
		r.text(" <"+address+">", f)
	}
}

// control writes a content control, the newer kind of form field.
func (r *reader) control(control *element, f format) {
	properties := control.child("sdtPr")
	content := control.child("sdtContent")
	box := properties.child("checkbox")
	switch {
	case box != nil && content.child("p") == nil:
		// The sign may be any character of any font, so only a longer content says something.
		r.text(tickBox(box.child("checked").isOn()), f)
		if label := r.out.capture(func() { r.walk(content, f) }); utf8.RuneCountInString(label) > 1 {
			r.out.mark(" " + strings.TrimLeft(label, "☐☑☒ "))
		}
	case properties.child("showingPlcHdr").isOn():
		r.out.mark("[not filled in: " + r.out.capture(func() { r.walk(content, f) }) + "]")
		if content.child("p") != nil {
			r.out.endLine()
		}
	default:
		r.walk(content, f)
	}
}
