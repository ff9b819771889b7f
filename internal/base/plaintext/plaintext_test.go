package plaintext

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func encoded(t testing.TB, name, text string) string {
	encoding, err := htmlindex.Get(name)
	want.NoError(t, err)
	raw, err := encoding.NewEncoder().String(text)
	want.NoError(t, err)
	return raw
}

var englishLog = strings.Repeat("12:00:01 INFO the request was served in the usual time\n", 300)

const russian = "Вчера вечером мы пошли в кино, но билетов на этот фильм уже не было.\n"

var legacyTexts = map[string]struct{ encoding, text string }{
	"Excel in German":       {"windows-1252", "Name;Preis\r\nMüller;12,50 €\r\n"},
	"Excel in French":       {"windows-1252", "Nom;Ville\r\nHélène;Orléans\r\nFrançois;Besançon\r\n"},
	"Excel in Danish":       {"windows-1252", "Navn;By\r\nSøren Kjær;Århus\r\n"},
	"Word's punctuation":    {"windows-1252", "“Deluxe” kettle – it’s £25…\r\n"},
	"one sign among digits": {"windows-1252", "t;°C\r\n" + strings.Repeat("1;20,5\r\n", 50)},
	"a late accent":         {"windows-1252", englishLog + "Muñoz\n"},
	"one long line":         {"windows-1251", strings.ReplaceAll(englishLog+strings.Repeat(russian, 9), "\n", " ")},
	"Polish":                {"windows-1250", "Imię;Miasto\r\nPaweł Wiśniewski;Łódź\r\nEwa Dąbrowska;Gdańsk\r\n"},
	"Russian in a log":      {"windows-1251", englishLog + russian},
	"Russian on Unix":       {"koi8-r", russian},
	"Japanese":              {"shift_jis", "昨日の夜は映画を見に行きましたが、チケットがもうありませんでした。"},
	"Chinese":               {"gb18030", "姓名,城市,金额\r\n张三,北京市,1200\r\n李四,上海市,300\r\n"},
	"Korean":                {"euc-kr", "이름,도시,금액\r\n김철수,서울특별시,1200\r\n이영희,부산광역시,300\r\n"},
}

func TestLegacyEncodings(t *testing.T) {
	for name, c := range legacyTexts {
		t.Run(name, func(t *testing.T) {
			got, err := Decode([]byte(encoded(t, c.encoding, c.text)))
			want.NoError(t, err)
			want.Equal(t, got.Guessed != "", true)
			if got.Content != c.text {
				t.Errorf("read as %s: %q", got.Guessed, got.Content[max(0, len(got.Content)-100):])
			}
		})
	}
}

func TestUnicodeStaysRight(t *testing.T) {
	hole := strings.Repeat("\x00", 4096)
	for name, c := range map[string]struct {
		raw  string
		text Text
	}{
		"UTF-8 that starts in ASCII": {englishLog + "Müller €", Text{Content: englishLog + "Müller €"}},
		"one bad byte":               {"Müller \xff paid", Text{Content: "Müller \ufffd paid", Damaged: true}},
		"cut inside a character":     {"日本語\xe3\x81", Text{Content: "日本語\ufffd", Damaged: true}},
		"cut after one character":    {"Müller \xe2\x82", Text{Content: "Müller \ufffd", Damaged: true}},
		"a UTF-8 mark":               {"\ufeffé", Text{Content: "é"}},
		"a UTF-16 mark":              {"\xff\xfe" + encoded(t, "utf-16le", "é;1\r\n"), Text{Content: "é;1\r\n"}},
		"NULs after a crash":         {"up\n" + hole + "é again\n", Text{Content: "up\n" + hole + "é again\n"}},
		"NULs after a rotation":      {hole + "\x1b[31mfailed\n", Text{Content: hole + "\x1b[31mfailed\n"}},
		"names that end in NUL":      {"./a.go\x00./b.go\x00", Text{Content: "./a.go\x00./b.go\x00"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Decode([]byte(c.raw))
			want.NoError(t, err)
			want.Equal(t, got, c.text)
		})
	}
}

func TestBinariesAreRefused(t *testing.T) {
	self, err := os.Executable()
	want.NoError(t, err)
	program, err := os.ReadFile(self)
	want.NoError(t, err)

	var archive, compressed bytes.Buffer
	archiver := tar.NewWriter(&archive)
	want.NoError(t, archiver.WriteHeader(&tar.Header{Name: "app.log", Size: int64(len(englishLog))}))
	compressor := gzip.NewWriter(&compressed)
	_, _ = archiver.Write([]byte(englishLog))
	_, _ = compressor.Write([]byte(englishLog))
	want.NoError(t, errors.Join(archiver.Close(), compressor.Close()))
	noise := make([]byte, 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)

	for name, raw := range map[string]string{
		"a program":           string(program),
		"a tar of text":       archive.String(),
		"gzip":                compressed.String(),
		"noise with no NUL":   strings.ReplaceAll(string(noise), "\x00", ""),
		"a database of text":  "SQLite format 3\x00\x10\x00\x01\x01\x00@  " + englishLog,
		"only NULs":           strings.Repeat("\x00", 100),
		"UTF-16 with no mark": encoded(t, "utf-16le", englishLog),
	} {
		if _, err := Decode([]byte(raw)); !errors.Is(err, ErrBinary) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	seeds := []string{"\xff\xfeh\x00i\x00", "log\x00\x00\x00\x00more", "Müller €"}
	for _, c := range legacyTexts {
		raw := encoded(f, c.encoding, c.text)
		seeds = append(seeds, raw[max(0, len(raw)-100):])
	}
	mutate.Fuzz(f, seeds, 500, func(t *testing.T, raw string, _ *rand.Rand) {
		text, err := Decode([]byte(raw))
		again, _ := Decode([]byte(raw))
		want.Equal(t, again, text)
		want.Equal(t, utf8.ValidString(text.Content), true)
		if utf8.ValidString(raw) && !strings.Contains(raw, "\x00") {
			want.NoError(t, err)
			want.Equal(t, text, Text{Content: strings.TrimPrefix(raw, "\ufeff")})
		}
	})
}
