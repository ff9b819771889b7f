package fix

import (
	"strings"
	"unicode"

	"nacre/internal/sh/script"
)

// Each edit returns the whole line, with everything that it does not touch kept byte for byte.

func (a *attempt) source(at span) string { return a.line[at.start:at.end] }

func (a *attempt) splice(at span, source string) string {
	return a.line[:at.start] + source + a.line[at.end:]
}

// replace puts text, as one literal word, in place of w.
func (a *attempt) replace(w word, text string) string { return a.splice(w.span, a.quote(text)) }

func (a *attempt) insertAfter(w word, source string) string {
	return a.splice(span{w.end, w.end}, " "+source)
}

// transpose exchanges two words, of which x comes first.
func (a *attempt) transpose(x, y word) string {
	return a.splice(span{x.start, y.end}, a.source(y.span)+a.line[x.end:y.start]+a.source(x.span))
}

// moveBefore moves w ahead of an earlier word.
func (a *attempt) moveBefore(w, earlier word) string {
	between := strings.TrimRight(a.line[earlier.start:w.start], " \t")
	return a.splice(span{earlier.start, w.end}, a.source(w.span)+" "+between)
}

// precede runs step ahead of the pipeline that c is in. It returns "" where && cannot say that.
func (a *attempt) precede(c call, step string) string {
	if c.guarded {
		return ""
	}
	return a.splice(span{c.pipeline.start, c.pipeline.start}, step+" && ")
}

// quote writes text as one literal word of the shell.
func (w *world) quote(text string) string {
	switch {
	case isBare(text):
		return text
	case isBare(strings.ReplaceAll(text, "'", "")):
		return strings.ReplaceAll(text, "'", `\'`)
	case w.Shell == "fish":
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
	}
	return script.Quote("sh", text)
}

func (w *world) quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, text := range words {
		quoted[i] = w.quote(text)
	}
	return strings.Join(quoted, " ")
}

// quotePath is quote, but leaves a leading ~/ for the shell to expand.
func (w *world) quotePath(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && rest != "" {
		return "~/" + w.quote(rest)
	}
	return w.quote(path)
}

// isBare reports whether text means itself in every shell with no quotes.
func isBare(text string) bool {
	return text != "" && text[0] != '=' && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@+,=", r)
	})
}
