package attach

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/base/lazy"
	"nacre/internal/term"
)

// A mention begins a word. It is in quotes, or has its spaces escaped as completion does it.
var (
	mention     = lazy.Regexp(`((?:^|\s)--?[a-zA-Z][\w-]*)?(?:^|[\s(])@("[^"]+"|'[^']+'|(?:\\.|[^\s\\])+)`)
	openMention = lazy.Regexp(`(?:^|[\s(])@((?:"[^"]*|'[^']*|\\.|[^\s\\])*)$`)
	codeSpan    = lazy.Regexp("`[^`]*`")
	likeAPath   = lazy.Regexp(`/|\.[A-Za-z]\w{0,4}$`)
)

// Mentioned reads what each @path in a message stands for, as Files does. A word that names nothing, such as a
// person's handle, is only text, and so is whatever is in backticks or a fence.
func (r Reader) Mentioned(ctx context.Context, text string) ([]File, error) {
	if !strings.Contains(text, "@") {
		return nil, nil
	}
	var typed []string
	for line := range fence.Lines(text) {
		if line.Kind == fence.Code {
			continue
		}
		for _, match := range mention().FindAllStringSubmatch(codeSpan().ReplaceAllString(line.Text, "`"), -1) {
			if isArgument := match[1] != ""; isArgument { // as in curl -d @data.json
				continue
			}
			if path := r.pathIn(match[2]); path != "" {
				typed = append(typed, path)
			}
		}
	}
	return r.Files(ctx, typed...)
}

// pathIn returns word without the punctuation of its sentence, or "" if it names nothing.
func (r Reader) pathIn(word string) string {
	const punctuation = ".,;:!?)"
	bare := strings.TrimSuffix(strings.TrimRight(word, punctuation), "'s")
	if isAddress(bare) {
		return bare
	}
	for _, path := range []string{bare, word} {
		if path == "" || path == "/" || path == "~" || path == "*" { // hardly meant, and a great deal to send
			continue
		}
		if found, _ := r.expand(path); slices.ContainsFunc(found.paths, r.exists) {
			return path
		}
	}
	if likeAPath().MatchString(bare) {
		r.Notify("there is no file " + bare + ", so @" + bare + " goes as text")
	}
	return ""
}

// CompleteMention returns the paths that an @ at the end of line could stand for, if there is one there.
func (r Reader) CompleteMention(line string) (_ term.Completions, isMention bool) {
	match := openMention().FindStringSubmatch(line)
	if match == nil {
		return term.Completions{}, false
	}
	return r.Complete(match[1]), true
}
