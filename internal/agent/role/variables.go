package role

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/fence"
	"nacre/internal/base/hint"
	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
)

var variable = lazy.Regexp(`\{\{ *([A-Za-z_][\w-]*) *\}\}`)

// inputVariable stands for what the user typed or attached.
const inputVariable = "input"

// SetVariable is the action of taking on a role with a value for one of its variables.
type SetVariable struct{ Role, Name string }

// OnCommandLine implements [hint.Action].
func (s SetVariable) OnCommandLine() string {
	return hint.Command("nacre", "-r", s.Role, "--set", s.Name+"=VALUE")
}

// Variables returns the names that Fill takes values for, in order.
func (r Role) Variables() []string {
	names := slices.Collect(maps.Keys(r.defaults))
	for _, match := range variable().FindAllStringSubmatch(r.Source, -1) {
		if match[1] != inputVariable {
			names = append(names, match[1])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Fill returns a role from [Library.Read] with its variables replaced by given values or by their defaults.
// One that has neither is an error, unless it is undeclared and in code, where it may be part of an
// example of some template language.
func (r Role) Fill(given map[string]string) (Role, error) {
	if r.Name == "" {
		return r, nil
	}
	r.values = map[string]string{"date": time.Now().Format(time.DateOnly), inputVariable: "(the user's message)"}
	var missing []string
	for name, standard := range r.defaults {
		if standard == nil {
			missing = append(missing, name)
		} else {
			r.values[name] = *standard
		}
	}
	maps.Copy(r.values, given)
	missing = slices.Concat(missing, variablesInProse(r.Prompt), variablesInProse(r.Question))
	missing = slices.DeleteFunc(missing, func(name string) bool {
		_, hasValue := r.values[name]
		return hasValue
	})
	if len(missing) > 0 {
		name := slices.Min(missing)
		const advice = "give it as in %s, or a default under variables: in the role; in backticks it stays as text"
		return Role{}, problem.Usage(fmt.Sprintf("the role %s needs a value for {{%s}}", r.Name, name),
			hint.Format(advice, SetVariable{r.Name, name}))
	}
	r.Prompt = substitute(r.Prompt, r.values)
	return r, nil
}

func variablesInProse(text string) (names []string) {
	for line := range fence.Lines(text) {
		for _, at := range variable().FindAllStringSubmatchIndex(line.Text, -1) {
			inBackticks := strings.Count(line.Text[:at[0]], "`")%2 == 1
			if line.Kind != fence.Code && !inBackticks {
				names = append(names, line.Text[at[2]:at[3]])
			}
		}
	}
	return names
}

// substitute makes one pass, so that a value is never taken for a template.
func substitute(text string, values map[string]string) string {
	return variable().ReplaceAllStringFunc(text, func(written string) string {
		if value, known := values[strings.Trim(written, "{ }")]; known {
			return value
		}
		return written
	})
}

// NeedsInput reports whether the role's question makes no sense without words or an attachment.
func (r Role) NeedsInput() bool {
	return substitute(r.Question, map[string]string{inputVariable: ""}) != r.Question
}

// Ask returns the text to send for the user's words, which may be none.
func (r Role) Ask(words string) string {
	if r.Question == "" {
		return words
	}
	values := maps.Clone(r.values)
	values[inputVariable] = cmp.Or(words, "(attached)")
	question := strings.TrimSpace(substitute(r.Question, values))
	if r.NeedsInput() || words == "" {
		return question
	}
	return question + "\n\n" + words
}

// withVariables returns a context command that takes each value from its environment, and the entries to
// add to that. So a value is never read as shell source.
func (r Role) withVariables(command string) (source string, environ []string) {
	done := 0
	for _, at := range variable().FindAllStringSubmatchIndex(command, -1) {
		name := command[at[2]:at[3]]
		if value, known := r.values[name]; known && name != inputVariable {
			exported := fmt.Sprintf("NACRE_ROLE_%d", len(environ))
			environ = append(environ, exported+"="+value)
			source += command[done:at[0]] + expansion(exported, command[:at[0]])
			done = at[1]
		}
	}
	return source + command[done:], environ
}

// expansion returns the source that gives a variable's value as one word, after the source before it.
func expansion(name, before string) string {
	if runtime.GOOS == "windows" {
		return "${env:" + name + "}"
	}
	var quote byte
	for at := 0; at < len(before); at++ {
		switch c := before[at]; {
		case c == '\\' && quote != '\'':
			at++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	switch quote {
	case '"':
		return "${" + name + "}"
	case '\'':
		return `'"${` + name + `}"'`
	}
	return `"${` + name + `}"`
}
