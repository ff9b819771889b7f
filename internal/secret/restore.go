package secret

import (
	"strings"

	"nacre/internal/secret/notation"
)

// Obstacle is why a secret was not put back.
type Obstacle int

// The obstacles.
const (
	NotHeld     Obstacle = iota + 1 // this process has not seen the secret
	Altered                         // the placeholder was cut, or changed beyond repair
	InNewLink                       // one click would send the secret away
	Unspellable                     // the secret would be misread at that place
)

// Unrestored is the error for a placeholder that stayed.
type Unrestored struct {
	Placeholder string // as it was written
	Obstacle    Obstacle
}

func (u *Unrestored) Error() string {
	return u.Placeholder + [...]string{
		NotHeld:     " is a placeholder for a secret that nacre has not seen in this run",
		Altered:     " is a placeholder that has been cut or changed",
		InNewLink:   " is a placeholder in a link that its secret did not come from",
		Unspellable: " is a placeholder for a secret that would be misread at that place",
	}[u.Obstacle]
}

// Restoration is an answer with its secrets put back.
type Restoration struct {
	Text string
	// Secrets is how many different ones were put back, apart from those that the model itself wrote.
	Secrets int
	// Left is the first placeholder that stayed, or nil.
	Left *Unrestored
}

// Restoration puts the secret back for each placeholder in an answer, spelt to suit where it stands.
// In a link, it does so only if the secret was found in just that position of a link to that host.
func (m *Masker) Restoration(answer string) Restoration {
	if m.KeepsPlaceholders {
		return Restoration{Text: answer}
	}
	r := m.newRestorer()
	text, _ := r.settle(answer, 0, true)
	if stayed := Mentioned(text); len(stayed) > 0 {
		r.leave(&Unrestored{stayed[0], Altered})
	}
	if remnant := m.Damaged(answer); remnant != "" {
		r.leave(&Unrestored{remnant, Altered})
	}
	return Restoration{Text: text, Secrets: len(r.restored), Left: r.left}
}

// Restore returns the Text of the Restoration.
func (m *Masker) Restore(answer string) string { return m.Restoring().advance(answer, true) }

// Restoring returns a Stream that restores.
func (m *Masker) Restoring() *Stream { return m.restoring(false) }

// RestoringMarkdown is Restoring for text that will be drawn, where part of a secret must not pass for markup.
func (m *Masker) RestoringMarkdown() *Stream { return m.restoring(true) }

func (m *Masker) restoring(drawn bool) *Stream {
	if m.KeepsPlaceholders {
		return &Stream{settle: func(text string, from int, _ bool) (string, int) { return text[from:], len(text) }}
	}
	r := m.newRestorer()
	r.drawn = drawn
	return &Stream{settle: r.settle}
}

// restorer restores one text. It holds back the rest of a line that has a placeholder, because what
// follows a value decides how it is spelt and whether it is in a link.
type restorer struct {
	*Masker
	// lenient has a placeholder restored whatever its case, at the cost of holding back more endings.
	// It is not worth that unless the model has been sent a placeholder.
	lenient bool
	drawn   bool

	links linkReader // of the restored text
	read  int        // how far links has come; most answers have no placeholder, and are never read

	restored map[*secret]bool
	left     *Unrestored
}

func (m *Masker) newRestorer() *restorer {
	m.mu.Lock()
	defer m.mu.Unlock()
	return &restorer{Masker: m, lenient: !m.origins.isEmpty(), restored: map[*secret]bool{}}
}

func (r *restorer) settle(text string, from int, last bool) (settled string, cut int) {
	if !r.lenient && strings.IndexByte(text[from:], placeholderPrefix[0]) < 0 {
		return text[from:], len(text) // as most pieces are
	}
	var done strings.Builder
	for found := r.next(text, from); found.start < len(text); found = r.next(text, from) {
		lineLength := strings.IndexByte(text[found.end:], '\n') + 1
		end := found.end + lineLength
		if lineLength == 0 && !last {
			cut = r.beforeQuote(text, from, found.start)
			return done.String() + text[from:cut], cut
		}
		if lineLength == 0 {
			end = len(text)
		}
		r.links.read(text[r.read:from])
		done.WriteString(r.restoreLine(text[:end], from))
		r.read, from = end, end
	}
	cut = len(text)
	switch {
	case last:
	case r.lenient:
		cut = r.beforeQuote(text, from, from+unfinishedMention(text[from:]))
	default:
		cut = from + unfinishedPlaceholder(text[from:])
	}
	return done.String() + text[from:cut], cut
}

// beforeQuote moves cut back over a quote, which a spelling may replace.
func (r *restorer) beforeQuote(text string, from, cut int) int {
	if r.lenient && cut > from && oneOf(text[cut-1], `"'`) {
		return cut - 1
	}
	return cut
}

func (r *restorer) next(text string, from int) mention {
	if r.lenient {
		return nextWholeMention(text, from)
	}
	at := nextPlaceholder(text, from)
	if at == len(text) {
		return mention{start: at, end: at}
	}
	return mention{start: at, end: at + placeholderLength, digits: digitsOf(text[at : at+placeholderLength])}
}

// insertion is a secret's spelling, to take the place of text[start:end].
type insertion struct {
	start, end int
	spelling   string
	secret     *secret
}

// restoreLine returns text[from:], whose placeholders are all on its last line, with those secrets
// that may stand there. Links are judged with the secrets in place, since one value can make a link
// of another. Leaving one out changes the text, so the rest are then judged again.
func (r *restorer) restoreLine(text string, from int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	const mostRounds = 4
	insertions := r.spellAll(text, from)
	for round := 1; ; round++ {
		line, starts := inserted(text, from, insertions)
		links := r.links.clone()
		allowed := r.outsideNewLinks(&links, line, starts, insertions)
		if len(allowed) == len(insertions) {
			r.links = links
			for _, made := range insertions {
				if !made.secret.fromModel {
					r.restored[made.secret] = true
				}
			}
			return line
		}
		insertions = allowed
		if round == mostRounds {
			insertions = nil
		}
	}
}

func (r *restorer) spellAll(text string, from int) (insertions []insertion) {
	for found := r.next(text, from); found.start < len(text); found = r.next(text, found.end) {
		made, fault := r.spell(text, found, notation.At)
		if fault == nil && made.start < found.start && !r.lenient {
			fault = &Unrestored{text[found.start:found.end], Unspellable} // its quote was not held back
		}
		if fault != nil {
			r.leave(fault)
			continue
		}
		if r.drawn && !made.secret.fromModel {
			made.spelling = notation.AsDrawn(text[:made.start], made.spelling)
		}
		insertions = append(insertions, made)
	}
	return insertions
}

func (r *restorer) leave(fault *Unrestored) {
	if r.left == nil {
		r.left = fault
	}
}

// outsideNewLinks reads line, and returns the insertions that are in no link or where they came from.
func (r *restorer) outsideNewLinks(links *linkReader, line string, starts []int, insertions []insertion) []insertion {
	var allowed []insertion
	read := 0
	for i, made := range insertions {
		links.read(line[read:starts[i]])
		read = starts[i]
		place := links.place(line[read+len(made.spelling):])
		if place == noLink || made.secret.fromModel || r.wasFoundAt(made.secret, place) {
			allowed = append(allowed, made)
		} else {
			r.leave(&Unrestored{made.secret.placeholder, InNewLink})
		}
	}
	links.read(line[read:])
	return allowed
}

// inserted returns text[from:] with insertions made, and where each of them starts in that.
func inserted(text string, from int, insertions []insertion) (result string, starts []int) {
	var out strings.Builder
	for _, made := range insertions {
		out.WriteString(text[from:made.start])
		starts = append(starts, out.Len())
		out.WriteString(made.spelling)
		from = made.end
	}
	return out.String() + text[from:], starts
}

// locator is notation.At or notation.InCommand.
type locator func(text string, start, end int) notation.Spot

// spell returns what is to take the place of a whole mention in text.
func (m *Masker) spell(text string, found mention, locate locator) (insertion, *Unrestored) {
	written := text[found.start:found.end]
	held := m.resolve(placeholderPrefix + found.digits)
	if held == nil {
		return insertion{}, &Unrestored{written, NotHeld}
	}
	made := insertion{start: found.start, end: found.end, spelling: held.value, secret: held}
	if held.fromModel { // it goes back where the model wrote it
		return made, nil
	}
	spelling, possible := locate(text, found.start, found.end).Spell(held.value, m.spotsOf(held))
	if !possible {
		return insertion{}, &Unrestored{written, Unspellable}
	}
	made.spelling = spelling.Text
	if spelling.ReplacesQuotes {
		made.start, made.end = made.start-1, made.end+1
	}
	return made, nil
}
