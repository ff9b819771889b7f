//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

// withRequests fills this month's ledger.
func withRequests(m *machine, count int) {
	const line = `{"version":1,"id":"%d","time":"%s","state":"%s","provider":"work","model":"m%d",` +
		`"usage":{"input_tokens":900,"output_tokens":200,"cost_usd":0.0001}}` + "\n"
	now := time.Now()
	var month strings.Builder
	for n := range count {
		for _, state := range []string{"sent", "answered"} {
			fmt.Fprintf(&month, line, n, now.Format(time.RFC3339), state, n%5)
		}
	}
	folder := filepath.Join(m.home, "state", "usage")
	want.NoError(m.t, os.MkdirAll(folder, 0o700))
	m.write(filepath.Join(folder, now.Format("2006-01")+".jsonl"), month.String())
}

func BenchmarkScriptsAndCost(b *testing.B) {
	binary := built(b)
	bySize(b, "usage-requests", 3000, func(b *testing.B, requests int) func() time.Duration {
		m := machineFor(b, binary)
		withRequests(m, requests)
		return m.timed("Total", "usage")
	})
	bySize(b, "capped-answer-requests", 3000, func(b *testing.B, requests int) func() time.Duration {
		m := machineFor(b, binary, says("finis"))
		m.configure("limits.monthly_usd = 100\nprices.fake = {input = 1, output = 1}")
		withRequests(m, requests)
		return m.timed("finis", question)
	})
	bySize(b, "schema-items", 100, func(b *testing.B, items int) func() time.Duration {
		m := machineFor(b, binary, says("["+strings.Repeat(`{"name":"Ada","age":36},`, items)+`{"name":"finis","age":1}]`))
		return m.timed("finis", "--schema", `{"type": "array", "items": `+personSchema+"}", question)
	})
}
