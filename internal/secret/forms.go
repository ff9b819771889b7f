package secret

import (
	"encoding/base64"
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
	return slices.DeleteFunc(forms, func(form string) bool { return form == value || !isDistinctive(form) })
}

func textInBase64(value string) (text string, isText bool) {
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err != nil || !utf8.Valid(decoded) {
		return "", false
	}
	text = strings.TrimSpace(string(decoded))
	return text, !strings.ContainsFunc(text, unicode.IsControl)
}
