package config

import (
	"errors"
	"fmt"
	"maps"
	"net/textproto"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/http/httpguts"

	"nacre/internal/base/lazy"
)

// Headers are HTTP headers to add to each request. In a value, ${NAME} stands for a variable.
type Headers map[string]string

// UnmarshalTOML accepts a table of text whose keys are header names.
func (h *Headers) UnmarshalTOML(value any) error {
	if (*Variables)(h).UnmarshalTOML(value) != nil {
		return errors.New(`that must be a table of text in quotes, such as { X-Team = "ops", Api-Key = "${MY_KEY}" }`)
	}
	for name := range *h {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%q is not a header's name", name)
		}
	}
	return nil
}

// Fill returns the headers under their canonical names, with the variables filled in. Its error has no value in it.
func (h Headers) Fill(env Env) (map[string][]string, error) {
	filled := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(h)) {
		value, unset := env.Expand(h[name])
		switch {
		case unset != "":
			return nil, fmt.Errorf("the header %s needs the variable %s, which is not set", name, unset)
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, fmt.Errorf("the header %s holds a line break or a control character", name)
		}
		filled[textproto.CanonicalMIMEHeaderKey(name)] = []string{value}
	}
	return filled, nil
}

var credentialHeader = lazy.Regexp(`(?i)key|token|auth|secret|cookie|password|signature`)

// Credentials returns the values of the headers that are named as keys, without a scheme such as "Bearer".
func (h Headers) Credentials(env Env) []string {
	var credentials []string
	for name, value := range h {
		value, _ = env.Expand(value)
		if words := strings.Fields(value); len(words) > 0 && credentialHeader().MatchString(name) {
			credentials = append(credentials, words[len(words)-1])
		}
	}
	return credentials
}

var variableReference = lazy.Regexp(`\$\{\w+\}`)

// Expand fills in each ${NAME} in text. unset names a variable that had no value, if there was one.
func (e Env) Expand(text string) (expanded, unset string) {
	expanded = variableReference().ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		if e.Get(name) == "" {
			unset = name
		}
		return e.Get(name)
	})
	return expanded, unset
}

// ExtraBody is a JSON object to merge into each request.
type ExtraBody string

// UnmarshalTOML accepts a table, or JSON in a string, which can also hold null.
func (b *ExtraBody) UnmarshalTOML(value any) error {
	text, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value, json.Deterministic(true)) // what cannot be encoded fails below
		text = string(encoded)
	}
	var members object
	if err := json.Unmarshal([]byte(text), &members); err != nil || members == nil {
		return errors.New(`extra_body must be a table, such as { min_p = 0.05 }, or a JSON object in a string`)
	}
	for _, name := range []string{"model", "messages", "input", "contents", "stream"} {
		if _, given := members[name]; given {
			return fmt.Errorf("extra_body cannot have %q, which nacre must set itself", name)
		}
	}
	*b = ExtraBody(strings.TrimSpace(text))
	return nil
}

// Names is a list of names.
type Names []string

// UnmarshalTOML accepts a list, or one name.
func (n *Names) UnmarshalTOML(value any) error {
	if name, isText := value.(string); isText {
		value = []any{name}
	}
	names, err := textList(value, `["first", "second"]`)
	*n = append(Names{}, names...) // an empty list differs from none
	return err
}
