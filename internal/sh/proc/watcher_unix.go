//go:build unix

package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// keeper runs the command in its arguments. When a session's first process exits, the kernel hangs
// up on the jobs that it left in the background, even those that nohup has yet to protect; so the
// command runs with hang-ups ignored. To keep it from outliving a nacre that is killed, a watcher
// ends it if descriptor 3 closes before a line has come: the whole session, or without pkill its group.
// The watcher's ID goes to descriptor 5.
const keeper = `trap '' HUP
( (read -r _ <&3 || { trap '' TERM; cd /; for s in TERM KILL; do pkill -$s -s 0 || kill -s $s 0; sleep 2; done; }) ` +
	`</dev/null >/dev/null 2>&1 4<&- 5>&- & echo $! >&5 2>/dev/null )
exec "$@" 3<&- 4<&- 5>&-`

// watcher is nacre's hold on the process that the keeper leaves beside a command.
type watcher struct {
	lifeline, report *os.File
	// pid returns 0 if the keeper did not get as far as starting it.
	pid func() int
}

// keep puts the command under the keeper.
func (p *process) keep() error {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	report, reported, err := os.Pipe()
	if err != nil {
		return errors.Join(err, watched.Close(), lifeline.Close())
	}
	p.childEnds = append(p.childEnds, watched, reported)
	p.watcher = &watcher{lifeline: lifeline, report: report, pid: sync.OnceValue(func() (pid int) {
		_ = report.SetReadDeadline(time.Now().Add(grace))
		_, _ = fmt.Fscan(report, &pid)
		return pid
	})}
	shell := []string{"sh"}
	if filepath.Base(p.cmd.Path) == "bash" { // dash would drop the functions that bash exports
		shell = []string{p.cmd.Path, "--posix"}
	}
	kept := exec.Command(shell[0], slices.Concat(shell[1:], []string{"-c", keeper, "sh"}, p.cmd.Args)...)
	kept.Stdin = p.cmd.Stdin
	kept.Stdout = p.cmd.Stdout
	kept.Stderr = p.cmd.Stderr
	kept.ExtraFiles = []*os.File{watched, nil, reported}
	kept.Dir = p.cmd.Dir
	kept.Env = p.cmd.Env
	p.cmd = kept
	return nil
}

// is reports whether there is a watcher, and it has that ID.
func (w *watcher) is(pid int) bool { return w != nil && w.pid() == pid }

// dismiss has it exit, and leave alone whatever is still running.
func (w *watcher) dismiss() {
	_, _ = w.lifeline.WriteString("\n") // it may have been killed
	_, _ = w.lifeline.Close(), w.report.Close()
}
