package cite

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/amount"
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

// Footer returns the Markdown that ends the answer, or "".
func (b Backing) Footer() string {
	var text strings.Builder
	if len(b.Sources) > 0 {
		text.WriteString("\n\nSources:\n")
	}
	for _, source := range b.Sources {
		fmt.Fprintf(&text, "\n- [%d] %s", source.Number, strings.TrimSpace(plainTitle(source.Title)+" <"+autolinkEscapes.Replace(source.URL)+">"))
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
		fmt.Fprintf(&text, "\n\nThis answer had %s, where a question about current facts calls for %d.", amount.Of(len(b.Sources), "source"), b.Wanted)
	}
	return text.String()
}

var autolinkEscapes = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E")

// plainTitle keeps a page from adding links or lines of its own to the list.
func plainTitle(title string) string {
	const longest = 100
	letters := []rune(strings.Join(strings.FieldsFunc(strings.ReplaceAll(title, "://", " "), func(r rune) bool { return r <= ' ' || strings.ContainsRune("[]<>`*\\", r) }), " "))
	if len(letters) > longest {
		letters = append(letters[:longest], '…')
	}
	return string(letters)
}

// WithFooters returns history with its Footer after each answer that has sources or used tools.
func WithFooters(history []message.Message) []message.Message {
	var ledger Ledger
	history = slices.Clone(history)
	fromTool := func(m message.Message) bool { return m.Role == message.Tool }
	if !slices.ContainsFunc(history, fromTool) {
		return history
	}
	starts := append(message.TurnStarts(history), len(history))
	for i, start := range starts[:len(starts)-1] {
		turn := history[start:starts[i+1]]
		ledger.Note(turn...)
		last, backing := &turn[len(turn)-1], ledger.Check(turn, false)
		if last.Role == message.Assistant && (len(backing.Sources) > 0 || len(backing.Unfetched) > 0 && slices.ContainsFunc(turn, fromTool)) {
			last.Parts = append(slices.Clip(last.Parts), message.Text(backing.Footer()))
		}
	}
	return history
}
