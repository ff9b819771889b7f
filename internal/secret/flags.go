package secret

import "strings"

// passwordFlags are the short flags that take a password, which only the program's name gives away.
var passwordFlags = []struct {
	program string
	letter  byte
	// attached says that a value after a space is something else.
	attached bool
}{
	{"mysql", 'p', true}, {"mariadb", 'p', true}, {"7z ", 'p', true},
	{"docker login ", 'p', false}, {"podman login ", 'p', false}, {"az login ", 'p', false}, {"oc login ", 'p', false},
	{"mongosh ", 'p', false}, {"mongodump ", 'p', false}, {"mongorestore ", 'p', false},
	{"redis-cli ", 'a', false}, {"zip ", 'P', false}, {"sqlcmd ", 'P', false}, {"openssl enc ", 'k', false},
}

// passwordFlag finds the value of the flag whose dash follows that position.
func (s *scanner) passwordFlag(at int) {
	letter, start := s.text[at+2], at+len(" -p")
	spaced := byteAt(s.text, start) == ' '
	if start = blank.skip(s.text, start); byteAt(s.text, start) == '-' {
		return
	}
	takes := letter == 'p' && strings.HasSuffix(s.text[:at], "sshpass") // a later -p is another program's
	for _, flag := range passwordFlags {
		takes = takes || flag.letter == letter && (!spaced || !flag.attached) && s.inCallOf(flag.program, start)
	}
	if !takes {
		return
	}
	from, to := s.argumentAt(start)
	value := s.text[from:to]
	isPort := digit.at(value, 0) && (digit.all(value) || strings.Contains(value, ":")) // as in docker run --name mysql -p3306
	if sure.fits(value) && !isPort {
		s.add(from, to)
	}
}

// curlUser finds the password after the flag that begins at that position.
func (s *scanner) curlUser(flag int) {
	start := blank.skip(s.text, flag+strings.IndexByte(s.text[flag:], 'u')+1)
	if strings.HasPrefix(s.text[flag:], "--") {
		start = flag + len("--user ")
	}
	if !s.inCallOf("curl ", start) {
		return
	}
	from, to := s.argumentAt(start)
	if user, password, _ := strings.Cut(s.text[from:to], ":"); sure.fits(password) {
		s.add(from+len(user)+1, to)
	}
}

// inCallOf reports whether program is named earlier in the command that has that position.
func (s *scanner) inCallOf(program string, at int) bool {
	before := lastOf(s.text[:at], 200)
	if !strings.Contains(before, program) { // which is much quicker than a search backwards
		return false
	}
	between := before[strings.LastIndex(before, program):]
	return !strings.ContainsAny(strings.ReplaceAll(between, "\\\n", ""), "\n|;&")
}

// argumentAt returns the word at start, without its quotes.
func (s *scanner) argumentAt(start int) (from, to int) {
	text := upTo(s.text, start+longestUserInfo)
	if from, to, quoted := quotedValue(text, start); quoted {
		return from, to
	}
	return start, (visible &^ quote).skip(text, start)
}

// sqlPassword finds the string after IDENTIFIED BY, in a statement about an account.
func (s *scanner) sqlPassword(at int) {
	if before := strings.ToLower(lastOf(s.text[:at], 200)); !strings.Contains(before, "user ") && !strings.Contains(before, "grant ") {
		return
	}
	if from, to, quoted := quotedValue(upTo(s.text, at+longestUserInfo), at+len(identifiedBy)); quoted && sure.fits(s.text[from:to]) {
		s.add(from, to)
	}
}

const identifiedBy = "identified by "
