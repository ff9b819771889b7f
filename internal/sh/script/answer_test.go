package script

import "testing"

func TestSaysNo(t *testing.T) {
	const report = "1c1\n< a\n---\n> b\n"
	for _, c := range []struct {
		source string
		status int
		output string
		no     bool
	}{
		{"diff a b", 1, report, true},
		{"diff <(sort a) <(sort b)", 1, report, true},
		{"diff (sort a | psub) b; ls", 1, report, false},
		{"diff (echo a) b", 1, report, true},
		{"LC_ALL=C sudo -u me timeout 5 /usr/bin/cmp a b", 1, "a b differ: byte 1", true},
		{"cat a | grep -c x", 1, "0", true},
		{"echo looking; ls; which nothing", 1, "looking", true},
		{"cd sub && git -C . diff --exit-code", 1, report, true},
		{"diff a b && echo same", 1, report, true},
		{"diff a b && cp a c", 1, report, true},
		{"set -euo pipefail\ndiff a b | head\necho same", 1, report, true},
		{"for f in *; do echo $f; [[ -x $f ]]; done", 1, "a", true},
		{"bash -c 'ls; ! test -e a'", 1, "a", true},
		{"ls | xargs grep -c x", 123, "a:0", true},
		{"command -v jq", 1, "", true},
		{"systemctl is-active web", 3, "inactive", true},
		{"sha256sum -c sums", 1, "a: FAILED\nsha256sum: WARNING: 1 computed checksum did NOT match", true},

		{"diff a missing", 2, "diff: missing: No such file or directory", false},
		{"diff a b; cat missing", 1, "cat: missing: No such file or directory", false},
		{"grep x a | python3 sum.py", 1, "Traceback", false},
		{"cd missing && grep x a", 1, "bash: line 1: cd: missing: No such file or directory", false},
		{"diff a b && cp a /", 1, "cp: cannot create regular file", false},
		{"grep x < missing", 1, "bash: line 1: missing: No such file or directory", false},
		{"sudo diff a b", 1, "sudo: a password is required", false},
		{"test -f a.py && python3 a.py", 1, "Traceback", false},
		{"git dif", 1, "git: 'dif' is not a git command.", false},
		{"git pull --quiet", 1, "There is no tracking information", false},
		{"echo $(diff a b) > /", 1, "bash: /: Is a directory", false},
	} {
		if got := SaysNo(c.source, c.status, c.output); got != c.no {
			t.Errorf("%q with status %d: got %v", c.source, c.status, got)
		}
	}
}
