//go:build unix

package e2e

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// BenchmarkFixAgainstThefuck has both correct the same commands. thefuck runs each again to get its output.
func BenchmarkFixAgainstThefuck(b *testing.B) {
	binary, thefuck := built(b), need.Program(b, "thefuck")
	for _, c := range [][3]string{{"program", "gitt status", "git status"}, {"subcommand", "git statsu", "git status"}, {"folder", "mkdir a/b", "mkdir -p a/b"}} {
		b.Run(c[0], func(b *testing.B) {
			m := machineFor(b, binary)
			m.env = append(m.env, "TF_SHELL=bash", "THEFUCK_ALTER_HISTORY=false")
			output := finish(m.command("bash", "-c", c[1])).stderr
			var ours, theirs samples
			for b.Loop() {
				ours.until(b, m.command(m.nacre, "fix", "--offline", "--print", "--command", c[1]), output, false, c[2])
				theirs.until(b, m.command(thefuck, append([]string{"--yes"}, strings.Fields(c[1])...)...), "", false, c[2])
			}
			compare(b, ours.wall, "thefuck", theirs.wall)
		})
	}
}

// timeLine returns how long it is from Enter until the prompt after line's output.
func (s driven) timeLine(line string) time.Duration {
	s.keys(line+"; printf fin''is #END", "D")
	return s.keys("\r", "finis", shellPrompt)
}

// BenchmarkShell compares the assisted shell with the bare one: its start, and a command that succeeds.
func BenchmarkShell(b *testing.B) {
	binary := built(b)
	for _, name := range []string{"bash", "zsh", "fish"} {
		u := newShellUser(machineFor(b, binary), name)
		u.rc = u.either("", "setopt interactivecomments", "")
		u.writeStartUpFiles()
		both := func(b *testing.B) (assisted, bare driven) {
			return openAt(b, u.machine.command(u.nacre, "shell"), shellPrompt), openAt(b, u.machine.command(name, "-i"), shellPrompt)
		}
		b.Run(name+"/command", func(b *testing.B) {
			assisted, bare := both(b)
			var ours, theirs []time.Duration
			for b.Loop() {
				ours, theirs = append(ours, assisted.timeLine("true")), append(theirs, bare.timeLine("true"))
			}
			compare(b, ours, "bare", theirs)
			b.ReportMetric(median(ours)-median(theirs), "delay-ms")
		})
		b.Run(name+"/start", func(b *testing.B) {
			var ours, theirs []time.Duration
			var version samples
			for b.Loop() {
				assisted, bare := both(b)
				ours, theirs = append(ours, assisted.start), append(theirs, bare.start)
				version.until(b, u.machine.command(u.nacre, "--version"), "", true, "nacre")
			}
			compare(b, ours, "bare", theirs)
			b.ReportMetric((median(ours)-median(theirs))/median(version.wall), "delay-in-versions")
		})
	}
}

// BenchmarkBulkOutputAgainstScript prints 20 MB of text through each.
func BenchmarkBulkOutputAgainstScript(b *testing.B) {
	u := newShellUser(machineFor(b, built(b)), "bash")
	u.writeStartUpFiles()
	u.write("bulk", strings.Repeat(sentence+"\n", 20<<20/len(sentence)))
	assisted := openAt(b, u.machine.command(u.nacre, "shell"), shellPrompt)
	script := openAt(b, u.machine.command(need.Program(b, "script"), "-q", os.DevNull), shellPrompt)
	var ours, theirs []time.Duration
	for b.Loop() {
		ours, theirs = append(ours, assisted.timeLine("cat bulk")), append(theirs, script.timeLine("cat bulk"))
	}
	compare(b, ours, "script", theirs)
}

// BenchmarkTyped compares typed lines with the same in the bare shell, from Enter to the next prompt. The
// store holds 500 records, as after a busy week.
func BenchmarkTyped(b *testing.B) {
	binary := built(b)
	busy := machineFor(b, binary)
	fill := sync.OnceFunc(func() {
		busy.sh(`nacre run 'echo > busy'; cd ~/state/undo/records; first=$(ls); for i in $(seq 100001 100499); do cp -r $first $i; done`)
	})
	for _, name := range []string{"bash", "zsh", "fish"} {
		for _, way := range []string{"init", "wrap"} {
			u, plain := newShellUser(machineFor(b, binary), name), newShellUser(machineFor(b, binary), name)
			u.patience, plain.patience = time.Hour, time.Hour
			plain.rc = u.either("", "setopt interactivecomments", "")
			u.rc = plain.rc + "\n" + strings.Replace(wrapLine(name), " --wrap", map[string]string{"wrap": " --wrap"}[way], 1)
			u.writeStartUpFiles()
			plain.writeStartUpFiles()
			race := func(b *testing.B, line string, prepare func(*shellUser)) {
				hooked, bare := openAt(b, u.machine.command(name), shellPrompt), openAt(b, plain.machine.command(name), shellPrompt)
				var ours, theirs []time.Duration
				for b.Loop() {
					prepare(u)
					ours = append(ours, hooked.timeLine(line))
					prepare(plain)
					theirs = append(theirs, bare.timeLine(line))
				}
				compare(b, ours, "bare", theirs)
				b.ReportMetric(median(ours)-median(theirs), "delay-ms")
			}
			b.Run(name+"/"+way+"/harmless", func(b *testing.B) { race(b, "true", func(*shellUser) {}) })
			b.Run(name+"/"+way+"/one-file", func(b *testing.B) {
				fill()
				u.sh("cp -r " + busy.home + "/state ~")
				race(b, "rm notes", func(user *shellUser) { user.write("notes", sentence) })
				want.Contains(b, u.run("undo", "--list").stdout, "rm notes")
			})
			if name+way != "bashinit" { // the work is nacre's, whatever the shell
				continue
			}
			b.Run(name+"/"+way+"/20000-files", func(b *testing.B) {
				race(b, "rm -rf tree", func(user *shellUser) {
					user.run("undo", "--forget", "--yes")
					makeFiles(b, user.path("tree"), 20_000, func(int) string { return sentence })
				})
				want.Contains(b, u.run("undo", "--list").stdout, "deleted")
			})
		}
	}
}
