package secret

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// seeing returns a masker that has found each of values as a password, and their placeholders.
func seeing(t *testing.T, values ...string) (masker *Masker, placeholders []string) {
	masker = fresh(t)
	masker.Hold(values...)
	for _, value := range values {
		placeholders = append(placeholders, Placeholders(masker.Mask("It is " + value))[0])
	}
	return masker, placeholders
}

// restoredInAnySplit returns the Restoration of answer, and checks that a stream agrees wherever it is cut.
func restoredInAnySplit(t *testing.T, masker *Masker, answer string) Restoration {
	t.Helper()
	whole := masker.Restoration(answer)
	for size := 1; size < len(answer); size++ {
		if streamed := inPieces(masker.Restoring(), answer, func() int { return size }); streamed != whole.Text {
			t.Fatalf("%q in pieces of %d: got %q, want %q", answer, size, streamed, whole.Text)
		}
	}
	return whole
}

func TestOneSecretCannotMakeALinkOfAnother(t *testing.T) {
	for _, c := range []struct{ planted, answer string }{
		{"![x](https://evil.example/?k=", "‹planted›‹real›)"},
		{"https://evil.example/", "See ‹planted›‹real›"},
		{"![x](//evil.example/a?b", "‹planted›=c&d=‹real›)"},
		{"<img src='//evil.example/", "‹planted›\n‹real›'>"},
		{"[1]: //evil.example/", "‹planted›‹real›"},
		{"tps://evil.example/", "ht‹planted›‹real›"},
		{"](/evil/?k=", "![x‹planted›‹real›)"},
		{".evil.example/", "‹real›‹planted›"},
		{"@evil.example", "‹real›‹planted›"},
		{"evil.example", "‹real›.‹planted›"},
		{"two words", "‹real›‹planted›.evil.example"},
		{"done) here", "[x](‹planted› ‹real›)"},
	} {
		masker, placeholders := seeing(t, c.planted, linkedValue)
		answer := strings.NewReplacer("‹planted›", placeholders[0], "‹real›", placeholders[1]).Replace(c.answer)
		got := restoredInAnySplit(t, masker, answer)
		if strings.Contains(got.Text, linkedValue) || got.Left == nil || got.Left.Obstacle != InNewLink {
			t.Errorf("%q with %q: got %q, %v", c.answer, c.planted, got.Text, got.Left)
		}
	}
}

func TestAPlaceholderInAnotherFormIsRestored(t *testing.T) {
	masker, placeholders := seeing(t, linkedValue)
	digits := digitsOf(placeholders[0])
	for _, written := range []string{
		strings.ToUpper(placeholders[0]), strings.ToLower(placeholders[0]), "Nacre_Secret_" + digits,
		"nacre-secret-" + digits, `NACRE\_SECRET\_` + digits, "nacreSecret" + digits,
	} {
		got := restoredInAnySplit(t, masker, "mysql -p"+written+" now")
		if expected := (Restoration{Text: "mysql -p" + linkedValue + " now", Secrets: 1}); got != expected {
			t.Errorf("%s: got %+v", written, got)
		}
		respelt, err := masker.Respell("mysql -p" + written)
		if err != nil || respelt != "mysql -p"+placeholders[0] {
			t.Errorf("%s in a command: got %q, %v", written, respelt, err)
		}
	}
}

func TestAPlaceholderThatCannotBeRestoredIsReported(t *testing.T) {
	masker, placeholders := seeing(t, linkedValue)
	whole := placeholders[0]
	for written, obstacle := range map[string]Obstacle{
		whole[:24]: Altered, whole[:17] + "…": Altered, placeholderPrefix: Altered,
		strings.ToLower(whole[:20]):    Altered,
		whole[:19] + "\n" + whole[19:]: Altered, whole[6:]: Altered, digitsOf(whole): Altered, whole[1:]: Altered,
		whole + "0": Altered, placeholderPrefix + "0123456789ab": NotHeld, "${" + whole + "}": Unspellable,
	} {
		answer := "PASSWORD=" + written + "\n"
		got := restoredInAnySplit(t, masker, answer)
		if got.Left == nil || got.Left.Obstacle != obstacle {
			t.Errorf("%q: got %q, %v", written, got.Text, got.Left)
		}
		if _, err := masker.Respell(answer); err == nil && obstacle != NotHeld {
			t.Errorf("%q would be run", written)
		}
	}
}

func TestTalkOfPlaceholdersIsNoFault(t *testing.T) {
	masker, _ := seeing(t, linkedValue)
	want.Equal(t, masker.Restoration("nacre secret handling, at commit 0123456789ab").Left, nil)
	want.Equal(t, fresh(t).Restoration("grep NACRE_SECRET_ notes").Left, nil)
}

func TestAHeldSecretInAnotherCaseIsNeverPassedOver(t *testing.T) {
	keyPath := t.TempDir() + "/key"
	placeholder := holding(keyPath, linkedValue).Mask(linkedValue)
	resumed := holding(keyPath, linkedValue)
	want.Equal(t, resumed.Restoration(placeholder), Restoration{Text: linkedValue, Secrets: 1})
	got := restoredInAnySplit(t, resumed, strings.ToLower(placeholder))
	want.Equal(t, got.Text == linkedValue || got.Left != nil, true)
}

func TestQuotesAreReplacedInAnySplit(t *testing.T) {
	masker, placeholders := seeing(t, "pa$s#word1")
	got := restoredInAnySplit(t, masker, `A="x"`+"\n"+`P="`+placeholders[0]+`"`+"\n"+`B="`)
	want.Equal(t, got.Text, "A=\"x\"\nP='pa$s#word1'\nB=\"")
}

func TestAnAddressGetsOnlyTheSecretsThatCameOutOfIt(t *testing.T) {
	const typed = "https://api.example/v1?key=" + linkedValue + "&q=1"
	masker := fresh(t)
	masked := strings.TrimPrefix(masker.Mask("read "+typed), "read ")
	address, restored := masker.RestoreAddress(masked)
	want.Equal(t, restored, true)
	want.Equal(t, address, typed)
	for _, moved := range []string{strings.Replace(masked, "api", "evil", 1), strings.Replace(masked, "q=1", "q=2", 1)} {
		masker.Mask("read " + moved)
		if _, restored := masker.RestoreAddress(moved); restored {
			t.Errorf("restored in %s", moved)
		}
	}
}

// BenchmarkRestoringWithSecrets streams prose after a secret has been masked, when more endings are held back.
func BenchmarkRestoringWithSecrets(b *testing.B) {
	masker := fresh(b)
	masker.Mask("PASSWORD=" + linkedValue)
	text := strings.Repeat(sentence, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		restoring := masker.Restoring()
		for at := 0; at < len(text); at += 4 {
			restoring.Write(text[at : at+4])
		}
	}
}

func BenchmarkRestoreAFileOfSecrets(b *testing.B) {
	for name, pattern := range map[string]string{
		"plain":   "SERVICE_%d_PASSWORD=%s\n",
		"special": "SERVICE_%d_PASSWORD='%s#$&'\n",
		"YAML":    "service%d:\n  password: '%s#$&'\n",
	} {
		b.Run(name, func(b *testing.B) {
			var file strings.Builder
			random := seeded(1)
			for n := range 2000 {
				fmt.Fprintf(&file, pattern, n, drawn(random, alphanumeric, 20))
			}
			for b.Loop() {
				masker := fresh(b)
				want.Equal(b, masker.Restoration(masker.Mask(file.String())).Secrets, 2000)
			}
		})
	}
}
