package secret

import "strings"

// typeEndings end the names of types, as in `password: SecretStr`.
var typeEndings = wordList{text: "Str String Type Key Token Bytes Field Ref Source Provider Credential " +
	"Credentials Options Config Error"}

// isLiteral tells a value without quotes from an expression, a type or a sentence. after is what follows it.
func (a *assignment) isLiteral(value, after string) bool {
	path := nameChars.skip(value, 0)
	if isHexNumber(value) {
		return false
	}
	if a.joint == tight && isEnvName(a.name) {
		readsAsCode := digit.count(value) == 0 || quote.at(value, path+1) || isSelector(value[:path])
		isCall := oneOf(byteAt(value, path), "([") && readsAsCode
		return !isCall && value[0] != '=' && (!isWords(value) || !strings.HasPrefix(after, ","))
	}
	if isExpression(value, path) || namesEncoding(value) || a.name == "PASS" { // a test's verdict
		return false
	}
	// As in self.password = password, and pass = pass+1.
	own := a.name[strings.LastIndexByte(a.name, '.')+1:]
	if a.joint == spaced && value[:path] == own && (own != a.name || path < len(value)) {
		return false
	}
	rest := strings.TrimLeft(after, " \t")
	endsLine := rest == "" || oneOf(rest[0], "\r\n#`") || strings.HasPrefix(rest, `\n`)
	endsStatement := a.joint != tight && strings.HasPrefix(after, ";")
	inCode := oneOf(byteAt(after, 0), ",)}") || endsStatement || strings.HasSuffix(a.before, "(")
	inProgram := a.joint == spaced && (a.before != "" || !endsLine)
	switch {
	case digit.all(value):
		return len(value) >= 4 && !inCode && (a.joint == tight || a.joint == word || endsLine)
	case a.joint == word:
	case isVariable(value) && (inCode || isSelector(value) || inProgram):
		return false
	}
	return !isWords(value) || a.wordsAreLiteral(value, endsLine)
}

// isVariable reports whether value is more like a name in a program than a password such as hunter2.
func isVariable(value string) bool {
	if value == "" || digit.has(value[0]) || !(wordChars | dot).all(value) {
		return false
	}
	isCompound := classesIn(value)&(upper|underscore|dot) != 0 && lower.has(value[0])
	return isWords(value) || isSelector(value) || (isCompound && hasStem(value))
}

// encodings are the words whose digits do not make a name look like a password.
var encodings = wordList{text: "base32 base58 base64 b64 utf8 md5 sha1 sha256 sha512 hs256 rs256 aes256 ed25519 " +
	"x509 oauth2 auth0"}

// namesEncoding reports whether value is a variable such as base64Secret.
func namesEncoding(value string) bool {
	first := (lower | digit).skip(value, 0)
	return encodings.has(value[:first]) && isWords(value[first:]) && hasStem(value[first:])
}

// wordsAreLiteral decides for a value such as letmein, which only its setting tells from code or prose.
func (a *assignment) wordsAreLiteral(value string, endsLine bool) bool {
	mentionsSecret := hasStem(value)
	switch a.joint {
	case tight:
		return !strings.EqualFold(value, strings.TrimLeft(a.name, "-")) && (!isEnvName(value) || !mentionsSecret)
	case word:
		return !isEnvName(value) && !followersOfFlags.has(strings.TrimRight(value, "."))
	case spaced:
		isNoVariable := classesIn(value)&(underscore|upper) == 0 || (len(value) >= 12 && !mentionsSecret)
		return endsLine && a.startsLine() && isNoVariable
	}
	isHeading := upper.has(a.name[0]) && lower.all(a.name[1:]) && len(value) < 12 && !strings.HasSuffix(a.before, "**")
	isType := upper.has(value[0]) && (typeEndings.anyOf(strings.HasSuffix, value) || strings.EqualFold(value, a.name))
	return endsLine && a.startsLine() && !isHeading && !isType
}

// followersOfFlags are words of a sentence about a flag.
var followersOfFlags = wordList{text: "and are argument arguments can flag flags for from has instead may must " +
	"not option options parameter should that the was when which will with"}

// isExpression reports whether value, of which the first path bytes could be a name, is plainly code.
func isExpression(value string, path int) bool {
	switch next := byteAt(value, path); {
	case path == 0:
		operand := strings.TrimLeft(value[:upToAny(value, "([{")], "&*!@")
		return oneOf(next, `([{<\"'=:/`) || (oneOf(next, "&*!@") && isVariable(operand))
	case digit.has(value[0]):
		return false
	case strings.HasPrefix(value[path:], "::"), value[path-1] == '-' && next == '>':
		return true
	}
	name := value[:path]
	switch next := byteAt(value, path); {
	case oneOf(next, "([{<"):
		return isVariable(name) || oneOf(value[len(value)-1], "()[]{}>") || strings.ContainsAny(value, `"'`)
	case path == len(value)-1 && oneOf(next, ":?)"):
		return true
	case oneOf(next, ",;)"):
		return nonValues.hasFold(name) || (isVariable(name) && (isSelector(name) || hasStem(name)))
	}
	return false
}

func upToAny(text, set string) int {
	if at := strings.IndexAny(text, set); at >= 0 {
		return at
	}
	return len(text)
}

// isSelector reports whether value is a name such as config.password.
func isSelector(value string) bool {
	at := strings.LastIndexByte(value, '.')
	isName := digit.count(value) < 3 || (strings.Contains(value, "_") && hasStem(value))
	return at > 0 && (letter|underscore).at(value, at+1) && isName
}
