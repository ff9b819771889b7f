// Package mutate makes a fuzz target useful under plain `go test`, which only runs its seeds.
package mutate

import (
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Fuzz calls check with each seed and with count mutations of the seeds, which are the same in every
// run; with -fuzz, it goes on from those. random depends only on text, so a failure can be replayed.
func Fuzz(f *testing.F, seeds []string, count int, check func(t *testing.T, text string, random *rand.Rand)) {
	f.Helper()
	seeds = slices.Sorted(slices.Values(seeds)) // they may have come from a map
	for _, seed := range seeds {
		f.Add(seed)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		text := seeds[random.IntN(len(seeds))]
		for range 1 + random.IntN(4) {
			text = mutated(text, seeds[random.IntN(len(seeds))], random)
		}
		f.Add(text)
	}
	table := crc64.MakeTable(crc64.ISO)
	f.Fuzz(func(t *testing.T, text string) {
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("the input was %.2000q", text)
			}
		})
		check(t, text, rand.New(rand.NewPCG(crc64.Checksum([]byte(text), table), 0)))
	})
}

var awkward = []string{
	"\x00", "\x1b", "\r", "\n", "\r\n", "\t", " ", "\xff", "\xe4\xbd", "\ufeff",
	"\u202e", "\u200d", "\u0301", "\u009b", "\u00a0", "İ", "你", "👍🏽",
	`\`, `"`, "'", "`", "$", "(", ")", "[", "]", "{", "}", "<", ">", "-", "0", "99999999999999999999",
}

// mutated changes one stretch of text.
func mutated(text, other string, random *rand.Rand) string {
	before, middle, after := cut(text, random)
	_, borrowed, ending := cut(other, random)
	switch random.IntN(6) {
	case 0:
		return before + after
	case 1:
		return before + strings.Repeat(middle, 2+random.IntN(4)) + after
	case 2:
		return before + borrowed + after
	case 3:
		return before + borrowed + middle + after
	case 4:
		return before + ending
	}
	return before + awkward[random.IntN(len(awkward))] + middle + after
}

func cut(text string, random *rand.Rand) (before, middle, after string) {
	from := random.IntN(len(text) + 1)
	to := min(from+1+random.IntN(1<<random.IntN(7)), len(text))
	return text[:from], text[from:to], text[to:]
}

// Pieces cuts text at random, into pieces of a few bytes or of many.
func Pieces(text string, random *rand.Rand) []string {
	var pieces []string
	for longest := 1 << random.IntN(7); text != ""; {
		size := min(1+random.IntN(longest), len(text))
		pieces = append(pieces, text[:size])
		text = text[size:]
	}
	return pieces
}
