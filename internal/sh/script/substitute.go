package script

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/secret/notation"
)

var (
	// printers take their arguments as text, however much it looks like code.
	printers = []string{"echo", "printf", "curl", "wget"}
)

var errInterpreted = errors.New("has characters that would be interpreted there")

// hasFlag reports whether the first argument of call is a flag.
func hasFlag(call *syntax.CallExpr) bool {
	return len(call.Args) > 1 && strings.HasPrefix(call.Args[1].Lit(), "-")
}

// Substitute returns source with value in place of each marker, which is a plain word. The value is
// quoted to suit where it stands, so the command keeps the structure that it had.
func (s *Shell) Substitute(source, marker, value string) (string, error) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.:/"
	endsPattern := strings.Contains(value, "/") && strings.Contains(source, "s/")
	if strings.Trim(value, plain) == "" && !endsPattern {
		return strings.ReplaceAll(source, marker, value), nil
	}
	tree, err := s.parse(source)
	if err != nil || !s.posix() || strings.ContainsRune(value, 0) {
		return "", errInterpreted
	}
	if s.rereads(tree, source, marker, value) {
		return "", errInterpreted
	}
	quotings := quotingsIn(tree)
	var filled strings.Builder
	for offset := 0; ; offset += len(marker) {
		before, _, found := strings.Cut(source[offset:], marker)
		filled.WriteString(before)
		if !found {
			return filled.String(), nil
		}
		offset += len(before)
		at := slices.IndexFunc(quotings, func(q quoting) bool { return q.from <= offset && offset < q.to })
		if at < 0 || strings.HasSuffix(before, `\`) {
			return "", errInterpreted
		}
		quoted, possible := quotings[at].quote(value)
		if !possible {
			return "", errInterpreted
		}
		filled.WriteString(quoted)
	}
}

// rereads reports whether a program in the script may give value a meaning of its own.
func (s *Shell) rereads(tree *syntax.File, source, marker, value string) bool {
	for node := range syntax.Preorder(tree) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		program := path.Base(call.Args[0].Lit())
		for i, word := range call.Args {
			written := source[word.Pos().Offset():word.End().Offset()]
			holds := strings.Contains(written, marker)
			echoUnescapes := holds && program == "echo" && (s.Name != "bash" || hasFlag(call))
			switch {
			case notation.Rereads(word.Lit()),
				holds && !slices.Contains(printers, program) && strings.ContainsAny(written, " \n(){};"),
				holds && program == "printf" && i == 1 && strings.ContainsAny(value, `%\`),
				echoUnescapes && strings.Contains(value, `\`):
				return true
			}
		}
	}
	return false
}

// quoting is how to write text at one stretch of a script.
type quoting struct {
	from, to int
	quote    func(string) (string, bool)
}

// quotingsIn returns the stretches of literal text in tree, the most particular first.
func quotingsIn(tree *syntax.File) (quotings []quoting) {
	note := func(parts []syntax.WordPart, quote func(string) (string, bool)) {
		for _, part := range parts {
			if _, isLiteral := part.(*syntax.Lit); isLiteral {
				quotings = append(quotings, quoting{int(part.Pos().Offset()), int(part.End().Offset()), quote})
			}
		}
	}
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
			note(node.Parts, inDoubleQuotes)
		case *syntax.SglQuoted:
			if !node.Dollar {
				quotings = append(quotings, quoting{int(node.Pos().Offset()), int(node.End().Offset()), inSingleQuotes})
			}
		case *syntax.Word:
			note(node.Parts, unquoted)
		}
		return true
	})
	return quotings
}

func inSingleQuotes(text string) (string, bool) { return notation.ShellSingleQuoted(text), true }

func inDoubleQuotes(text string) (string, bool) { return notation.ShellDoubleQuoted(text), true }

func unquoted(text string) (string, bool) {
	text, _ = inSingleQuotes(text)
	return "'" + text + "'", true
}

func inDocument(redirect *syntax.Redirect) func(string) (string, bool) {
	var ending strings.Builder
	_ = syntax.NewPrinter().Print(&ending, redirect.Word) // a Builder does not fail
	marker := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(ending.String())
	expands := marker == ending.String()
	return func(text string) (string, bool) {
		lines := strings.Split(text, "\n")
		endsIt := slices.ContainsFunc(lines, func(line string) bool {
			return line != "" && strings.Contains(marker, strings.TrimLeft(line, "\t"))
		})
		if expands {
			text = notation.ShellDocument(text)
		}
		return text, !endsIt
	}
}
