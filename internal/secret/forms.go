package secret

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// otherForms returns the ways in which a secret may turn up that no layer leads back to: without
// the escapes or the base64 that it was found in, and as a form or a quoted string changes it.
func otherForms(value string) []string {
	var forms []string
	if strings.ContainsAny(value, `\%&`) {
		for _, how := range []escaping{{'\\', readBackslash}, {'%', readPercent}, {'&', readEntity}} {
			d := decoder{text: value}
			d.unescape(extent{0, len(value)}, how)
			forms = append(forms, strings.TrimSuffix(string(d.out), barrier))
		}
	}
	if text, isText := textInBase64(value); isText {
		forms = append(forms, text)
		// Basic authentication has the password after the user.
		_, password, _ := strings.Cut(text, ":")
		if sure.fits(password) && !isEnvWords(password) && !strings.ContainsAny(password, ` "`) {
			forms = append(forms, password)
		}
	}
	if strings.ContainsAny(value, ` '`) {
		forms = append(forms, strings.ReplaceAll(value, " ", "+"))
		for _, quoted := range []string{`''`, `'"'"'`, `'\''`} {
			forms = append(forms, strings.ReplaceAll(value, "'", quoted))
		}
	}
	if !isASCII(value) { // whose encodings have no sign
		forms = append(forms, hex.EncodeToString([]byte(value)))
		forms = append(forms, base64Cores(value)...)
	}
	return slices.DeleteFunc(forms, func(form string) bool { return form == value || !isDistinctive(form) })
}

// base64Cores returns, for each of the three alignments, the digits that depend on nothing but value.
func base64Cores(value string) (cores []string) {
	for before := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			digits := encoding.EncodeToString(append(make([]byte, before), value...))
			cores = append(cores, digits[(before*8+5)/6:(before+len(value))*8/6])
		}
	}
	return cores
}

// disguises returns what a command makes of a held secret with rev, tr or sed. Those that were only
// found have none, since there may be very many.
func disguises(value string) []string {
	characters := strings.Split(value, "")
	spaced := strings.Join(characters, " ")
	slices.Reverse(characters)
	forms := []string{strings.Join(characters, ""), spaced}
	if isJumbled(value) {
		forms = append(forms, strings.ToUpper(value), strings.ToLower(value))
	}
	return slices.DeleteFunc(forms, func(form string) bool { return !isDistinctive(form) })
}

func textInBase64(value string) (text string, isText bool) {
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err != nil || !utf8.Valid(decoded) {
		return "", false
	}
	text = strings.TrimSpace(string(decoded))
	return text, !strings.ContainsFunc(text, unicode.IsControl)
}
