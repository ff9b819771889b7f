package safetext

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// LastCharacter returns where the last character of text begins, as a reader sees characters.
func LastCharacter(text string) int {
	start := max(len(text)-1, 0)
	for start > 0 && (text[start] >= utf8.RuneSelf || text[start-1] >= utf8.RuneSelf) {
		// No character is this long, but flags are told apart only by counting from the first.
		const longest, flagLetter = 128, "\xf0\x9f\x87"
		if len(text)-start > longest && utf8.RuneStart(text[start]) && !strings.HasPrefix(text[start:], flagLetter) {
			break
		}
		start--
	}
	for {
		cluster, _ := ansi.FirstGraphemeCluster(text[start:], ansi.GraphemeWidth)
		if start+len(cluster) >= len(text) {
			return start
		}
		start += len(cluster)
	}
}
