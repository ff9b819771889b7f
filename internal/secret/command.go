package secret

import (
	"slices"
	"strings"
)

// A command is a line of shell, an array of strings or a list in YAML. Most of its secrets have a
// name, such as --password. These have none: only the program, or a user beside them, gives them away.

// argumentsFrom returns up to most words from that position to the end of the command.
func (s *scanner) argumentsFrom(at, most int) (words []extent) {
	words = make([]extent, 0, most)
	for len(words) < most {
		word, next, exists := s.argumentAt(at)
		if !exists {
			break
		}
		words = append(words, word)
		at = next
	}
	return words
}

// argumentAt returns the next word of a command from that position on, without quotes, and the position after it.
func (s *scanner) argumentAt(at int) (word extent, next int, exists bool) {
	text := upTo(s.text, at+longestUserInfo)
	at = nextArgumentAt(text, at)
	if at >= len(text) || oneOf(text[at], "\r\n|;&") {
		return extent{}, at, false
	}
	if inside, isQuoted := quotedValue(text, at); isQuoted {
		return inside, inside.end + 1, true
	}
	word = extent{at, (visible &^ quote).skip(text, at)}
	isTooLong := word.end == len(text) && word.end < len(s.text)
	return word, quote.skip(text, max(word.end, at+1)), !isTooLong
}

// nextArgumentAt skips what parts two arguments, which may be a line break in a list or after a backslash.
func nextArgumentAt(text string, at int) int {
	if byteAt(text, at) == ',' && quote.at(text, at-1) {
		return space.skip(text, at+1)
	}
	at = blank.skip(text, at)
	if byteAt(text, at) == '\\' && lineBreak.at(text, at+1) {
		return space.skip(text, at+1)
	}
	if lineBreak.at(text, at) && strings.HasPrefix(text[space.skip(text, at):], "- ") && endsItem(text[:at]) {
		return space.skip(text, at) + len("- ")
	}
	return at
}

// endsItem reports whether text ends in an item of a YAML list that is one word.
func endsItem(text string) bool {
	text = lastOf(text, longestName)
	return strings.HasSuffix(text[:visible.skipBack(text, len(text))], "- ")
}

// commandBefore returns the text of the command before that position.
func (s *scanner) commandBefore(at int) commandText {
	before := lastOf(s.text[:at], 4*longestName)
	for end := len(before) - 1; end >= 0; end-- {
		if c := before[end]; c == '|' || c == ';' || c == '&' || (c == '\n' && !continuesCommand(before[:end])) {
			return commandText(before[end+1:])
		}
	}
	return commandText(before)
}

// continuesCommand reports whether a command goes on after the line that text ends in.
func continuesCommand(text string) bool {
	text = strings.TrimSuffix(text, "\r")
	return strings.HasSuffix(text, `\`) || strings.HasSuffix(text, `",`) || endsItem(text)
}

// commandText is a part of a command, whose words are runs of nameChars.
type commandText string

func (c commandText) words() []string {
	return strings.FieldsFunc(string(c), func(r rune) bool { return r > '~' || !nameChars.has(byte(r)) })
}

func (c commandText) hasAny(list *wordList) bool {
	text := string(c)
	for start := 0; start < len(text); {
		end := nameChars.skip(text, start)
		if end > start && list.has(text[start:end]) {
			return true
		}
		start = end + 1
	}
	return false
}

// passwordFlags are the short flags that take a password even where no user is named.
var passwordFlags = [...]struct {
	letter byte
	// attached says that a value after a space is something else.
	attached bool
	programs wordList
}{
	{'p', true, wordList{text: "mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb mariadb-dump mariadb-admin"}},
	{'p', true, wordList{text: "7z 7za rar unrar"}},
	{'p', false, wordList{text: "login mongo mongosh mongodump mongorestore cqlsh useradd usermod"}},
	{'a', false, wordList{text: "redis-cli valkey-cli"}},
	{'P', false, wordList{text: "zip unzip sqlcmd bcp ipmitool ssh-keygen mosquitto_pub mosquitto_sub"}},
	{'w', false, wordList{text: "ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami add-generic-password"}},
	{'k', false, wordList{text: "enc nuget"}},
	{'N', false, wordList{text: "ssh-keygen"}},
	{'c', false, wordList{text: "snmpwalk snmpget"}},
}

var (
	userFlags = wordList{text: "-u -U --user --username --login"}
	// longFlags have one dash, and would otherwise read as -p with a password attached.
	longFlags = wordList{text: "-print -print0 -printf -path -perm -prune"}
	// httpClients take any word after the user's colon as a password.
	httpClients = wordList{text: "curl"}
)

// passwordFlag finds the value of the short flag whose dash follows that position.
func (s *scanner) passwordFlag(at int) {
	letter, end := s.text[at+2], at+len(" -p")
	isAttached := visible.at(s.text, end) && s.text[end] != s.text[at]
	if letter != 'p' && isAttached && lower.at(s.text, end) { // a long flag, or several short ones
		return
	}
	if isAttached && longFlags.has(s.text[at+1:base64URL.skip(upTo(s.text, end+longestName), end)]) {
		return
	}
	if !isAttached {
		end = quote.skip(s.text, end)
	}
	word, _, exists := s.argumentAt(end)
	value := word.in(s.text)
	isPort := digit.at(value, 0) && (digit.all(value) || strings.Contains(value, ":"))
	isVariableInList := byteAt(s.text, end) == ',' && !quote.at(s.text, word.end)
	if !exists || isPort || isVariableInList || strings.HasPrefix(value, "-") {
		return
	}
	before := s.commandBefore(at)
	known, takes := before.takesPassword(letter, isAttached)
	if !known && oneOf(letter, "pPwA") && sure.isConvincedBy(value) {
		isUserFlag := func(word extent) bool { return userFlags.has(word.in(s.text)) }
		takes = before.hasAny(&userFlags) || slices.ContainsFunc(s.argumentsFrom(end, 6), isUserFlag)
	}
	if takes && sure.fits(value) {
		s.add(word.start, word.end)
	}
}

// takesPassword reports whether the command's program is known to have that flag, and whether its value is a password.
func (c commandText) takesPassword(letter byte, isAttached bool) (known, takes bool) {
	lastWordEnd := (^wordChars).skipBack(string(c), len(c))
	if letter == 'p' && strings.HasSuffix(string(c[:lastWordEnd]), "sshpass") { // a later -p is another program's
		return true, true
	}
	for i := range passwordFlags {
		if flag := &passwordFlags[i]; flag.letter == letter && c.hasAny(&flag.programs) {
			return true, isAttached || !flag.attached
		}
	}
	return false, false
}

// userFlag finds the password in user:password after the flag that has that position.
func (s *scanner) userFlag(at int) {
	end := nameChars.skip(upTo(s.text, at+len(" --proxy-user")), at+1)
	if strings.HasPrefix(s.text[at+1:], "-u") {
		end = at + len(" -u") // the value may be attached
	}
	if byteAt(s.text, end) == '=' || (quote.at(s.text, end) && s.text[end] == s.text[at]) {
		end++
	}
	words := s.argumentsFrom(end, 1)
	if len(words) == 0 || !strings.ContainsAny(words[0].in(s.text), ":%,") {
		return
	}
	user, password, _ := strings.Cut(words[0].in(s.text), ":")
	switch {
	case strings.HasPrefix(s.text[at+1:], "-U") && s.sambaPassword(words[0]):
	case !s.commandBefore(at).hasAny(&httpClients):
		s.passwordAfterUser(words[0], ":%,")
	case sure.fits(password):
		s.add(words[0].start+len(user)+1, words[0].end)
	case looksRandom(user): // a key in place of the user
		s.add(words[0].start, words[0].start+len(user))
	}
}

// sambaPassword reports whether a word is user%password, and finds the password.
func (s *scanner) sambaPassword(word extent) bool {
	user, password, _ := strings.Cut(word.in(s.text), "%")
	isPair := letter.at(user, 0) && sure.fits(password)
	if isPair {
		s.add(word.end-len(password), word.end)
	}
	return isPair
}

// cookieFlag finds the cookies that curl is given, from the position of the space before the flag.
func (s *scanner) cookieFlag(at int) {
	if s.commandBefore(at).hasAny(&httpClients) {
		s.cookies(&assignment{value: visible.skip(s.text, at+1) + 1})
	}
}

// slashFlag finds the password in /p:x or /rp x, from the position of the space before it.
func (s *scanner) slashFlag(at int) {
	if word, _, exists := s.argumentAt(at + len(" /p:")); exists && !strings.Contains(word.in(s.text), "=") {
		s.addIfPassword(&assignment{strength: sure}, word)
	}
}

// operand is a password that is a command's argument by its position, flags not counted.
type operand struct {
	command  string
	position int
}

var operands = [...]operand{
	{"htpasswd ", 2}, {"mosquitto_passwd ", 3}, {"wpa_passphrase ", 2}, {"mkpasswd ", 1}, {"openssl passwd ", 1},
	{"-setairportnetwork ", 3},
	{"mysqladmin ", 2}, {"add_user ", 2}, {"change_password ", 2}, {"net user ", 2}, {"net use ", 2},
	{"vault login ", 1}, {"operator unseal ", 1}, {"alias set ", 4}, {"ConvertTo-SecureString ", 1}, {"AUTH ", 1},
}

func (o operand) find(s *scanner, at int) {
	if wordChars.at(s.text, at-1) {
		return
	}
	words := s.argumentsFrom(at+len(o.command), 12)
	words = slices.DeleteFunc(words, func(word extent) bool { return oneOf(byteAt(s.text, word.start), "-/") })
	if o.command == "AUTH " && len(words) > 2 { // a word in capitals, and not Redis's command
		return
	}
	for i, word := range words {
		value := word.in(s.text)
		// A plain word will do at the end of what is plainly the command, and no sentence about it.
		isLast := i == len(words)-1 && s.takesPlainWord(o, at, words)
		if i+1 >= o.position && (sure.isConvincedBy(value) || (isLast && sure.fits(value) && !isEnvWords(value))) {
			s.add(word.start, word.end)
		}
	}
}

// takesPlainWord reports whether the last of a command's operands is its password, whatever it looks like.
func (s *scanner) takesPlainWord(o operand, at int, words []extent) bool {
	last := words[len(words)-1]
	arguments := s.text[at+len(o.command)-1 : last.start]
	isSentence := slices.ContainsFunc(words, func(word extent) bool { return sentenceWords.hasFold(word.in(s.text)) })
	switch o.command {
	case "htpasswd ", "mosquitto_passwd ": // which ask for it, unless in batch mode
		isBatch := func(word string) bool { return word[0] == '-' && strings.Contains(word, "b") }
		return slices.ContainsFunc(strings.Fields(arguments), isBatch)
	case "mysqladmin ":
		return strings.HasSuffix(strings.TrimRight(arguments, ` "'`), " password")
	case "AUTH ", "net use ":
		return false
	}
	return len(words) == o.position && !isSentence
}

// passwordReaders are the words that make a command read a password from its input.
var passwordReaders = wordList{text: "chpasswd passwd smbpasswd kinit cryptsetup --password-stdin " +
	"--passwd-on-stdin --with-token --passphrase-fd --data-file=-"}

// pipedPassword finds what the echo or printf that has that position gives to a command that reads a password.
func (s *scanner) pipedPassword(at int) {
	if !strings.Contains(upTo(s.text[at:], longestUserInfo), "|") {
		return
	}
	words := s.argumentsFrom(at, 5)
	if len(words) < 2 {
		return
	}
	last := words[len(words)-1]
	pipe := blank.skip(s.text, quote.skip(s.text, last.end))
	if byteAt(s.text, pipe) != '|' {
		return
	}
	var reader []string
	for _, word := range s.argumentsFrom(pipe+1, 12) {
		reader = append(reader, word.in(s.text))
	}
	s.passwordFor(reader, last)
}

// hereString finds the password after the <<< at that position.
func (s *scanner) hereString(at int) {
	if words := s.argumentsFrom(at+len("<<<"), 1); len(words) > 0 {
		s.passwordFor(s.commandBefore(at).words(), words[0])
	}
}

func (s *scanner) passwordFor(reader []string, input extent) {
	asksSudo := len(reader) > 1 && reader[0] == "sudo" && reader[1] == "-S"
	if user, _, isPair := strings.Cut(input.in(s.text), ":"); isPair && slices.Contains(reader, "chpasswd") {
		input.start += len(user) + 1
	}
	if (asksSudo || slices.ContainsFunc(reader, passwordReaders.has)) && sure.fits(input.in(s.text)) {
		s.add(input.start, input.end)
	}
}
