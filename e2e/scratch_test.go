//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"nacre/internal/testkit/want"
)

// scratch holds a machine's folders. Their paths are equally long in every run, wherever temporary files
// are kept, so a message that names one is always wrapped at the same word. Those of t.TempDir are not.
type scratch struct {
	t    testing.TB
	root string
	made atomic.Int32
}

// scratchRootLength has room for the temporary folder of macOS, which is the longest usual one.
const scratchRootLength = 62

func newScratch(t testing.TB) *scratch {
	unique, err := os.MkdirTemp("", "")
	want.NoError(t, err)
	t.Cleanup(func() { want.NoError(t, os.RemoveAll(unique)) })
	return &scratch{t: t, root: padded(unique)}
}

// padded returns a path inside folder that is scratchRootLength long, if there is room.
func padded(folder string) string {
	return filepath.Join(folder, strings.Repeat("x", max(scratchRootLength-len(folder+"/"), 1)))
}

// folder makes an empty one.
func (s *scratch) folder() string {
	path := filepath.Join(s.root, fmt.Sprintf("%03d", s.made.Add(1)))
	want.NoError(s.t, os.MkdirAll(path, 0o777))
	return path
}

func TestScratchRootsAreEquallyLongWhereverTheyAre(t *testing.T) {
	macOS := "/var/folders/zz/" + strings.Repeat("z", 30) + "/T/"
	for _, unique := range want.Each(t, []string{"/tmp/2141050", "/tmp/4294967295", macOS + "4294967295"}) {
		want.Equal(t, len(padded(unique)), scratchRootLength)
	}
}
