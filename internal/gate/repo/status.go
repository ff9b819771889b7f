package repo

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Head returns the branch that is checked out, or else the start of the commit's ID, or "".
func (r Repository) Head() (name string, isBranch bool) {
	data, _ := readFile(filepath.Join(r.Dir, "HEAD")) // a repository without one has no head
	head := strings.TrimSpace(string(data))
	if exists(r.Dir, "reftable") { // beside which the file is only a stand-in
		head = ReadState(r.Dir, nil)["HEAD"]
	}
	if ref, isSymbolic := strings.CutPrefix(head, symbolic); isSymbolic {
		return ShortName(ref), true
	}
	if _, isID := parseID(head, IDSize(r.Common)); isID {
		return head[:7], false
	}
	return "", false
}

// InProgress returns the git command that has stopped half way, such as "rebase", or "".
func (r Repository) InProgress() string {
	for _, sign := range []struct{ file, command string }{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
		{"BISECT_LOG", "bisect"},
	} {
		if exists(r.Dir, sign.file) {
			return sign.command
		}
	}
	return ""
}

// Status returns what `git status --short` prints in dir. It is not known where that would be slow, or might
// run a program of the repository's.
func (r Repository) Status(ctx context.Context, dir string, environ []string) (status string, known bool) {
	const largestIndex = 512 << 10 // about 5,000 files
	path, err := program()
	index, statErr := os.Stat(filepath.Join(r.Dir, "index"))
	if err != nil || (statErr == nil && index.Size() > largestIndex) || MayRunPrograms(dir) {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--no-optional-locks", "-c", "color.status=false",
		"-c", "core.quotePath=false", "status", "--short", "--no-branch", "--ignore-submodules")
	command.Dir = dir
	command.Env = environ
	printed, err := command.Output()
	return string(printed), err == nil
}
