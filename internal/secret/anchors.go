package secret

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

const longestAnchor = 32

// anchor is a short text at which a rule is tried. The rule gets its position.
type anchor struct {
	text    string
	anyCase bool
	// beforeSymbol stands in place of text for any two letters or digits before one of passwordSymbols.
	beforeSymbol bool
	certain      bool // the rule reads forward only, and all that it finds is certain
	// anywhere lets a certain anchor stand inside a word.
	anywhere bool
	rule     func(s *scanner, at int)
	// A text can have the anchor only if its first four bytes, under headMask, are head.
	head, headMask uint32
}

func allAnchors() []anchor {
	var all []anchor
	add := func(kind anchor, rule func(*scanner, int), texts ...string) {
		for _, kind.text = range texts {
			kind.rule = rule
			all = append(all, kind)
		}
	}
	exact, anyCase, certain := anchor{}, anchor{anyCase: true}, anchor{certain: true}
	for i := range formats {
		isInside := !wordChars.has(formats[i].prefix[0])
		add(anchor{certain: true, anywhere: isInside}, formats[i].find, formats[i].prefix)
	}
	for i := range shapes {
		add(exact, shapes[i].find, shapes[i].mark)
	}
	add(certain, (*scanner).jwt, jwtPrefix)
	add(certain, (*scanner).armouredKey, privateKeyLabel)
	add(certain, (*scanner).puttyKey, puttyLabel)

	add(anyCase, (*scanner).namedValue, nameStems.all()...)
	// These are too common to be stems, and count only as they are written here.
	add(exact, (*scanner).namedValue, "_SESSION", "MNEMONIC=", "_LOGIN", ".login")
	add(exact, (*scanner).namedValue, "code=", "appid=", "pw:", "pw=")
	add(anyCase, (*scanner).markedRecord, "sensitive", "securestring", "secret", "masked", "concealed", "noecho")
	add(exact, (*scanner).kubernetesSecret, "Secret", "Opaque", "kubernetes.io/")
	add(exact, (*scanner).loginCall, "in(", "ct(", "on(", "te(")
	add(anyCase, (*scanner).identifiedBy, "identified ")

	add(anyCase, (*scanner).bearer, "bearer ")
	add(exact, (*scanner).userInfo, "://")
	add(exact, (*scanner).bareDSN, "@tcp(", "@unix(")
	add(exact, (*scanner).oracleLogin, "sqlplus ", "oracle:thin:", "expdp ", "impdp ")
	add(exact, (*scanner).passwordHash, hashSchemes.all()...)
	add(exact, (*scanner).quotedAccount, ":5432:")
	add(exact, (*scanner).quotedPair, `" "`)
	add(exact, (*scanner).afterAdministrator, `"root"`, `'root'`, `"admin"`, `'admin'`, `"postgres"`, `'postgres'`)
	add(exact, (*scanner).secretCall, "jwt.", "bcrypt.", "argon2.", "keyStore.", "_user(", "superuser(", "createUser(")
	add(exact, (*scanner).secretCall, "Fernet(", "simple_bind")
	add(anyCase, (*scanner).afterUser, "user", "login")
	add(anchor{beforeSymbol: true}, (*scanner).compliantPassword, "")

	for _, before := range []string{" ", `"`, "'"} {
		for _, letter := range "pPaAwkNc" {
			add(exact, (*scanner).passwordFlag, before+"-"+string(letter))
		}
		add(exact, (*scanner).userFlag, before+"-u", before+"-U", before+"--user", before+"--proxy-user")
	}
	add(exact, (*scanner).userFlag, " -su ", " -a ")
	for _, command := range operands {
		add(exact, command.find, command.command)
	}
	add(exact, (*scanner).pipedPassword, "echo ", "printf ")
	add(exact, (*scanner).cookieFlag, " -b ", " --cookie ")
	add(exact, (*scanner).slashFlag, " /p:", " /rp ")
	add(exact, (*scanner).hereString, "<<<")
	return all
}

// anchorTable finds anchors by their first bytes. Each anchor belongs to one of 64 buckets, and bit
// b of byByte[c][i] says that one in bucket b has c at position i.
type anchorTable struct {
	byByte  [256][4]uint64
	buckets [64][]anchor
}

var anchors struct {
	once  sync.Once
	table *anchorTable
}

func loadAnchors() *anchorTable {
	anchors.once.Do(func() {
		anchors.table = new(anchorTable)
		// Anchors that begin alike share a bucket, so that few other texts get through its filter.
		// Those that are short or take any case let through more, and are kept apart from the rest.
		all := allAnchors()
		slices.SortStableFunc(all, func(a, b anchor) int {
			return cmp.Or(cmp.Compare(b.weight(), a.weight()), strings.Compare(a.text, b.text))
		})
		total, placed := 0, 0
		for _, a := range all {
			total += a.weight()
		}
		for _, a := range all {
			anchors.table.add(a, placed*len(anchors.table.buckets)/total)
			placed += a.weight()
		}
	})
	return anchors.table
}

// weight is the share of a bucket that an anchor is given.
func (a *anchor) weight() int {
	switch {
	case a.beforeSymbol: // which so comes first, and has its bucket to itself
		return 16
	case len(a.text) < 3:
		return 8
	case a.anyCase:
		return 4
	case len(a.text) == 3:
		return 2
	}
	return 1
}

func (t *anchorTable) add(a anchor, bucket int) {
	a.head = firstFour(a.text)
	a.headMask = firstFour(strings.Repeat("\xff", len(a.text)))
	if a.anyCase {
		a.headMask &^= 0x20202020
	}
	a.head &= a.headMask
	t.buckets[bucket] = append(t.buckets[bucket], a)
	for i := range t.byByte[0] {
		allowed := a.bytesAt(i)
		if allowed == "" {
			for c := range t.byByte {
				t.byByte[c][i] |= 1 << bucket
			}
		}
		for _, c := range []byte(allowed) {
			t.byByte[c][i] |= 1 << bucket
		}
	}
}

// bytesAt returns those that the anchor may have at that position, or "" if it has ended.
func (a *anchor) bytesAt(i int) string {
	switch {
	case a.beforeSymbol:
		return [...]string{alnumBytes, alnumBytes, passwordSymbols, ""}[i]
	case i >= len(a.text):
		return ""
	case a.anyCase:
		return a.text[i:i+1] + strings.ToUpper(a.text[i:i+1])
	}
	return a.text[i : i+1]
}

// next returns the first position from at on where an anchor may be, and its buckets, or no buckets.
// Much of a scan's time is spent here.
func (t *anchorTable) next(text string, at int) (int, uint64) {
	if at < 0 || at > len(text)-3 {
		return at, 0
	}
	// Each of these is the buckets that have matched that many bytes, up to the last that was read.
	one := t.byByte[text[at+2]][0]
	two := t.byByte[text[at+1]][0] & t.byByte[text[at+2]][1]
	three := t.byByte[text[at]][0] & t.byByte[text[at+1]][1] & t.byByte[text[at+2]][2]
	rest := text[at+3:]
	for i := range len(rest) {
		allowed := &t.byByte[rest[i]]
		if four := three & allowed[3]; four != 0 {
			return at + i, four
		}
		three = two & allowed[2]
		two = one & allowed[1]
		one = allowed[0]
	}
	if three != 0 {
		return len(text) - 3, three
	}
	return len(text) - 2, 0
}

// matches yields the anchors of those buckets that stand at that position.
func (t *anchorTable) matches(text string, at int, buckets uint64, yield func(*anchor)) {
	head := firstFour(text[at:])
	for ; buckets != 0; buckets &= buckets - 1 {
		bucket := t.buckets[bits.TrailingZeros64(buckets)]
		for i := range bucket {
			if head&bucket[i].headMask == bucket[i].head && bucket[i].isAt(text, at) {
				yield(&bucket[i])
			}
		}
	}
}

// firstFour returns the first bytes of text as a number, with zeros for any that it lacks.
func firstFour(text string) uint32 {
	if len(text) < 4 {
		text += "\x00\x00\x00\x00"
	}
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
}

func (a *anchor) isAt(text string, at int) bool {
	if a.beforeSymbol {
		return oneOf(text[at+2], passwordSymbols) && alnum.all(text[at:at+2])
	}
	if a.anyCase {
		return hasPrefixFold(text[at:], a.text)
	}
	return strings.HasPrefix(text[at:], a.text) && (!a.certain || a.mayStart(text, at))
}

// mayStart reports whether a word begins at that position. A reply is streamed without its layers,
// so one may also begin after an escape such as \n or %20.
func (a *anchor) mayStart(text string, at int) bool {
	switch {
	case a.anywhere || !base64URL.at(text, at-1):
		return true
	case !alnum.at(text, at-1):
		// A short prefix turns up by chance after a - or _ in base64.
		return len(a.text) > 3 || !alnum.at(text, at-2)
	}
	return byteAt(text, at-2) == '\\' || byteAt(text, at-3) == '%'
}
