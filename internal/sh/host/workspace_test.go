//go:build unix

package host

import (
	"os"
	"path/filepath"
	"testing"

	"nacre/internal/testkit/want"
)

func TestAProgramIsFoundAndRunInTheWorkspace(t *testing.T) {
	bin, dir := t.TempDir(), t.TempDir()
	want.NoError(t, os.WriteFile(filepath.Join(bin, "greet"), []byte("#!/bin/sh\necho $WORD$DROPPED *"), 0o700))
	want.NoError(t, os.WriteFile(filepath.Join(dir, "local"), []byte("#!/bin/sh\n"), 0o700))
	workspace := Workspace{Dir: dir, Environ: []string{"PATH=.:" + bin, "WORD=old", "WORD=hello", "DROPPED=x"}}

	said, err := workspace.Without("DROPPED").TrustedCommand(t.Context(), "greet").Output()
	want.NoError(t, err)
	want.Equal(t, string(said), "hello local\n")
	want.Equal(t, workspace.Getenv("WORD")+workspace.Getenv("DROPPED"), "hellox")

	for program, found := range want.Cases(t, map[string]bool{"./local": true, "local": false, "sh": false}) {
		_, err := workspace.LookPath(program)
		want.Equal(t, err == nil, found)
	}
}
