package plaintext

import (
	"errors"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// ForEditing returns the text in a file's bytes, and a function that gives the bytes for a new text in the same
// encoding. Bytes that would not come back exactly as they are stand for themselves.
func ForEditing(raw string) (text string, encode func(string) (string, error)) {
	found, name := encodingOf(raw)
	encode = func(text string) (string, error) {
		encoded, err := found.NewEncoder().String(strings.TrimPrefix(text, "\ufeff"))
		// An encoder for the web writes what it lacks as a character reference, without an error.
		decoded, _ := found.NewDecoder().String(encoded)
		if err != nil || decoded != strings.TrimPrefix(text, "\ufeff") {
			return "", errors.New("the file is in " + name + ", which lacks a character of the new text")
		}
		return encoded, nil
	}
	if found != nil {
		text, err := found.NewDecoder().String(raw)
		if again, _ := encode(text); err == nil && again == raw {
			return text, encode
		}
	}
	return raw, func(text string) (string, error) { return text, nil }
}

// encodingOf returns nil for UTF-8 without a byte order mark, and for what is not text.
func encodingOf(raw string) (found encoding.Encoding, name string) {
	switch {
	case strings.HasPrefix(raw, "\xef\xbb\xbf"):
		return unicode.UTF8BOM, "UTF-8"
	case strings.HasPrefix(raw, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"
	case strings.HasPrefix(raw, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "UTF-16"
	}
	if text, err := Decode([]byte(raw)); err != nil || text.Guessed == "" {
		return nil, ""
	}
	return legacyEncoding(raw)
}
