package term

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/safetext"
)

// Completions is what could stand in place of the end of a line.
type Completions struct {
	// Typed is the end of the line that a candidate replaces.
	Typed string
	// Candidates end in a space or a slash if more is to be typed after them.
	Candidates []string
}

// complete puts in as much as all the candidates share, and lists them if there are several.
func (p *Prompt) complete() {
	if p.Complete == nil {
		p.editor.Cursor().InsertAt('\t')
		return
	}
	line, cursor := p.editor.Line(), p.editor.Cursor()
	end := cursor.Pos()
	found := p.Complete(string((*line)[:end]))
	candidates := slices.DeleteFunc(found.Candidates, func(candidate string) bool {
		return safetext.Hides(candidate) || strings.ContainsAny(candidate, "\n\t")
	})
	if len(candidates) == 0 {
		return
	}
	shared := []rune(candidates[0])
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	if typed := len([]rune(found.Typed)); len(candidates) == 1 || strings.HasPrefix(strings.ToLower(string(shared)), strings.ToLower(found.Typed)) {
		line.Cut(end-typed, end)
		cursor.Set(end - typed)
		cursor.InsertAt(shared...)
	}
	if len(candidates) > 1 {
		p.editor.Hint.SetTemporary(p.listing(candidates, strings.LastIndex(string(shared), "/")+1))
	}
}

// listing sets candidates in columns, without the folder that they share unless that is just "/".
func (p *Prompt) listing(candidates []string, folder int) string {
	const mostRows = 8
	if folder == 1 {
		folder = 0
	}
	columns, rows := p.terminal.Size()
	cells, widest := make([]Span, len(candidates)), 0
	for i, candidate := range candidates {
		cells[i] = Clip([]Span{Dim.Line(candidate[folder:])}, columns-1, "…")[0]
		widest = max(widest, Width(cells[i]))
	}
	perRow := max(columns/(widest+2), 1)
	shown := min(len(cells), perRow*max(min(mostRows, rows/2), 1))
	table := slices.Collect(slices.Chunk(cells[:shown], perRow))
	var lines []string
	for _, row := range Align(table) {
		lines = append(lines, p.terminal.render(row))
	}
	if shown < len(cells) {
		lines = append(lines, p.terminal.render([]Span{Dim.Text(fmt.Sprintf("and %d more", len(cells)-shown))}))
	}
	return strings.Join(lines, "\r\n")
}
