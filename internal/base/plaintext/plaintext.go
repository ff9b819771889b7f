// Package plaintext turns bytes that came with no label into UTF-8 text.
package plaintext

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary is the error for data that is not text in any encoding.
var ErrBinary = errors.New("it is not text")

// Text is valid UTF-8. It may hold NULs, as a log does after a crash.
type Text struct {
	Content string
	// Guessed names the encoding, if the data was not UTF-8 and had no byte order mark.
	Guessed string
	// Damaged is set if the data was UTF-8 but for some bytes, which have become U+FFFD.
	Damaged bool
}

// Decode returns data as text. The two may share their memory, so data must not change afterwards.
func Decode(data []byte) (Text, error) {
	raw := unsafe.String(unsafe.SliceData(data), len(data))
	raw, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return Text{}, err
	}
	valid := utf8.ValidString(raw)
	if valid && !strings.Contains(raw, "\x00") {
		return Text{Content: raw}, nil
	}
	if isBinary(raw) {
		return Text{}, ErrBinary
	}
	if characters, strays := countNonASCII(raw); characters >= strays {
		return Text{Content: strings.ToValidUTF8(raw, "\ufffd"), Damaged: !valid}, nil
	}
	legacy, name := legacyEncoding(raw)
	content, err := legacy.NewDecoder().String(raw)
	return Text{Content: content, Guessed: name}, err
}

// countNonASCII counts the multi-byte UTF-8 characters in raw, and the bytes that belong to none.
// Other encodings seldom make such a character by chance.
func countNonASCII(raw string) (characters, strays int) {
	for len(raw) > 0 {
		if !utf8.FullRuneInString(raw) { // cut short, as by head -c
			return characters, strays + 1
		}
		r, size := utf8.DecodeRuneInString(raw)
		if size > 1 {
			characters++
		} else if r == utf8.RuneError {
			strays++
		}
		raw = raw[size:]
	}
	return characters, strays
}

// legacyEncoding returns the likeliest encoding of text that is not UTF-8, and its name.
func legacyEncoding(raw string) (encoding.Encoding, string) {
	// The detector gives this much to any multi-byte encoding that the bytes do not rule out.
	const noEvidence = 10
	guesses, _ := chardet.NewTextDetector().DetectAll(nonASCIILines(raw)) // its one error is that there are none
	slices.SortFunc(guesses, func(a, b chardet.Result) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.Charset, b.Charset)) // ties come in any order
	})
	label := "" // which browsers, and so this library, take for Windows-1252
	if len(guesses) > 0 && score(guesses[0]) > noEvidence {
		label = guesses[0].Charset
	}
	found, name, _ := charset.DetermineEncoding(nil, "text/plain; charset="+label)
	return found, name
}

// score favours the commonest encoding, since a table of names and numbers fits every Latin one alike.
func score(guess chardet.Result) int {
	const headStart = 5
	if guess.Charset == "windows-1252" || guess.Charset == "ISO-8859-1" {
		return guess.Confidence + headStart
	}
	return guess.Confidence
}

// nonASCIILines returns the part of raw that tells encodings apart, as far as the detector reads.
func nonASCIILines(raw string) []byte {
	const examined, lead = 8192, 200
	var sample []byte
	for line := range strings.Lines(raw) {
		first := strings.IndexFunc(line, func(r rune) bool { return r >= utf8.RuneSelf })
		if first < 0 {
			continue
		}
		line = line[max(0, first-lead):]
		sample = append(sample, line[:min(len(line), examined)]...)
		if len(sample) >= examined {
			break
		}
	}
	return sample
}
