package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"nacre/internal/base/problem"
	"nacre/internal/base/store"
)

// SaveProvider makes name the default provider in the file at path, with table as its settings.
// Only the lines that differ are touched, so the user's comments and layout survive.
func SaveProvider(path, name string, table Provider) error {
	text, err := readConfigText(path)
	if err != nil {
		return err
	}
	want, err := parseSettings(path, text)
	if err != nil {
		return err
	}
	file := document(strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
	file = file.set(nil, "version", reflect.ValueOf(want.Version))
	file = file.set(nil, "provider", reflect.ValueOf(name))
	before := reflect.ValueOf(want.Providers[name])
	for _, field := range settingsIn(before.Type()) {
		value := reflect.ValueOf(table).FieldByIndex(field.Index)
		if !reflect.DeepEqual(value.Interface(), before.FieldByIndex(field.Index).Interface()) {
			file = file.set(toml.Key{"providers", name}, field.Tag.Get("toml"), value)
		}
	}
	edited := strings.Trim(strings.Join(file, "\n"), "\n") + "\n"
	if strings.Contains(text, "\r\n") {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}

	got, err := parseSettings(path, edited)
	saved := got.Provider == name && reflect.DeepEqual(got.Providers[name], table)
	if err != nil || !saved || !sameApartFrom(name, got, want) {
		return problem.Usage(fmt.Sprintf("cannot edit %s without disturbing it, so it is unchanged", path),
			fmt.Sprintf("write that provider's settings one a line under [providers.%s], then try again", name))
	}
	if err := store.Save(path, []byte(edited)); err != nil {
		return problem.WithHint(fmt.Errorf("cannot save the config: %w", err),
			"make "+filepath.Dir(path)+" writable, or set NACRE_HOME to a folder that is")
	}
	return nil
}

// sameApartFrom reports whether a and b differ at most in the default provider and in name's table.
func sameApartFrom(name string, a, b Settings) bool {
	for _, settings := range []*Settings{&a, &b} {
		others := map[string]Provider{}
		maps.Copy(others, settings.Providers)
		delete(others, name)
		settings.Provider, settings.Providers = "", others
	}
	return reflect.DeepEqual(a, b)
}

// document is the lines of a TOML file.
type document []string

// set gives key a value in table (nil for the top level), or removes it if the value is zero.
func (d document) set(table toml.Key, key string, value reflect.Value) document {
	var line []string
	if !value.IsZero() {
		literal, _ := toml.Marshal(value.Interface()) // strings and integers always encode
		line = []string{key + " = " + string(literal)}
	}
	start, found := d.start(table)
	if !found {
		if d[len(d)-1] != "" {
			d = append(d, "")
		}
		return slices.Concat(d, document{"[" + table.String() + "]"}, line)
	}
	afterLastKey := start
	for i := start; i < len(d) && header(d[i]) == nil; i++ {
		name, _, _ := strings.Cut(strings.TrimSpace(d[i]), "=")
		if strings.EqualFold(strings.TrimSpace(name), key) {
			return slices.Replace(d, i, i+1, line...)
		}
		if name != "" && !strings.HasPrefix(name, "#") {
			afterLastKey = i + 1
		}
	}
	return slices.Insert(d, afterLastKey, line...)
}

// start returns the index of the first line inside table.
func (d document) start(table toml.Key) (int, bool) {
	if table == nil {
		return 0, true
	}
	opensTable := func(line string) bool { return slices.EqualFunc(header(line), table, strings.EqualFold) }
	at := slices.IndexFunc(d, opensTable)
	return at + 1, at >= 0
}

// header returns the table that line opens, or nil.
func header(line string) toml.Key {
	if !strings.HasPrefix(strings.TrimSpace(line), "[") {
		return nil
	}
	meta, err := toml.Decode(line, &struct{}{})
	if keys := meta.Keys(); err == nil && len(keys) > 0 {
		return keys[len(keys)-1]
	}
	return nil
}
