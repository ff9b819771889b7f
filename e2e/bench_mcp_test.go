//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func BenchmarkMCP(b *testing.B) {
	binary := built(b)
	self, err := os.Executable()
	want.NoError(b, err)
	withServers := func(b *testing.B, count int) *machine {
		m := machineFor(b, binary, says("finis"))
		want.NoError(b, os.Symlink(self, filepath.Join(m.home, "mcp-server")))
		var tables string
		for i := range count {
			tables += fmt.Sprintf("[mcp.fs%d]\nprogram = ['./mcp-server', 'files']\n", i)
		}
		m.configure(tables)
		return m
	}
	bySize(b, "answer-with-servers", 1, func(b *testing.B, count int) func() time.Duration {
		m := withServers(b, count)
		m.run("tool") // which keeps their lists
		return m.timed("finis", "--tools", question)
	})
	bySize(b, "write-among-files", 500, func(b *testing.B, files int) func() time.Duration {
		m := withServers(b, 1)
		for i := range files {
			m.write(fmt.Sprint(i, ".txt"), "text")
		}
		return m.timed("written", "tool", "fs0_write", m.writeCall("0.txt", "new"))
	})
}
