package secret

import "strings"

// wrappedTails finds the rest of each random value that a terminal, a mail program or a backslash has split over lines.
func (s *scanner) wrappedTails() {
	read := 0
	for _, found := range s.found {
		tail, isSplit := tailAfter(s.text, found.end)
		if !isSplit || found.end <= read || !looksRandom(trimEnd(s.text[found.start:found.end], `\`)) {
			continue
		}
		for ; isSplit; tail, isSplit = tailAfter(s.text, read) {
			s.add(tail.start, tail.end)
			read = tail.end
		}
	}
}

// tailAfter returns the random word that begins the next line, if a line ends at that position.
func tailAfter(text string, end int) (tail extent, isSplit bool) {
	const shortestTail = 8
	rest, endsLine := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(text[end:], `\`), "\r"), "\n")
	if !endsLine {
		return tail, false
	}
	tail.start = blank.skip(text, len(text)-len(rest))
	tail.end = tokenChars.skip(text, tail.start)
	word := strings.TrimRight(tail.in(text), "=")
	standsAlone := tail.end == len(text) || (space | quote).has(text[tail.end]) || text[tail.end] == '\\'
	isAssignment := strings.Contains(word, "=")
	return tail, standsAlone && !isAssignment && len(word) >= shortestTail && digit.any(word) && isJumbled(word)
}
