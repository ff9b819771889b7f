package programs

import (
	"embed"
	"io/fs"
	"strings"
)

// README.md describes the notation.
//
//go:embed *.txt
var tableFiles embed.FS

// Table holds the rows by name, such as "sort" or "git stash drop".
type Table map[string]*row

// row is kept as text until a command needs it.
type row struct {
	tokens string
	parsed *program
}

// program is what a row says.
type program struct {
	verdict  string
	operands []string // their roles
	rest     string   // the role of any more, or "" if there should be none
	flags    map[string]flagRule
	output   string
	handler  handler
	// interpreted is set if the shell has to carry it out, since it uses the shell's state.
	interpreted bool

	anyFlag, ordered, whole, raw, builtin bool
	// inert is set if no flag can make it do more than read.
	inert bool
}

type flagRule struct {
	name  string // the first of its names
	value valueKind
	role  string // of its value, or what it means by itself
}

type valueKind uint8

const (
	noValue valueKind = iota
	attachedValue
	requiredValue
)

// LoadTable reads the names of the rows, and leaves the rest of each until it is needed.
func LoadTable() Table {
	rows := make(Table, 1500)
	files, _ := fs.Glob(tableFiles, "*.txt")
	for _, file := range files {
		data, _ := tableFiles.ReadFile(file)
		for text := range strings.Lines(strings.NewReplacer(",\n\t", ",", "\n\t", " ").Replace(string(data))) {
			if text[0] == '#' || text[0] == '\n' {
				continue
			}
			end := 1 + strings.IndexByte(text[1:], ':') // a colon is also the name of a command
			rows.add("", strings.Fields(text[:end]), &row{tokens: text[end+1:]})
		}
	}
	return rows
}

// add files r under every name that takes one alternative from each of words.
func (t Table) add(name string, words []string, r *row) {
	if len(words) == 0 {
		t[name[1:]] = r
		return
	}
	for word := range strings.SplitSeq(words[0], ",") {
		t.add(name+" "+word, words[1:], r)
	}
}

func (t Table) find(name string) *program {
	r := t[name]
	if r == nil {
		return nil
	}
	if r.parsed == nil {
		r.parsed = parseRow(r.tokens)
	}
	return r.parsed
}

func parseRow(tokens string) *program {
	p := &program{flags: map[string]flagRule{}}
	switches := map[string]*bool{
		"-*": &p.anyFlag, "ordered": &p.ordered, "whole": &p.whole, "raw": &p.raw, "builtin": &p.builtin,
		"interpreted": &p.interpreted,
	}
	for token := range strings.FieldsSeq(tokens) {
		switch {
		case switches[token] != nil:
			*switches[token] = true
		case token[0] == '-':
			p.addFlags(token)
		case token[0] == '!':
			p.verdict = token[1:]
		case token[0] == '>':
			p.output = token[1:]
		case token[0] == '@':
			p.handler = handlers()[token[1:]]
		case strings.HasSuffix(token, "*"):
			p.rest = strings.TrimSuffix(token, "*")
		default:
			p.operands = append(p.operands, token)
		}
	}
	p.inert = p.anyFlag
	for _, rule := range p.flags {
		p.inert = p.inert && rule.harmless()
	}
	return p
}

func (p *program) addFlags(token string) {
	var rule flagRule
	if at := strings.IndexAny(token, "?=:"); at >= 0 {
		rule.value = map[byte]valueKind{'?': attachedValue, '=': requiredValue}[token[at]]
		token, rule.role = token[:at], strings.TrimLeft(token[at:], "?=:")
	}
	if !p.whole && token[1] != '-' && !strings.Contains(token, ",") {
		for _, letter := range token[1:] {
			rule.name = "-" + string(letter)
			p.flags[rule.name] = rule
		}
		return
	}
	rule.name, _, _ = strings.Cut(token, ",")
	for name := range strings.SplitSeq(token, ",") {
		p.flags[name] = rule
	}
}

func (r flagRule) harmless() bool {
	return r.role == "" || r.role == "text" || r.role == "keeps" || r.role == "read" || r.role == "decodes"
}

// role returns the role of the operand at index, or "" if there should be none.
func (p *program) role(index int) string {
	if index < len(p.operands) {
		return p.operands[index]
	}
	return p.rest
}
