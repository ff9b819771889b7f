package session

import (
	"bufio"
	"bytes"
	"os"
	"slices"
	"strings"

	"nacre/internal/base/suggest"
	"nacre/internal/message"
)

// deltaSeam lies between two pieces of a reply's text, which are all there is of one that was killed.
const deltaSeam = `"}` + "\n" + deltaMark + `"part":"text","text":"`

// Search returns the sessions whose names and messages hold every word of phrases, in any letter case.
func (s Store) Search(phrases []string) []Listing {
	query := strings.ToLower(strings.Join(phrases, " "))
	words := strings.Fields(query)
	holdsAll := suggest.HoldsAll(query)
	// A word that JSON spells as it is must be in the file, which is far quicker to tell than to decode that.
	plain := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return r < '#' || r > '~' || r == '\\' })
	})
	mayHoldAll := suggest.HoldsAll(strings.Join(plain, " "))
	return s.listWhere(func(id string, reader *bufio.Reader) (Listing, bool) {
		data, _ := os.ReadFile(s.path(id))
		if !mayHoldAll(id + " " + strings.ReplaceAll(string(data), deltaSeam, "")) {
			return Listing{}, false
		}
		conversation, _, _ := parse(data)
		text := searchable(conversation.Messages)
		if !holdsAll(id + " " + text) {
			return Listing{}, false
		}
		listing, err := s.describe(id, reader)
		if lower := strings.ToLower(text); len(words) > 0 && strings.Contains(lower, words[0]) {
			listing.Title = excerpt(text, min(strings.Index(lower, words[0]), len(text)))
		}
		return listing, err == nil
	})
}

func searchable(history []message.Message) string {
	var text bytes.Buffer
	for _, m := range history {
		text.WriteString(m.AsTyped().Text() + "\n")
		for _, result := range m.Results() {
			text.WriteString(result.Text + "\n")
		}
	}
	return text.String()
}
