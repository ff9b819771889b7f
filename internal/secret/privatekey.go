package secret

import "strings"

// A private key is read as a chain of long runs of base64 with little between them. That holds
// however its lines are indented, quoted, escaped or prefixed. Its header and footer stay, so that
// the model knows what it is.
const (
	privateKeyLabel    = "PRIVATE KEY"
	puttyLabel         = "Private-Lines: "
	dashes             = "----"
	longestFooterStart = "------ END" // with the mark of a diff

	shortestKeyLine = 24
	// The most that lies between two lines of a key.
	longestGap, mostBreaks = 400, 4
	// Fields such as Proc-Type may precede the first line, and a checksum may follow the last.
	mostBreaksAtEnds = 7
)

// run is a stretch of base64, or else where the search for one stopped.
type run struct {
	start, end int
	breaks     int // the line breaks before it, escaped ones included
}

func (r run) meetsPlaceholder(text string) bool {
	return strings.HasPrefix(text[max(r.start, r.end-len(placeholderWord)):], placeholderPrefix)
}

// nextRun returns an empty run at a row of dashes, and at the end of text.
func nextRun(text string, from int) run {
	breaks := 0
	for ; from < len(text) && !base64Std.has(text[from]) && !strings.HasPrefix(text[from:], dashes); from++ {
		if text[from] == '\\' && oneOf(byteAt(text, from+1), "nrt") {
			from++
			if text[from] == 'n' {
				breaks++
			}
		} else if text[from] == '\n' {
			breaks++
		}
	}
	return run{from, base64Std.skip(text, from), breaks}
}

// looksEncoded tells a piece of a key from a word, a path or the name of a variable.
func looksEncoded(text string) bool {
	return len(text) >= 48 || (len(text) >= 8 && (upper.count(text)*4 >= len(text) || digit.count(text)*8 >= len(text)))
}

func startsWord(text string, at int) bool { return byteAt(text, at) == ' ' && alnum.at(text, at+1) }

// armouredKey finds a PEM, OpenSSH or PGP key, from its header or, if that was cut off, its footer.
func (s *scanner) armouredKey(at int) {
	const block = " BLOCK"
	end := at + len(privateKeyLabel)
	s.readTo(end, (upper|blank|hyphen).skip(upTo(s.text, end+len(block)+len(dashes)+1), end))
	rest := strings.TrimPrefix(strings.TrimPrefix(s.text[end:], block), " ")
	if at < s.keysRead || !strings.HasPrefix(rest, dashes) {
		return
	}
	before := lastOf(s.text[:at], 32)
	switch label := strings.TrimLeft(before[(upper|digit|blank).skipBack(before, len(before)):], " "); {
	case strings.HasPrefix(label, "BEGIN "):
		s.keyAfter(end, hyphen.skip(s.text, len(s.text)-len(rest)))
	case strings.HasPrefix(label, "END "):
		s.keyBefore(at - len(label))
	}
}

func (s *scanner) puttyKey(at int) {
	if at >= s.keysRead {
		end := at + len(puttyLabel)
		s.keyAfter(end, digit.skip(s.text, end))
	}
}

func (s *scanner) keyAfter(lead, from int) {
	var (
		first, last run // of any length
		body        span
		encoded     bool
	)
	lineEnd := from
	breaks := 0
	for at := from; ; at = last.end {
		within := upTo(s.text, lineEnd+longestGap)
		next := nextRun(within, min(at, len(within)))
		if next.start < len(within) {
			next.end = base64Std.skip(s.text, next.end)
		}
		s.readTo(lead, next.end+len(longestFooterStart))
		breaks += next.breaks
		if breaks > mostBreaksAtEnds || next.meetsPlaceholder(s.text) {
			break
		}
		piece := s.text[next.start:next.end]
		if piece == "" {
			footer := upTo(s.text[next.start:], len(longestFooterStart))
			if encoded && strings.HasPrefix(strings.TrimLeft(footer, "- "), "END") {
				body.start, body.end = first.start, last.end
			}
			break
		}
		if at == from {
			first = next
			if breaks == 0 && !looksEncoded(piece) { // a header that is only mentioned
				break
			}
		}
		last = next
		encoded = encoded || looksEncoded(piece)
		followsBody := body.end == lineEnd && breaks <= mostBreaks/2
		if len(piece) >= shortestKeyLine && looksEncoded(piece) {
			if body.end == 0 {
				body.start = next.start
			} else if breaks > mostBreaks {
				break
			}
			body.end = next.end
			lineEnd = next.end
			breaks = 0
		} else if followsBody && !startsWord(s.text, next.end) && looksEncoded(piece) {
			body.end = next.end // the line at which it was cut off
		}
	}
	if body.end > 0 {
		s.keysRead = body.end
		s.addCertain(lead, body.start, body.end)
	}
}

// keyBefore finds the end of a key. That is not certain, because a stream cannot look so far back.
func (s *scanner) keyBefore(footer int) {
	const longestKey = 16 << 10
	text := s.text[:(hyphen|blank).skipBack(s.text, footer)]
	var start, end, lineEnd, breaks int
	for at := max(s.keysRead, footer-longestKey); at < len(text); {
		next := nextRun(text, at)
		breaks += next.breaks
		if breaks > mostBreaksAtEnds || next.start-lineEnd > longestGap {
			lineEnd = 0
		}
		switch piece := text[next.start:next.end]; {
		case piece == "" && next.start < len(text), next.meetsPlaceholder(text): // the end of something else
			lineEnd = 0
		case len(piece) >= shortestKeyLine && looksEncoded(piece):
			if lineEnd == 0 {
				start = next.start
			}
			end = next.end
			lineEnd = next.end
			breaks = 0
		case piece != "":
			end = next.end
		}
		at = max(next.end, next.start+1)
	}
	s.keysRead = footer
	if lineEnd > 0 {
		s.add(start, end)
	}
}
