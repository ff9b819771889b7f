package secret

import "strings"

// isLiteral tells a value without quotes from an expression, a type or a sentence. after is what follows it.
func (a *assignment) isLiteral(value, after string) bool {
	const shortestNumber = 4
	switch {
	case isHexNumber(value):
		return false
	case a.setsVariable():
		return isVariableValue(value, after)
	case isExpression(value), namesEncoding(value), a.isVerdict(), a.repeatsName(value):
		return false
	case digit.all(value):
		standsAlone := a.joint == tight || a.joint == word || endsLine(after)
		return len(value) >= shortestNumber && standsAlone && !a.inExpression(after)
	case a.joint == word:
	case a.isPrintedField(after):
		return !isSelector(value) && !hasStem(value)
	case isVariable(value) && (isSelector(value) || a.inExpression(after) || a.inStatement(after)):
		return false
	}
	return !isWords(value) || a.wordsAreLiteral(value, after)
}

// setsVariable reports whether the assignment is written as NAME=value.
func (a *assignment) setsVariable() bool { return a.joint == tight && isEnvName(a.name) }

// isVariableValue tells the value of an environment variable from a constant's in a program.
func isVariableValue(value, after string) bool {
	name, rest := leadingName(value)
	isCall := oneOf(byteAt(rest, 0), "([") && (!digit.any(value) || quote.at(rest, 1) || isSelector(name))
	isComparison := value[0] == '='
	isArgument := strings.HasPrefix(after, ",") && isWords(value)
	return !isCall && !isComparison && !isArgument
}

// leadingName splits value after the bytes that could be a name.
func leadingName(value string) (name, rest string) {
	end := nameChars.skip(value, 0)
	return value[:end], value[end:]
}

// isVerdict reports whether the name is what a test prints when it passes.
func (a *assignment) isVerdict() bool { return a.name == "PASS" }

// repeatsName reports whether the assignment is like self.password = password, or pass = pass+1.
func (a *assignment) repeatsName(value string) bool {
	name, rest := leadingName(value)
	field := a.name[strings.LastIndexByte(a.name, '.')+1:]
	isQualified := field != a.name
	return a.joint == spaced && name == field && (isQualified || rest != "")
}

// endsLine reports whether nothing but a comment is left of the line that after is the rest of.
func endsLine(after string) bool {
	rest := after[blank.skip(after, 0):]
	return rest == "" || oneOf(rest[0], "\r\n#`") || strings.HasPrefix(rest, `\n`)
}

// inExpression reports whether the punctuation of code surrounds the assignment.
func (a *assignment) inExpression(after string) bool {
	endsItem := oneOf(byteAt(after, 0), ",)}")
	endsStatement := a.joint != tight && strings.HasPrefix(after, ";")
	isFirstArgument := strings.HasSuffix(a.before, "(")
	return endsItem || endsStatement || isFirstArgument
}

// inStatement reports whether name = value is indented or shares its line, as a setting seldom does.
func (a *assignment) inStatement(after string) bool {
	return a.joint == spaced && (a.before != "" || !endsLine(after))
}

// isPrintedField reports whether the assignment is in a record as Go prints one: {User:ann Password:x Port:1}.
func (a *assignment) isPrintedField(after string) bool {
	touchesValue := a.joint == colon && a.value == a.at.end+1
	nextName := wordChars.skip(after, 1)
	precedesField := byteAt(after, 0) == ' ' && nextName > 1 && byteAt(after, nextName) == ':'
	return touchesValue && precedesField && strings.ContainsAny(a.before, "{[")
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

// longWord is the length from which letters alone are more likely a password than a word or a variable.
const longWord = 12

// wordsAreLiteral decides for a value such as letmein, which only its setting tells from code or prose.
func (a *assignment) wordsAreLiteral(value, after string) bool {
	switch a.joint {
	case tight:
		isOwnName := strings.EqualFold(value, strings.TrimLeft(a.name, "-"))
		namesVariable := isEnvName(value) && hasStem(value)
		return !isOwnName && !namesVariable
	case word:
		isMetavariable := isEnvName(value)
		return !isMetavariable && !followersOfFlags.has(strings.TrimRight(value, "."))
	}
	if !endsLine(after) || !a.startsLine() {
		return false
	}
	if a.joint == spaced {
		isPlain := classesIn(value)&(underscore|upper) == 0
		return isPlain || (len(value) >= longWord && !hasStem(value))
	}
	isCapitalised := upper.has(a.name[0]) && lower.all(a.name[1:])
	isBoldLabel := strings.HasSuffix(a.before, "**")
	isHeading := isCapitalised && !isBoldLabel && len(value) < longWord
	return !isHeading && !a.isType(value)
}

// typeEndings end the names of types, as in `password: SecretStr`.
var typeEndings = wordList{text: "Str String Type Key Token Bytes Field Ref Source Provider Credential " +
	"Credentials Options Config Error"}

func (a *assignment) isType(value string) bool {
	return upper.has(value[0]) && (typeEndings.anyOf(strings.HasSuffix, value) || strings.EqualFold(value, a.name))
}

// followersOfFlags are words of a sentence about a flag.
var followersOfFlags = wordList{text: "and are argument arguments can flag flags for from has instead may must " +
	"not option options parameter should that the was when which will with"}

// isExpression reports whether value is plainly code.
func isExpression(value string) bool {
	name, rest := leadingName(value)
	next := byteAt(rest, 0)
	switch {
	case name == "":
		operand := strings.TrimLeft(value[:upToAny(value, "([{")], "&*!@")
		isUnary := oneOf(next, "&*!@") && isVariable(operand)
		isMinifiedBoolean := next == '!' && oneOf(byteAt(rest, 1), "01") && oneOf(byteAt(rest, 2), ",}")
		return isUnary || isMinifiedBoolean || oneOf(next, `([{<\"'=:/`)
	case digit.has(name[0]):
		return false
	}
	isMember := strings.HasPrefix(rest, "::") || (strings.HasSuffix(name, "-") && next == '>')
	opensBracket := oneOf(next, "([{<")
	endsOperand := len(rest) == 1 && oneOf(next, ":?)")
	endsItem := oneOf(next, ",;)")
	switch {
	case isMember, endsOperand, oneOf(next, "}]") && name == "null":
		return true
	case opensBracket:
		endsInBracket := oneOf(value[len(value)-1], "()[]{}>")
		return isVariable(name) || endsInBracket || strings.ContainsAny(value, `"'`)
	case endsItem:
		namesSecret := isVariable(name) && (isSelector(name) || hasStem(name))
		return namesSecret || nonValues.hasFold(name)
	}
	return false
}

// isSelector reports whether value is a name such as config.password.
func isSelector(value string) bool {
	lastDot := strings.LastIndexByte(value, '.')
	if lastDot <= 0 || !(letter|underscore).at(value, lastDot+1) {
		return false
	}
	hasFewDigits := digit.count(value) < 3
	return hasFewDigits || (strings.Contains(value, "_") && hasStem(value))
}
