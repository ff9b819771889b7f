package term

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func onTerminal(s *screen, spans ...Span) string {
	return (&Output{file: os.Stdout, screen: s}).render(spans)
}

func TestAdviceShowsWhatToTypeWithoutItsBackticks(t *testing.T) {
	marks := strings.NewReplacer("\x1b[36m", "<", "\x1b[m", ">")
	for text, shown := range want.Cases(t, map[string]string{
		"`nacre undo` takes it back":             "<nacre undo> takes it back",
		"see nacre's `-f`, or (`nacre a 'b c'`)": "see nacre's <-f>, or (<nacre a 'b c'>)",
		"put `eval \"$(nacre init)\"` there":     "put <eval \"$(nacre init)\"> there",
		"nacre ask 'why `date` here'":            "nacre ask 'why `date` here'",
		"try `nacre do 'a `b` c'`":               "try `nacre do 'a `b` c'`",
		"nacre run \"echo `id`\"":                "nacre run \"echo `id`\"",
		"nacre ask a \\`b\\`":                    "nacre ask a \\`b\\`",
		"one ` alone":                            "one ` alone",
	}) {
		spans := advice(Plain.Line(text), "")
		want.Equal(t, marks.Replace(onTerminal(&screen{}, spans...)), shown)
		want.Equal(t, onTerminal(&screen{noColor: true}, spans...), text)
	}
}

func TestAnAsideKeepsTheBackticksOfAFilesName(t *testing.T) {
	want.Contains(t, onTerminal(&screen{}, withOwnCommands([]Span{Dim.Line("deletes a `b` c")})...), "a `b` c")
}

func TestPaleColoursAreReplacedWhereTheTerminalHasMore(t *testing.T) {
	want.Equal(t, onTerminal(&screen{has256: true}, Caution.Text("a")), "\x1b[38;5;136ma\x1b[m")
	want.Equal(t, onTerminal(&screen{}, Caution.Text("a")), "\x1b[33ma\x1b[m")
}
