package plaintext

import (
	"bytes"
	"unicode/utf8"
)

// IsBinary reports whether data that begins with start is not text in any encoding.
func IsBinary(start []byte) bool {
	isPlain := utf8.Valid(start) && bytes.IndexByte(start, 0) < 0
	return !isPlain && !isUTF16(start) && isBinary(string(start))
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}
