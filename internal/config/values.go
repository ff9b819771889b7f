package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"nacre/internal/base/lazy"
)

// Count is a setting that cannot be negative.
type Count uint32

// Seconds returns c seconds.
func (c Count) Seconds() time.Duration { return time.Duration(c) * time.Second }

// Megabytes returns c megabytes, in bytes.
func (c Count) Megabytes() int64 { return int64(c) << 20 }

// Days returns c days, or as many as a duration can hold.
func (c Count) Days() time.Duration { return time.Duration(min(c, 100_000)) * 24 * time.Hour }

// Words is the start of a command, which is written as it would be in a shell.
type Words []string

// UnmarshalText accepts plain or quoted words. Patterns and variables would only seem to work.
func (w *Words) UnmarshalText(text []byte) (err error) {
	if !bytes.ContainsAny(text, "*?$`{~\n") {
		*w, err = shell.Fields(string(text), nil)
	}
	if err != nil || len(*w) == 0 {
		return fmt.Errorf(`%q is not the first words of one command, such as "go test"; `+
			`any words after those match already`, text)
	}
	return nil
}

// Protocol is the name of a wire protocol.
type Protocol string

// Protocols returns the valid values of Protocol.
func Protocols() []string { return []string{"openai", "responses", "anthropic", "gemini", "ollama"} }

// UnmarshalText accepts one of Protocols.
func (p *Protocol) UnmarshalText(text []byte) error { return oneOf(p, text, Protocols()) }

func oneOf[T ~string](target *T, text []byte, valid []string) error {
	word := strings.ToLower(strings.TrimSpace(string(text)))
	if !slices.Contains(valid, word) {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(valid, ", "))
	}
	*target = T(word)
	return nil
}

// Fixes is when the assisted shell offers a fix.
type Fixes string

// The values of Fixes.
const (
	FixesAuto      Fixes = "auto"
	FixesOnRequest Fixes = "request"
	FixesOff       Fixes = "off"
)

// UnmarshalText accepts one of the values.
func (f *Fixes) UnmarshalText(text []byte) error {
	return oneOf(f, text, []string{string(FixesAuto), string(FixesOnRequest), string(FixesOff)})
}

// Typed is which of the lines that are typed in a shell get a checkpoint.
type Typed string

// The values of Typed.
const (
	TypedKnown   Typed = "known"   // those that are known to delete, overwrite or discard
	TypedUnknown Typed = "unknown" // also those that nacre cannot vouch for
	TypedOff     Typed = "off"
)

// UnmarshalText accepts one of the values.
func (t *Typed) UnmarshalText(text []byte) error {
	return oneOf(t, text, []string{string(TypedKnown), string(TypedUnknown), string(TypedOff)})
}

// Shortcut is what a terminal sends for a key or a short sequence of them. "" is none.
type Shortcut string

var keySyntax = lazy.Regexp(`^(?:ctrl-[a-z]|alt-[a-z0-9])(?: (?:ctrl-[a-z]|[a-z0-9]))?$`)

// UnmarshalText accepts forms such as "alt-f" and "ctrl-x f".
func (k *Shortcut) UnmarshalText(text []byte) error {
	spelt := strings.Join(strings.Fields(strings.ToLower(string(text))), " ")
	reserved := slices.Contains([]string{"ctrl-c", "ctrl-j", "ctrl-m", "ctrl-z"}, spelt)
	if reserved || (spelt != "" && !keySyntax().MatchString(spelt)) {
		return fmt.Errorf(`%q is not a key that nacre can bind, such as "alt-i" or "ctrl-x f"`, text)
	}
	*k = ""
	for key := range strings.FieldsSeq(spelt) {
		switch last := key[len(key)-1]; {
		case strings.HasPrefix(key, "ctrl-"):
			*k += Shortcut(rune(last - 'a' + 1))
		case strings.HasPrefix(key, "alt-"):
			*k += "\x1b" + Shortcut(rune(last))
		default:
			*k += Shortcut(key)
		}
	}
	return nil
}

// MarshalText returns a form that UnmarshalText accepts.
func (k Shortcut) MarshalText() ([]byte, error) { return []byte(strings.ToLower(k.String())), nil }

// String names the keys, as in "Ctrl-X f".
func (k Shortcut) String() string {
	var names []string
	for _, key := range []byte(k) {
		if key >= ' ' {
			names = append(names, string(key))
		} else {
			names = append(names, "Ctrl-"+string(key+'A'-1))
		}
	}
	return strings.ReplaceAll(strings.Join(names, " "), "Ctrl-[ ", "Alt-")
}
