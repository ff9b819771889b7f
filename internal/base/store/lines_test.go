package store

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestLastLines(t *testing.T) {
	for data, last := range want.Cases(t, map[string]string{"": "", "\n": "\n", "a": "a", "a\nb\n": "a\nb\n", "a\nb\nc\n": "b\nc\n", "a\nb\nc": "b\nc", "a\n\n\n": "\n\n"}) {
		want.Equal(t, string(LastLines([]byte(data), 2)), last)
	}
}
