package term

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/safetext"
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
	end := p.editor.Cursor()
	if p.Complete == nil {
		p.editor.Replace(end, end, "\t")
		return
	}
	found := p.Complete(p.editor.Text()[:end])
	candidates := slices.DeleteFunc(found.Candidates, func(candidate string) bool {
		return safetext.Hides(candidate) || strings.ContainsAny(candidate, "\n\t")
	})
	if len(candidates) == 0 {
		return
	}
	shared := candidates[0]
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate, shared) {
			shared = shared[:safetext.LastCharacter(shared)]
		}
	}
	if len(candidates) == 1 || strings.HasPrefix(strings.ToLower(shared), strings.ToLower(found.Typed)) {
		p.editor.Replace(end-len(found.Typed), end, shared)
	}
	if len(candidates) == 1 {
		return
	}
	// The folder that they share is left out, but not the slash of a command.
	folder := shared[:strings.LastIndex(shared, "/")+1]
	if folder == "/" {
		folder = ""
	}
	for _, candidate := range candidates {
		p.candidates = append(p.candidates, Dim.Line(candidate[len(folder):]))
	}
}

// candidateLines sets the candidates in columns.
func (p *Prompt) candidateLines(columns, mostRows int) [][]Span {
	if p.candidates == nil {
		return nil
	}
	widest := Width(slices.MaxFunc(p.candidates, func(a, b Span) int { return Width(a) - Width(b) }))
	perRow := max(columns/(widest+columnGap), 1)
	shown := min(len(p.candidates), perRow*max(mostRows-1, 1))
	lines := Align(slices.Collect(slices.Chunk(p.candidates[:shown], perRow)))
	if more := len(p.candidates) - shown; more > 0 {
		lines = append(lines, []Span{Dim.Text(fmt.Sprintf("and %d more", more))})
	}
	return lines
}
