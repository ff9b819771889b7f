package secret

import "strings"

// strength is how surely a name says that its value is a secret.
type strength int

const (
	ordinary strength = iota
	// possible is a name such as TOKEN_FOR_CI, whose value must look random.
	possible
	// likely is a name such as token, which a parser may use too. Its value must not be mere words.
	likely
	// sure is a name such as password.
	sure
)

var (
	// nameStems holds a part of every name that is not ordinary.
	nameStems = wordList{text: "pass pwd _pw psk secret token key auth cred cookie salt _pat sig= signature="}

	// gluedEndings count at the end of a word too, as in PGPASSWORD.
	gluedEndings = wordList{text: "password passwd passphrase secret apikey secretkey accesskey privatekey authtoken accesstoken apitoken"}
	sureWords    = wordList{text: "pass pwd pw psk passcode sshpass dbpass requirepass masterauth storepass keypass rootpw bindpw"}
	likelyWords  = wordList{text: "token auth credential credentials creds"}
	// envWords are likely only in the name of an environment variable.
	envWords = wordList{text: "key keys pat salt secrets passwords"}

	keyKinds   = wordList{text: "api secret private priv access signing encryption master license licence account app auth shared preshared subscription hmac jwt admin consumer application"}
	tokenKinds = wordList{text: "api access auth refresh bearer bot secret private session oauth personal github gitlab slack npm vault"}
	// openKinds make a key or a token one that is no secret.
	openKinds = wordList{text: "public pub publishable site gpg pgp cache sort primary foreign partition idempotency page next continuation pad eos bos unk sep cls mask host"}
	// aboutWords end a name that tells something about a secret, and does not hold it.
	aboutWords = wordList{text: "file files path dir url uri endpoint id ids name names type length len size count limit ttl expiry expires at timeout header field env var ref arn hash sha sha1 sha256 md5 digest checksum fingerprint version prefix pattern regex format label prompt error message method mode sock address user username command cmd helper algorithm public pub uuid guid"}
)

// splitName appends the words of a name in snake, kebab or camel case, without their digits at the end.
func splitName(words []string, name string) []string {
	for at := 0; at < len(name); {
		end := upper.skip(name, at)
		if end-at > 1 && lower.at(name, end) {
			end-- // as in APIKey
		} else {
			end = lower.skip(name, end)
		}
		if end > at {
			words = append(words, strings.ToLower(name[at:end]))
		}
		at = max(end, at+1)
	}
	return words
}

func isEnvName(name string) bool { return classesIn(name)&(lower|hyphen|dot) == 0 }

func strengthOf(name string) strength {
	words := splitName(make([]string, 0, 8), name)
	if len(words) == 0 || name == "PWD" {
		return ordinary
	}
	last := len(words) - 1
	if found := wordStrength(words, last, isEnvName(name)); found != ordinary || aboutWords.has(words[last]) {
		return found
	}
	for i := range last {
		switch found := wordStrength(words, i, false); {
		case found == sure && (isEnvName(name) || words[last] == "base" || words[last] == "value"):
			return likely
		case found != ordinary && words[i] != "auth" && words[i] != "pass":
			return possible
		case words[i] == "key" && words[last] == "data" && i > 0 && words[i-1] == "client": // in a kubeconfig
			return likely
		}
	}
	return ordinary
}

func wordStrength(words []string, at int, env bool) strength {
	word, kind := words[at], ""
	if at > 0 {
		kind = words[at-1]
	}
	switch {
	case word == "keys" && kind == "api":
		return likely
	case word == "key" && keyKinds.has(kind), word == "token" && tokenKinds.has(kind):
		return sure
	case (word == "key" || word == "token") && openKinds.has(kind):
		return ordinary
	case likelyWords.has(word), env && envWords.has(word):
		return likely
	case sureWords.has(word), gluedEndings.anyOf(strings.HasSuffix, word):
		return sure
	case strings.HasSuffix(word, "token"):
		return likely
	}
	return ordinary
}

// hasStem is a quick way to pass over most names.
func hasStem(name string) bool { return nameStems.anyOf(strings.Contains, strings.ToLower(name)) }
