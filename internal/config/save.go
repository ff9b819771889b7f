package config

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"nacre/internal/base/problem"
	"nacre/internal/base/store"
)

// SaveProvider makes name the default provider in the file at path, with table as its settings.
// Only the lines that differ are touched, so the user's comments and layout survive.
func SaveProvider(path, name string, table Provider) error {
	saved, err := readSettings(path)
	if err != nil {
		return err
	}
	return rewrite(path, func(file document) document {
		file = file.set(toml.Key{"version"}, saved.Version).set(toml.Key{"provider"}, name)
		before := reflect.ValueOf(saved.Providers[name])
		for _, field := range settingsIn(before.Type()) {
			key := toml.Key{"providers", name, field.Tag.Get("toml")}
			switch value := reflect.ValueOf(table).FieldByIndex(field.Index); {
			case reflect.DeepEqual(value.Interface(), before.FieldByIndex(field.Index).Interface()):
			case value.IsZero():
				file = file.unset(key)
			default:
				file = file.set(key, value.Interface())
			}
		}
		return file
	}, func(Settings) error { return nil })
}

// rewrite edits the file at path, and saves it unless the result does not load or check finds a fault in it.
func rewrite(path string, edit func(document) document, check func(Settings) error) error {
	text, _, err := readValues(path)
	if err != nil {
		return err
	}
	edited := edit(parseDocument(strings.ReplaceAll(text, "\r\n", "\n"))).String()
	if strings.Contains(text, "\r\n") {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	settings, err := parseSettings(path, edited)
	if err == nil {
		err = check(settings)
	}
	if err != nil {
		return fmt.Errorf("the config is unchanged, since it would not work: %w", err)
	}
	if err := store.Save(path, []byte(edited)); err != nil {
		return cannotSave(path, err)
	}
	return nil
}

func cannotSave(path string, err error) error {
	return problem.WithHint(fmt.Errorf("cannot save the config: %w", err),
		"make "+filepath.Dir(path)+" writable, or set NACRE_HOME to a folder that is")
}

// File is config.toml as `nacre config` works on it, which it can do even when the file does not load.
type File struct {
	Paths Paths
	env   Env
}

// Locate finds the file, which need not exist. Its arguments are those of Load.
func Locate(environ []string, envFile string) (File, error) {
	env, paths, err := readEnv(environ, envFile)
	return File{paths, env}, err
}

// Set gives a setting a value as the user typed it: text needs no quotes, and all else is as in TOML.
// A table is added to the one that is there. check may refuse the result.
func (f File) Set(ctx context.Context, typedKey, typedValue string, check func(*Config) error) error {
	key, err := ParseKey(typedKey)
	if err != nil {
		return err
	}
	value, err := valueFor(key, typedValue)
	if err != nil {
		return problem.Usage(fmt.Sprintf("cannot set %s: %v", key, err), listsSettings)
	}
	return f.change(ctx, check, func(file document) document {
		for _, setting := range flattened(key, value) {
			file = file.set(setting.Key, setting.value)
		}
		return file
	})
}

// Unset removes a setting or a table. It may be one that nacre does not know, and that keeps the file from loading.
func (f File) Unset(ctx context.Context, typedKey string) error {
	key, unknown := ParseKey(typedKey)
	_, values, err := readValues(f.Paths.ConfigFile)
	if err != nil {
		return err
	}
	if len(key) == 0 || len(settingsWithin(values, key)) == 0 {
		return unknown
	}
	return f.change(ctx, func(*Config) error { return nil }, func(file document) document { return file.unset(key) })
}

func (f File) change(ctx context.Context, check func(*Config) error, edit func(document) document) error {
	// Where the state folder is not writable, the config can still be changed, by one process at a time.
	if unlock, err := store.Lock(ctx, filepath.Join(f.Paths.State, "config.lock")); err == nil {
		defer unlock()
	}
	return rewrite(f.Paths.ConfigFile, edit, func(settings Settings) error {
		cfg := &Config{Settings: settings, Paths: f.Paths, Env: f.env}
		if err := cfg.checkTools(); err != nil {
			return problem.Usage(err.Error(), "set a whole table at once, as in `nacre config set mcp.NAME "+
				`'{program = ["server"]}'`+"`, or use `nacre config edit`")
		}
		return check(cfg)
	})
}

// valueFor returns the value that typed is as TOML, if key takes that, and otherwise typed as text.
func valueFor(key toml.Key, typed string) (any, error) {
	value, isValue := parseValue(typed)
	switch value.(type) {
	case bool, int64, float64:
		isValue = isValue && !strings.Contains(typed, "#")
	case []any, []object, object:
	default:
		isValue = false
	}
	textFault := checkValue(key, typed)
	if !isValue {
		return typed, textFault
	}
	fault := checkValue(key, value)
	if fault != nil && textFault == nil {
		return typed, nil
	}
	return value, fault
}

// checkValue says why key cannot have value, whatever else the file holds.
func checkValue(key toml.Key, value any) error {
	var settings Settings
	meta, err := toml.Decode(key.String()+" = "+literal(value), &settings)
	if refusal, explained := errors.AsType[toml.ParseError](err); explained {
		return errors.New(refusal.Message)
	}
	table, isTable := value.(object)
	kind, _ := typeOf(key)
	if err != nil || (!isTable && kind.Kind() == reflect.Map) { // the parser ignores what is not a table
		for name, inner := range table {
			if err := checkValue(append(key[:len(key):len(key)], name), inner); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return errors.New("it takes " + describe(kind))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("there is no setting %s", unknown[0])
	}
	_, err = settings.check()
	for _, provider := range settings.Providers {
		_, err = provider.check()
	}
	return err
}

func describe(kind reflect.Type) string {
	switch kind.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	case reflect.Int, reflect.Uint32:
		return "a whole number"
	case reflect.Slice:
		return `a list, such as '["one", "two"]'`
	case reflect.Map, reflect.Struct:
		return `a table, such as '{name = "value"}'`
	}
	return "text"
}
