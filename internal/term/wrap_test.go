package term

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestWrapping(t *testing.T) {
	for wanted, spans := range want.Cases(t, map[string][]Span{
		"hint: pass\n  --no-stdin, or run\n  `nacre undo --list`;\n  你好 你好\n  next-is-longer-than-any-of-the-rows\n  ok": {
			Bold.Text("hint:"), Plain.Text(" pass --no-stdin, or run `nacre undo --list`"), Dim.Text("; 你好 你好\nnext-is-longer-than-any-of-the-rows ok"),
		},
		"Run it, or else?\n  e[x]plain": {Bold.Text("Run it, or else?"), Plain.Text(" e"), Accent.Text("[x]"), Gap(0), Plain.Text("plain")},
		"Run it now?\n  [c]opy › ":      {Bold.Text("Run it now? [c]opy"), Accent.Text(" › ")},
		"run\n  `nacre ask 'a question so long that it could fill the row more than three times'`\n  now": {
			Plain.Text("run `nacre ask 'a question so long that it could fill the row more than three times'` now"),
		},
		"two\n  rows": {Plain.Text("two\nrows")},
	}) {
		text := ""
		for _, span := range wrap(spans, 20, 2) {
			text += span.String()
		}
		want.Equal(t, text, wanted)
	}
}
