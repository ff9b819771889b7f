package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// timed runs a command to a good end.
func timed(b *testing.B, command *exec.Cmd) time.Duration {
	started := time.Now()
	output, err := command.CombinedOutput()
	elapsed := time.Since(started)
	if err != nil || strings.Contains(string(output), "refused") {
		b.Fatalf("%v: %v\n%s", command.Args, err, output)
	}
	return elapsed
}

func (m *machine) confinedCommand(args ...string) *exec.Cmd {
	return m.command(m.nacre, append([]string{"run", "--confine"}, args...)...)
}

func BenchmarkConfinedAppend(b *testing.B) {
	binary, codex := built(b), nativeCodex(b)
	withOnlyLoopback(b)
	small, large := machineFor(b, binary), machineFor(b, binary)
	makeFiles(b, small.dir, 200, numbered)
	makeFiles(b, large.dir, 200_000, numbered)
	syscall.Sync()
	const appendOne = "echo x >> package-0/lib-0/module-0.js"
	var among200, among200000, theirs, asInstalled []time.Duration
	for b.Loop() {
		among200 = append(among200, timed(b, small.confinedCommand(appendOne)))
		among200000 = append(among200000, timed(b, large.confinedCommand(appendOne)))
		theirs = append(theirs, timed(b, small.command(codex, "sandbox", "--", "true")))
		asInstalled = append(asInstalled, timed(b, small.command(need.Program(b, "codex"), "sandbox", "--", "true")))
	}
	compare(b, among200, "codex", theirs)
	b.ReportMetric(median(asInstalled)/median(among200), "x-with-launcher")
	b.ReportMetric(median(among200000)/median(among200), "x-among-200000")
}

// againstFree times a command confined and free by turns, after one of each to warm the caches.
func againstFree(b *testing.B, m *machine, prepare func(), args ...string) {
	var confined, free []time.Duration
	round := func() {
		prepare()
		free = append(free, timed(b, m.command(args[0], args[1:]...)))
		prepare()
		confined = append(confined, timed(b, m.confinedCommand(args...)))
	}
	m.patience = 10 * time.Minute
	round()
	const mostRounds = 7 // each takes seconds
	for b.Loop() {
		if len(free) <= mostRounds {
			round()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(confined[1:]), "confined-ms")
	b.ReportMetric(median(free[1:]), "free-ms")
	b.ReportMetric(median(confined[1:])/median(free[1:]), "x-free")
}

func BenchmarkConfinedBuilds(b *testing.B) {
	binary := built(b)
	goProject := func(b *testing.B) *machine {
		m := machineFor(b, binary)
		m.useOwnToolchains()
		m.write("go.mod", "module m\ngo 1.21\n")
		m.write("m_test.go", "package m\nimport (\"net/http\"; \"testing\")\nfunc Test(*testing.T) { _ = http.Header{} }\n")
		return m
	}
	b.Run("go test", func(b *testing.B) { againstFree(b, goProject(b), func() {}, "go", "test", "-count=1", ".") })
	b.Run("go test, cached", func(b *testing.B) { againstFree(b, goProject(b), func() {}, "go", "test", ".") })
	b.Run("go test, three of nacre's packages", func(b *testing.B) {
		m := machineFor(b, binary)
		m.useOwnToolchains()
		m.dir = need.Root()
		againstFree(b, m, func() {}, "go", "test", "-count=1", "./internal/base/suggest", "./internal/base/safetext", "./internal/tools/calc")
	})
	b.Run("make", func(b *testing.B) {
		need.Program(b, "cc")
		m := machineFor(b, binary)
		m.write("Makefile", "all.a: $(patsubst %.c,%.o,$(wildcard *.c))\n\tar rcs $@ $^\n")
		for i := range 20 {
			m.write(fmt.Sprint(i, ".c"), fmt.Sprintf("#include <stdio.h>\n#include <stdlib.h>\nvoid f%d(void) { puts(\"x\"); }\n", i))
		}
		againstFree(b, m, func() { m.sh("touch *.c") }, need.Program(b, "make"), "CFLAGS=-O2")
	})
}

func BenchmarkConfinedUnpacking(b *testing.B) {
	m := machineFor(b, built(b))
	makeFiles(b, m.path("tree"), 20_000, sourceFile)
	m.sh("tar cf tree.tar tree")
	turn := 0
	// On ext4, making files is far slower just after others were deleted, so each tree is only moved away.
	againstFree(b, m, func() {
		turn++
		want.NoError(b, os.Rename(m.path("tree"), m.path(fmt.Sprint("old-", turn))))
		syscall.Sync()
	}, "tar", "xf", "tree.tar")
}
