package script

import (
	"strings"

	"nacre/internal/base/lazy"
)

var (
	extendedGlob   = lazy.Regexp(`([\s/])[!@?*+]\([^()$\s]*\)`)
	globQualifiers = lazy.Regexp(`([*?][^\s()'"$]*)\([^()\s|D]*\)($|[\s;|&)])`)
	clobber        = lazy.Regexp(`>[!|]`)
)

// Approximate rewrites what only the named shell can read, so that a reader of bash finds the files that a
// line may reach. It returns the shell to read the result as. Patterns may match more than they did, so it
// is for choosing what to save, and never for vouching or running.
func Approximate(shell, source string) (readAs, approximation string) {
	switch shell {
	case "fish": // like zsh, it splits no variable
		return "zsh", fromFish(source)
	case "zsh":
		return shell, clobber().ReplaceAllString(globQualifiers().ReplaceAllString(source, "$1$2"), "> ")
	}
	return shell, extendedGlob().ReplaceAllString(source, "$1*")
}

// Approximated returns the customisations of the named shell as [Approximate] would write them.
func (c Customisations) Approximated(shell string) Customisations {
	define := c.Define
	if shell != "fish" || define == nil {
		return c
	}
	c.Define = func(name string) Definition {
		defined := define(name)
		defined.Alias = fromFish(defined.Alias)
		if parts := fishFunction().FindStringSubmatch(defined.Function); parts != nil {
			defined.Function = name + "() {\n" + fromFish(strings.ReplaceAll(parts[1], "$argv", `"$@"`)) + "\n}"
		}
		return defined
	}
	return c
}

var (
	fishFunction = lazy.Regexp(`(?s)^function [^\n]*\n(.*)\bend\s*$`)
	fishToken    = lazy.Regexp(`(?s)^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\\.|[\w-]+|\$\(|&&|\|\||.)`)
	fishSet      = lazy.Regexp(`^[ \t]+(?:-[lgxU]+[ \t]+)*(\w+)[ \t]+([^\s;()]+)[ \t]*(?:$|[;\n])`)
)

// fishReader turns fish's blocks, substitutions and quotes into those of bash.
type fishReader struct {
	rest string
	out  strings.Builder
	// closers holds what ends each open block. openers holds, for each level of substitution, what follows
	// the head of a block there.
	closers, openers []string
	midCommand       bool
}

func fromFish(source string) string {
	r := fishReader{rest: source, openers: []string{""}}
	for r.rest != "" {
		token := fishToken().FindString(r.rest)
		r.rest = r.rest[len(token):]
		r.out.WriteString(r.translate(token))
	}
	return r.out.String()
}

func (r *fishReader) translate(token string) string {
	if token == " " || token == "\t" {
		return token
	}
	beginsCommand := !r.midCommand
	r.midCommand = true
	opener := &r.openers[len(r.openers)-1]
	switch {
	case token == ";" || token == "\n":
		token = "\n" + *opener
		*opener = ""
		r.midCommand = false
	case token == "|" || token == "&&" || token == "||":
		r.midCommand = false
	case token == "(" || token == "$(":
		r.openers = append(r.openers, "")
		r.midCommand = false
		return "$("
	case token == ")" && len(r.openers) > 1:
		r.openers = r.openers[:len(r.openers)-1]
	case token == "`":
		return "\\`"
	case len(token) > 1 && token[0] == '\'':
		return "'" + strings.NewReplacer(`\\`, `\`, `\'`, `'\''`).Replace(token[1:])
	case beginsCommand:
		return r.keyword(token, opener)
	}
	return token
}

func (r *fishReader) keyword(word string, opener *string) string {
	r.midCommand = false
	switch assigned := fishSet().FindStringSubmatch(r.rest); {
	case word == "and" || word == "or" || word == "not":
		return ""
	case word == "for" || word == "while":
		*opener = "do "
		r.closers = append(r.closers, "done")
	case word == "if":
		*opener = "then "
		r.closers = append(r.closers, "fi")
	case word == "else" && strings.HasPrefix(r.rest, " if "):
		r.rest = r.rest[len(" if"):]
		*opener = "then "
		return "elif"
	case word == "else":
	case word == "begin":
		r.closers = append(r.closers, "}")
		return "{"
	case word == "end" && len(r.closers) > 0:
		word = r.closers[len(r.closers)-1]
		r.closers = r.closers[:len(r.closers)-1]
	case word == "set" && assigned != nil:
		r.rest = r.rest[len(assigned[0]):]
		return assigned[1] + "=" + assigned[2] + "\n"
	default:
		r.midCommand = true
	}
	return word
}
