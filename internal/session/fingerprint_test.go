package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/secret"
	"nacre/internal/testkit/want"
)

// The fixture is a released format, with the key that it was written under.
const (
	fingerprintKey  = "FIXTUREKEYFIXTUREKEYFIXTUR"
	fingerprintLine = `{"type":"fingerprints","version":1,` +
		`"fingerprints":[{"placeholder":"NACRE_SECRET_d2652542dee5","length":9,"hint":37784}]}`
)

func TestFingerprintsAreRecalledInTheirOwnVersionOnly(t *testing.T) {
	for version, isRecalled := range want.Cases(t, map[string]bool{`"version":1`: true, `"version":2`: false}) {
		line := strings.Replace(fingerprintLine, `"version":1`, version, 1)
		s, warnings := storeWith(t, `{"type":"session","version":1}`+"\n"+line+"\n")
		keyPath := filepath.Join(t.TempDir(), "key")
		want.NoError(t, os.WriteFile(keyPath, []byte(fingerprintKey), 0o600))
		s.Masker = secret.NewMasker(keyPath, true)
		writer, _, err := s.Continue()
		want.NoError(t, err)
		writer.Close()
		want.Equal(t, s.Masker.Mask("tiger4567") != "tiger4567", isRecalled)
		want.Equal(t, *warnings, "")
	}
}
