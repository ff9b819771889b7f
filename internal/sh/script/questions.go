package script

import (
	"slices"
	"strings"
)

// question is a way of calling a program that has it answer with its exit status.
type question struct {
	programs string // any of these
	words    string // all of these are among its arguments
	flags    string // and, if there are any, one of these
	no       []int  // the statuses that mean no
	// explains is set if a no comes with a report, so that output does not show that it said yes.
	explains bool
}

var one = []int{1}

var questions = []question{
	{programs: "diff cmp diff3 sdiff colordiff zdiff zcmp bzdiff xzdiff difft", no: one, explains: true},
	{programs: "grep egrep fgrep rgrep zgrep zegrep zfgrep bzgrep xzgrep rg ag ack look locate pdfgrep", no: one},
	{programs: "test [ expr let type hash pgrep pidof pkill lsof fuser ps printenv id tty", no: one},
	{programs: "which", no: []int{1, 2, 3, 4}}, // GNU's counts the names that it did not find
	{programs: "command", flags: "-v -V", no: []int{1, 127}},
	{programs: "kill", flags: "-0", no: one},
	{programs: "nc ncat", flags: "-z", no: one},
	{programs: "ping", no: one, explains: true},
	{programs: "getent", no: []int{2}},
	{programs: "mountpoint", no: []int{1, 32}},
	{programs: "findmnt", no: one},
	{programs: "jq yq", flags: "-e --exit-status", no: one},
	{programs: "sort", flags: "-c -C --check", no: one, explains: true},
	{programs: "md5sum sha1sum sha256sum sha512sum shasum b2sum cksum", flags: "-c --check", no: one, explains: true},
	{programs: "crontab", flags: "-l", no: one},
	{programs: "dpkg dpkg-query", flags: "-s -l -S -W --status --list", no: one},
	{programs: "rpm pacman", flags: "-q -Q", no: one},
	{programs: "dnf yum", words: "check-update", no: []int{100}, explains: true},
	{programs: "npm pnpm yarn", words: "outdated", no: one, explains: true},
	{programs: "systemctl", flags: "is-active is-enabled is-failed is-system-running", no: []int{1, 3, 4}},
	{programs: "systemctl service", words: "status", no: []int{3}, explains: true},
	{programs: "git", flags: "--exit-code --no-index", no: one, explains: true},
	{programs: "git", words: "--quiet", flags: "diff diff-index diff-files diff-tree", no: one},
	{programs: "git", words: "diff --check", no: []int{2}, explains: true},
	{programs: "git", words: "ls-remote --exit-code", no: []int{2}},
	{programs: "git", words: "rev-parse --verify", no: one},
	{programs: "git", words: "config", flags: "--get --get-all --get-regexp get", no: one},
	{programs: "git", flags: "grep check-ignore merge-base show-ref --error-unmatch", no: one},
	{programs: "kubectl", flags: "diff can-i", no: one, explains: true},
	{programs: "terraform tofu", flags: "-detailed-exitcode", no: []int{2}, explains: true},
	{programs: "black prettier isort rustfmt ruff cargo", flags: "--check", no: one, explains: true},
}

func (q question) askedBy(program string, args []string) bool {
	given := func(word string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return arg == word || inCluster(word, arg) })
	}
	missing := func(word string) bool { return !given(word) }
	return slices.Contains(strings.Fields(q.programs), program) &&
		!slices.ContainsFunc(strings.Fields(q.words), missing) &&
		(q.flags == "" || slices.ContainsFunc(strings.Fields(q.flags), given))
}

// inCluster reports whether arg holds the short flag among others, as -zv holds -z.
func inCluster(flag, arg string) bool {
	isCluster := len(arg) > 2 && arg[0] == '-' && arg[1] != '-'
	return len(flag) == 2 && isCluster && strings.Contains(arg, flag[1:])
}
