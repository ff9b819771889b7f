package cite

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/message"
)

// Backing is what an answer rests on.
type Backing struct {
	// Sources were read for it, or are earlier ones that it cites.
	Sources []message.Source
	// Unfetched are its citations and links that are of no page that was read.
	Unfetched []string
	// Wanted is how many sources the question called for, if it got fewer.
	Wanted int
}

// Footer returns the Markdown that follows the answer, or "".
func (b Backing) Footer() string {
	var text strings.Builder
	if len(b.Sources) > 0 {
		text.WriteString("\n\nSources:\n")
	}
	for _, source := range b.Sources {
		link := "<" + autolinkEscapes.Replace(source.URL) + ">"
		fmt.Fprintf(&text, "\n- [%d] %s", source.Number, strings.TrimSpace(plainTitle(source.Title)+" "+link))
	}
	if len(b.Unfetched) > 0 {
		text.WriteString("\n\nNot fetched, so unverified:\n")
	}
	for _, reference := range b.Unfetched {
		if strings.Contains(reference, "://") {
			reference = "<" + reference + ">"
		}
		text.WriteString("\n- " + reference)
	}
	if b.Wanted > 0 {
		fmt.Fprintf(&text, "\n\nThis answer had %s, where a question about current facts calls for %d.",
			amount.Of(len(b.Sources), "source"), b.Wanted)
	}
	return strings.TrimLeft(text.String(), "\n")
}

var autolinkEscapes = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E")

// plainTitle keeps a page from adding links or lines of its own to the list.
func plainTitle(title string) string {
	const longest = 100
	isSpaceOrMarkup := func(r rune) bool { return r <= ' ' || strings.ContainsRune("[]<>`*\\", r) }
	words := strings.FieldsFunc(strings.ReplaceAll(title, "://", " "), isSpaceOrMarkup)
	letters := []rune(strings.Join(words, " "))
	if len(letters) > longest {
		letters = append(letters[:longest], '…')
	}
	return string(letters)
}

// Footers returns a Footer for each message of history. It is "" except for an answer that has
// sources or used tools.
func Footers(history []message.Message) []string {
	var ledger Ledger
	footers := make([]string, len(history))
	fromTool := func(m message.Message) bool { return m.Role == message.Tool }
	if !slices.ContainsFunc(history, fromTool) {
		return footers
	}
	starts := append(message.TurnStarts(history), len(history))
	for i, start := range starts[:len(starts)-1] {
		end := starts[i+1]
		turn := history[start:end]
		ledger.Note(turn...)
		backing := ledger.Check(turn, false)
		concernsTheWeb := len(backing.Sources) > 0 || slices.ContainsFunc(turn, fromTool)
		if history[end-1].Role == message.Assistant && concernsTheWeb {
			footers[end-1] = backing.Footer()
		}
	}
	return footers
}
