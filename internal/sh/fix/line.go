package fix

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// span is a range of bytes in the command line.
type span struct{ start, end int }

type word struct {
	span
	text  string // without its quotes
	plain bool   // the shell expands nothing in it, but for a leading ~
}

func (w word) isFlag() bool { return strings.HasPrefix(w.text, "-") }

// call is one simple command of the line.
type call struct {
	span            // with its assignments, wrappers and redirections
	program  word   // what runs, past wrappers such as sudo
	args     []word // what follows the program
	reads    []word // the files of its redirections
	writes   []word
	sudo     span // sudo and its flags, up to the next word; empty if there is none
	pipeline span
	// guarded is set where a step put in front with && would change what runs: next to || or after !.
	guarded bool
	moved   bool // an earlier call changes the working folder
}

func (c call) name() string    { return path.Base(c.program.text) }
func (c call) underSudo() bool { return c.sudo != span{} }
func (c call) words() []word   { return append([]word{c.program}, c.args...) }
func (c call) last() word      { return c.words()[len(c.args)] }

func (c call) operands() []word {
	return slices.DeleteFunc(slices.Clone(c.args), word.isFlag)
}

// index returns the place among the arguments of the first that is one of texts, or -1.
func (c call) index(texts ...string) int {
	return slices.IndexFunc(c.args, func(w word) bool { return slices.Contains(texts, w.text) })
}

func (c call) has(texts ...string) bool { return c.index(texts...) >= 0 }

// value returns the argument after the first of the flags, or the zero word.
func (c call) value(flags ...string) word {
	if at := c.index(flags...); at >= 0 && at+1 < len(c.args) {
		return c.args[at+1]
	}
	return word{}
}

// parse returns the simple commands at the top level of line. Bash's grammar serves for what is usual in the
// other shells.
func parse(line string) ([]call, error) {
	const mostCalls = 16
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, err
	}
	var calls []call
	moved := false
	var visit func(stmt *syntax.Stmt, pipeline span, guarded bool)
	visit = func(stmt *syntax.Stmt, pipeline span, guarded bool) {
		guarded = guarded || stmt.Negated
		switch command := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			left, right := pipeline, pipeline
			if command.Op == syntax.AndStmt || command.Op == syntax.OrStmt {
				left = extent(command.X)
				right = extent(command.Y)
			}
			visit(command.X, left, guarded)
			visit(command.Y, right, guarded || command.Op == syntax.OrStmt)
		case *syntax.CallExpr:
			if len(command.Args) > 0 && len(calls) < mostCalls {
				c := newCall(line, stmt, command)
				c.pipeline = pipeline
				c.guarded = guarded
				c.moved = moved
				calls = append(calls, c)
				moved = moved || among("changes-folder", c.name())
			}
		}
	}
	for _, stmt := range file.Stmts {
		visit(stmt, extent(stmt), false)
	}
	return calls, nil
}

func spanOf(node syntax.Node) span { return span{int(node.Pos().Offset()), int(node.End().Offset())} }

// extent leaves out the ; or & that ends a statement.
func extent(stmt *syntax.Stmt) span {
	bare := *stmt
	bare.Semicolon = syntax.Pos{}
	return spanOf(&bare)
}

func newCall(line string, stmt *syntax.Stmt, command *syntax.CallExpr) call {
	c := call{span: extent(stmt)}
	var words []word
	for _, arg := range command.Args {
		words = append(words, newWord(line, arg))
	}
	// A wrapper's flags may take values, so only a bare wrapper is looked through.
	for len(words) > 1 && among("wrappers", words[0].text) {
		if among("sudo", words[0].text) {
			c.sudo = span{words[0].start, words[1].start}
		}
		if words[1].isFlag() || strings.Contains(words[1].text, "=") {
			break
		}
		words = words[1:]
	}
	c.program, c.args = words[0], words[1:]
	writing := []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}
	for _, redirect := range stmt.Redirs {
		switch target := newWord(line, redirect.Word); {
		case target.text == "/dev/null":
		case redirect.Op == syntax.RdrIn:
			c.reads = append(c.reads, target)
		case slices.Contains(writing, redirect.Op):
			c.writes = append(c.writes, target)
		}
	}
	return c
}

func newWord(line string, node *syntax.Word) word {
	w := word{span: spanOf(node), plain: true}
	var add func(parts []syntax.WordPart, quoted bool)
	add = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				w.text += unescape(part.Value, quoted)
				w.plain = w.plain && (quoted || !strings.ContainsAny(part.Value, "*?[{"))
			case *syntax.SglQuoted:
				w.text += part.Value
				w.plain = w.plain && !part.Dollar
			case *syntax.DblQuoted:
				add(part.Parts, true)
			default:
				at := spanOf(part)
				w.text += line[at.start:at.end]
				w.plain = false
			}
		}
	}
	add(node.Parts, false)
	return w
}

func unescape(text string, quoted bool) string {
	var plain []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
