package secret

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestFingerprintsLetALaterProcessMaskAValue(t *testing.T) {
	keyPath := filepath.Join(t.TempDir(), "key")
	first := holding(keyPath, "held-and-never-seen")
	first.Mask("A_PASSWORD=tiger4567\nB_PASSWORD='plum tiger anchor'\nC_PASSWORD=letmein")
	prints := first.Fingerprints(0)
	want.Lacks(t, fmt.Sprint(prints), "tiger")
	want.Equal(t, len(first.Fingerprints(len(prints))), 0)

	later := holding(keyPath)
	long := strings.Repeat(sentence, 20) + "tiger4567"
	want.Equal(t, later.Mask(long), long)
	later.Recall(prints)
	want.Lacks(t, later.Mask(long), "tiger")
	const text = "xtiger4567x, plum tiger anchor, tiger4568, letmein, held-and-never-seen"
	want.Equal(t, marked(later.Mask(text)), "x§x, §, tiger4568, letmein, held-and-never-seen")
	want.Equal(t, later.Restore(first.Mask("tiger4567")), "tiger4567")

	encoded := holding(keyPath)
	encoded.Recall(prints)
	want.Equal(t, marked(encoded.Mask(inBase64("tiger4567"))), "§")

	elsewhere := holding(keyPath + "2")
	elsewhere.Recall(append(prints, Fingerprint{Length: -1}))
	want.Equal(t, elsewhere.Mask(text), text)
}
