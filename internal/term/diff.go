package term

import (
	"os"
	"slices"
	"strings"

	"nacre/internal/base/amount"
)

// Diff writes a unified diff of one file, coloured by what each line does.
func (o *Output) Diff(unified string) {
	styles := map[byte]Style{'+': Good, '-': Removed, '@': Accent}
	var spans []Span
	inHeader := strings.HasPrefix(unified, "--- ")
	for line := range strings.Lines(unified) {
		inHeader = inHeader && line[0] != '@'
		style := styles[line[0]]
		if inHeader {
			style = Bold
		}
		spans = append(spans, style.Text(strings.TrimSuffix(line, "\n")), Plain.Text("\n"))
	}
	o.Print(spans...)
}

// DiffAmongOthers is Diff, except that a terminal gets only the start of a file that comes or goes whole.
// One long log would otherwise push every edit off the screen.
func (o *Output) DiffAmongOthers(unified string) {
	const header, mostLines = 3, 20
	lines := slices.Collect(strings.Lines(unified))
	isLong := len(lines) > header+mostLines+1
	isWholeFile := isLong && (lines[0] == "--- "+os.DevNull+"\n" || lines[1] == "+++ "+os.DevNull+"\n")
	if !isWholeFile || !o.IsTerminal() {
		o.Diff(unified)
		return
	}
	o.Diff(strings.Join(lines[:header+mostLines], ""))
	rest := amount.Of(len(lines)-header-mostLines, "more line")
	o.Paragraph(Dim.Text(rest + " in the diff; a pipe gets them all, as with --diff | less"))
}
