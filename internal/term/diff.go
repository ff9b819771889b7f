package term

import "strings"

// Diff writes a unified diff, coloured by what each line does.
func (o *Output) Diff(unified string) {
	styles := map[byte]Style{'+': Good, '-': Removed, '@': Accent}
	var spans []Span
	for line := range strings.Lines(unified) {
		spans = append(spans, styles[line[0]].Text(strings.TrimSuffix(line, "\n")), Plain.Text("\n"))
	}
	o.Print(spans...)
}
