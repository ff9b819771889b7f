//go:build unix

package e2e

import (
	"testing"

	"nacre/internal/testkit/need"
)

func TestAFixKnowsTheProjectsNames(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		need.Program(t, "git")
		u.unconfigure()
		u.assisted().does("git init -q; git remote add origin ../elsewhere; mkdir 'My Notes'; echo milk > 'My Notes/todo'")
		u.enter("git fetch orgin").replies("n", "  git fetch origin\n")
		u.enter("cd My Notes").replies("y", "  cd 'My Notes'\n").does("cat todo", "milk").quit()
	})
}
