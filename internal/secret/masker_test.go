package secret

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func holding(keyPath string, values ...string) *Masker {
	masker := NewMasker(keyPath, false)
	masker.Hold(values...)
	return masker
}

func TestMaskAndRestore(t *testing.T) {
	keyPath := filepath.Join(t.TempDir(), "key")
	masker := holding(keyPath, "sk-inner-value", "sk-inner-value-and-more", "sk-1234", "ollama", "anything")
	want.Equal(t, masker.Mask("ask ollama anything"), "ask ollama anything")
	if _, err := os.Stat(keyPath); err == nil {
		t.Error("the hash key was made before it was needed")
	}

	const text = "A=sk-inner-value-and-more B='sk-inner-value' C=sk-1234"
	masked := masker.Mask(text)
	want.Lacks(t, masked, "sk-", "and-more")
	want.Equal(t, len(Placeholders(masked)), 3)
	want.Equal(t, masker.Restore(masked), text)

	placeholder := masker.Mask("sk-1234")
	want.Equal(t, holding(keyPath, "sk-1234").Mask("sk-1234"), placeholder)
	want.Lacks(t, holding(keyPath+"2", "sk-1234").Mask("sk-1234"), placeholder)
	want.Equal(t, holding(keyPath).Restore(placeholder), placeholder)
	want.Equal(t, masker.Restore("[x](https://example.com/?k="+placeholder+") "+placeholder), "[x](https://example.com/?k="+placeholder+") sk-1234")
}

func TestStreamsDoNotDependOnWhereTheyAreCut(t *testing.T) {
	masker := holding(filepath.Join(t.TempDir(), "key"), "sk-first-ends-with-gs", "gsk-second-key")
	const plain = "sk-first-ends-with-gs, gsk-second-key http://h/gsk-second-key\nNACRE_ gsk-second-keygsk-sec"
	masked := masker.Mask(plain)
	through := func(stream *Stream, text string, size int) string {
		var out strings.Builder
		for ; len(text) > size; text = text[size:] {
			out.WriteString(stream.Write(text[:size]))
		}
		return out.String() + stream.Write(text) + stream.Flush()
	}
	for size := 1; size <= len(masked); size++ {
		want.Equal(t, through(masker.Masking(), plain, size), masked)
		want.Equal(t, through(masker.Restoring(), masked, size), masker.Restore(masked))
	}
}
