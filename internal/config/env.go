package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"runtime"
	"strings"
	"unicode"

	"github.com/joho/godotenv"

	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
)

// Value is a setting together with where it came from. The zero Value is "not set".
type Value struct {
	Text   string
	Name   string // the variable, flag or key
	Origin string // the file, or "the environment"; empty for a flag or a default
}

// Source describes where the value came from, for a message.
func (v Value) Source() string {
	if v.Origin == "" {
		return v.Name
	}
	return v.Name + " in " + v.Origin
}

// Env is the process's environment, with a .env file beneath it. The file's values are never
// passed on to a child process.
type Env struct{ layers []envLayer }

type envLayer struct {
	origin string
	values map[string]string
}

// NewEnv returns the Env for a list in the form of os.Environ.
func NewEnv(environ []string) Env {
	values := make(map[string]string, len(environ))
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		values[name] = value
	}
	return Env{[]envLayer{{"the environment", values}}}
}

// All returns every value of the named variables, the one that wins first. Surrounding white
// space is removed, and an empty variable counts as unset.
func (e Env) All(names ...string) []Value {
	var found []Value
	for _, layer := range e.layers {
		for _, name := range names {
			if text := strings.TrimSpace(layer.values[name]); text != "" {
				found = append(found, Value{Text: text, Name: name, Origin: layer.origin})
			}
		}
	}
	return found
}

// Variables yields the name and the value of every variable, overridden ones too, in no set order.
func (e Env) Variables() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, layer := range e.layers {
			for name, value := range layer.values {
				if !yield(name, value) {
					return
				}
			}
		}
	}
}

// Lookup returns the value that wins among variables that mean the same thing.
func (e Env) Lookup(names ...string) Value {
	if found := e.All(names...); len(found) > 0 {
		return found[0]
	}
	return Value{}
}

// Get returns the text of one variable.
func (e Env) Get(name string) string { return e.Lookup(name).Text }

// Inherited looks up a variable as a child process gets it: untrimmed, and not from the .env file.
func (e Env) Inherited(name string) (value string, isSet bool) {
	value, isSet = e.layers[0].values[name]
	return value, isSet
}

// Environ returns the variables that a child process gets, in the form of os.Environ.
func (e Env) Environ() []string {
	var environ []string
	for name, value := range e.layers[0].values {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// Home returns the user's home folder.
func (e Env) Home() string { return e.Lookup("HOME", "USERPROFILE").Text }

func (e *Env) readFile(path string, required bool) error {
	text, err := ReadEdited(path)
	if errors.Is(err, fs.ErrNotExist) && !required {
		return nil
	}
	if err != nil {
		return problem.Usage(fmt.Sprintf("cannot read the env file %s: %v", path, err),
			"check its path, its permissions and how it was saved")
	}
	parsed, ok := parseEnv(text)
	if !ok {
		return problem.Usage(fmt.Sprintf("%s line %d is not NAME=value", path, firstBadEnvLine(text)),
			"write one NAME=value a line, close every quote, and start comments with #")
	}
	values := maps.Clone(parsed)
	for name, value := range parsed {
		if strings.HasPrefix(value, "“") || strings.HasPrefix(value, "‘") {
			return problem.Usage(fmt.Sprintf("%s in %s is in curly quotes", name, path),
				`use straight quotes ("), or none`)
		}
		if match := reference().FindStringSubmatch(value); match != nil {
			values[name] = cmp.Or(e.Get(match[1]), parsed[match[1]])
		}
		if _, exact := parsed[strings.ToUpper(name)]; !exact {
			values[strings.ToUpper(name)] = values[name]
		}
	}
	e.layers = append(e.layers, envLayer{path, values})
	return nil
}

var (
	reference   = lazy.Regexp(`^\$\{?([A-Za-z_]\w*)\}?$`)
	onlyComment = lazy.Regexp(`(?m)^([\w ]+=)[ \t]+#.*`)
)

// parseEnv discards the parser's error, which quotes the rest of the file, keys included. It also
// keeps the parser from taking a comment as a value, and from expanding part of a key that holds a $.
func parseEnv(text string) (map[string]string, bool) {
	const dollar = "\x00"
	text = onlyComment().ReplaceAllString(text, "$1")
	values, err := godotenv.Unmarshal(strings.ReplaceAll(text, "$", dollar) + "\n")
	for name, value := range values {
		if strings.ContainsFunc(name, unicode.IsSpace) { // as from "set NAME=value"
			return nil, false
		}
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return values, err == nil
}

// firstBadEnvLine is the line after the longest beginning of text that parses.
func firstBadEnvLine(text string) int {
	const tallestValue = 500
	lines := strings.Split(text, "\n")
	good := 0
	for end := 1; end < len(lines) && end <= good+tallestValue; end++ {
		if _, ok := parseEnv(strings.Join(lines[good:end], "\n")); ok {
			good = end
		}
	}
	return good + 1
}
