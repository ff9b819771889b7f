package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// Every linked package is initialised at every start. What that allocates barely varies, unlike its time.
func TestStartUpAllocatesLittle(t *testing.T) {
	const mostInAll, mostOfOurs = 800 << 10, 16 << 10
	binary := filepath.Join(t.TempDir(), "nacre.exe")
	want.NoError(t, exec.Command("go", "build", "-o", binary, ".").Run())
	command := exec.Command(binary, "--version")
	command.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := command.CombinedOutput()
	want.NoError(t, err)

	all, ours := 0, 0
	for line := range strings.Lines(string(trace)) {
		var (
			name        string
			at, elapsed float64
			bytes       int
		)
		_, _ = fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes", &name, &at, &elapsed, &bytes)
		if all += bytes; strings.HasPrefix(name, "nacre/") {
			ours += bytes
		}
	}
	if all == 0 || all > mostInAll || ours > mostOfOurs {
		t.Errorf("packages allocate %d bytes at start-up, %d of them in nacre's own:\n%s", all, ours, trace)
	}
}
