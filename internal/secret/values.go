package secret

import (
	"strings"
	"unicode/utf8"
)

var (
	// nonValues stand where a secret might, in code, schemas, settings and prose.
	nonValues = wordList{text: "true false yes no on off none null nil undefined empty unset default auto " +
		"enabled disabled required optional string str text bytes int integer number bool boolean any object " +
		"unknown value varchar char error compat files sss systemd missing invalid incorrect wrong expired " +
		"unchanged hidden redacted masked filtered removed omitted todo tbd n/a include omit same-origin read " +
		"write inherit always never prompt stdin latest"}
	// dummies are what people give to servers that want a key and do not check it.
	dummies = wordList{text: "anything whatever placeholder lm-studio lmstudio llama.cpp localhost not-needed " +
		"not-required"}
	// commonPasswords are also ordinary words, which must not be masked wherever they appear.
	commonPasswords = wordList{text: "password postgres postgresql changeme rabbitmq keycloak minioadmin " +
		"administrator development production elasticsearch wordpress"}

	blankBeginnings = wordList{text: "your- your_ yourapi yourpass yourtoken yoursecret insert_ insert- " +
		"replace_ replace- enter_ enter-"}
	blankEndings  = wordList{text: "_here -here ... …"}
	templateMarks = wordList{text: "${ $( {{ #{ <% {% %( &# &lt;"}
	// publicKeyBeginnings are the base64 of what public keys begin with in DER and in SSH.
	publicKeyBeginnings = wordList{text: "MFkw MHYw MCow MIGf MIIBIj MIICIj AAAAB3Nza AAAAC3Nza AAAAE2Vj"}
	pathBeginnings      = wordList{text: "/ ~/ ./ ../ c:\\"}
)

// isBlank reports whether value is for the reader to fill in, or has been struck out.
func isBlank(value string) bool {
	if strings.TrimLeft(value, "*xX•.-_#? ") == "" || strings.HasSuffix(value, "****") {
		return true
	}
	return blankBeginnings.beginsFold(value) || blankEndings.anyOf(hasSuffixFold, value)
}

// isStandIn reports whether value says where a secret is, or that there is none.
func isStandIn(value string) bool {
	isShort := len(value) < 3*utf8.UTFMax && utf8.RuneCountInString(value) < 3
	if isShort || isBlank(value) || nonValues.hasFold(value) || isVersion(value) {
		return true
	}
	if strings.HasPrefix(value, placeholderWord+"_") { // a placeholder that an excerpt has cut
		return true
	}
	kinds := classesIn(value)
	if kinds&(symbol|slash) == 0 || looksGenerated(value) {
		return false
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$' && (letter | underscore).has(value[1]):
		isVariable := isEnvName(value) && wordChars.all(value[1:])
		return kinds&digit == 0 || isEnvWords(value[1:wordChars.skip(value, 1)]) || isVariable
	case first == '<' && last == '>', first == '{' && last == '}', first == '[' && last == ']':
		return true
	case first == '%':
		return (last == '%' && isEnvName(value)) || kinds&digit == 0
	}
	isPath := pathBeginnings.beginsFold(value) && upper.count(value)*4 < len(value) && kinds&plusOrEquals == 0
	return isPath || strings.Contains(value, "://") || templateMarks.anyOf(holdsTemplate, value)
}

// holdsTemplate does not take a mark that a random password has by chance.
func holdsTemplate(value, mark string) bool {
	before, after, found := strings.Cut(value, mark)
	return found && (before == "" || strings.ContainsAny(after, "})>") || isWords(after))
}

// isVersion is for the entry of a package such as parse-passwd in a lock file.
func isVersion(value string) bool {
	at := 0
	for at < 2 && oneOf(value[at], "^~>=v") {
		at++
	}
	major := digit.skip(value, at)
	minor := digit.skip(value, major+1)
	return major > at && major < at+4 && byteAt(value, major) == '.' && minor > major+1 && byteAt(value, minor) == '.'
}

// isWords reports whether value could be a name or a phrase, having nothing but letters and what joins them.
func isWords(value string) bool {
	return classesIn(value)&^(letter|underscore|hyphen|dot|blank) == 0 && !isJumbled(value)
}

// changesIn counts where value goes from one of those kinds to another, other than after a capital that begins a word.
func changesIn(value string, kinds class) (changes int) {
	for i := 1; i < len(value); i++ {
		before, now := classOf(value[i-1]), classOf(value[i])
		if before != now && (before|now)&^kinds == 0 && (before != upper || now != lower) {
			changes++
		}
	}
	return changes
}

// isJumbled reports whether value changes between small letters, capitals and digits more often than names do.
func isJumbled(value string) bool {
	changes := changesIn(value, alnum)
	return changes >= 3 && changes*5 >= len(value)
}

// looksGenerated is for a password manager's work, whose symbols may by chance be those of code.
func looksGenerated(value string) bool {
	kinds := classesIn(value)
	hasItsKinds := kinds&(letter|symbol) == letter|symbol && kinds&(space|quote|dot) == 0
	if len(value) < 12 || !hasItsKinds || strings.ContainsAny(value, `,;\`) || strings.Contains(value, "::") {
		return false
	}
	opens := oneOf(value[0], "$%<[{") || isVariable(value[:upToAny(value, "([{<")])
	isClosed := opens && oneOf(value[len(value)-1], ")]}>")
	return !isClosed && changesIn(value, visible)*5 >= len(value)*2
}

func isPattern(value string) bool { return strings.ContainsAny(value, `\[({`) }

func looksRandom(value string) bool {
	return len(value) >= 16 && tokenChars.all(value) && isJumbled(value)
}

// fits reports whether a literal value is a secret under a name of that strength.
func (s strength) fits(value string) bool {
	const shortestVague = 8
	if s < sure && len(value) < shortestVague {
		return false
	}
	kinds := classesIn(value)
	hasForm := false
	switch s {
	case ordinary:
	case faint:
		isMixed := len(value) >= 20 && kinds&alnum == alnum && kinds&dot == 0
		hasForm = looksStrong(value) || (isMixed && looksDrawn(strings.ReplaceAll(value, "%", "")))
	case possible:
		hasForm = looksRandom(value) || looksStrong(value)
	case likely:
		isOneWord := kinds&space == 0 && kinds&letter != 0
		hasForm = isOneWord && !isPattern(value) && !isName(value)
	case sure:
		hasForm = kinds&(alnum|symbol) != 0
	}
	return hasForm && !isStandIn(value) && (s == sure || !isPublicKey(value))
}

// isName reports whether value is a word, or a qualified name such as fs.s3.provider or AWS::S3::Bucket.
func isName(value string) bool {
	digits := digit.count(value)
	if digits == 0 {
		isTooLongForAWord := len(value) >= 20 && letter.all(value)
		return !isTooLongForAWord && !isJumbled(value)
	}
	joints := (dot | underscore).count(value) + strings.Count(value, "::")
	return joints >= 2 && digits <= 2 && !digit.at(value, len(value)-1) && !isJumbled(value)
}

func isPublicKey(value string) bool { return publicKeyBeginnings.anyOf(strings.HasPrefix, value) }

// isDistinctive reports whether value is so unlike ordinary text that it can be masked wherever it appears.
func isDistinctive(value string) bool {
	const longestSought = 8 << 10
	if len(value) < 7 || len(value) > longestSought || commonPasswords.hasFold(value) || dummies.hasFold(value) {
		return false
	}
	// A value such as aaaaaaa1 would be compared at every position of a long run.
	if start := upTo(value, 16); len(strings.Trim(start, start[:2])) == 0 {
		return false
	}
	kinds := classesIn(value)
	return len(value) >= 12 || (kinds&letter != 0 && kinds&(digit|symbol) != 0)
}
