package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

// What is left out for these limits is counted in the text.
const (
	maxMeanings = 12
	maxSenses   = 8 // of one meaning
	maxRelated  = 15
)

type entry struct {
	Word      string `json:"word"`
	Phonetic  string `json:"phonetic"`
	Phonetics []struct {
		Text string `json:"text"`
	} `json:"phonetics"`
	Meanings []meaning `json:"meanings"`
	Sources  []string  `json:"sourceUrls"`
}

// meaning is a word's use as one part of speech.
type meaning struct {
	PartOfSpeech string   `json:"partOfSpeech"`
	Senses       []sense  `json:"definitions"`
	Synonyms     []string `json:"synonyms"`
	Antonyms     []string `json:"antonyms"`
}

type sense struct {
	Definition string   `json:"definition"`
	Example    string   `json:"example"`
	Synonyms   []string `json:"synonyms"`
	Antonyms   []string `json:"antonyms"`
}

// Define gives an English word's definitions by part of speech, with examples, synonyms and
// antonyms. The first line has the word, its pronunciations and its first definition.
func (s Services) Define(ctx context.Context, word string) (string, error) {
	word = plain.Line(word)
	if word == "" {
		return "", errors.New("the word is empty")
	}
	text, err := s.define(ctx, word)
	isDown := err != nil && !errors.Is(err, ErrNotFound) && ctx.Err() == nil
	if isDown && s.WiktionaryURL != "" {
		fallback, fallbackErr := s.defineFromWiktionary(ctx, word)
		if fallbackErr == nil {
			return fallback, nil
		}
		err = fmt.Errorf("%w; Wiktionary: %w", err, fallbackErr)
	}
	if err != nil {
		return "", fmt.Errorf("definition of %q: %w", word, err)
	}
	return text, nil
}

func (s Services) define(ctx context.Context, word string) (string, error) {
	base, err := service.Address(s.DictionaryURL, "/api/v2/entries/en/")
	if err != nil {
		return "", err
	}
	if s.WiktionaryURL != "" { // when the service is down, it may not even refuse the connection
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, 8*time.Second, errors.New("no answer in 8s"))
		defer cancel()
	}
	reply, err := s.get(ctx, service.WithSegment(base, word))
	if err != nil {
		return "", err
	}
	if reply.Status == http.StatusNotFound {
		return "", ErrNotFound
	}
	entries, ok := service.Decode[[]entry](reply.Body)
	if reply.Err() != nil || !ok {
		return "", cmp.Or(reply.Err(), errUnrecognised)
	}
	return describe(entries)
}

func describe(entries []entry) (string, error) {
	var sounds, sources []string
	var meanings []meaning
	for _, entry := range entries {
		sounds = append(sounds, entry.Phonetic)
		for _, phonetic := range entry.Phonetics {
			sounds = append(sounds, phonetic.Text)
		}
		meanings = append(meanings, entry.Meanings...)
		sources = append(sources, entry.Sources...)
	}
	meanings = slices.DeleteFunc(meanings, func(m meaning) bool { return len(m.Senses) == 0 })
	if len(meanings) == 0 {
		return "", ErrNotFound
	}
	pronounced := amount.List(distinct(sounds...), maxRelated)
	headword := join(" ", entries[0].Word, pronounced, fill("(%s)", meanings[0].PartOfSpeech))
	parts := []string{plain.Line(headword + ": " + meanings[0].Senses[0].Definition)}
	for _, meaning := range first(meanings, maxMeanings) {
		parts = append(parts, meaning.text())
	}
	parts = append(parts, leftOut(len(meanings)-maxMeanings, "more meaning"), list("Source", sources))
	return join("\n\n", parts...), nil
}

func (m meaning) text() string {
	lines := []string{plain.Line(m.PartOfSpeech)}
	for i, sense := range first(m.Senses, maxSenses) {
		definition := fmt.Sprintf("%d. %s", i+1, plain.Line(sense.Definition))
		lines = append(lines, definition, fill("   Example: %s", sense.Example))
	}
	for _, sense := range m.Senses {
		m.Synonyms = append(m.Synonyms, sense.Synonyms...)
		m.Antonyms = append(m.Antonyms, sense.Antonyms...)
	}
	lines = append(lines, leftOut(len(m.Senses)-maxSenses, "more definition"))
	lines = append(lines, list("Synonyms", m.Synonyms), list("Antonyms", m.Antonyms))
	return join("\n", lines...)
}

func list(name string, items []string) string {
	return fill(name+": %s", amount.List(distinct(items...), maxRelated))
}

func leftOut(count int, noun string) string {
	if count <= 0 {
		return ""
	}
	return "(" + amount.Of(count, noun) + " not shown)"
}
