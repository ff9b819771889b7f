package notation

import (
	"strings"

	"nacre/internal/base/lazy"
)

var (
	urlSoFar = lazy.Regexp(`(?i)(\b[a-z][a-z0-9+.-]*://|\bwww\.)[^\s"'<>]*$`)
	// connectionSoFar is a string of settings such as Server=db;Password=.
	connectionSoFar = lazy.Regexp(`\w=[^;]*;[\w ]+=$`)
	jsonSoFar       = lazy.Regexp(`^\s*(\[\s*)*(\{\s*"|\[\s*")`)
)

func isInURL(lead string) bool {
	return urlSoFar().MatchString(lead[strings.LastIndexAny(lead, " \t\"'")+1:])
}

// around returns outer, followed by the layers of what the string with these surroundings holds.
func around(outer layer, s surroundings) []layer { return append([]layer{outer}, wordLayers(s)...) }

// wordLayers returns the layers of a URL or a connection string that the value is part of.
func wordLayers(s surroundings) []layer {
	switch lead := s.lead(); {
	case isInURL(lead):
		return []layer{percentEncoded()}
	case strings.HasSuffix(lead, "=") && connectionSoFar().MatchString(lead):
		return []layer{without(`;"'{}`)}
	}
	return nil
}

// embeddedLayers returns the layers inside a string, which may itself be JSON, SQL or a command.
func embeddedLayers(content surroundings) []layer {
	quote, _ := openQuote(content.lead(), `"'`)
	switch {
	case content.depth > deepestNesting:
		return []layer{plainOnly()}
	case jsonSoFar().MatchString(content.before):
		return stringLayers(data, content)
	case commandLine().MatchString(content.lead()):
		return shellLayers(content)
	case quote == "'" && isInSQL(content):
		return stringLayers(sql, content)
	case isInXML(content):
		return xmlLayers(content)
	case quote != "":
		return around(without("\"'`\\$"), content)
	}
	return wordLayers(content)
}

// quotedLayers returns the layers of a value in a string that opened at s.lead()[opening].
func quotedLayers(quoting layer, s surroundings, opening int) []layer {
	lead := s.lead()
	content := s.inside(lead[opening+1:], quoting, lead[opening:opening+1])
	return append([]layer{quoting}, embeddedLayers(content)...)
}
