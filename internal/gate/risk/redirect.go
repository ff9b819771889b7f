package risk

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirections reports whether the statement's output is other than what its command prints.
func (w *walker) redirections(list []*syntax.Redirect) (diverted bool) {
	for _, redirect := range list {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
		}
		if name, named := strings.CutPrefix(descriptor, "{"); named {
			w.assign(strings.TrimSuffix(name, "}"), someNumber, false)
		}
		if redirect.Op.String()[0] == '<' && redirect.Op != syntax.RdrInOut {
			w.redirectInput(redirect, descriptor)
			continue
		}
		for _, file := range w.redirected(redirect.Word) {
			diverted = diverted || descriptor != "2" || file != "/dev/null"
			switch {
			case redirect.Op != syntax.DplOut || !numeric(strings.TrimSuffix(file, "-")):
				w.change(writes, file)
			case file != "1" && file != "2" && file != "-":
				w.doubt("writes to descriptor " + shown(file))
			}
		}
	}
	return diverted
}

// redirected returns the files that a redirection may open. Plain sh matches no patterns there.
func (w *walker) redirected(word *syntax.Word) []string {
	if w.dialect == "bash" || w.dialect == "zsh" || w.dialect == "fish" {
		return w.fields(word)
	}
	return append(w.fields(word), w.text(word))
}

func (w *walker) redirectInput(redirect *syntax.Redirect, descriptor string) {
	input := unknownStream
	switch redirect.Op {
	case syntax.WordHdoc:
		input = line(w.text(redirect.Word))
	case syntax.Hdoc, syntax.DashHdoc:
		input = w.document(redirect)
		if marker := w.text(redirect.Word); strings.Contains("\n"+strings.ReplaceAll(input.text, "\t", ""), "\n"+marker+")") {
			w.doubt("has a here-document whose end shells differ on")
			w.codeIn(input.text)
		}
	case syntax.DplIn:
		w.text(redirect.Word)
	default:
		for _, file := range w.redirected(redirect.Word) {
			if w.read(file); strings.HasPrefix(file, anyText) {
				w.doubt("reads from a name that is not known until it runs, which could be a network address")
			}
		}
	}
	switch {
	case descriptor == "" || descriptor == "0":
		w.input = input
	case descriptor == "1" || descriptor == "2" || len(descriptor) > 1: // /dev/stdout would then open that file for writing
		w.doubt("reads through descriptor " + descriptor)
	}
}

func (w *walker) document(redirect *syntax.Redirect) stream {
	if redirect.Hdoc == nil {
		return line("")
	}
	if marker := redirect.Word.Lit(); marker == "" || strings.Contains(marker, `\`) {
		return stream{text: redirect.Hdoc.Lit()}
	}
	s := speller{walker: w, joined: true}
	s.parts(redirect.Hdoc.Parts, true)
	return stream{text: s.text.String()}
}
