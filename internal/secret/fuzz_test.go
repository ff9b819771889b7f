package secret

import (
	"math/rand/v2"
	"testing"

	"nacre/internal/testkit/mutate"
)

func FuzzMask(f *testing.F) {
	var seeds []string
	for seed := range uint64(100) {
		seeds = append(seeds, jumble(seeded(seed), "", " ", "\n", ","))
	}
	keyPath := f.TempDir() + "/key"
	mutate.Fuzz(f, seeds, 1500, func(t *testing.T, text string, random *rand.Rand) {
		masker := holding(keyPath, heldValues...)
		masked := masker.Mask(text)
		same(t, masker.Mask(masked), masked)
		// Restore leaves a placeholder in a link, and text may hold one already.
		restored := masker.Restore(masked)
		same(t, revealed(masker, restored), revealed(masker, text))
		size := func() int { return 1 + random.IntN(20) }
		same(t, inPieces(masker.Restoring(), masked, size), restored)
		same(t, inPieces(holding(keyPath, heldValues...).Masking(), text, size), holding(keyPath, heldValues...).Masking().advance(text, true))
	})
}
