package script

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// rereaders take their arguments or input as code, where quoting for this shell is not enough.
var rereaders = []string{"eval", "sh", "bash", "dash", "zsh", "ksh", "fish", "ssh", "su", "watch", "parallel", "source", "trap", "alias", "env", "sed", "awk"}

var errInterpreted = errors.New("has characters that would be interpreted there")

// Substitute returns source with value in place of each marker, which is a plain word. The value is
// quoted to suit where it stands, so the command keeps the structure that it had.
func (s *Shell) Substitute(source, marker, value string) (string, error) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.:/"
	if strings.Trim(value, plain) == "" {
		return strings.ReplaceAll(source, marker, value), nil
	}
	tree, err := s.parse(source)
	if err != nil || !s.posix() || strings.ContainsRune(value, 0) {
		return "", errInterpreted
	}
	quotings, simple := quotingsIn(tree)
	var filled strings.Builder
	for offset := 0; ; offset += len(marker) {
		before, _, found := strings.Cut(source[offset:], marker)
		if filled.WriteString(before); !found {
			return filled.String(), nil
		}
		offset += len(before)
		at := slices.IndexFunc(quotings, func(q quoting) bool { return q.from <= offset && offset < q.to })
		if !simple || at < 0 || strings.HasSuffix(before, `\`) {
			return "", errInterpreted
		}
		quoted, possible := quotings[at].quote(value)
		if !possible {
			return "", errInterpreted
		}
		filled.WriteString(quoted)
	}
}

// quoting is how to write text at one stretch of a script.
type quoting struct {
	from, to int
	quote    func(string) (string, bool)
}

// quotingsIn returns the stretches of literal text in tree, the most particular first. simple is false
// if something in the script would read that text a second time.
func quotingsIn(tree *syntax.File) (quotings []quoting, simple bool) {
	note := func(parts []syntax.WordPart, quote func(string) (string, bool)) {
		for _, part := range parts {
			if _, isLiteral := part.(*syntax.Lit); isLiteral {
				quotings = append(quotings, quoting{int(part.Pos().Offset()), int(part.End().Offset()), quote})
			}
		}
	}
	simple = true
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.TestClause:
			return false
		case *syntax.CmdSubst:
			return !node.Backquotes
		case *syntax.Redirect:
			if node.Hdoc != nil {
				note(node.Hdoc.Parts, inDocument(node))
			}
		case *syntax.DblQuoted:
			note(node.Parts, escaping("\\$`\""))
		case *syntax.SglQuoted:
			if !node.Dollar {
				quotings = append(quotings, quoting{int(node.Pos().Offset()), int(node.End().Offset()), inSingleQuotes})
			}
		case *syntax.Word:
			simple = simple && !slices.Contains(rereaders, node.Lit()[strings.LastIndexByte(node.Lit(), '/')+1:])
			note(node.Parts, unquoted)
		}
		return true
	})
	return quotings, simple
}

func inSingleQuotes(text string) (string, bool) { return strings.ReplaceAll(text, "'", `'\''`), true }

func unquoted(text string) (string, bool) {
	text, _ = inSingleQuotes(text)
	return "'" + text + "'", true
}

func escaping(special string) func(string) (string, bool) {
	return func(text string) (string, bool) {
		for _, character := range special {
			text = strings.ReplaceAll(text, string(character), `\`+string(character))
		}
		return text, true
	}
}

func inDocument(redirect *syntax.Redirect) func(string) (string, bool) {
	var ending strings.Builder
	_ = syntax.NewPrinter().Print(&ending, redirect.Word) // a Builder does not fail
	marker := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(ending.String())
	special := "\\$`"
	if marker != ending.String() {
		special = ""
	}
	return func(text string) (string, bool) {
		lines := strings.Split(text, "\n")
		endsIt := slices.ContainsFunc(lines, func(line string) bool { return line != "" && strings.Contains(marker, strings.TrimLeft(line, "\t")) })
		text, _ = escaping(special)(text)
		return text, !endsIt
	}
}
