package secret

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestColourCodesChangeNothing(t *testing.T) {
	random := seeded(1)
	codes := []string{"\x1b[01;31m\x1b[K", "\x1b[m", "\x1b(B\x1b[m", "\x1b[38:5:208m", `\u001b[0m`, `\033[1m`, "^[[32m"}
	patterns := slices.Concat(settings, surePlaces["tables"], surePlaces["Kubernetes"], []string{"ghp_§§"})
	for _, pattern := range want.Each(t, patterns) {
		masker, plain := fresh(t), strings.ReplaceAll(pattern, "§", "Tr0ub4dor3x")
		var coloured strings.Builder
		for _, r := range plain {
			if random.IntN(3) == 0 && !strings.HasSuffix(coloured.String(), `\`) {
				coloured.WriteString(codes[random.IntN(len(codes))])
			}
			coloured.WriteRune(r)
		}
		masked := masker.Mask(coloured.String())
		want.Equal(t, withoutColour(masked), masker.Mask(plain))
		want.Equal(t, strings.Count(masked, "\x1b"), strings.Count(coloured.String(), "\x1b"))
	}
}

func TestColourCodesStayWhereTheyWere(t *testing.T) {
	masked := fresh(t).Mask("DB_\x1b[31mPASSWORD\x1b[m=\x1b[1mhun\x1b[4mter2\x1b[0m ok")
	want.Equal(t, marked(masked), "DB_\x1b[31mPASSWORD\x1b[m=\x1b[1m§\x1b[4m\x1b[0m ok")
}

func wrapped(text string, width int, between string) string {
	var lines []string
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, between)
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

var encoders = map[string]func(string) string{
	"base64":           inBase64,
	"base64, wrapped":  func(text string) string { return wrapped(inBase64(text), 76, "\n") },
	"base64, indented": func(text string) string { return wrapped(inBase64(text), 10, "\r\n    ") },
	"base64, twice":    func(text string) string { return inBase64(inBase64(text) + "\n") },
	"base64, in JSON":  func(text string) string { return strconv.Quote(wrapped(inBase64(text), 64, "\n")) },
	"base64, in a URL": func(text string) string { return "https://h/a?b=" + url.QueryEscape(inBase64(text)) },
	"base64url":        func(text string) string { return "/x/" + base64.RawURLEncoding.EncodeToString([]byte(text)) },
	"base32":           func(text string) string { return base32.StdEncoding.EncodeToString([]byte(text)) },
	"hex":              func(text string) string { return wrapped(hex.EncodeToString([]byte(text)), 60, "\n") },
	"hex, spaced":      func(text string) string { return fmt.Sprintf("% X", text) },
	"hex, with colons": func(text string) string { return wrapped(hex.EncodeToString([]byte(text)), 2, ":") },
	"hex, in C":        func(text string) string { return "0x" + wrapped(hex.EncodeToString([]byte(text)), 2, ", 0x") },
	"hex, escaped":     func(text string) string { return `\x` + wrapped(hex.EncodeToString([]byte(text)), 2, `\x`) },
	"a query":          url.QueryEscape,
	"a path":           url.PathEscape,
	"a string":         strconv.QuoteToASCII,
	"HTML":             html.EscapeString,
}

var encodedValues = []string{"hunter22", `p@ss "w0rd"/ä&\x~?>`, drawn(seeded(9), alphanumeric, 70)}

// checkHidden expects that with the secret masked, the rest of its encoding no longer depends on it.
func checkHidden(t *testing.T, encode func(string) string, value string) {
	t.Helper()
	other := []byte(value)
	for i, c := range other {
		if lower.has(c) {
			other[i] = 'a' + (c-'a'+7)%26
		}
	}
	keyPath := filepath.Join(t.TempDir(), "key")
	for _, before := range want.Each(t, []string{"", "a", "a ", "the first line of several, which is long enough to be wrapped\n"}) {
		for _, after := range want.Each(t, []string{"", "\n", " and more\n"}) {
			masker := holding(keyPath, value, string(other))
			text := encode(before + value + after)
			masked := masker.Mask(text)
			want.Equal(t, marked(masked), marked(masker.Mask(encode(before+string(other)+after))))
			want.Equal(t, revealed(masker, masked), text)
		}
	}
}

func TestAKnownSecretIsMaskedInItsEncodings(t *testing.T) {
	for name, encode := range encoders {
		t.Run(name, func(t *testing.T) {
			for _, value := range encodedValues {
				checkHidden(t, encode, value)
			}
		})
	}
}

func TestAKnownSecretIsMaskedInADump(t *testing.T) {
	commands := []string{
		"od", "od -c", "od -a", "od -b", "od -x", "od -Ax -tx1z", "od -An -tx1", "od -tx4", "od -An -c",
	}
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			program := need.Program(t, words[0])
			checkHidden(t, func(text string) string {
				dump := exec.Command(program, words[1:]...)
				dump.Stdin = strings.NewReader(text)
				out, err := dump.Output()
				want.NoError(t, err)
				return string(out)
			}, "correct-horse-battery-9")
		})
	}
	for dump, expected := range want.Cases(t, map[string]string{
		"00000000: 636f 7272 6563 742d 686f 7273 652d 6261  correct-horse-ba\n" +
			"00000010: 7474 6572 792d 390a                      ttery-9.\n": "00000000: §\n",
		"\t0x0000:  636f 7272 6563 742d 686f 7273 652d 6261  correct-horse-ba\n" +
			"\t0x0010:  7474 6572 792d 39                        ttery-9\n": "\t0x0000:  §\n",
		"00000000: 72726f63 2d746365 73726f68 61622d65  correct-horse-ba\n" +
			"00000010: 72657474 0a392d79                    ttery-9.\n": "00000000: §\n",
		"00000000  63 6f 72 72 65 63 74 2d  68 6f 72 73 65 2d 62 61  |correct-horse-ba|\n" +
			"00000010  74 74 65 72 79 2d 39 0a                           |ttery-9.|\n": "00000000  §\n",
	}) {
		masker := fresh(t)
		masker.Hold("correct-horse-battery-9")
		want.Equal(t, marked(masker.Mask(dump)), expected)
	}
}

func TestOtherFormsOfAHeldSecret(t *testing.T) {
	for _, form := range want.Each(t, []string{"Zx8Qw2Lk9m", "m9kL2wQ8xZ", "ZX8QW2LK9M", "Z x 8 Q w 2 L k 9 m", inBase64("пароль")}) {
		masker := fresh(t)
		masker.Hold("Zx8Qw2Lk9m", "пароль")
		want.Equal(t, marked(masker.Mask(form)), "§")
	}
}

func TestASecretFoundEncodedIsMaskedBare(t *testing.T) {
	for found, bare := range want.Cases(t, map[string]string{
		"postgres://app:p%40ss%2Fw0rd@db":                       "p@ss/w0rd",
		`{"password": "a\"b\\c1234"}`:                           `a"b\c1234`,
		"kind: Secret\ndata:\n  db: " + inBase64("tiger4567\n"): "tiger4567",
		"Authorization: Basic " + inBase64("ann:tiger4567"):     "tiger4567",
		inBase64("PORT=1\nDB_PASSWORD=tiger4567\n"):             "tiger4567",
	}) {
		masked := marked(fresh(t).Mask("try " + bare + "\n" + found))
		want.Equal(t, strings.HasPrefix(masked, "try §\n"), true)
		want.Equal(t, strings.Count(masked, "§"), 2)
	}
}

func TestEncodedTextWithoutASecretIsLeftAlone(t *testing.T) {
	masker := fresh(t)
	masker.Hold(encodedValues...)
	for _, encode := range want.Cases(t, encoders) {
		text := encode(strings.Repeat(sentence, 5))
		want.Equal(t, masker.Mask(text), text)
	}
}

func TestAValueThatRunsIntoTheEndOfADecodedRegionIsMasked(t *testing.T) {
	const value = "plum-Tractor-4471"
	escaped := `a\tb ` + value
	for _, text := range want.Each(t, []string{escaped, escaped + "\n\n" + strings.Repeat("x ", 200) + "\n" + `c\td`}) {
		l := layer{text: text}
		l.read(false)
		below := &l.below[0]
		start := strings.Index(below.text, value)
		traced := l.trace(below, []span{{start: start, end: strings.Index(below.text, barrier) + 1}}, new(decoder))
		want.Equal(t, strings.TrimSpace(text[traced[0].start:traced[0].end]), value)
	}
}
