package config

import (
	"strings"

	"nacre/internal/base/lazy"
)

const mostNesting = 32

var stringOrComment = lazy.Regexp(`(?s)"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*`)

// nestsTooDeeply looks at the brackets and dotted keys of TOML. The parser has no limit of its own,
// and takes memory by the square of the depth.
func nestsTooDeeply(text string) bool {
	const harmless = 1000
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") <= harmless {
		return false
	}
	open, dots := 0, 0
	for _, c := range stringOrComment().ReplaceAllString(text, "") {
		switch c {
		case '[', '{':
			open++
		case ']', '}':
			open--
		case '.':
			dots++
		case ',', '\n':
			dots = 0
		}
		if open+dots > mostNesting {
			return true
		}
	}
	return false
}
