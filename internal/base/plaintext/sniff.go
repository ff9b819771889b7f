package plaintext

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// IsBinary reports whether data that begins with start is not text in any encoding.
func IsBinary(start []byte) bool {
	isPlain := utf8.Valid(start) && bytes.IndexByte(start, 0) < 0
	return !isPlain && !isUTF16(start) && isBinary(string(start))
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

// Converting is Decode for a stream, and judges it by start, which are its first bytes. converted is nil if the
// stream is UTF-8 already. guessed is as in Text.
func Converting(start []byte, stream io.Reader) (converted io.Reader, guessed string, err error) {
	if isUTF16(start) {
		return transform.NewReader(stream, unicode.BOMOverride(transform.Nop)), "", nil
	}
	wholeLines := start[:bytes.LastIndexByte(start, '\n')+1]
	if len(wholeLines) > len(start)/2 { // half a character would count against UTF-8
		start = wholeLines
	}
	text, err := Decode(start)
	if err != nil || text.Guessed == "" {
		return nil, "", err
	}
	converted, err = charset.NewReaderLabel(text.Guessed, stream)
	return converted, text.Guessed, err
}
