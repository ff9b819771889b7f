package secret

import (
	"slices"
	"strings"
	"sync"
)

// wordList is words with spaces between them. It is indexed when it is first used.
type wordList struct {
	text string

	once  sync.Once
	words []string
	// lengths has, for each first byte, a bit for the length of each word that begins with it.
	lengths *[256]uint32
}

func (l *wordList) all() []string {
	l.once.Do(l.index)
	return l.words
}

func (l *wordList) index() {
	l.words, l.lengths = strings.Fields(l.text), new([256]uint32)
	for _, word := range l.words {
		l.lengths[word[0]|' '] |= 1 << len(word)
	}
}

func (l *wordList) has(word string) bool { return l.mayHave(word) && slices.Contains(l.words, word) }

func (l *wordList) hasFold(word string) bool { return l.mayHave(word) && l.has(strings.ToLower(word)) }

func (l *wordList) mayHave(word string) bool {
	l.once.Do(l.index)
	return word != "" && l.lengths[word[0]|' ']&(1<<len(word)) != 0
}

// beginsFold reports whether text begins with a word of the list, in any case.
func (l *wordList) beginsFold(text string) bool {
	l.once.Do(l.index)
	return l.lengths[byteAt(text, 0)|' '] != 0 && l.anyOf(hasPrefixFold, text)
}

// anyOf reports whether test(text, word) holds for a word of the list.
func (l *wordList) anyOf(test func(text, word string) bool, text string) bool {
	return slices.ContainsFunc(l.all(), func(word string) bool { return test(text, word) })
}
