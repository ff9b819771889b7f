package secret

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
)

func FuzzMask(f *testing.F) {
	var seeds []string
	for seed := range uint64(100) {
		seeds = append(seeds, jumble(seeded(seed), "", " ", "\n", ","))
	}
	for _, kind := range slices.Sorted(maps.Keys(surePlaces)) {
		seeds = append(seeds, strings.ReplaceAll(strings.Join(surePlaces[kind], "\n"), "§", "hunter22"))
	}
	seeds = append(seeds, strings.ReplaceAll(strings.Join(doubtfulPlaces, "\n"), "§", "hunter22"))
	for _, name := range slices.Sorted(maps.Keys(encoders)) {
		seeds = append(seeds, encoders[name]("PASSWORD=hunter22 "+heldValues[0]))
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
