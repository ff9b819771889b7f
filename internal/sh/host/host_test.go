//go:build unix

package host

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func TestTheProfileIsCachedUntilAProgramIsInstalled(t *testing.T) {
	bin, cache := t.TempDir(), filepath.Join(t.TempDir(), "profile.json")
	runs := filepath.Join(t.TempDir(), "runs")
	install := func(name, says string) {
		want.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho "+name+" >>"+runs+"; echo '"+says+"'"), 0o700))
	}
	install("zsh", "zsh 5.9 (arm64-apple-darwin)")
	install("ls", "ls: unrecognized option")
	install("sed", "sed (GNU sed) 4.9")
	install("brew", "")
	workspace, err := Workspace{Environ: []string{"PATH=" + bin}}.WithShell("zsh")
	want.NoError(t, err)

	want.Contains(t, Profiles{Path: cache}.Load(t.Context(), workspace).String(),
		"Shell: zsh 5.9\n", "BSD coreutils with GNU sed", "Package managers: brew\n", "Notable programs: none", " CPUs", "GiB")
	want.NoError(t, os.Remove(runs))
	Profiles{Path: cache}.Load(t.Context(), workspace)
	if _, err := os.Stat(runs); err == nil {
		t.Error("the machine was surveyed again")
	}

	install("jq", "")
	want.NoError(t, os.Chtimes(bin, time.Time{}, time.Now().Add(time.Hour))) // in case the clock is coarse
	want.Equal(t, Profiles{Path: cache}.Load(t.Context(), workspace).Programs, []string{"jq"})

	_, err = FindShell("tcsh", "")
	want.Error(t, err, "tcsh")
}
