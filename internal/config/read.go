package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
)

func readSettings(path string) (Settings, error) {
	text, err := readConfigText(path)
	if err != nil {
		return Settings{}, err
	}
	return parseSettings(path, text)
}

// readConfigText treats a missing file as an empty one.
func readConfigText(path string) (string, error) {
	text, err := ReadEdited(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", problem.Usage(fmt.Sprintf("cannot read the config %s: %v", path, err),
			"check its permissions and how it was saved")
	}
	return text, nil
}

func parseSettings(path, text string) (Settings, error) {
	settings := Defaults()
	if text == "" {
		return settings, nil
	}
	if nestsTooDeeply(text) {
		cause := fmt.Sprintf("%s is nested over the limit of %d levels", path, mostNesting)
		return Settings{}, problem.Usage(cause, "check its brackets")
	}
	meta, err := toml.Decode(text, &settings)
	if settings.Version > Version {
		cause := fmt.Sprintf("%s is version %d, and this nacre reads up to %d", path, settings.Version, Version)
		return Settings{}, problem.Usage(cause, "upgrade nacre")
	}
	underProvider := func(key toml.Key) bool { return len(key) > 1 && strings.EqualFold(key[0], "provider") }
	if at := slices.IndexFunc(meta.Keys(), underProvider); at >= 0 {
		key := meta.Keys()[at]
		return Settings{}, problem.Usage(unknownKey(path, text, key), suggest.DidYouMean("[providers."+key[1]+"]"))
	}
	if err != nil {
		return Settings{}, syntaxError(path, text, err)
	}
	if err := checkTables(path, text, meta); err != nil {
		return Settings{}, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return Settings{}, unknownKeyError(path, text, unknown[0])
	}
	return settings, cmp.Or(checkRepeats(path, text, meta.Keys()), checkSampling(path, text, settings))
}

// checkTables refuses a plain value where tables belong, which the parser would ignore.
func checkTables(path, text string, meta toml.MetaData) error {
	for _, key := range meta.Keys() {
		if len(key) > 1 || meta.Type(key...) == "Hash" {
			continue
		}
		name := strings.ToLower(key[0])
		if kind, _ := typeOf(key); kind.Kind() != reflect.Map {
			continue
		}
		advice := fmt.Sprintf("write [%s] or [%[1]s.NAME] on a line of its own, with its settings under it", name)
		if name == "tools" {
			advice = "--tools lets a model use tools, as /toggletools does in the chat; [tools.NAME] adds your own"
		}
		return problem.Usage(fmt.Sprintf("%s line %d: %s must be a table", path, lineOf(text, key), name), advice)
	}
	return nil
}

// checkRepeats refuses a setting that is given in two letter cases, of which either might win.
func checkRepeats(path, text string, keys []toml.Key) error {
	spellings := map[string]string{}
	for _, key := range keys {
		spelt := key.String()
		earlier, seen := spellings[strings.ToLower(spelt)]
		if seen && earlier != spelt && len(key) <= deepestSetting {
			cause := fmt.Sprintf("%s line %d: %q repeats %q", path, lineOf(text, key), spelt, earlier)
			return problem.Usage(cause, "keep one of them")
		}
		spellings[strings.ToLower(spelt)] = spelt
	}
	return nil
}

func syntaxError(path, text string, err error) error {
	const hint = `correct that line; text goes in straight quotes, as in model = "qwen3", ` +
		`but not numbers, true or false`
	parseErr, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return problem.Usage(path+" "+strings.TrimPrefix(err.Error(), "toml: "), hint)
	}
	line, cause := parseErr.Position.Line, parseErr.Message
	lines := strings.Split(text, "\n")
	mentionsKey := line >= 1 && line <= len(lines) && strings.Contains(strings.ToLower(lines[line-1]), "key")
	isShortcut := strings.HasPrefix(strings.ToLower(parseErr.LastKey), "assist.")
	switch {
	case strings.Contains(cause, `'\u00a0'`):
		cause = "it has a no-break space where a plain one belongs"
	case strings.Contains(cause, "'“'"), strings.Contains(cause, "'‘'"):
		cause = "it has curly quotes"
	case mentionsKey && !isShortcut:
		cause = "not valid TOML" // the parser's message would quote part of the key
	}
	return problem.Usage(fmt.Sprintf("%s line %d: %s", path, line, cause), hint)
}

// lineOf finds where key is set. The parser keeps positions to itself, so this parses ever longer
// beginnings of text until one has the key.
func lineOf(text string, key toml.Key) int {
	var number, end int
	firstMention := strings.Index(text, key[len(key)-1])
	for line := range strings.Lines(text) {
		number++
		end += len(line)
		if end <= firstMention {
			continue
		}
		meta, err := toml.Decode(text[:end], &struct{}{})
		if err == nil && slices.ContainsFunc(meta.Keys(), func(k toml.Key) bool { return slices.Equal(k, key) }) {
			break
		}
	}
	return number
}
