package secret

import (
	"encoding/binary"
	"math"
	"math/bits"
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
	all := make([]anchor, 0, 2*len(formats)+len(shapes))
	add := func(kind anchor, rule func(*scanner, int), texts ...string) {
		for _, kind.text = range texts {
			kind.rule = rule
			all = append(all, kind)
		}
	}
	var (
		exact   = anchor{}
		anyCase = anchor{anyCase: true}
		certain = anchor{certain: true}
	)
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
	add(exact, (*scanner).namedValue, "code=", "appid=", "pw:", "pw=", "encrypt =", `encrypt"`)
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
	add(exact, (*scanner).accessRule, "on >")
	add(exact, (*scanner).hostAccount, "BUNDLE_")
	add(exact, (*scanner).quotedPair, `" "`)
	add(exact, (*scanner).afterAdministrator, `"root"`, `'root'`, `"admin"`, `'admin'`, `"postgres"`, `'postgres'`)
	add(exact, (*scanner).secretCall, "jwt.", "bcrypt.", "argon2.", "keyStore.", "_user(", "superuser(", "createUser(")
	add(exact, (*scanner).secretCall, "Fernet(", "simple_bind")
	add(exact, (*scanner).afterDataSource, ":host=", ":dbname=", "jdbc:")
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
	add(exact, (*scanner).pipedPassword, "echo ", "intf ")
	add(exact, (*scanner).cookieFlag, " -b ", " --cookie ")
	add(exact, (*scanner).slashFlag, " /p:", " /rp ")
	add(exact, (*scanner).hereString, "<<<")
	return all
}

// anchorTable finds anchors by their first bytes. Each anchor belongs to one of 64 buckets, and bit
// b of byByte[c][i] says that one in bucket b has c at position i.
type anchorTable struct {
	byByte  [256][headLength]uint64
	buckets [bucketCount][]anchor
}

const bucketCount, headLength = 64, 4

var anchors struct {
	once  sync.Once
	table *anchorTable
}

func loadAnchors() *anchorTable {
	anchors.once.Do(func() { anchors.table = newAnchorTable(allAnchors()) })
	return anchors.table
}

// newAnchorTable shares the anchors out among the buckets. A bucket lets through any mixture of its
// anchors' bytes, so each goes where that adds the least text, and the commonest choose first.
func newAnchorTable(all []anchor) *anchorTable {
	table := new(anchorTable)
	shares := byteShares()
	var passed [bucketCount][headLength]float32 // the share of text that each position lets through
	isCommon := func(a anchor) bool { return a.anyCase || len(a.text) < headLength }
	for _, common := range [...]bool{true, false} {
		for _, a := range all {
			if isCommon(a) != common {
				continue
			}
			widened := passed
			for i := range headLength {
				table.widen(&widened, i, a.bytesAt(i), shares)
			}
			best, least := 0, float32(math.MaxFloat32)
			for bucket := range widened {
				if added := product(&widened[bucket]) - product(&passed[bucket]); added < least {
					best, least = bucket, added
				}
			}
			passed[best] = widened[best]
			table.add(a, best)
		}
	}
	return table
}

// widen adds to each bucket's share at a position that of the allowed bytes which it lacks there.
func (t *anchorTable) widen(passed *[bucketCount][headLength]float32, i int, allowed string, shares *[256]float32) {
	if allowed == "" {
		for bucket := range passed {
			passed[bucket][i] = 1
		}
	}
	for _, c := range []byte(allowed) {
		for lacking := ^t.byByte[c][i]; lacking != 0; lacking &= lacking - 1 {
			passed[bits.TrailingZeros64(lacking)][i] += shares[c]
		}
	}
}

func product(shares *[headLength]float32) float32 {
	return shares[0] * shares[1] * shares[2] * shares[3]
}

// byteShares returns roughly how much of prose, code and logs each byte is.
func byteShares() *[256]float32 {
	const byFrequency = " etsnraiolcd\"pum.,hfg0-1_:b/=2(yvwkx"
	var shares [256]float32
	for c := range shares {
		shares[c] = 0.002
	}
	for rank, c := range []byte(byFrequency) {
		shares[c] = 0.4 / float32(rank+3)
	}
	return &shares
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
		const bothCases = "aAbBcCdDeEfFgGhHiIjJkKlLmMnNoOpPqQrRsStTuUvVwWxXyYzZ"
		if at := strings.IndexByte(bothCases, a.text[i]); at >= 0 {
			return bothCases[at : at+2]
		}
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
		var padded [4]byte
		copy(padded[:], text)
		return binary.LittleEndian.Uint32(padded[:])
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
