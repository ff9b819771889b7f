package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
)

// Keys lists every setting by its full name, such as "do.timeout" and "providers.NAME.model".
func Keys() []string {
	var keys []string
	for _, field := range settingsIn(reflect.TypeFor[Settings]()) {
		name, table := field.Tag.Get("toml"), field.Type
		if table.Kind() == reflect.Map {
			name, table = name+".NAME", table.Elem()
		}
		if table.Kind() != reflect.Struct {
			keys = append(keys, name)
			continue
		}
		for _, inner := range tomlNames(table) {
			keys = append(keys, name+"."+inner)
		}
	}
	return keys
}

// settingsIn returns a table's fields, with an embedded struct's own in its place.
func settingsIn(table reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(table), func(f reflect.StructField) bool { return f.Anonymous })
}

func tomlNames(table reflect.Type) []string {
	var names []string
	for _, field := range settingsIn(table) {
		names = append(names, field.Tag.Get("toml"))
	}
	return names
}

func unknownKey(path, text string, key toml.Key) string {
	return fmt.Sprintf("%s line %d: unknown key %q", path, lineOf(text, key), key.String())
}

func unknownKeyError(path, text string, key toml.Key) error {
	cause := unknownKey(path, text, key)
	key = slices.Clone(key)
	for i := range key {
		key[i] = strings.ToLower(key[i])
	}
	name, table := key[len(key)-1], tableOf(key)
	var siblings []string
	for _, known := range Keys() {
		switch knownTable, knownName := splitKey(known); {
		case knownTable == table:
			siblings = append(siblings, knownName)
		case knownName == name && knownTable == "":
			return problem.Usage(cause, fmt.Sprintf("%s belongs at the top of the file, before any [table]", name))
		case knownName == name:
			return problem.Usage(cause, fmt.Sprintf("%s belongs under [%s]", name, knownTable))
		}
	}
	if table == "" || len(siblings) == 0 {
		siblings = tomlNames(reflect.TypeFor[Settings]())
		name = key[0]
	}
	list := hint.Text("docs/configuration.md in nacre's manual lists the keys")
	keys := suggest.Vocabulary{Names: siblings, Format: "%q", List: list}
	return problem.Usage(cause, keys.Hint(name))
}

// tableOf returns the table of key as Keys writes it.
func tableOf(key toml.Key) string {
	if len(key) == 3 && slices.Contains([]string{"providers", "tools", "mcp", "prices"}, key[0]) {
		return key[0] + ".NAME"
	}
	return strings.Join(key[:len(key)-1], ".")
}

func splitKey(key string) (table, name string) {
	at := strings.LastIndex(key, ".")
	return key[:max(at, 0)], key[at+1:]
}
