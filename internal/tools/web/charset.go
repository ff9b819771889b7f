package web

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"nacre/internal/base/lazy"
)

var declaredCharset = lazy.Regexp(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)`)

// decode returns data as valid UTF-8 with Unix line ends. Data that is UTF-8 already stays so whatever
// its label says, since other encodings are almost never valid UTF-8 by chance.
func decode(data []byte, contentType string) string {
	if !utf8.Valid(data) {
		encoding, _, certain := charset.DetermineEncoding(data, contentType)
		// The library looks only at the first kilobyte, and many pages declare their charset later.
		if match := declaredCharset().FindSubmatch(data[:min(len(data), 64<<10)]); match != nil && !certain {
			encoding, _, _ = charset.DetermineEncoding(data, "text/html; charset="+string(match[1]))
		}
		data, _ = encoding.NewDecoder().Bytes(data) // a decoder replaces what it cannot read
	}
	text := strings.TrimPrefix(strings.ToValidUTF8(string(data), "\uFFFD"), "\uFEFF")
	return strings.ReplaceAll(text, "\r\n", "\n")
}
