package secret

import "strings"

// shape is a kind of token whose mark is too slight to go by, or is not at its start. So it must have
// just the right length and look random, and it is not sought in a reply as that streams.
type shape struct {
	service     string
	head        string // the bytes that may stand before the mark
	headLength  int    // the least number of them
	mark        string
	body        string
	least, most int
}

const (
	alnumBytes     = "abcdefghijklmnopqrstuvwxyz" + upperAndDigits
	upperAndDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	nameBytes      = alnumBytes + "_-."
	tokenBytes     = nameBytes + "+/="
)

var shapes = [...]shape{
	{"Vault before 1.10", "", 0, "s.", alnumBytes, 24, 24},
	{"Airtable", "", 0, "pat", alnumBytes + ".", 79, 79},
	{"Harness", "", 0, "pat.", nameBytes, 68, 68},
	{"Harness", "", 0, "sat.", nameBytes, 68, 68},
	{"ClickHouse", "", 0, "4b1d", alnumBytes, 38, 38},
	{"Octopus Deploy", "", 0, "API-", upperAndDigits, 26, 32},
	{"1Password", "", 0, "A3-", upperAndDigits + "-", 36, 37},
	{"Twilio, with capitals", "", 0, "SK", hexDigits + "ABCDEF", 32, 32},
	{"Mailgun", "", 0, "key-", hexDigits, 32, 32},
	{"Square", "", 0, "EAAA", alnumBytes + "_-", 22, 60},
	{"Dropbox", "", 0, "sl.", nameBytes, 130, 2000},
	{"Yandex", "", 0, "t1.", tokenBytes, 90, 400},
	{"Microsoft Entra", nameBytes + "~", 4, "Q~", nameBytes + "~", 31, 34},
	{"Terraform", alnumBytes, 14, ".atlasv1.", tokenBytes, 60, 70},
	{"Authress", nameBytes, 13, ".acc_", tokenBytes, 41, 153},
	{"Authress", nameBytes, 13, ".acc-", tokenBytes, 41, 153},
	{"MaxMind", alnumBytes + "_", 36, "_mmk", "", 0, 0},
	{"Mailchimp", hexDigits, 32, "-us", "0123456789", 1, 2},
}

func (f *shape) find(s *scanner, at int) {
	const longestHead = 64
	body := at + len(f.mark)
	if f.head == "" && tokenChars.skip(upTo(s.text, body+f.least), body) < body+f.least { // as for most words
		return
	}
	before := lastOf(s.text[:at], longestHead)
	start := at - len(before) + len(strings.TrimRight(before, f.head))
	if at-start < f.headLength || (base64URL|slash).at(s.text, start-1) || byteAt(s.text, start-1) == '+' {
		return
	}
	rest := upTo(s.text[body:], f.most+1)
	end := body + len(strings.TrimRight(rest[:len(rest)-len(strings.TrimLeft(rest, f.body))], "."))
	token := s.text[start:end]
	isWhole := end-body >= f.least && end-body <= f.most && !base64Std.at(s.text, end)
	isRandom := isJumbled(token) && !isCamelCase(strings.TrimPrefix(token, f.mark)) && !isHex(token)
	if isWhole && (isRandom || f.head != "") {
		s.add(start, end)
	}
}
