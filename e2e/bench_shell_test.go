//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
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

// atShell is a shell at its prompt, on a terminal that nothing else reads.
type atShell struct {
	b      *testing.B
	master *os.File
	start  time.Duration
}

func openShell(b *testing.B, command *exec.Cmd) atShell {
	started := time.Now()
	master := onTerminal(b, command)
	b.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGHUP)
		_ = master.Close()
		_ = command.Wait()
	})
	awaitText(b, master, shellPrompt)
	return atShell{b, master, time.Since(started)}
}

// time returns how long it is from Enter until the prompt after line's output, which must end in "finis".
func (s atShell) time(line string) time.Duration {
	_, err := s.master.WriteString(line + "; printf fin''is #END")
	want.NoError(s.b, err)
	awaitText(s.b, s.master, "D")
	started := time.Now()
	_, err = s.master.WriteString("\r")
	want.NoError(s.b, err)
	awaitText(s.b, s.master, "finis", shellPrompt)
	return time.Since(started)
}

// BenchmarkShell compares the assisted shell with the bare one: its start, and a command that succeeds.
func BenchmarkShell(b *testing.B) {
	binary := built(b)
	for _, name := range []string{"bash", "zsh", "fish"} {
		u := newShellUser(machineFor(b, binary), name)
		u.rc = u.either("", "setopt interactivecomments", "")
		u.writeStartUpFiles()
		both := func(b *testing.B) (assisted, bare atShell) {
			return openShell(b, u.machine.command(u.nacre, "shell")), openShell(b, u.machine.command(name, "-i"))
		}
		b.Run(name+"/command", func(b *testing.B) {
			assisted, bare := both(b)
			var ours, theirs []time.Duration
			for b.Loop() {
				ours, theirs = append(ours, assisted.time("true")), append(theirs, bare.time("true"))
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
	assisted := openShell(b, u.machine.command(u.nacre, "shell"))
	script := openShell(b, u.machine.command(need.Program(b, "script"), "-q", os.DevNull))
	var ours, theirs []time.Duration
	for b.Loop() {
		ours, theirs = append(ours, assisted.time("cat bulk")), append(theirs, script.time("cat bulk"))
	}
	compare(b, ours, "script", theirs)
}
