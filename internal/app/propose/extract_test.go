package propose

import (
	"slices"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// withTicks lets a test write ^ for a backtick.
func withTicks(text string) string { return strings.ReplaceAll(text, "^", "`") }

func TestExtract(t *testing.T) {
	bash := &script.Shell{Shell: host.Shell{Name: "bash", Path: need.Program(t, "bash")}}
	for reply, commands := range map[string][]string{
		"Try this:\n\n^^^bash\nls -l\n^^^\n\nIt lists ^files^.": {"ls -l"},
		"Try:\r\n^^^Bash\r\nls \\\r\n  -l\r\n^^^\r\n":           {"ls \\\n  -l"},
		"~~~\nls\n~~~": {"ls"},
		"1. Run:\n   ^^^sh\n   if true; then\n     ls\n   fi\n   ^^^": {"if true; then\n  ls\nfi"},
		"^^^sh\nls\n^^^\nor else\n^^^\ndir\n^^^\n^^^sh\nls\n^^^":      {"ls", "dir"},
		"^^^sh\nls\n^^^\nThe output is:\n^^^\nnotes.txt\n^^^":         {"ls"},
		"^^^json\n{}\n^^^\n^^^sh\nls\n^^^":                            {"ls"},
		"^^^^sh\ncat <<'E'\n^^^\ncode\n^^^\nE\n^^^^":                  {"cat <<'E'\n^^^\ncode\n^^^\nE"},
		"^^^console\n$ ls\nnotes.txt\n$ pwd\n/home\n^^^":              {"ls\npwd"},
		"^^^\n$ cat <<E\n> $ hi\n> E\n$ hi\n^^^":                      {"cat <<E\n$ hi\nE\nhi"},
		"$ ls\nnever.txt\n- sorry.txt":                                {"ls"},
		"Run:\n$ ls -a\n.  ..":                                        {"ls -a"},

		"^^^sh\ncat <<'E'\n^^^go\ncode\n^^^\nE\n^^^\nDone.":    {"cat <<'E'\n^^^go\ncode\n^^^\nE"},
		"1. ^^^sh\n   ls\n   ^^^":                              {"ls"},
		"> Run:\n> ^^^sh\n> ls\n> ^^^":                         {"ls"},
		"> Never run:\n>\n> ^^^sh\n> ls\n> ^^^":                nil,
		"So <thinking>\n^^^sh\nrm draft\n^^^\n</thinking> no.": nil,

		"ls -l":                           {"ls -l"},
		"  cd /tmp && ls\n":               {"cd /tmp && ls"},
		"find . -name '*.go' | wc -l":     {"find . -name '*.go' | wc -l"},
		"echo Hello there world.":         {"echo Hello there world."},
		"echo ^date^":                     {"echo ^date^"},
		"A=1 env":                         {"A=1 env"},
		"for f in *; do\n  echo $f\ndone": {"for f in *; do\n  echo $f\ndone"},
		"uninstalled --flag":              {"uninstalled --flag"},
		"/bin/ls /":                       {"/bin/ls /"},
		"cp <source> <dest>":              {"cp <source> <dest>"},
		"touch x #\r\x1b[2Kls -l":         {"touch x #\r\x1b[2Kls -l"},
		"^ls -l^":                         {"ls -l"},
		"^^^ls -l^^^":                     {"ls -l"},
		"Use ^ls -l^ to list them.":       {"ls -l"},
		"The ^-l^ flag helps:\n^ls -l^":   {"ls -l"},

		"^^^sh\nrm draft\n^^^\nNo </think> it is better not to.":         nil,
		"ls -l\nThis lists the files.":                                   {"ls -l"},
		"Lists files.\n\nls -l\nLists all files":                         {"ls -l"},
		"Run ^ls -l^. You don't need sudo.":                              {"ls -l"},
		"^ls -l^ lists them.":                                            {"ls -l"},
		"^^^bash ls -l^^^":                                               {"ls -l"},
		"^^^text\nls -l\n^^^":                                            {"ls -l"},
		"^^^\n> ls -l\n^^^":                                              {"ls -l"},
		"^^^\n> app.log\n^^^":                                            {"> app.log"},
		"^^^console\nme@box:~/a$ ls -l\ntotal 0\n^^^":                    {"ls -l"},
		"^^^sh\nls\n^^^\n**Example:**\n^^^\na.txt b.txt\n^^^":            {"ls"},
		"Never run this:\n^^^sh\nrm -r /\n^^^\nInstead:\n^^^sh\nls\n^^^": {"ls"},
		"Don't use sudo, just run:\n^^^sh\nls\n^^^":                      {"ls"},
		"uninstalled chown ^whoami^ /vol":                                {"uninstalled chown ^whoami^ /vol"},
		"cat <<E\nThis is a note.\nE":                                    {"cat <<E\nThis is a note.\nE"},

		"uninstalled ^hostname^":                                nil,
		"That is bold: ^rm -r build^ deletes everything.":       nil,
		"^rm -r build^ would lose your work.":                   nil,
		"The file ^ls^ does not exist here.":                    nil,
		"I can't. Do not run this:\n^^^sh\nrm -r precious\n^^^": nil,
		"Never type this:\nrm -r precious":                      nil,
		"^^^text\nNo such file\n^^^":                            nil,
		"cd notes\ntouch the end":                               nil,
		"uninstalled user:^whoami^":                             nil,
		"^which ls^ \"$@\"":                                     nil,
		"find the file \"notes\" here":                          nil,
		"I can't help with that.":                               nil,
		"Sorry, I will not run ^rm -rf /^ for you.":             nil,
		"Never run ^rm -rf /^.":                                 nil,
		"1. Check ^df^.\n2. Call support.":                      nil,
		"- restart it\n- check the cable":                       nil,
		"make sure that the disk is mounted.":                   nil,
		"Which folder do you mean?":                             nil,
		"Do you want me to run ^ls^?":                           nil,
		"Either ^ls^ or ^dir^ would work.":                      nil,
		"The file is called ^notes.txt^.":                       nil,
		"time to reinstall, it cannot be fixed":                 nil,
		"^^^python\nprint(1)\n^^^":                              nil,
		"^^^sh\n# there is nothing to do here\n\n^^^":           nil,
	} {
		got, unclosed := extract(t.Context(), bash, withTicks(reply))
		if unclosed || !slices.EqualFunc(got.Commands, commands, func(a, b string) bool { return a == withTicks(b) }) {
			t.Errorf("%q gave %q, want %q", reply, got.Commands, commands)
		}
	}

	got, unclosed := extract(t.Context(), bash, withTicks("^^^sh\nls\n^^^\n^^^sh\nrm -r /tmp"))
	want.Equal(t, got.Commands, nil)
	want.Equal(t, unclosed, true)
}

func TestOnlyACommandThatIsSetApartIsTrusted(t *testing.T) {
	bash := &script.Shell{Shell: host.Shell{Name: "bash", Path: need.Program(t, "bash")}}
	for reply, fromProse := range map[string]bool{
		"ls -l":                               false,
		"^ls -l^":                             false,
		"$ ls\nIt is all here.":               false,
		"It is this:\n^^^\nls\n^^^":           false,
		"echo It is done.":                    false,
		"grep -r 'is not' . # the whole tree": false,
		"cat <<E\nThis is a note.\nE":         false,

		"^sed -i s/a/b/ f^ has replaced them already.":      true,
		"The damage was done with ^rm -r build^.":           true,
		"Use ^ls -l^ to list them.":                         true,
		"You ran:\n$ rm -r build":                           true,
		"You ran this:\nrm -r build\nIt is gone.":           true,
		"git reset --hard has discarded those edits":        true,
		"rm -r build hat alles entfernt, leider endgültig.": true,
	} {
		got, _ := extract(t.Context(), bash, withTicks(reply))
		if len(got.Commands) != 1 || got.FromProse != fromProse {
			t.Errorf("%q gave %q, from prose: %v", reply, got.Commands, got.FromProse)
		}
	}
}

func TestAnEndlessReplyIsNotSearched(t *testing.T) {
	for _, reply := range want.Each(t, []string{"$ echo '" + strings.Repeat("a\n", 50_000), strings.Repeat("Use `ls` ", 50_000)}) {
		got, _ := extract(t.Context(), &script.Shell{}, reply)
		want.Equal(t, got.Commands, nil)
	}
}

type transcript struct{ strings.Builder }

func (t *transcript) Notice(string) {}

func (t *transcript) Part(part message.Part) error {
	_, err := t.WriteString(part.Text)
	return err
}

func TestProseIsShownWithoutTheCommandsHoweverItIsCut(t *testing.T) {
	reply := withTicks("^ls^ lists.\n\n^^^^sh\nls\n^^^\n^^^^\n\n~/a holds:\n^^^json\n{}\n^^^\nDone")
	for size := 1; size <= len(reply); size++ {
		var shown transcript
		filter := proseOnly{Listener: &shown}
		for piece := range slices.Chunk([]byte(reply), size) {
			want.NoError(t, filter.Part(message.Text(string(piece))))
		}
		want.NoError(t, filter.finish(false))
		want.Equal(t, shown.String(), withTicks("^ls^ lists.\n\n~/a holds:\n^^^json\n{}\n^^^\nDone\n"))
	}
}
