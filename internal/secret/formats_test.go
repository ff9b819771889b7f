package secret

import (
	"strconv"
	"strings"
	"testing"
)

// issued returns a token like template, in which {a40} is 40 letters or digits, {h40} hex and {U40} capitals or digits.
func issued(template string) string {
	alphabets := map[byte]string{'a': alphanumeric, 'h': hexDigits, 'U': base32Digits}
	random := seeded(8)
	token, rest, _ := strings.Cut(template, "{")
	for rest != "" {
		var part, literal string
		part, rest, _ = strings.Cut(rest, "}")
		literal, rest, _ = strings.Cut(rest, "{")
		length, _ := strconv.Atoi(part[1:])
		token += drawn(random, alphabets[part[0]], length) + literal
	}
	return token
}

// These have the forms that their services issue, separators included.
func TestWholeTokens(t *testing.T) {
	for template := range strings.FieldsSeq(`
		ghs_1234567_eyJ{a30}.eyJ{a60}.{a43} ghs_{a36} glpat-{a30}.01{h7} glrt-t1_{a30}.01{h7} glcbt-64_{a20}
		A3-{U6}-{U11}-{U5}-{U5}-{U5} pat{a14}.{h64} sc_{h8}.{h4}.acc_{h12}.{a60} {a3}8Q~{a20}~{a13} 4b1d{a38}
		v1.0-{h24}-{h146} dapi{h32} dnkey-{U26}-{U52} sl.{a135} dt0c01.{U24}.{U64} FLWSECK_TEST-{h32}-X
		pat.{a22}.{a24}.{a20} {a14}.atlasv1.{a67} {h32}-us14 key-{h32} {a6}_{a29}_mmk API-{U26} sha256~{a43}
		access-sandbox-{h8}-{h4}-{h4}-{h4}-{h12} PMAK-{h24}-{h34} xoxe-1-{U146} EAAA{a60} s.{a24} t1.{a40}.{a86}
		sgp_{h16}_{h40} glsa_{a32}_{h8} NRAK-{U27}`) {
		checkMasks(t, "it is § now", issued(template))
	}
	checkMasks(t, "it is xoxe.§ now", issued("xoxp-1-{U164}"))
	checkMasks(t, "it is § now", inBase64(jwt(seeded(1))))
}
