package notation

import (
	"slices"
	"strings"

	"nacre/internal/base/lazy"
)

var (
	// yamlStructure is the dashes, the key, and any anchor or tag that come before a scalar on its line.
	yamlStructure = lazy.Regexp(`^\s*(- +)*(([\w./-][\w ./-]*|"[^"]*"|'[^']*'): +)?([&!]\S+ +)?`)
	// yamlKey leaves out "Password: " and "Your password is: ", which are more likely prose.
	yamlKey     = lazy.Regexp(`^(\s+(- +)*[\w./-]+|(- +)*([a-z_][\w./-]*|[A-Z][A-Z\d_]+)):( |\s*$)`)
	anyKey      = lazy.Regexp(`^[\w.-]+: `)
	blockHeader = lazy.Regexp(`(:|^\s*-) +[|>][+-]?\s*$`)
	// typedScalar is what YAML 1.1 or 1.2 may read as a number, a date, a boolean or null.
	typedScalar = lazy.Regexp(`(?i)^([-+]?[\d.][\d_.:tz+-]*(e[-+]?\d+)?|[-+]?0[xob][\da-f_]+|[-+]?\.(inf|nan)|` +
		`y|n|yes|no|on|off|true|false|null|~|=|<<)$`)
	composeVariable = lazy.Regexp(`\$[$\w{]`)
)

// isInYAML goes by the key on the value's line, or by that of the entry which the line belongs to.
func isInYAML(s surroundings) bool {
	lead := s.lead()
	if yamlKey().MatchString(lead) {
		return !strings.HasSuffix(strings.TrimSpace(s.after), ",") || strings.ContainsAny(lead, "[{")
	}
	if earlier := s.earlierLines(); len(earlier) > 0 && anyKey().MatchString(lead) {
		return anyKey().MatchString(earlier[0]) || earlier[0] == "---"
	}
	isItem := strings.HasPrefix(strings.TrimSpace(lead), "-")
	if indentOf(lead) == 0 && !isItem {
		return false
	}
	return slices.ContainsFunc(ancestors(s), func(line string) bool {
		opensEntry := strings.HasSuffix(strings.TrimSpace(line), ":") && (isItem || strings.TrimSpace(lead) == "")
		return yamlKey().MatchString(line) && (opensEntry || blockHeader().MatchString(line))
	})
}

// ancestors returns the lines that the value's is nested under, the nearest first.
func ancestors(s surroundings) (lines []string) {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }
	least := depth(s.lead())
	for _, line := range s.earlierLines() {
		if depth(line) < least {
			least = depth(line)
			lines = append(lines, line)
		}
	}
	return lines
}

func yamlLayers(s surroundings) []layer {
	layers := scalarLayers(s)
	isCompose := strings.HasPrefix(s.before, "services:") || strings.Contains(s.before, "\nservices:")
	if !isCompose {
		return layers
	}
	// Compose expands variables in every scalar, and a YAML parser does not, so no spelling suits both.
	compose := layer{name: "Compose", read: doubled("$").read}
	compose.write = func(value string) (string, bool) { return value, !composeVariable().MatchString(value) }
	return slices.Insert(layers, 1, compose)
}

// scalarLayers returns at least the layer of the scalar itself.
func scalarLayers(s surroundings) []layer {
	lead := s.lead()
	parents := ancestors(s)
	if at := slices.IndexFunc(parents, blockHeader().MatchString); at >= 0 {
		return blockLayers(s, parents[at])
	}
	start := len(yamlStructure().FindString(lead))
	scalar := lead[start:]
	inFlow := strings.HasPrefix(scalar, "[") || strings.HasPrefix(scalar, "{")
	if inFlow || strings.HasPrefix(scalar, `"`) || strings.HasPrefix(scalar, "'") {
		switch quote, opening := openQuote(scalar, `"'`); quote {
		case `"`:
			return quotedLayers(jsonString(), s, start+opening)
		case "'":
			single := doubled("'").unless(hasControl)
			single.requote = enclosed(`"`, jsonString())
			return quotedLayers(single, s, start+opening)
		}
	}
	isWhole := scalar == "" && s.endsLine()
	if inFlow {
		following := strings.TrimSpace(s.after)
		beginsItem := strings.HasSuffix(scalar, ": ") || strings.ContainsAny(lastOf(strings.TrimSpace(scalar)), "[{,")
		isWhole = beginsItem && (following == "" || strings.ContainsAny(following[:1], ",]}"))
	}
	plain := plainScalar(scalar, isWhole, inFlow)
	if isWhole {
		plain.write = firstOf(plain.write, enclosed(`"`, jsonString()))
		return []layer{plain}
	}
	plain.name += " after " + scalar
	return append([]layer{plain}, embeddedLayers(s.embedding(scalar, s.after))...)
}

func lastOf(text string) string { return text[max(len(text)-1, 0):] }

// plainScalar accepts the values that need no quotes, as all of a scalar or as the part after before.
func plainScalar(before string, isWhole, inFlow bool) layer {
	hasBegun := before != "" && !isWhole
	name, special := "YAML scalar", ""
	if inFlow {
		name, special = "YAML flow scalar", ",[]{}?"
	}
	plain := without(special).unless(func(value string) bool {
		endsScalar := containing(": ", " #")(lastOf(before)+value+" ") || value != strings.TrimSpace(value)
		beginsWithIndicator := !hasBegun && strings.IndexAny(value, "-?:,[]{}#&*!|>'\"%@`") == 0
		return endsScalar || beginsWithIndicator || (isWhole && typedScalar().MatchString(value))
	})
	plain.name = name
	return plain
}

// blockLayers returns the layers in the block scalar that header opens, whose lines are a document of their own.
func blockLayers(s surroundings, header string) []layer {
	_, body, _ := strings.Cut(s.before[strings.LastIndex(s.before, header):], "\n")
	body = strings.TrimLeft(body, "\r\n")
	block := indented(body[:indentOf(body)])
	content := s.embedding(strings.TrimLeft(block.read(body), " \t"), s.after)
	return append([]layer{block}, layersIn(unlabelled, content)...)
}
