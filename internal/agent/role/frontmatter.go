package role

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"nacre/internal/base/suggest"
	"nacre/internal/config"
)

// Options is what a role's front matter says. The zero value changes nothing.
type Options struct {
	Provider string
	Model    string
	Sampling config.Sampling
	// Tools turns tools on or off, unless it is nil. ToolNames keeps them to those, unless it is empty.
	Tools     *bool
	ToolNames []string
	// Question is what a one-off question asks, with the user's words at {{input}} or else after it.
	Question string
	// Schema is the path or the text of a JSON Schema for its answer, and Code asks for just its code.
	Schema string
	Code   bool

	description string
	defaults    map[string]*string // nil for a variable that must be given
}

var optionNames = []string{
	"description", "provider", "model", "settings", "tools", "prompt", "schema", "code", "variables",
}

// cutFrontMatter returns the YAML between a first line of "---" and the next. It keeps a line in place of
// the first, so that line numbers are the file's.
func cutFrontMatter(source string) (frontMatter, body string, err error) {
	const mark = "---"
	lines := strings.Split(strings.TrimRight(source, " \t\n"), "\n")
	isMark := func(line string) bool { return strings.TrimRight(line, " \t") == mark }
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 || !isMark(lines[first]) {
		return "", source, nil
	}
	lines[first] = ""
	last := slices.IndexFunc(lines, isMark)
	if last < 0 {
		return "", "", errors.New("its front matter is never closed with a line of " + mark)
	}
	return strings.Join(lines[:last], "\n") + "\n", strings.Join(lines[last+1:], "\n"), nil
}

// parseOptions takes a schema's path to be relative to folder.
func parseOptions(frontMatter, folder string) (options Options, err error) {
	if frontMatter == "" {
		return options, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(frontMatter), &document); err != nil {
		return options, fmt.Errorf("its front matter is not valid: %w", err)
	}
	if len(document.Content) == 0 {
		return options, nil
	}
	err = eachEntry(document.Content[0], func(key string, value *yaml.Node) error {
		return options.set(key, value, folder)
	})
	if options.Code && options.Schema != "" {
		return options, errors.New("it asks for both code and a schema")
	}
	return options, err
}

// lineError is a fault at a line of the role's file.
type lineError struct {
	line int
	error
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.error) }

// eachEntry stops at the first error, and gives it the entry's line.
func eachEntry(mapping *yaml.Node, visit func(key string, value *yaml.Node) error) error {
	if mapping.Kind != yaml.MappingNode && !isNull(mapping) {
		return lineError{mapping.Line, errors.New(`lines of "name: value" belong here`)}
	}
	var seen []string
	for key, value := range entries(mapping) {
		err := visit(key.Value, value)
		if slices.Contains(seen, key.Value) {
			err = errors.New(key.Value + " is given twice")
		}
		if _, hasLine := errors.AsType[lineError](err); hasLine {
			return err
		}
		if err != nil {
			return lineError{key.Line, err}
		}
		seen = append(seen, key.Value)
	}
	return nil
}

func entries(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (o *Options) set(key string, value *yaml.Node, folder string) error {
	switch strings.ToLower(key) {
	case "name": // other programs write one; a role's name is its file's
		return nil
	case "description":
		return decode(key, value, &o.description, "text")
	case "provider":
		return decode(key, value, &o.Provider, "a name")
	case "model":
		return decode(key, value, &o.Model, "a name")
	case "prompt":
		return decode(key, value, &o.Question, "text, in quotes if it begins with {{")
	case "code":
		return decode(key, value, &o.Code, "true or false")
	case "tools":
		return o.setTools(value)
	case "schema":
		return o.setSchema(value, folder)
	case "settings":
		return eachEntry(value, o.setSampling)
	case "variables":
		o.defaults = map[string]*string{}
		return eachEntry(value, o.declare)
	}
	if IsSetting(key) {
		return o.setSampling(key, value)
	}
	known := slices.Concat(optionNames, config.SamplingKeys())
	if meant := suggest.Like(key, known); len(meant) > 0 {
		return fmt.Errorf("unknown key %q; %s", key, suggest.DidYouMean(meant...))
	}
	return fmt.Errorf("unknown key %q; the keys are %s", key, strings.Join(optionNames, ", "))
}

// IsSetting reports whether key is one of the sampling settings, and so cannot be a variable.
func IsSetting(key string) bool { return new(config.Sampling).Set(key, "") == nil }

func decode[T any](key string, value *yaml.Node, target *T, takes string) error {
	if value.Decode(target) != nil {
		return errors.New(key + " takes " + takes)
	}
	return nil
}

func (o *Options) setSampling(key string, value *yaml.Node) error {
	switch {
	case isNull(value):
		return o.Sampling.Set(key, "")
	case value.Kind == yaml.ScalarNode:
		return o.Sampling.Set(key, value.Value)
	}
	list, err := asJSON(value)
	if err != nil {
		return err
	}
	return o.Sampling.Set(key, list)
}

func (o *Options) setTools(value *yaml.Node) error {
	if value.Decode(&o.Tools) == nil {
		return nil
	}
	if value.Kind == yaml.ScalarNode {
		o.ToolNames = strings.Fields(strings.ReplaceAll(value.Value, ",", " "))
	} else if err := decode("tools", value, &o.ToolNames, "true, false or a list of names"); err != nil {
		return err
	}
	o.Tools = new(len(o.ToolNames) > 0)
	return nil
}

func (o *Options) setSchema(value *yaml.Node, folder string) (err error) {
	if value.Kind == yaml.MappingNode {
		o.Schema, err = asJSON(value)
		return err
	}
	err = decode("schema", value, &o.Schema, "a file's name, or the schema itself")
	isRelative := o.Schema != "" && !strings.HasPrefix(strings.TrimSpace(o.Schema), "{") && !filepath.IsAbs(o.Schema)
	if isRelative {
		o.Schema = filepath.Join(folder, o.Schema)
	}
	return err
}

func (o *Options) declare(name string, value *yaml.Node) error {
	if !variable().MatchString("{{"+name+"}}") || IsSetting(name) || name == inputVariable {
		return fmt.Errorf("%q cannot be a variable's name", name)
	}
	var standard *string
	err := decode(name, value, &standard, "text")
	o.defaults[name] = standard
	return err
}

// asJSON keeps the order of a mapping, which is the order that a model writes an answer's fields in.
func asJSON(node *yaml.Node) (string, error) {
	var items []string
	for _, child := range node.Content {
		item, err := asJSON(child)
		if err != nil {
			return "", err
		}
		items = append(items, item)
	}
	switch node.Kind {
	case yaml.SequenceNode:
		return "[" + strings.Join(items, ",") + "]", nil
	case yaml.MappingNode:
		var members []string
		for at := 0; at < len(items); at += 2 {
			name, _ := jsontext.AppendQuote(nil, node.Content[at].Value) // the role is valid UTF-8
			members = append(members, string(name)+":"+items[at+1])
		}
		return "{" + strings.Join(members, ",") + "}", nil
	}
	var value any = node.Value // a date stays as it was written
	if node.ShortTag() != "!!timestamp" {
		if err := node.Decode(&value); err != nil {
			return "", err
		}
	}
	encoded, err := json.Marshal(value, json.Deterministic(true))
	return string(encoded), err
}
