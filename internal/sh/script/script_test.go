package script

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"nacre/internal/sh/host"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func shell(t *testing.T, name string) *Shell {
	return &Shell{Shell: host.Shell{Name: name, Path: need.Program(t, name)}}
}

func TestEachShellJudgesItsOwnDialect(t *testing.T) {
	for name, c := range map[string]struct{ valid, invalid string }{
		"bash": {"shopt -s extglob\necho !(a) <(pwd)", "if true; then echo"},
		"dash": {"for f in *; do echo $f; done", "a=(1 2)"},
		"zsh":  {"for f (*.txt) print $f\necho \"$(<$f)\"; ! true # done", "echo 'open"},
		"fish": {"for f in (ls); string upper $f; end", "for f in a; do echo $f; done"},
		"pwsh": {"Get-ChildItem | Where-Object { $_.Length -gt 1kb }", "if ($true) {"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := shell(t, name)
			want.Equal(t, s.Inspect(t.Context(), c.valid), Report{})
			if s.Inspect(t.Context(), c.invalid).Syntax == nil {
				t.Errorf("%q was accepted", c.invalid)
			}

			trace := filepath.Join(t.TempDir(), "ran")
			report := s.Inspect(t.Context(), "touch "+trace+"; echo $(touch "+trace+") | no-such-program -x")
			want.Equal(t, report, Report{Missing: []string{"no-such-program"}})
			if _, err := os.Stat(trace); err == nil {
				t.Error("checking the command ran it")
			}

			argv := s.Argv("sh -c 'exit 42'")
			exit, _ := errors.AsType[*exec.ExitError](exec.Command(argv[0], argv[1:]...).Run())
			want.Equal(t, exit.ExitCode(), 42)
		})
	}
}

func TestACheckThatIsCutShortIsNoVerdictAndIsMadeAgain(t *testing.T) {
	const source = "echo a | no-such-program"
	s := shell(t, "bash")
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	want.Equal(t, s.Inspect(interrupted, source), Report{Unchecked: context.Canceled})
	want.Equal(t, s.Inspect(t.Context(), source), Report{Missing: []string{"no-such-program"}})
}

func TestALookupThatIsCutShortLeavesTheVerdictOnSyntax(t *testing.T) {
	s := shell(t, "bash")
	ctx, cutShort := context.WithCancel(t.Context())
	defer cutShort()
	s.Defines = func(string) bool { // it is asked after the parse, and before the shell is
		cutShort()
		return false
	}
	want.Equal(t, s.Inspect(ctx, "echo a | no-such-program"), Report{})
}

func TestAnUnfinishedHereDocumentDoesNotParse(t *testing.T) {
	want.Error(t, shell(t, "bash").Inspect(t.Context(), "cat > notes <<EOF\nhalf").Syntax, "here-document")
}

func TestMissingPrograms(t *testing.T) {
	for source, missing := range want.Cases(t, map[string][]string{
		"cd /tmp && type ls; [[ -e x ]] && printf a":   nil,
		"nope1 | nope2 && nope1 $(nope3)":              {"nope1", "nope2", "nope3"},
		"A=1 env nohup nope":                           {"nope"},
		"./nope.sh":                                    {"./nope.sh"},
		"cd build && ./made-earlier":                   nil,
		"mine() { ls; }; mine":                         nil,
		"command -v nope && nope":                      nil,
		"echo install ripgrep && nope":                 nil,
		". venv/bin/activate && nope":                  nil,
		"PATH=/opt/bin:$PATH nope":                     nil,
		"find . -name x | nope":                        {"nope"},
		"$EDITOR notes; ~/bin/nope; xargs -n1 nothing": nil,
	}) {
		want.Equal(t, shell(t, "bash").Inspect(t.Context(), source).Missing, missing)
	}
}

func TestChangesShell(t *testing.T) {
	for source, changes := range want.Cases(t, map[string]bool{
		"cd /tmp && export A=1": true, "export A=1": true, "A=1": true, "alias l=ls": true, ". ./env": true,
		"(cd /tmp && ls)": false, "A=1 ls": false, "n=1; echo $n": false, "echo cd": false,
	}) {
		want.Equal(t, shell(t, "bash").Inspect(t.Context(), source).ChangesShell, changes)
	}
}

func TestBlanks(t *testing.T) {
	s := &Shell{Shell: host.Shell{Name: "bash"}}
	for source, blanks := range want.Cases(t, map[string][]string{
		"cp <source> <dest>":                      {"<source>", "<dest>"},
		"ssh <user>@<host name> ls":               {"<user>", "<host name>"},
		"git commit -m '<your message>'":          {"<your message>"},
		"du -sh /path/to/dir":                     {"/path/to/dir"},
		"curl -H 'Key: YOUR_API_KEY' example.com": {"YOUR_API_KEY"},
		"tar cf out.tar path/to/given":            nil,
		"sort <in >out; sort <in>out":             nil,
		"grep '<title>' a; echo \"<b>hi</b>\"":    nil,
		"grep -c '<url>' sitemap.xml":             nil,
		"cat <<EOF\n<name>\nEOF":                  nil,
		"ls # <dir> is optional":                  nil,
	}) {
		got := []string{source}
		for _, blank := range s.Blanks(source, "pack path/to/given") {
			got = append(got, blank.Text)
		}
		want.Equal(t, got, append([]string{source}, blanks...))
	}
}

func TestSame(t *testing.T) {
	s := &Shell{Shell: host.Shell{Name: "bash"}}
	want.Equal(t, s.Same("make  all &&\n ls", "# again\nmake all && ls"), true)
	want.Equal(t, s.Same("echo 'a  b'", "echo 'a b'"), false)
}
