package docx

import (
	"strconv"
	"strings"
)

const levelCount = 9

// level is how one level of a list is numbered.
type level struct {
	start        int
	numberFormat string
	text         string // in which %1 to %9 stand for each level's number
	font         string
	style        string // the paragraph style that has this level
	legal        bool   // every number in text is in digits
	// restartedBy is how many of the outermost levels start this one again.
	restartedBy int
}

func readLevel(lvl *element, depth int) level {
	const longestText = 200
	l := level{
		start: lvl.number("start"), text: clipped(lvl.value("lvlText"), longestText), style: lvl.value("pStyle"),
		font: appearance{}.with(lvl.child("rPr")).font, legal: lvl.child("isLgl").isOn(), restartedBy: depth,
	}
	for numberFormat := range lvl.within("numFmt") { // the last, since a custom one is followed by its fallback
		l.numberFormat = numberFormat.attribute("val")
	}
	if lvl.child("lvlRestart") != nil {
		l.restartedBy = min(lvl.number("lvlRestart"), depth)
	}
	return l
}

// counter is how far one level has got.
type counter struct {
	number  int
	started bool
}

// list is a num. Those of one abstractNum share their counters, so a second one continues the first
// unless it overrides its start.
type list struct {
	levels   [levelCount]level
	restarts [levelCount]bool // at the level's first use
	counters *[levelCount]counter
}

// lists are found by numId.
type lists map[string]*list

func readLists(root *element, styles styles) lists {
	const mostLists = 1 << 15
	abstracts := map[string]list{}
	instances := map[string]string{}
	links := map[string]string{} // from an abstractNum that only names a style, to that style's num
	for abstract := range root.all("abstractNum") {
		id := abstract.attribute("abstractNumId")
		shared := list{counters: new([levelCount]counter)}
		for lvl := range abstract.all("lvl") {
			depth := depthOf(lvl.attribute("ilvl"))
			shared.levels[depth] = readLevel(lvl, depth)
		}
		if len(abstracts) < mostLists {
			abstracts[id] = shared
		}
		links[id] = styles[abstract.value("numStyleLink")].pPr.child("numPr").value("numId")
	}
	for num := range root.all("num") {
		instances[num.attribute("numId")] = num.value("abstractNumId")
	}
	found := lists{}
	for num := range root.all("num") {
		id := num.value("abstractNumId")
		if linked := links[id]; linked != "" {
			id = instances[linked]
		}
		if own, defined := abstracts[id]; defined && len(found) < mostLists {
			own.override(num)
			found[num.attribute("numId")] = &own
		}
	}
	return found
}

func (l *list) override(num *element) {
	for override := range num.all("lvlOverride") {
		depth := depthOf(override.attribute("ilvl"))
		if lvl := override.child("lvl"); lvl != nil {
			l.levels[depth] = readLevel(lvl, depth)
		}
		if override.child("startOverride") != nil {
			l.levels[depth].start = override.number("startOverride")
			l.restarts[depth] = true
		}
	}
}

func depthOf(ilvl string) int {
	depth, _ := strconv.Atoi(ilvl)
	return min(max(depth, 0), levelCount-1)
}

// next counts a paragraph, and returns what goes before it if it is in a list.
func (ls lists) next(p paragraphProperties) (indent, label string) {
	if p.list == "" || p.list == "0" {
		return "", ""
	}
	l, defined := ls[p.list]
	if !defined {
		return "", "- "
	}
	depth := depthOf(p.level)
	for at, level := range l.levels {
		if p.level == "" && p.style != "" && level.style == p.style {
			depth = at
		}
	}
	l.count(depth)
	label = strings.TrimSpace(l.label(depth))
	if label != "" {
		label += " "
	}
	return strings.Repeat("  ", depth), label
}

func (l *list) count(depth int) {
	for at, level := range l.levels {
		current := &l.counters[at]
		switch {
		case at > depth:
			current.started = current.started && depth >= level.restartedBy
		case !current.started || l.restarts[at]: // an outer level that was skipped starts too
			*current = counter{number: level.start, started: true}
			l.restarts[at] = false
		case at == depth:
			current.number++
		}
	}
}

func (l *list) label(depth int) string {
	own := l.levels[depth]
	if own.numberFormat == "bullet" {
		return bullet(inFont(own.font, own.text))
	}
	label := own.text
	for at, level := range l.levels[:depth+1] {
		if own.legal && level.numberFormat != "decimalZero" {
			level.numberFormat = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(at+1), numeral(l.counters[at].number, level.numberFormat))
	}
	return label
}

// bullet keeps a sign only if it may be an answer. A blank one marks a further paragraph of an item.
func bullet(sign string) string {
	if strings.TrimSpace(sign) == "" || strings.ContainsAny(sign, "☐☑☒✓✗") {
		return sign
	}
	return "-"
}

// numeral writes number in one of Word's formats. Those of other scripts come out in digits.
func numeral(number int, numberFormat string) string {
	const largest = 3999
	digits := strconv.Itoa(number)
	switch {
	case numberFormat == "none" || numberFormat == "bullet":
		return ""
	case number < 1 || number > largest:
		return digits
	case numberFormat == "decimalZero" && number < 10:
		return "0" + digits
	case numberFormat == "upperLetter": // after Z come AA and BB
		return strings.Repeat(string(rune('A'+(number-1)%26)), (number+25)/26)
	case numberFormat == "upperRoman":
		return roman(number)
	case numberFormat == "lowerLetter" || numberFormat == "lowerRoman":
		return strings.ToLower(numeral(number, strings.Replace(numberFormat, "lower", "upper", 1)))
	}
	return digits
}

func roman(number int) string {
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	var numeral strings.Builder
	for i, letters := range strings.Fields("M CM D CD C XC L XL X IX V IV I") {
		numeral.WriteString(strings.Repeat(letters, number/values[i]))
		number %= values[i]
	}
	return numeral.String()
}
