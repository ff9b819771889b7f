package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// document is valid TOML, cut up so that one setting can change and all else stay as it was written.
// The parser keeps positions to itself, so a statement is found as the fewest lines that parse.
type document []statement

// statement is a setting, a table's header, a comment or a blank line.
type statement struct {
	text  string   // with its line end
	table toml.Key // that it opens or stands in
	key   toml.Key // in full; nil unless it is a setting
	// valueAt is where a setting's value begins in text.
	valueAt  int
	isHeader bool
}

// parseDocument takes text whose lines end in LF.
func parseDocument(text string) document {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	var (
		parsed  document
		table   toml.Key
		pending string
	)
	for line := range strings.Lines(text) {
		mayEnd := pending == "" || strings.ContainsAny(line, `"']}`)
		pending += line
		if !mayEnd {
			continue
		}
		meta, err := toml.Decode(pending, &struct{}{})
		if err != nil {
			continue
		}
		next := statement{text: pending, isHeader: strings.HasPrefix(strings.TrimSpace(pending), "[")}
		switch keys := meta.Keys(); {
		case next.isHeader:
			table = keys[len(keys)-1]
		case len(keys) > 0:
			next.key, next.valueAt = cutKey(pending)
			next.key = slices.Concat(table, next.key)
		}
		next.table = table
		parsed = append(parsed, next)
		pending = ""
	}
	return parsed
}

// cutKey returns the key that a setting begins with, in which quotes may hold a "=", and where its value begins.
func cutKey(setting string) (key toml.Key, valueAt int) {
	for at, c := range setting {
		if c != '=' {
			continue
		}
		if meta, err := toml.Decode(setting[:at]+"= 0", &struct{}{}); err == nil {
			keys := meta.Keys()
			return keys[len(keys)-1], len(setting) - len(strings.TrimLeft(setting[at+1:], " \t"))
		}
	}
	return nil, 0
}

func (d document) String() string {
	var text strings.Builder
	for _, s := range d {
		text.WriteString(s.text)
	}
	return text.String()
}

// deepestSetting is the length of the longest key that is nacre's. The names below are the user's own,
// such as an MCP server's variables, and their letter case matters.
const deepestSetting = 3

func sameName(a, b string, depth int) bool {
	return a == b || (depth < deepestSetting && strings.EqualFold(a, b))
}

// within reports whether key is table, or is somewhere inside it.
func within(key, table toml.Key) bool {
	if len(key) < len(table) {
		return false
	}
	for depth, name := range table {
		if !sameName(key[depth], name, depth) {
			return false
		}
	}
	return true
}

// set gives key a value, which is not a table with anything in it.
func (d document) set(key toml.Key, value any) document {
	if at := d.holder(key); at >= 0 {
		d[at] = d[at].withValue(changed(d[at].value(), key, len(d[at].key), value))
		return d
	}
	table := key[:len(key)-1]
	after := -1
	var section toml.Key
	for i, s := range d {
		// A table that dotted keys have begun cannot be given a header as well.
		isOwnSection := len(s.table) == len(table) && within(s.table, table)
		isDottedSibling := len(s.table) < len(table) && within(s.key, table)
		if (isOwnSection && (s.isHeader || s.key != nil)) || isDottedSibling {
			after, section = i, s.table
		}
	}
	if after < 0 && len(table) > 0 {
		section = d.spelt(table)
		if len(d) > 0 && d[len(d)-1].text != "\n" {
			d = append(d, statement{text: "\n"})
		}
		d = append(d, statement{text: "[" + section.String() + "]\n", table: section, isHeader: true})
		after = len(d) - 1
	}
	key = d.spelt(key)
	start := key[len(section):].String() + " = "
	added := statement{text: start + literal(value) + "\n", table: section, key: key, valueAt: len(start)}
	if after < 0 {
		after = d.introduction() - 1
	}
	return slices.Insert(d, after+1, added)
}

// holder returns the index of the statement that sets key, perhaps in an inline table, or -1.
func (d document) holder(key toml.Key) int {
	return slices.IndexFunc(d, func(s statement) bool { return s.key != nil && within(key, s.key) })
}

// introduction returns how many comments open the document and are set apart from what follows.
func (d document) introduction() int {
	for i, s := range d {
		switch {
		case s.isHeader || s.key != nil:
			return 0
		case strings.TrimSpace(s.text) == "":
			return i + 1
		}
	}
	return len(d)
}

// spelt returns key with its tables in the letter case that the document has for them.
func (d document) spelt(key toml.Key) toml.Key {
	key = slices.Clone(key)
	for _, s := range d {
		written := s.key
		if s.isHeader {
			written = s.table
		}
		for depth := 0; depth < min(len(written), len(key)) && sameName(written[depth], key[depth], depth); depth++ {
			key[depth] = written[depth]
		}
	}
	return key
}

// unset removes a setting or a whole table, and keeps its comments.
func (d document) unset(key toml.Key) document {
	for i, s := range d {
		switch {
		case within(s.key, key), s.isHeader && within(s.table, key):
			inner, last := s.comments()
			d[i] = statement{text: inner, table: s.table}
			if last != "" {
				d[i].text += strings.TrimSpace(last) + "\n"
			}
		case s.key != nil && within(key, s.key):
			d[i] = s.withValue(changed(s.value(), key, len(s.key), nil))
		}
	}
	return d
}

// changed returns old, which stands at key[:depth], with value at key. A nil value removes it.
func changed(old any, key toml.Key, depth int, value any) any {
	if depth == len(key) {
		return value
	}
	table, isTable := old.(object)
	switch {
	case !isTable && value == nil:
		return old
	case !isTable:
		table = object{}
	}
	name := key[depth]
	for written := range table {
		if sameName(written, name, depth) {
			name = written
		}
	}
	table[name] = changed(table[name], key, depth+1, value)
	if table[name] == nil {
		delete(table, name)
	}
	return table
}

func (s statement) value() any {
	value, _ := parseValue(s.text[s.valueAt:]) // it has parsed before
	return value
}

// withValue keeps the comment after the old value, and moves any from inside it to the lines above.
func (s statement) withValue(value any) statement {
	inner, last := s.comments()
	s.text = inner + s.text[:s.valueAt] + literal(value) + last + "\n"
	s.valueAt += len(inner)
	return s
}

// comments returns those inside the statement as lines, and the one that ends it with the space before it.
func (s statement) comments() (inner, last string) {
	text := s.text[s.valueAt:]
	for _, span := range stringOrComment().FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		switch {
		case text[start] != '#':
		case end < len(text)-len("\n"):
			inner += text[start:end] + "\n"
		default:
			last = text[len(strings.TrimRight(text[:start], " \t")):end]
		}
	}
	return inner, last
}

// parseValue returns what text stands for, if it is one TOML value.
func parseValue(text string) (value any, isValue bool) {
	if nestsTooDeeply(text) {
		return nil, false
	}
	var parsed object
	_, err := toml.Decode("value = "+text, &parsed)
	return parsed["value"], err == nil && len(parsed) == 1
}

// literal returns value as TOML on one line. The encoder would give a table a header.
func literal(value any) string {
	var items []string
	switch value := value.(type) {
	case object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			items = append(items, toml.Key{name}.String()+" = "+literal(value[name]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case []object:
		for _, item := range value {
			items = append(items, literal(item))
		}
	case []any:
		for _, item := range value {
			items = append(items, literal(item))
		}
	default:
		encoded, err := toml.Marshal(value)
		if err != nil {
			return fmt.Sprint(value) // nothing that was decoded fails to encode
		}
		return string(encoded)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
