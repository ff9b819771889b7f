package secret

import "strings"

// technicalWords take a number after them without being a password.
var technicalWords = wordList{text: "int uint float complex utf ucs latin sha md crc base aes des rsa dsa ecdsa " +
	"ed curve secp prime nistp rfc iso cve pkcs pbkdf argon blake chacha poly hmac hs rs es tls tlsv ssl sslv " +
	"http ipv oauth auth saml krb ntlm ntlmv wpa psk amd arm win ver version go python node java arg param value " +
	"var key token string item field line step user host server db example foo bar type id"}

// isTechnical reports whether the first number in value is part of a term such as sha256 or int64.
func isTechnical(value string) bool {
	first := (^digit).skip(value, 0)
	words := splitName(make([]string, 0, 8), value[:first])
	return first < len(value) && len(words) > 0 && technicalWords.has(words[len(words)-1])
}

// isCamelCase reports whether value is a name of several words, such as NewPublicKey65 or testRSA2048Key.
func isCamelCase(value string) bool {
	words, inWords := 0, 0
	for at := 0; at < len(value); at++ {
		end := lower.skip(value, at)
		beginsWord := at == 0 || upper.has(value[at-1])
		if beginsWord && end-at >= 2 && strings.ContainsAny(value[max(at-1, 0):end], "aeiouyAEIOU") {
			words++
			inWords += end - at + 1
		}
		at = end
	}
	isWorded := words > 1 && inWords*3 >= (len(value)-digit.count(value))*2
	return wordChars.all(value) && upper.count(value) > 0 && isWorded
}

// looksChosen reports whether value is a word with digits, as people make passwords, and no name in
// a program, quantity, date, path or host.
func looksChosen(value string) bool {
	value = strings.TrimSuffix(value, "_") // which is there as a symbol, and joins nothing
	kinds := classesIn(value)
	if len(value) < 6 || len(value) > 64 || kinds&letter == 0 || kinds&digit == 0 {
		return false
	}
	hasSyntax := kinds&(space|quote|slash|dot) != 0 || strings.ContainsAny(value, `()[]{}<>,;:=\|`)
	namesSecret := (hasWordStem(value) && kinds&underscore != 0) || strings.HasSuffix(value, "Key")
	if hasSyntax || namesSecret || !isASCII(value) {
		return false
	}
	if looksStrong(value) {
		return true
	}
	isJoined := kinds&(underscore|hyphen) != 0 && (kinds&letter != letter || digit.count(value) < 2)
	// Programs seldom end a name in a long number, and people often do a password.
	endsInNumber := len(value)-digit.skipBack(value, len(value)) >= 2 && upper.count(value) <= 3 && !hasWordStem(value)
	isTerm := isJoined || isTechnical(value) || (isCamelCase(value) && !endsInNumber)
	return !isTerm && kinds&(plusOrEquals|symbol) == 0 && letter.has(value[0]) && letter.count(value) >= 3
}

// looksLikePassphrase reports whether value is words and a number with hyphens between them. So are
// the names of many resources, which rules it out for a name such as "secret".
func looksLikePassphrase(value string) bool {
	return len(value) >= 12 && strings.Count(value, "-") >= 2 && (alnum | hyphen).all(value) &&
		letter.has(value[0]) && digit.has(value[len(value)-1]) && !isTechnical(value) && !hasStem(value)
}

// looksStrong reports whether value has letters, digits and a symbol, as a rule for passwords demands.
func looksStrong(value string) bool {
	if len(value) < 8 || classesIn(value)&(digit|symbol) != digit|symbol {
		return false
	}
	inner := strings.TrimLeft(value, passwordSymbols)
	hasSymbol := strings.ContainsAny(inner, passwordSymbols) && !isFormat(inner)
	isProduct := byteAt(value, digit.skip(value, 0)) == '*'
	isCode := isProduct || isTechnical(value) || strings.ContainsAny(value, `()[]{}<>,;:=\|/. "'`)
	return hasSymbol && !isCode && letter.count(value) >= 3
}

// isFormat reports whether value ends in a verb of printf, such as %02d.
func isFormat(value string) bool {
	_, verb, _ := strings.Cut(value, "%")
	return digit.at(verb, 0) && digit.skip(verb, 0) == len(verb)-1 && oneOf(verb[len(verb)-1], "dsxXf")
}

// looksDrawn is a stricter looksRandom, which no long name in a program passes.
func looksDrawn(value string) bool {
	if len(value) < 12 || !tokenChars.all(value) || !isJumbled(value) {
		return false
	}
	if isDate(value) || isCamelCase(value) || hasWordStem(value) {
		return false
	}
	// Names are made of words, and chance seldom puts many small letters in a row.
	inWords := 0
	for at := 0; at < len(value); at++ {
		end := lower.skip(value, at)
		if end-at >= 3 && strings.ContainsAny(value[at:end], "ghijklmnopqrstuvwxyz") {
			inWords += end - at
		}
		at = end
	}
	kinds := classesIn(value)
	isPath := kinds&(dot|slash) != 0 && kinds&upper == 0
	return !isPath && (inWords*5 < len(value)*2 || changesIn(value, alnum)*3 >= len(value))
}

// isPossiblyPassword passes quickly over words.
func isPossiblyPassword(value string) bool {
	return digit.count(value) > 0 || (len(value) >= 12 && changesIn(value, visible)*5 >= len(value))
}

// hasWordStem reports whether value has a word such as Key in it, which chance all but never writes.
func hasWordStem(value string) bool { return stemWords.anyOf(strings.Contains, value) }

var stemWords = wordList{text: "Key Secret Token Password Auth _KEY KEY_ _PSK"}

// isConvincedBy reports whether value is a secret where it is not sure to be the name's value.
func (s strength) isConvincedBy(value string) bool {
	isShort := len(value) < 6 || (s < sure && len(value) < 8)
	if s == ordinary || isShort || !isPossiblyPassword(value) || isHexNumber(value) {
		return false
	}
	var convincing bool
	switch {
	case looksGenerated(value) && !isPattern(value) && !isMarkup(value):
		convincing = s >= likely || s.fits(value)
	case s == sure:
		convincing = looksChosen(value) || looksDrawn(value)
	default:
		convincing = looksStrong(value) || (len(value) >= 16 && looksDrawn(value) && s.fits(value))
	}
	return convincing && !isStandIn(value)
}

// isHexNumber is for a constant in a program, which is too short for a key.
func isHexNumber(value string) bool {
	return strings.HasPrefix(strings.TrimPrefix(value, "-"), "0x") && len(value) < 20
}

func isMarkup(value string) bool {
	return strings.Contains(value, "</") || strings.Contains(value, "--") || strings.ContainsAny(value, "\f)")
}

func isDate(value string) bool {
	return digit.skip(value, 0) == 4 && oneOf(byteAt(value, 4), "-/") && digit.skip(value, 5) == 7
}

func isASCII(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r > '~' })
}
