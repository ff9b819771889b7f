package secret

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheMiddleOfAKeyIsMasked(t *testing.T) {
	material := make([]byte, 300)
	_, _ = rand.NewChaCha8([32]byte{}).Read(material)
	key := base64.StdEncoding.EncodeToString(material)
	prose := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("Nothing to hide here. ", 9)))
	digests := hex.EncodeToString(material)
	for name, c := range map[string]struct {
		text     string
		isSecret bool
	}{
		"PEM":               {key[:64] + "\n" + key[64:128] + "\n" + key[128:192], true},
		"OpenSSH with CRLF": {key[:70] + "\r\n" + key[70:140], true},
		"a short last line": {key[:64] + "\n" + key[64:84], true},
		"one digest":        {key[:64], false},
		"digests in hex":    {digests[:64] + "\n" + digests[64:128], false},
		"encoded prose":     {prose[:64] + "\n" + prose[64:128], false},
	} {
		t.Run(name, func(t *testing.T) {
			masked := NewMasker(t.TempDir()+"/key", false).Mask(c.text + "\n")
			isHidden := len(masked) == placeholderLength+1
			if isHidden != c.isSecret || (!c.isSecret && masked != c.text+"\n") {
				t.Errorf("masked as %q", masked)
			}
		})
	}
}
