package notation

import "strings"

// dotenvLayers returns the layers in a .env file. Shells, Compose and the dotenv libraries disagree
// on escapes, so only what they all read alike is written.
func dotenvLayers(s surroundings) []layer {
	lead := s.lead()
	name, value, _ := strings.Cut(lead, "=")
	single := without("'").unless(func(value string) bool {
		return containing(`\\`, "${")(value) || strings.HasSuffix(value, `\`)
	})
	double := layer{name: ".env in double quotes", read: escapedBy(`\`, "\"$`").read}
	double.write = func(value string) (string, bool) { return value, !strings.ContainsAny(value, "\"$`\\\r") }
	quoted := firstOf(enclosed("'", single), enclosed(`"`, double))
	single.requote, double.requote = quoted, quoted

	switch quote, opening := openQuote(lead, `"'`); {
	case quote == "'":
		return quotedLayers(single, s, opening)
	case quote == `"`:
		return quotedLayers(double, s, opening)
	case value == "" && s.endsLine():
		// Under the name that it had, a value stays as it was, since its reader may take quotes literally.
		return []layer{{name: ".env value of " + strings.TrimSpace(name), write: firstOf(plainOnly().write, quoted)}}
	}
	return around(without("\"'`\\$#&;|<>() "), s)
}
