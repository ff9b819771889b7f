package plaintext

import (
	"strings"

	"nacre/internal/base/amount"
)

// WithNULsNamed puts words in place of each run of NULs, which services refuse or cut text at.
func WithNULsNamed(text string) string {
	var named strings.Builder
	for {
		at := strings.IndexByte(text, 0)
		if at < 0 && named.Len() == 0 {
			return text
		}
		if at < 0 {
			return named.String() + text
		}
		rest := strings.TrimLeft(text[at:], "\x00")
		named.WriteString(text[:at])
		named.WriteString(NULMark(len(text) - at - len(rest)))
		text = rest
	}
}

// NULMark stands for a run of NULs. It has spaces to keep apart what NULs separate,
// such as the variables and secrets that env -0 lists.
func NULMark(count int) string {
	if count == 1 {
		return " [NUL] "
	}
	return " [" + amount.Of(count, "NUL byte") + "] "
}
