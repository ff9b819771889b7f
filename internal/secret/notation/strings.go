package notation

import "strings"

// stringLayers returns the layers in a language where a value belongs in a quoted string.
func stringLayers(written language, s surroundings) []layer {
	lead := s.lead()
	quote, opening := openQuote(lead, "\"'`")
	if quote == "" {
		return around(plainOnly(), s)
	}
	// A prefix, as in r"…", f"…" or @"…", changes the rules, and so does a language that has $variables.
	hasPrefix := opening > 0 && (isLetter(lead[opening-1]) || strings.IndexByte("@$", lead[opening-1]) >= 0)
	if hasPrefix {
		return quotedLayers(without("\"'`\\${}"), s, opening)
	}
	if written == unlabelled && strings.Contains(lead[:opening], "$") {
		written = unfamiliar
	}
	if written == data && strings.HasSuffix(lead[:opening], "''") { // TOML's '''
		return quotedLayers(without("'"), s, opening)
	}
	switch quote {
	case `"`:
		return quotedLayers(doubleQuoted(written), s, opening)
	case "'":
		return quotedLayers(singleQuoted(written), s, opening)
	}
	return quotedLayers(without("`\\$"), s, opening)
}

func doubleQuoted(written language) layer {
	switch written {
	case data, code:
		return jsonString()
	case unlabelled: // it could be HCL or Ruby
		return jsonString().unless(containing("${", "%{", "#{"))
	case interpolating, fish:
		return escapedBy(`\`, `"$`).unless(hasControl)
	case powerShell:
		return escapedBy("`", `"$`)
	}
	return without("\"`\\$").unless(containing("#{", "%{", "@"))
}

func singleQuoted(written language) layer {
	switch written {
	case code, interpolating, fish:
		return escapedBy(`\`, "'").unless(hasControl)
	case powerShell:
		return doubled("'")
	case sql: // MySQL takes a backslash for an escape, and the standard does not
		return doubled("'").unless(containing(`\`))
	case data, unlabelled: // TOML has no escapes there
		literal := without("'")
		if written == unlabelled {
			literal = without(`'\`)
			literal.read = escapedBy(`\`, "'").read
		}
		literal.requote = enclosed(`"`, doubleQuoted(written))
		return literal
	}
	return without(`'\`)
}

func xmlLayers(s surroundings) []layer {
	if strings.LastIndex(s.before, "<![CDATA[") > strings.LastIndex(s.before, "]]>") {
		asItIs := func(value string) (string, bool) { return value, !strings.Contains(value+"]", "]]>") }
		return around(layer{name: "CDATA", write: asItIs}, s)
	}
	return around(xmlText(), s)
}

func csvLayers(s surroundings) []layer {
	lead := s.lead()
	if strings.Count(lead, `"`)%2 == 1 {
		return []layer{doubled(`"`)}
	}
	isWholeField := (lead == "" || strings.HasSuffix(lead, ",")) && (s.after == "" || s.after[0] == ',')
	if !isWholeField {
		return around(without(`,"`), s)
	}
	return []layer{{name: "CSV field", write: firstOf(without(`,"`).write, enclosed(`"`, doubled(`"`)))}}
}

// firstOf writes a value with the first of writers that can.
func firstOf(writers ...writer) writer {
	return func(value string) (string, bool) {
		for _, write := range writers {
			if written, possible := write(value); possible {
				return written, true
			}
		}
		return "", false
	}
}
