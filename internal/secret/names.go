package secret

import "strings"

// strength is how surely a name says that its value is a secret.
type strength int

const (
	ordinary strength = iota
	// faint is a name such as key, whose value must look random in a way that no hash or id does.
	faint
	// possible is a name such as TOKEN_FOR_CI, whose value must look random.
	possible
	// likely is a name such as token, which a parser may use too. Its value must not be mere words.
	likely
	// sure is a name such as password.
	sure
)

var (
	// nameStems holds a part of every name that is not ordinary. They are sought by their first four
	// bytes, so "community" is without those that it shares with commoner words.
	nameStems = wordList{text: "pass pwd _pw rootpw bindpw psk secret token key auth cred cookie totp salt munity " +
		"kennwort _pat sig= signature="}

	// gluedEndings count at the end of a word too, as in PGPASSWORD.
	gluedEndings = wordList{text: "password passwd passphrase passwort kennwort secret apikey secretkey " +
		"accesskey userpwd privatekey authtoken accesstoken apitoken authkey"}
	sureWords = wordList{text: "pass pwd pw psk passcode sshpass dbpass requirepass masterauth storepass " +
		"keypass rootpw bindpw authtok snmpcommunity rocommunity rwcommunity"}
	likelyWords   = wordList{text: "token auth credential credentials creds"}
	possibleWords = wordList{text: "passwords secrets tokens totp passwordsalt community salt oauth"}
	// envWords are likely only in the name of an environment variable.
	envWords = wordList{text: "key keys pat salt secrets passwords"}
	// otherPasses are the words that end in "pass" and have nothing to do with passwords.
	otherPasses = wordList{text: "bypass compass encompass askpass surpass trespass overpass underpass subpass " +
		"lowpass highpass bandpass multipass renderpass onepass"}

	keyKinds = wordList{text: "api secret private priv access signing encryption master license licence account " +
		"app auth shared preshared subscription hmac jwt admin consumer application unseal recovery validation " +
		"client isakmp"}
	tokenKinds = wordList{text: "api access auth refresh bearer bot secret private session oauth personal " +
		"github gitlab slack npm vault"}
	// openKinds make a key or a token one that is no secret.
	openKinds = wordList{text: "public pub publishable site gpg pgp cache sort verifier foreign partition " +
		"idempotency page next continuation pad eos bos unk sep cls mask host blob object row hash dedup unique " +
		"index ssh socket websocket dkim csrf xsrf verification authenticity recaptcha lock surrogate"}
	// publicNames are the same, written as one word.
	publicNames = wordList{text: "pkey pubkey sitekey csrftoken csrfmiddlewaretoken rpctoken"}
	// aboutWords end a name that tells something about a secret, and does not hold it.
	aboutWords = wordList{text: "file files path py js go dir url uri endpoint id ids name names type length " +
		"len size count limit ttl expiry expires at timeout header field env var ref arn hash sha sha1 sha256 md5 " +
		"digest checksum integrity fingerprint version prefix pattern regex format label prompt error message " +
		"method mode sock address user username command cmd helper algorithm public pub uuid guid"}
	// holdingWords end a name that holds the secret which an earlier word names, as in SECRET_KEY_BASE.
	holdingWords = wordList{text: "base value string material content"}
	// materialWords are those of them that are not said of a map's key.
	materialWords = wordList{text: "material content"}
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

func isEnvName(name string) bool { return !(lower | hyphen | dot).any(name) }

func strengthOf(name string) strength {
	words := splitName(make([]string, 0, 8), name)
	if len(words) == 0 || name == "PWD" {
		return ordinary
	}
	last := len(words) - 1
	if last > 0 && words[last-1] == "secret" && words[last] == "id" { // which is Vault's password for a role
		return possible
	}
	own := wordStrength(words, last, isEnvName(name))
	// In settings a key is mostly a service's. In code and by itself, it is mostly a map's.
	isSetting := classesIn(name)&upper == 0 && strings.ContainsAny(name, "_-")
	if own == faint && isSetting {
		own = possible
	}
	if own > possible || aboutWords.has(words[last]) {
		return own
	}
	for i := range last {
		switch found := wordStrength(words, i, false); {
		case found == sure && (isEnvName(name) || holdingWords.has(words[last])):
			return likely
		case words[i] == "key" && words[last] == "data" && i > 0 && words[i-1] == "client": // in a kubeconfig
			return likely
		case found > possible && words[i] != "auth" && words[i] != "pass":
			return possible
		case found == faint && materialWords.has(words[last]):
			return likely
		case found == faint && holdingWords.has(words[last]):
			return possible
		}
	}
	return own
}

func wordStrength(words []string, at int, env bool) strength {
	word, kind := words[at], ""
	if at > 0 {
		kind = words[at-1]
	}
	switch {
	case word == "keys" && kind == "api":
		return likely
	case word == "key" && kind == "api" && at > 1 && words[at-2] == "public" && !env:
		return ordinary
	case word == "key" && keyKinds.has(kind), word == "token" && tokenKinds.has(kind):
		return sure
	case (word == "key" || word == "token" || word == "tokens") && openKinds.has(kind), publicNames.has(word):
		return ordinary
	case word == "token" && kind == "key" && at > 1 && openKinds.has(words[at-2]): // the hash of a public key
		return ordinary
	case likelyWords.has(word), env && envWords.has(word):
		return likely
	case sureWords.has(word), gluedEndings.anyOf(strings.HasSuffix, word), env && word == "mnemonic":
		return sure
	case strings.HasSuffix(word, "token"):
		return likely
	case strings.HasSuffix(word, "pass") && !otherPasses.anyOf(strings.HasSuffix, word):
		return likely
	case possibleWords.has(word), env && word == "session", word == "login" && kind != "":
		return possible
	case word == "key", word == "encrypt" && len(words) == 1:
		return faint
	}
	return ordinary
}

// hasStem is a quick way to pass over most names.
func hasStem(name string) bool { return nameStems.anyOf(strings.Contains, strings.ToLower(name)) }
