package live

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/shirou/gopsutil/v4/process"
)

// Vigil is how a nacre that a hook has started stays beside the shell while a typed line runs. The hook
// waits for one line of its output, which is the Verdict. At the next prompt it writes the status and
// the shell's jobs to one FIFO, and reads a line from another. If either side dies, the other goes on.
type Vigil struct {
	stem          string // of the FIFOs' paths, ending in the shell's process ID
	ended, report *os.File
}

// Verdict returns what tells the hook whether to run its line. drawn says that the screen was used.
func Verdict(runs, drawn bool) string {
	verdict := "skip"
	if runs {
		verdict = "run"
	}
	if drawn {
		verdict += " drawn"
	}
	return verdict
}

// KeepVigil makes the FIFOs. The caller must End it.
func KeepVigil(stem string) (*Vigil, error) {
	v := &Vigil{stem: stem}
	err := ensurePrivate(filepath.Dir(stem))
	if err == nil {
		v.remove() // an earlier vigil that the shell has forgotten ends with this
		v.ended, err = openPipe(stem + ".ended")
	}
	if err == nil {
		v.report, err = openPipe(stem + ".report")
	}
	if err != nil {
		return nil, fmt.Errorf("making a pipe to the shell: %w", err)
	}
	return v, nil
}

func (v *Vigil) remove() {
	_ = os.Remove(v.stem + ".report")
	_ = os.Remove(v.stem + ".ended")
}

// isCurrent is false once the FIFOs have gone, or are another vigil's.
func (v *Vigil) isCurrent() bool {
	own, ownErr := v.ended.Stat()
	there, err := os.Stat(v.stem + ".ended")
	return errors.Join(ownErr, err) == nil && os.SameFile(own, there)
}

// Ending is how a typed line ended.
type Ending struct {
	Status int
	// Jobs has the process IDs of what it left in the background, or suspended.
	Jobs []int
	// Attended is set if the shell is at its next prompt, and waits for End.
	Attended bool
}

// Await returns once the line has ended, the shell has gone, or ctx has ended.
func (v *Vigil) Await(ctx context.Context) Ending {
	told := make(chan Ending, 1)
	go func() { told <- v.readEnding() }()
	_ = os.Chdir("/") // or the line could not unmount the folder that it has left
	shell, _ := strconv.Atoi(filepath.Base(v.stem))
	for ctx.Err() == nil && !hasEnded(shell) && v.isCurrent() {
		select {
		case ending := <-told:
			v.remove()
			return ending
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
	return Ending{}
}

// readEnding reads the status, and then lines that hold process IDs in whatever way the shell lists them.
func (v *Vigil) readEnding() Ending {
	lines := bufio.NewScanner(v.ended)
	lines.Scan()
	ending := Ending{Attended: true}
	ending.Status, _ = strconv.Atoi(lines.Text())
	for lines.Scan() && lines.Text() != "end" {
		for number := range strings.FieldsFuncSeq(lines.Text(), func(r rune) bool { return !unicode.IsDigit(r) }) {
			if pid, _ := strconv.Atoi(number); startedAfterNacre(pid) {
				ending.Jobs = append(ending.Jobs, pid)
			}
		}
	}
	return ending
}

// startedAfterNacre goes by process IDs where the clock is too coarse to tell.
func startedAfterNacre(pid int) bool {
	theirs, theirErr := (&process.Process{Pid: int32(pid)}).CreateTime()
	ours, err := (&process.Process{Pid: int32(os.Getpid())}).CreateTime()
	isLater := theirs > ours || (theirs == ours && pid > os.Getpid())
	return errors.Join(theirErr, err) == nil && isLater
}

// AwaitJobs returns once the jobs have ended, or ctx has.
func (e Ending) AwaitJobs(ctx context.Context) {
	const slowest = time.Second
	pause := 5 * time.Millisecond
	for _, pid := range e.Jobs {
		for ctx.Err() == nil && !hasJobEnded(pid) {
			time.Sleep(pause)
			pause = min(pause+pause/8, slowest)
		}
	}
}

// End lets the shell go on to its prompt. It gives the shell the line's checkpoint, which may be "", and
// says whether `forget` is to delete it.
func (v *Vigil) End(id string, isHeld bool) {
	if v.isCurrent() {
		v.remove()
	}
	reply := cmp.Or(id, "-")
	if isHeld {
		reply += " " + id
	}
	_, _ = fmt.Fprintln(v.report, reply) // nobody may be reading
	_ = v.report.Close()
}
