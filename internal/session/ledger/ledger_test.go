package ledger

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

// FuzzTotals holds that a month adds up to the same wherever one process left off reading it.
func FuzzTotals(f *testing.F) {
	const start = `{"version":1,"time":"2027-01-02T10:00:00Z","provider":"p","model":"m",`
	month := start + `"id":"a","state":"sent","usage":{"input_tokens":5}}` + "\n" +
		start + `"id":"b","state":"sent","usage":{"input_tokens":6},"reserved_usd":1}` + "\n" +
		start + `"id":"a","state":"answered","usage":{"input_tokens":7,"output_tokens":3,"cost_usd":0.5}}` + "\n"
	mutate.Fuzz(f, []string{month}, 300, func(t *testing.T, text string, random *rand.Rand) {
		var atOnce, resumed Totals
		if atOnce.read(strings.NewReader(text)) != nil {
			return // a newer version
		}
		want.NoError(t, resumed.read(strings.NewReader(text[:random.IntN(len(text)+1)])))
		want.NoError(t, resumed.read(strings.NewReader(text[resumed.Offset:])))
		want.Equal(t, resumed.Answered, atOnce.Answered)
		want.Equal(t, len(resumed.Sent), len(atOnce.Sent))
		want.Equal(t, resumed.Damaged, atOnce.Damaged)
	})
}
