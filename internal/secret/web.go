package secret

import "strings"

// longestUserInfo bounds the search for the other end of user:password@.
const longestUserInfo = 1024

// userInfo finds the password in a URL, or a token that stands in place of the user.
func (s *scanner) userInfo(mark int) {
	start := mark + len("://")
	text := upTo(s.text, start+longestUserInfo)
	var colonAt, end int
scan:
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case nameChars.has(c):
		case c == '@':
			end = at
		case c == ':' && colonAt == 0 && end == 0:
			colonAt = at
		case c <= ' ', oneOf(c, "\"`"), c == '[' && colonAt == 0, end > 0 && oneOf(c, `',<\`):
			break scan
		case c == ':' && byteAt(text, at+1) == '/':
			break scan
		case c == '#' && colonAt > 0 && !digit.all(text[colonAt+1:at]):
		case oneOf(c, "/?#"):
			// People leave these unescaped in passwords. After a port they end the host.
			afterPort := digit.at(text, at-1) && digit.skip(text, colonAt+1) == at
			if end > 0 || colonAt == 0 || afterPort || oneOf(text[colonAt+1], "${%/") {
				break scan
			}
		}
	}
	if end == 0 {
		return
	}
	if colonAt > 0 && sure.fits(text[colonAt+1:end]) {
		s.add(colonAt+1, end)
	}
	if user := start + upToAny(text[start:end], ":"); looksRandom(text[start:user]) {
		s.add(start, user)
	}
}

// bareDSN finds the password in user:password@tcp(host), the form of Go's MySQL driver.
func (s *scanner) bareDSN(end int) {
	from := max(s.urlsRead, end-longestUserInfo)
	s.urlsRead = end
	start := from + (visible&^quote).skipBack(s.text[from:end], end-from)
	user, password, _ := strings.Cut(s.text[start:end], ":")
	if sure.fits(password) && !strings.HasPrefix(password, "//") {
		s.add(start+len(user)+1, end)
	}
}

// oracleLogin finds the password in user/password@database, after the program or the scheme at that position.
func (s *scanner) oracleLogin(at int) {
	for _, word := range s.argumentsFrom(at, 3) {
		login, _, _ := strings.Cut(word.in(s.text), "@")
		user, password, _ := strings.Cut(login, "/")
		if user != "" && sure.fits(password) && !strings.Contains(password, "/") {
			s.add(word.start+len(user)+1, word.start+len(login))
			return
		}
	}
}

var authSchemes = wordList{text: "basic bearer token bot apikey api-key key negotiate ntlm oauth splunk ssws"}

// authorization finds the credentials in the value of an Authorization header.
func (s *scanner) authorization(start int) {
	for range 3 {
		if oneOf(byteAt(s.text, start), `["'`) {
			start++
		}
	}
	scheme := base64URL.skip(upTo(s.text, start+12), start)
	if authSchemes.hasFold(s.text[start:scheme]) && blank.at(s.text, scheme) {
		start = blank.skip(s.text, scheme)
		value := s.credentials(start)
		isParameter := strings.HasPrefix(value, "realm=") || strings.HasPrefix(value, "oauth_")
		isDescription := isEnvWords(value) || credentialWords.hasFold(value)
		if len(value) >= 6 && !isStandIn(value) && !isDescription && !isParameter {
			s.add(start, start+len(value))
		}
		return
	}
	value := s.credentials(start)
	if likely.fits(value) && !isSelector(value) && !strings.HasPrefix(value, "AWS4-") {
		s.add(start, start+len(value))
	}
}

var credentialWords = wordList{text: "credentials tokens header scheme authentication"}

func isEnvWords(value string) bool { return isEnvName(value) && isWords(value) }

func (s *scanner) bearer(at int) {
	if letter.at(s.text, at-1) && s.text[at] == 'B' && lower.at(s.text, at-2) { // the end of a name in a program
		return
	}
	start := at + len("bearer ")
	if value := s.credentials(start); len(value) >= 12 && likely.fits(value) {
		s.add(start, start+len(value))
	}
}

// credentials returns the token that begins at start, unless it is the name in a call.
func (s *scanner) credentials(start int) string {
	end := tokenChars.skip(s.text, start)
	for oneOf(byteAt(s.text, end), "~|:%") && tokenChars.at(s.text, end+1) {
		end = tokenChars.skip(s.text, end+1)
	}
	if end-start > longestName {
		s.namesRead = max(s.namesRead, end)
	}
	if value := s.text[start:end]; !oneOf(byteAt(s.text, end), "([") && !strings.HasSuffix(value, "...") {
		return strings.TrimRight(value, ".")
	}
	return ""
}

var cookieAttributes = wordList{text: "path domain expires max-age samesite"}

// cookies finds the values in a Cookie or Set-Cookie header, apart from short ones, which are preferences.
func (s *scanner) cookies(a *assignment) {
	for at := skipAny(s.text, a.value, `["'`); ; {
		equals := nameChars.skip(s.text, at)
		if equals == at || byteAt(s.text, equals) != '=' {
			return
		}
		start := equals + 1
		if byteAt(s.text, start) == '"' && alnum.at(s.text, start+1) {
			start++
		}
		end := start
		for (visible&^quote).at(s.text, end) && !oneOf(s.text[end], `;\`) {
			end++
		}
		value := s.text[start:end]
		isLong := len(value) >= 12 || (len(value) >= 6 && !isWords(value))
		if isLong && !isStandIn(value) && !cookieAttributes.hasFold(s.text[at:equals]) {
			s.add(start, end)
		}
		s.namesRead = end
		end = quote.skip(s.text, end)
		if byteAt(s.text, end) != ';' {
			return
		}
		at = blank.skip(s.text, end+1)
	}
}

// linkAttributeLength returns the length of the href=" or src=" that text ends in, or 0.
func linkAttributeLength(text string) int {
	for _, attribute := range [...]string{`href="`, `src="`} {
		if strings.HasSuffix(text, attribute) {
			return len(attribute)
		}
	}
	return 0
}

// inPageLink reports whether that position is in a link of a web page, which every visitor is given.
func inPageLink(text string, at int) bool {
	before := lastOf(text[:at], longestUserInfo)
	return linkAttributeLength(before[:(visible&^quote).skipBack(before, len(before))]) > 0
}
