package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
)

// redirections reports whether the statement's output is other than what its command prints.
func (w *walker) redirections(list []*syntax.Redirect) (diverted bool) {
	for _, redirect := range list {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
		}
		if name, named := strings.CutPrefix(descriptor, "{"); named {
			w.assign(strings.TrimSuffix(name, "}"), hole.SomeNumber, false)
		}
		if redirect.Op.String()[0] == '<' && redirect.Op != syntax.RdrInOut {
			w.redirectInput(redirect, descriptor)
			continue
		}
		for _, file := range w.redirected(redirect.Word) {
			diverted = diverted || descriptor != "2" || file != "/dev/null"
			switch {
			case redirect.Op != syntax.DplOut || !hole.Numeric(strings.TrimSuffix(file, "-")):
				w.Redirect(file, redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll)
			case file != "1" && file != "2" && file != "-":
				w.Doubt("writes to descriptor " + hole.Shown(file))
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
	input := hole.AnyData
	switch redirect.Op {
	case syntax.WordHdoc:
		input = hole.Line(w.text(redirect.Word))
	case syntax.Hdoc, syntax.DashHdoc:
		input = w.document(redirect)
		marker := w.text(redirect.Word)
		if strings.Contains("\n"+strings.ReplaceAll(input.Text, "\t", ""), "\n"+marker+")") {
			w.Doubt("has a here-document whose end shells differ on")
			w.searchCode(input.Text)
		}
	case syntax.DplIn:
		w.text(redirect.Word)
	default:
		for _, file := range w.redirected(redirect.Word) {
			w.Read(file)
			if strings.HasPrefix(file, hole.AnyText) {
				w.Doubt("reads from a name that is not known until it runs, which could be a network address")
			}
		}
	}
	switch {
	case descriptor == "" || descriptor == "0":
		w.input = input
	case descriptor == "1" || descriptor == "2" || len(descriptor) > 1:
		// Writing to /dev/stdout would then open that file.
		w.Doubt("reads through descriptor " + descriptor)
	}
}

func (w *walker) document(redirect *syntax.Redirect) hole.Data {
	if redirect.Hdoc == nil {
		return hole.Line("")
	}
	if marker := redirect.Word.Lit(); marker == "" || strings.Contains(marker, `\`) {
		return hole.Data{Text: redirect.Hdoc.Lit()}
	}
	s := fieldBuilder{walker: w, joined: true}
	s.parts(redirect.Hdoc.Parts, true)
	return hole.Data{Text: s.text.String()}
}
