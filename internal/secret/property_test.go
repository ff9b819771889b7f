package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var heldValues = []string{"held-first-ends-with-gs", "gs-held-second", "held-first", "123456"}

// jumble returns secrets, near misses and syntax in a random order. separators may come between them.
func jumble(random *rand.Rand, separators ...string) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var text strings.Builder
	for range 1 + random.IntN(8) {
		var piece string
		switch random.IntN(8) {
		case 0:
			public, value := token(random, formats[random.IntN(len(formats))])
			piece = public + value
		case 1:
			piece = pick([]string{jwt(random), privateKey(random, pick([]string{"\n", `\n`, " "}))})
		case 2, 3:
			piece = strings.ReplaceAll(pick(settings), "§", pick([]string{"letmein", drawn(random, alphanumeric, 12), pick(heldValues)}))
		case 4:
			piece = pick(harmless)
		case 5:
			piece = pick(heldValues)
		default:
			piece = pick([]string{"NACRE_", placeholderPrefix + "000000123456", "sk-", "[x](", "https://h/", "<a href=", "@h.com", "www.", `"`, "`", ")", "é", armour("BEGIN")})
		}
		if random.IntN(8) == 0 {
			piece = piece[:random.IntN(len(piece))]
		}
		text.WriteString(piece + pick(separators))
	}
	return text.String()
}

func eachJumble(t *testing.T, check func(newMasker func() *Masker, random *rand.Rand, text string) bool) {
	keyPath := t.TempDir() + "/key"
	for seed := range uint64(3000) {
		random := seeded(seed)
		if text := jumble(random, "", " ", "\n", "\n", "\r\n", ","); !check(func() *Masker { return holding(keyPath, heldValues...) }, random, text) {
			t.Fatalf("seed %d: %q", seed, text)
		}
	}
}

func same(t *testing.T, got, expected string) bool {
	t.Helper()
	if got != expected {
		t.Errorf("\ngot  %q\nwant %q", got, expected)
	}
	return got == expected
}

func TestMaskIsIdempotent(t *testing.T) {
	eachJumble(t, func(newMasker func() *Masker, _ *rand.Rand, text string) bool {
		masker := newMasker()
		masked := masker.Mask(text)
		return same(t, masker.Mask(masked), masked)
	})
}

func revealed(masker *Masker, text string) string {
	for _, placeholder := range Placeholders(text) {
		if value, known := masker.Reveal(placeholder); known {
			text = strings.ReplaceAll(text, placeholder, value)
		}
	}
	return text
}

func TestRestoreUndoesMask(t *testing.T) {
	eachJumble(t, func(newMasker func() *Masker, _ *rand.Rand, text string) bool {
		masker := newMasker()
		restored := masker.Restore(masker.Mask(text))
		// A link that is left open, or that a terminal would join to what follows, takes in more than a word.
		if strings.Contains(text, "](") || strings.Contains(text, "href=") || strings.Contains(text, "` ") {
			restored = revealed(masker, restored)
		}
		return same(t, restored, text)
	})
}

func inPieces(stream *Stream, text string, size func() int) string {
	var out strings.Builder
	for text != "" {
		piece := upTo(text, size())
		out.WriteString(stream.Write(piece))
		text = text[len(piece):]
	}
	return out.String() + stream.Flush()
}

func TestRandomCutsChangeNothing(t *testing.T) {
	eachJumble(t, func(newMasker func() *Masker, random *rand.Rand, text string) bool {
		most := 1 + random.IntN(40)
		size := func() int { return 1 + random.IntN(most) }
		masker := newMasker()
		masked := masker.Mask(text)
		return same(t, inPieces(newMasker().Masking(), text, size), newMasker().Masking().advance(text, true)) &&
			same(t, inPieces(masker.Restoring(), masked, size), masker.Restore(masked))
	})
}

func TestALongTextIsReadInPartsAsItIsWhole(t *testing.T) {
	covered := func(text string, spans []span) string {
		marked := []byte(text)
		for _, found := range spans {
			copy(marked[found.start:], strings.Repeat("*", found.end-found.start))
		}
		return string(marked)
	}
	key := privateKey(seeded(1), "\n")
	table := "name,password\n" + strings.Repeat("ann,hunter2\n", 20)
	for _, middle := range []string{key, table, "password:\n  hunter2\n", "a line\nDB_PASSWORD=hunter2\n"} {
		// The text is divided halfway, and so at each line of its middle in turn.
		for shift := 0; shift < len(middle); shift += 7 {
			const half = 200 << 10
			text := strings.Repeat("\n", half-shift) + middle + strings.Repeat("\n", half+shift-len(middle))
			inParts := layer{text: text}
			inParts.read(true)
			whole := covered(text, scanText(text))
			if whole == text || covered(text, inParts.found) != whole {
				t.Fatalf("divided %d bytes into %q", shift, middle)
			}
		}
	}
}
