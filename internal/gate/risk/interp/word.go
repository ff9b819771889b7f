package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
)

// fieldBuilder builds the fields that a word expands to.
type fieldBuilder struct {
	*walker
	joined bool // the word is one field, with no splitting and no file names, as in an assignment

	fields        []string
	text, pattern strings.Builder
	begun         bool
}

// fields expands words into the arguments that a program would get.
func (w *walker) fields(words ...*syntax.Word) []string {
	s := fieldBuilder{walker: w}
	for _, word := range words {
		for _, alternative := range w.braces(word) {
			s.parts(alternative.Parts, false)
			s.end()
		}
	}
	return s.fields
}

// text expands a word that stays one, such as the value in an assignment. It may be nil.
func (w *walker) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	s := fieldBuilder{walker: w, joined: true}
	s.parts(word.Parts, false)
	return s.text.String()
}

func (w *walker) braces(word *syntax.Word) []*syntax.Word {
	const most = 5000
	split := &syntax.Word{Parts: word.Parts}
	if !slices.ContainsFunc(word.Parts, opensBrace) || !syntax.SplitBraces(split) {
		return []*syntax.Word{word}
	}
	var words []*syntax.Word
	for alternative, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(words) == most {
			w.text(word)
			return append(words, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: hole.AnyText}}})
		}
		words = append(words, alternative)
	}
	if len(words) > 1 && splicesName(word) {
		w.Doubt("uses braces to spell an expansion")
	}
	if len(words) > 1 && w.dialect != "bash" && w.dialect != "zsh" {
		w.Doubt("uses braces, which " + w.dialect + " may read in its own way")
	}
	return words
}

// splicesName reports whether expanding the braces in word, which bash does first, can change what a $ refers to.
func splicesName(word *syntax.Word) bool {
	afterName := false
	for _, part := range word.Parts {
		literal, isLiteral := part.(*syntax.Lit)
		extendsName := isLiteral && afterName && strings.IndexAny(literal.Value, "{,}") == 0
		if extendsName || (isLiteral && strings.Contains(literal.Value, "$")) {
			return true
		}
		parameter, isParameter := part.(*syntax.ParamExp)
		afterName = isParameter && parameter.Short
	}
	return false
}

func opensBrace(part syntax.WordPart) bool {
	literal, isLiteral := part.(*syntax.Lit)
	return isLiteral && strings.Contains(literal.Value, "{")
}

func (s *fieldBuilder) parts(parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if !quoted && !s.begun {
				text = s.tilde(text, i == len(parts)-1)
			}
			s.literal(text, quoted)
		case *syntax.SglQuoted:
			s.add(unquote(part), true)
		case *syntax.DblQuoted:
			s.begun = s.begun || len(part.Parts) == 0
			s.parts(part.Parts, true)
		case *syntax.ParamExp:
			for n, value := range s.parameter(part) {
				if n > 0 {
					s.split()
				}
				s.expansion(value, quoted)
			}
		case *syntax.CmdSubst:
			s.substitution(s.subshell(part.Stmts), quoted)
		case *syntax.ArithmExp:
			s.arithmetic(part.X)
			s.add(hole.SomeNumber, true)
		case *syntax.ProcSubst:
			s.processSubstitution(part)
			s.add(world.SubstitutedFile, true)
		case *syntax.ExtGlob:
			s.Doubt("uses a pattern that nacre cannot expand")
			s.searchCode(part.Pattern.Value)
			s.expansion(hole.AnyText, false)
		}
	}
}

func unquote(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	text, _, err := applyFormat(part.Value)
	if err != nil || strings.Contains(part.Value, `\c`) {
		return hole.AnyText
	}
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// tilde adds the folder that text begins with, and returns the rest.
func (s *fieldBuilder) tilde(text string, endsWord bool) string {
	prefix, _, slashed := strings.Cut(text, "/")
	if !strings.HasPrefix(text, "~") || (!slashed && !endsWord) {
		return text
	}
	switch prefix {
	case "~":
		s.add(s.lookUp("HOME"), true)
	case "~+":
		s.add(s.lookUp("PWD"), true)
	case "~-":
		s.add(s.lookUp("OLDPWD"), true)
	default:
		s.add(world.HomeOf(prefix[1:]), true)
	}
	return text[len(prefix):]
}

// literal adds source text, in which a backslash quotes the next character.
func (s *fieldBuilder) literal(text string, quoted bool) {
	for text != "" {
		plain, rest, escapes := strings.Cut(text, `\`)
		s.add(plain, quoted)
		switch {
		case !escapes:
			return
		case rest == "", quoted && !strings.ContainsAny(rest[:1], "$`\"\\\n"):
			s.add(`\`, true)
		case rest[0] == '\n':
			rest = rest[1:]
		default:
			s.add(rest[:1], true)
			rest = rest[1:]
		}
		text = rest
	}
}

func (s *fieldBuilder) add(text string, quoted bool) {
	const bytesPerStep = 32
	if !s.Spend(len(text) / bytesPerStep) {
		text = hole.AnyText
	}
	s.begun = s.begun || quoted || text != ""
	s.text.WriteString(text)
	if quoted {
		text = pattern.QuoteMeta(text, 0)
	}
	s.pattern.WriteString(text)
}

// expansion adds the value of a parameter, which zsh and fish do not split.
func (s *fieldBuilder) expansion(value string, quoted bool) {
	switch {
	case quoted || s.joined:
		s.add(value, true)
	case (s.dialect == "zsh" || s.dialect == "fish") && !hole.Wild(value):
		s.add(value, value != "")
	default:
		s.words(value)
	}
}

func (s *fieldBuilder) substitution(output hole.Data, quoted bool) {
	text := strings.TrimRight(output.Text, "\n")
	differsInFish := s.dialect == "fish" && strings.ContainsAny(text, hole.Blanks+"*?[")
	switch {
	case strings.Contains(text, "\x00"), output.Loose && (quoted || s.joined), differsInFish:
		s.expansion(hole.AnyText, quoted)
	case quoted || s.joined:
		s.add(text, true)
	case output.Loose && s.emptied:
	case output.Loose: // any of them may come last, which cp would take as where to copy to
		s.unordered = true
		first, _, _ := strings.Cut(text, "\n")
		s.words(text + "\n" + first)
	default:
		s.words(text)
	}
}

// words adds text that is split at blanks.
func (s *fieldBuilder) words(text string) {
	for {
		word, rest := text, ""
		end := strings.IndexAny(text, hole.Blanks)
		if end >= 0 {
			word, rest = text[:end], text[end+1:]
		}
		s.add(word, false)
		if hole.Wild(word) {
			s.end()
			s.add(hole.AnyText, true)
		}
		if end < 0 {
			return
		}
		s.end()
		text = rest
	}
}

// split separates the values of "$@".
func (s *fieldBuilder) split() {
	if s.joined {
		s.add(" ", true)
	} else {
		s.end()
	}
}

func (s *fieldBuilder) end() {
	if !s.begun {
		return
	}
	var matches []string
	if glob := s.pattern.String(); pattern.HasMeta(glob, 0) {
		matches = s.glob(glob)
	}
	if len(matches) == 0 {
		matches = []string{s.text.String()}
	}
	s.fields = append(s.fields, matches...)
	s.begun = false
	s.text.Reset()
	s.pattern.Reset()
}
