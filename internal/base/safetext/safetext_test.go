package safetext

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestProse(t *testing.T) {
	for text, inert := range want.Cases(t, map[string]string{
		"tab\tline\nhéllo 👩‍💻":   "tab\tline\nhéllo 👩‍💻",
		"\x1b]52;c;ZXZpbA==\x07": "␛]52;c;ZXZpbA==␇",
		"safe\r\x1b[2Kevil\b":    "safe␛[2Kevil␈",
		"\u009b2J \x9b \x7f":     "\ufffd2J \ufffd ␡",
		"a\u202eb\u2066c\r\n":    "abc\n",
	}) {
		want.Equal(t, Prose(text).String(), inert)
	}
	want.Equal(t, Line(" one\n\ttwo\x1b ").String(), "one two␛")
	want.Equal(t, JSON([]byte("\"a\u009b\u202e\x7fé\"")).String(), `"a\u009b\u202e\u007fé"`)
}

func TestExact(t *testing.T) {
	for command, shown := range want.Cases(t, map[string]string{
		"touch x #\r\x1b[2Kls -l": `touch x #\r\x1b[2Kls -l`,
		"echo \u202etxt.exe":      `echo \u202etxt.exe`,
		"r\u200bm a\u00a0b":       `r\u200bm a\u00a0b`,
		"ls\u200d \u3164":         `ls\u200d \u3164`,
		"x\U000e0041\xff":         `x\U000e0041\xff`,
	}) {
		want.Equal(t, Exact(command).String(), shown)
		want.Equal(t, Hides(command), true)
	}
	for _, command := range want.Each(t, []string{"printf 'a\\r'\n\tls", "echo ⚠️ 👩‍💻 héllo 你好 می\u200cخواهم"}) {
		want.Equal(t, Hides(command), false)
	}
}
