package interp

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/base/lazy"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/sh/parselimit"
)

var posixShells = []string{"sh", "dash", "ash"}

// script walks source in the current shell. Only the syntax that a shell shares with bash is vouched for.
func (w *walker) script(source string) hole.Data {
	outer := w.SetVouch(report.Vouch{})
	defer w.SetVouch(outer)
	if hole.Wild(source) {
		w.DoubtHole("runs shell code that is not known until then")
		w.RunsUnseen = true
	}
	if !w.Spend(len(source) / 8) {
		return hole.AnyData
	}
	tree, err := parse(source, syntax.LangBash)
	if errors.Is(err, parselimit.ErrExceeded) {
		w.Doubt(err.Error())
	}
	if err != nil || w.dialect == "pwsh" || w.dialect == "powershell" || runtime.GOOS == "windows" {
		w.Doubt("nacre cannot read this " + w.dialect + " syntax")
		w.searchCode(source)
		return hole.AnyData
	}
	if w.peculiar(source, tree) {
		w.Doubt("uses syntax that " + w.dialect + " may read in its own way")
		w.searchCode(source)
	}
	if strings.Contains(source, "\\\n") || strings.Contains(source, ")#") {
		if disputed().MatchString(withoutQuoted(source, tree)) {
			w.Doubt("breaks a line or begins a comment where shells differ")
			w.searchCode(strings.NewReplacer("\\\n", "\n", ")#", ");").Replace(source))
		}
	}
	return w.statements(tree.Stmts)
}

func parse(source string, language syntax.LangVariant) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(language)).Parse(parselimit.Source(source), "")
}

var (
	// The parser and the shells disagree on a line that is continued inside a word or a comment.
	disputed = lazy.Regexp(`[^ \t]\\\n|(^|[\s;&|()])#.*\\\n|\)#`)
	// The modifiers, subscripts and flags of zsh, which bash takes as plain text beside a variable.
	zshExpansion = lazy.Regexp(`\$\w+(:[a-zA-Z&]|\[)|\$[~=^+#]\S|\$\{\w+:[a-zA-Z]|(^|[\s;|&(])[=^]\w|` +
		`>[&>]?!|<\d*-\d*>|\{\W\.\.|\.\.\W\}`)
	// In fish a backslash spells characters, also in single quotes, and backquotes are plain text.
	fishEscape = lazy.Regexp("\\\\['\\\\]|`|\\$['\"{@*#?!$0-9]|\\$\\w+\\[|<<|<\\(|>\\(|>[?|]|[^\\s&>]&[^&>]")
	// In plain sh, these are commands and redirections.
	bashOnly = lazy.Regexp(`\[\[|\(\(|&>|\$'|\$\[|>&[^\d-]`)
)

func (w *walker) peculiar(source string, tree *syntax.File) bool {
	switch {
	case w.dialect == "bash":
		return false
	case w.dialect == "zsh":
		return zshExpansion().MatchString(withoutQuoted(source, tree))
	case w.dialect == "fish":
		return fishEscape().MatchString(source) || !plainForFish(tree)
	case slices.Contains(posixShells, w.dialect):
		_, err := parse(source, syntax.LangPOSIX)
		return err != nil || bashOnly().MatchString(strings.ReplaceAll(withoutQuoted(source, tree), "$((", ""))
	}
	_, err := parse(source, syntax.LangMirBSDKorn)
	return err != nil
}

// withoutQuoted returns source with all that is in single quotes blanked out.
func withoutQuoted(source string, tree *syntax.File) string {
	text := []byte(source)
	for node := range syntax.Preorder(tree) {
		if quoted, isQuoted := node.(*syntax.SglQuoted); isQuoted && !quoted.Dollar {
			clear(text[quoted.Pos().Offset():min(quoted.End().Offset(), uint(len(text)))])
		}
	}
	return string(text)
}

// plainForFish reports whether tree is only simple commands, joined by pipes and lists.
func plainForFish(tree *syntax.File) bool {
	for node := range syntax.Preorder(tree) {
		switch node := node.(type) {
		case *syntax.File, *syntax.Stmt, *syntax.BinaryCmd, *syntax.Redirect, *syntax.SglQuoted, *syntax.DblQuoted,
			*syntax.CmdSubst, *syntax.ParamExp, *syntax.Lit:
		case *syntax.CallExpr:
			if len(node.Args) > 0 && slices.Contains([]string{"set", "read", "eval", "trap"}, node.Args[0].Lit()) {
				return false
			}
		case *syntax.Word:
			if slices.ContainsFunc(node.Parts, differsInFish) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func differsInFish(part syntax.WordPart) bool {
	literal, isLiteral := part.(*syntax.Lit)
	if !isLiteral {
		return false
	}
	if strings.Contains(literal.Value, "[") && literal.Value != "[" { // fish has no such wildcard
		return true
	}
	for _, escaped := range strings.Split(literal.Value, `\`)[1:] {
		if escaped == "" || !strings.ContainsAny(escaped[:1], " ;()*?$#<>&|\"~[]{}") {
			return true
		}
	}
	return false
}
