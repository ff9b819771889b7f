package attach

import (
	"io"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestALargeTextIsConvertedWithoutBeingHeld(t *testing.T) {
	const line, count = "Müller zahlt 12,50 € für die Bücher\n", MostHeld/30 + 1
	utf16 := ""
	for _, r := range line {
		utf16 += string([]byte{byte(r), byte(r >> 8)})
	}
	r := readerIn(t, nil)
	for _, content := range want.Cases(t, map[string]string{
		"UTF-16":       "\xff\xfe" + strings.Repeat(utf16, count),
		"Windows-1252": strings.Repeat("M\xfcller zahlt 12,50 \x80 f\xfcr die B\xfccher\n", count),
	}) {
		parts, err := r.Piped(t.Context(), strings.NewReader(content))
		want.NoError(t, err)
		want.Equal(t, parts[0].Text, "")
		text, err := io.ReadAll(parts[0].Input.Spool)
		want.NoError(t, err)
		want.Equal(t, string(text) == strings.Repeat(line, count), true)
	}
}

func FuzzWhatIsCompletedEndsTheLine(f *testing.F) {
	for _, seed := range []string{"see @a", `(@"my f`, `@my\ f`, "a@b", "@\\", "`@a` @"} {
		f.Add(seed)
	}
	r := Reader{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, line string) {
		if found, _ := r.CompleteMention(line); !strings.HasSuffix(line, found.Typed) {
			t.Errorf("completion would replace %q in %q", found.Typed, line)
		}
	})
}
