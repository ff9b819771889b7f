package secret

import "strings"

// A file of accounts has no names, and when it is piped not even its own. Its lines have a shape.

// accountLines looks at each line whose first word has a colon inside it.
func (s *scanner) accountLines() {
	for from := 0; from < len(s.text); {
		skipped := strings.IndexByte(s.text[from:], ':')
		if skipped < 0 {
			return
		}
		colon := from + skipped
		if !visible.at(s.text, colon+1) || !visible.at(s.text, colon-1) {
			from = colon + 1
			continue
		}
		start, end := visible.skipBack(s.text, colon), lineEnd(s.text, colon)
		from = end + 1
		if indentation := blank.skipBack(s.text, start); indentation > 0 && s.text[indentation-1] != '\n' {
			continue
		}
		end = space.skipBack(s.text, end)
		if s.text[start] == '[' { // a mail server, and then the account on it
			start = visible.skipBack(s.text, end)
			s.mailAccount(extent{start, end})
		}
		s.account(extent{start, end})
	}
}

// mailAccount finds the password in address:password.
func (s *scanner) mailAccount(entry extent) {
	address, password, _ := strings.Cut(entry.in(s.text), ":")
	if isMailAddress(address) && len(password) >= shortestKnown && sure.fits(password) {
		s.add(entry.end-len(password), entry.end)
	}
}

func isMailAddress(text string) bool {
	user, host, _ := strings.Cut(text, "@")
	return host != "" && nameChars.all(user) && nameChars.all(host)
}

// quotedPair finds the password in a line that is "user" "password", from the position of the second quote.
func (s *scanner) quotedPair(at int) {
	opening := nameChars.skipBack(s.text, at) - 1
	if byteAt(s.text, opening) != '"' || (opening > 0 && s.text[opening-1] != '\n') {
		return
	}
	if password, isQuoted := quotedValue(s.text, at+len(`" `)); isQuoted {
		s.addIfPassword(&assignment{strength: sure}, password)
	}
}

// quotedAccount finds a line of .pgpass that is inside another, from the position of its port.
func (s *scanner) quotedAccount(port int) {
	text := upTo(s.text, port+recordReach/2)
	host := nameChars.skipBack(text, port)
	s.account(extent{host, (visible &^ quote).skip(text, port)})
}

// account finds the password in host:port:database:user:password, and in user:password.
func (s *scanner) account(entry extent) {
	if entry.end <= entry.start || entry.end-entry.start > recordReach/2 {
		return
	}
	text := entry.in(s.text)
	user, password, _ := strings.Cut(text, ":")
	isTime := digit.at(password, 0) && byteAt(password, 2) == ':'
	if password == "" || isTime || oneOf(password[0], " \t/_") {
		return
	}
	if digit.has(password[0]) || password[0] == '*' {
		if fields := strings.SplitN(text, ":", 5); len(fields) == 5 && isPgpass(fields) {
			s.add(entry.end-len(fields[4]), entry.end)
			return
		}
	}
	isName := len(user) >= 3 && !digit.has(user[0]) && (base64URL.all(user) || isMailAddress(user))
	if len(password) < shortestKnown || !isName || isTechnical(user) {
		return
	}
	isMixed := classesIn(password)&alnum == alnum && !strings.ContainsAny(password, ":=") && isASCII(password)
	const desLength = 13
	isHash := len(password) == desLength && (alnum | dot | slash).all(password) && isJumbled(password)
	if isHash || (isMixed && sure.isConvincedBy(password)) {
		s.add(entry.end-len(password), entry.end)
	}
}

func isPgpass(fields []string) bool {
	host, port := fields[0], fields[1]
	database, user := fields[2], fields[3]
	password := fields[4]
	isName := func(field string) bool {
		return field == "*" || ((letter|underscore).at(field, 0) && nameChars.all(strings.Replace(field, "@", "", 1)))
	}
	isHost := host == "*" || (host != "" && (nameChars | slash).all(host))
	isPort := port == "*" || (digit.all(port) && len(port) >= 4 && len(port) <= 5)
	// grep -n and /etc/passwd have such fields too, but go on with a sentence or with more of them.
	isLast := !blank.at(password, 0) && strings.Count(password, ":") == strings.Count(password, `\:`)
	isUsual := port == "*" || strings.HasPrefix(port, "543") || !strings.Contains(password, " ")
	return isHost && isPort && isName(database) && isName(user) && isLast && isUsual && sure.fits(password)
}

var hashSchemes = wordList{text: "$1$ $2a$ $2b$ $2y$ $5$ $6$ $7$ $8$ $9$ $y$ $gy$ $apr1$ $argon2 $pbkdf2 " +
	"$scrypt$ {SHA} {SSHA} {SSHA512}"}

// passwordHash finds the hash that begins at that position, as htpasswd and shadow have them. It
// counts as a secret, because most passwords can be guessed from theirs.
func (s *scanner) passwordHash(start int) {
	if start < s.hashesRead {
		return
	}
	end := skipAny(s.text, start, base64Digits+".=${}")
	if strings.HasPrefix(s.text[end:], ",t=") { // Argon2 has a list of parameters
		end = skipAny(s.text, end, base64Digits+",=$")
	}
	s.hashesRead = end
	hash := s.text[start:end]
	if digest := hash[strings.LastIndexAny(hash, "$}")+1:]; len(digest) >= 20 && isJumbled(digest) {
		s.add(start, end)
	}
}

// accessRule finds the password in a rule of Redis such as `user ann on >x`, from the position of "on".
func (s *scanner) accessRule(at int) {
	if word, _, exists := s.argumentAt(at + len("on >")); exists && blank.at(s.text, at-1) {
		s.addIfPassword(&assignment{strength: sure}, word)
	}
}

// hostAccount finds the password in a setting such as BUNDLE_HOST__COM=ann:x, which is named for its host.
func (s *scanner) hostAccount(at int) {
	end := wordChars.skip(upTo(s.text, at+longestName), at)
	if word, _, exists := s.argumentAt(skipAny(s.text, end, ":=")); exists && strings.Contains(s.text[at:end], "__") {
		s.passwordAfterUser(word, ":")
	}
}
