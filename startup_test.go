package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// initTrace returns a line for each package that nacre initialises, in order.
func initTrace(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "nacre.exe")
	want.NoError(t, exec.Command("go", "build", "-o", binary, ".").Run())
	command := exec.Command(binary, "--version")
	command.Env = []string{"GODEBUG=inittrace=1"}
	trace, err := command.CombinedOutput()
	want.NoError(t, err)
	return string(trace)
}

func TestTheKeeperStartsBeforeTheHeavyPackages(t *testing.T) {
	before, _, hasKeeper := strings.Cut(initTrace(t), "init nacre/internal/gate/confine/keeper ")
	if !hasKeeper {
		t.Skip("this system has no keeper")
	}
	if strings.Contains(before, "init net/http ") {
		t.Errorf("one of its imports holds it back until after:\n%s", before)
	}
}

// Every linked package is initialised at every start. What that allocates barely varies, unlike its time.
func TestStartUpAllocatesLittle(t *testing.T) {
	const mostInAll, mostOfOurs = 800 << 10, 16 << 10
	trace := initTrace(t)
	all, ours := 0, 0
	for line := range strings.Lines(trace) {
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
