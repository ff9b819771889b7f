package script

import (
	"os/exec"
	"testing"

	"nacre/internal/sh/host"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestASubstitutedValueStaysText(t *testing.T) {
	for _, name := range want.Each(t, []string{"bash", "zsh", "dash"}) {
		shell := &Shell{Shell: host.Shell{Name: name, Path: need.Program(t, name)}}
		for _, value := range want.Each(t, []string{"plain-1", `a b'c"d\e $(echo ran) ` + "`echo ran`;*&#!", "two\nlines\\"}) {
			for _, source := range want.Each(t, []string{
				`printf '<%s>\n' MARK`, `printf '<%s>\n' "MARK"`, `printf '<%s>\n' 'MARK'`, `x=MARK; printf '<%s>\n' "$x"`,
				`printf '%s\n' "$(printf '<%s>' MARK)"`, "cat <<END\n<MARK>\nEND", "cat <<'END'\n<MARK>\nEND",
			}) {
				filled, err := shell.Substitute(source, "MARK", value)
				want.NoError(t, err)
				output, err := exec.Command(shell.Path, "-c", filled).Output()
				want.NoError(t, err)
				want.Equal(t, string(output), "<"+value+">\n")
			}
		}
	}
}

func TestAValueThatWouldBeReadAgainIsRefused(t *testing.T) {
	shell := &Shell{Shell: host.Shell{Name: "bash"}}
	for _, source := range want.Each(t, []string{"eval echo MARK", "sudo /bin/sh -c 'echo MARK'", "echo `echo MARK`", "echo ${x:-MARK}", "ls # MARK", `echo $'MARK'`, "cat <<END\nMARK\nEND",
		"printf 'PW=MARK'", "echo -e MARK", `python3 -c "print('MARK')"`, "sed s/old/MARK/ f"}) {
		_, err := shell.Substitute(source, "MARK", "a;%\\\nEND\nb")
		want.Error(t, err, "interpreted")
	}
}
