package web

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nacre/internal/base/lazy"
	"nacre/internal/base/plaintext"
)

var (
	headerCharset = lazy.Regexp(`(?i)charset\s*=\s*["']?([\w:.-]+)`)
	markupCharset = lazy.Regexp(`(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?\s*([\w:.-]+)`)
)

// decode returns data as valid UTF-8 with Unix line ends. markup says whether it can declare its
// own charset.
func decode(data []byte, contentType string, markup bool) string {
	// Decoders replace what they cannot read, and never fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(encodingOf(data, contentType, markup).NewDecoder()), data)
	return strings.ReplaceAll(strings.ToValidUTF8(string(decoded), "\uFFFD"), "\r\n", "\n")
}

// encodingOf believes the bytes before any label, since other encodings are almost never valid UTF-8
// by chance, while labels are often left over from a server's defaults. Unlike a browser's first
// pass, it looks for a declaration well past the first kilobyte.
func encodingOf(data []byte, contentType string, markup bool) encoding.Encoding {
	const searched = 64 << 10
	valid, invalid := plaintext.CountNonASCII(string(data))
	if valid > 4*invalid {
		return unicode.UTF8
	}
	if match := headerCharset().FindStringSubmatch(contentType); match != nil {
		if named, err := htmlindex.Get(match[1]); err == nil && (named != unicode.UTF8 || invalid == 0) {
			return named
		}
	}
	if markup {
		for _, match := range markupCharset().FindAllSubmatch(data[:min(len(data), searched)], 4) {
			// A declaration that could be read as ASCII is not in UTF-16, and UTF-8 was ruled out above.
			label := strings.ToLower(string(match[1]))
			if named, err := htmlindex.Get(label); err == nil && !strings.HasPrefix(label, "utf") {
				return named
			}
		}
	}
	if valid > invalid {
		return unicode.UTF8
	}
	return charmap.Windows1252
}
