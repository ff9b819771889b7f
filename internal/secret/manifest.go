package secret

import "strings"

// kubernetesSecret finds every value in the data of a Secret, whatever its name, from the position of
// the object's kind or type.
func (s *scanner) kubernetesSecret(at int) {
	value := s.text[at:tokenChars.skip(upTo(s.text, at+longestName), at)]
	label, isValue := labelBefore(s.text, at)
	isKind := value == "Secret" && label.in(s.text) == "kind"
	isType := !strings.HasPrefix(value, "Secret") && label.in(s.text) == "type"
	if !isValue || (!isKind && !isType) {
		return
	}
	for _, field := range s.siblings(label, longestBlock) {
		if name := field.in(s.text); name == "data" || name == "stringData" {
			s.everyValueOf(field)
		}
	}
}

// everyValueOf finds the values in the mapping that a field holds.
func (s *scanner) everyValueOf(field extent) {
	var names []extent
	if opening := skipAny(s.text, field.end, "\"' :="); byteAt(s.text, opening) == '{' {
		names = s.fieldsFrom(opening+1, opening+s.affordable(longestBlock))
	} else {
		names = s.fieldsBelow(s.lineAt(field.start), longestBlock)
	}
	for _, name := range names {
		if value := s.scalarAfter(name); !isStandIn(value.in(s.text)) || strings.Contains(value.in(s.text), "://") {
			s.add(value.start, value.end)
		}
	}
}

// scalarAfter returns the whole value of a field in YAML or JSON.
func (s *scanner) scalarAfter(name extent) extent {
	start := blank.skip(s.text, skipAny(s.text, name.end, "\"' ")+1)
	start = blank.skip(s.text, afterProperties(s.text, start))
	if inside, isQuoted := quotedValue(s.text, start); isQuoted {
		return inside
	}
	own := s.lineAt(name.start)
	value := upTo(s.text[min(start, own.end):own.end], s.affordable(longestBlock))
	if name.start > own.content+1 { // in a mapping on one line
		value = value[:upToAny(value, ",}")]
	}
	s.recordsRead += len(value)
	value, _, _ = strings.Cut(value, " #")
	value = strings.TrimRight(value, " \t")
	if value == "" || isBlockHeader(value) {
		return s.blockAfter(own, "")
	}
	return extent{start, start + len(value)}
}
