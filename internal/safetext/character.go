package safetext

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// LastCharacter returns where the last character of text begins, as a reader sees characters.
func LastCharacter(text string) int {
	start := max(len(text)-1, 0)
	for start > 0 && (text[start] >= utf8.RuneSelf || text[start-1] >= utf8.RuneSelf) {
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
