package term

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestWrapping(t *testing.T) {
	text := ""
	for _, span := range wrap([]Span{Bold.Text("hint:"), Plain.Text(" pass --no-stdin, or run `nacre undo --list`"), Dim.Text("; 你好 你好\nnext-is-longer-than-any-of-the-rows ok")}, 20, 2) {
		text += span.String()
	}
	want.Equal(t, text, "hint: pass\n  --no-stdin, or run\n  `nacre undo --list`;\n  你好 你好\n  next-is-longer-than-any-of-the-rows\n  ok")
}
