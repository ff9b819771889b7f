package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
)

const listsSettings = "`nacre config` shows the settings, and the manual's page on configuration describes them all"

// ParseKey reads the name of a setting or a table, such as "do.timeout". If nacre has no such one, it
// returns the key and an error.
func ParseKey(typed string) (toml.Key, error) {
	key := toml.Key(strings.Split(typed, "."))
	if strings.ContainsAny(typed, `"'`) {
		key, _ = cutKey(typed + "=")
	} else if len(key) > 2 && strings.EqualFold(key[0], "prices") { // a model's id may have dots
		end := len(key)
		if _, isAmount := typeOf(toml.Key{"prices", "MODEL", key[end-1]}); isAmount {
			end--
		}
		key = slices.Concat(key[:1], []string{strings.Join(key[1:end], ".")}, key[end:])
	}
	if _, known := typeOf(key); known && len(key) > 0 && !slices.Contains(key, "") {
		return key, nil
	}
	return key, problem.Usage(fmt.Sprintf("there is no setting %q", typed), keysLike(key))
}

// keysLike is the hint for a key that is unknown.
func keysLike(key toml.Key) hint.Hint {
	keys := suggest.Vocabulary{List: hint.Text(listsSettings)}
	if last := len(key) - 1; last >= 0 && strings.HasSuffix(key[last], "effort") { // the services' word for it
		key = slices.Concat(key[:last], toml.Key{"reasoning"})
		return hint.Format("%s %s", suggest.DidYouMean(key.String()), keys.List)
	}
	for _, known := range Keys() {
		if len(key) > 2 {
			known = strings.Replace(known, ".NAME", "."+key[1], 1)
		}
		if _, name := splitKey(known); len(key) == 1 && name == key[0] {
			return hint.Format("%s %s", suggest.DidYouMean(known), keys.List)
		}
		keys.Names = append(keys.Names, known)
	}
	return keys.Hint(strings.Join(key, "."))
}

// typeOf returns the type of a setting or a table.
func typeOf(key toml.Key) (_ reflect.Type, known bool) {
	unknown := reflect.TypeFor[any]()
	kind := reflect.TypeFor[Settings]()
	for _, name := range key {
		switch kind.Kind() {
		case reflect.Map:
			kind = kind.Elem()
		case reflect.Struct:
			at := slices.Index(tomlNames(kind), strings.ToLower(name))
			if at < 0 {
				return unknown, false
			}
			kind = settingsIn(kind)[at].Type
		default: // only a value that decodes itself can have parts
			return unknown, len(key) > deepestSetting
		}
		if kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
	}
	return kind, true
}

// Setting is a key with its value.
type Setting struct {
	Key       toml.Key
	IsDefault bool

	value any
}

// Literal returns the value as TOML.
func (s Setting) Literal() string { return literal(s.value) }

// Text returns the value as Set takes it, where text has no quotes.
func (s Setting) Text() string {
	if text, isText := s.value.(string); isText {
		return text
	}
	return s.Literal()
}

// IsSecret reports whether the setting is a place for a key, whatever its value looks like.
func (s Setting) IsSecret() bool {
	if len(s.Key) < 2 {
		return false
	}
	switch strings.ToLower(s.Key[min(len(s.Key), deepestSetting)-1]) {
	case "key", "brave_key", "headers", "env":
		return true
	case "key_env": // people put the key itself there
		return s.Text() != strings.ToUpper(s.Text())
	}
	return false
}

// Settings returns those at or under key, which may be empty: first the file's, and then the defaults of the rest.
func (f File) Settings(key toml.Key) ([]Setting, error) {
	_, values, err := readValues(f.Paths.ConfigFile)
	if err != nil {
		return nil, err
	}
	encoded, err := toml.Marshal(Defaults())
	if err != nil {
		return nil, err
	}
	var defaults object
	if err := toml.Unmarshal(encoded, &defaults); err != nil {
		return nil, err
	}
	settings := settingsWithin(values, key)
	for _, standard := range settingsWithin(defaults, key) {
		isSet := slices.ContainsFunc(settings, func(s Setting) bool { return within(s.Key, standard.Key) })
		if !isSet && standard.value != "" {
			standard.IsDefault = true
			settings = append(settings, standard)
		}
	}
	return settings, nil
}

// readValues returns the file as text and as TOML, whatever settings it holds.
func readValues(path string) (string, object, error) {
	text, err := readConfigText(path)
	if err != nil {
		return "", nil, err
	}
	var values object
	if nestsTooDeeply(text) || toml.Unmarshal([]byte(text), &values) != nil {
		_, err = parseSettings(path, text)
	}
	return text, values, err
}

func settingsWithin(values object, key toml.Key) []Setting {
	isOther := func(s Setting) bool { return len(s.Key) == 0 || !within(s.Key, key) }
	return slices.DeleteFunc(flattened(nil, values), isOther)
}

// flattened returns the settings in value, which is at key: its own in order, and then those of its tables.
func flattened(key toml.Key, value any) []Setting {
	table, isTable := value.(object)
	if !isTable || len(table) == 0 {
		return []Setting{{Key: key, value: value}}
	}
	var own, inner []Setting
	for _, name := range slices.Sorted(maps.Keys(table)) {
		settings := flattened(slices.Concat(key, toml.Key{name}), table[name])
		if _, isTable := table[name].(object); isTable {
			inner = append(inner, settings...)
		} else {
			own = append(own, settings...)
		}
	}
	return append(own, inner...)
}
