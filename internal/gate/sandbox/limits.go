//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/base/amount"
	"nacre/internal/gate/procfs"
)

const (
	// watchInterval is how often use is measured. The backstops bound what can happen in between.
	watchInterval = 10 * time.Millisecond
	// stragglerTime is how long the command's children have to finish after it, as in `cmd > >(tee f)`.
	stragglerTime = 500 * time.Millisecond
)

// threads is how many the command may have in all.
func (l Limits) threads() int { return min(4*l.Processes+256, 1<<20) }

// setBackstops has the kernel bound what grows faster than watch can see. They are set above the
// limits, so that it is watch that notices and gives the reason.
func setBackstops(limits Limits) error {
	tasks := limits.threads() + 64
	// A core limit of exactly 1 also keeps a crash from starting the system's crash reporter.
	err := errors.Join(lowerLimit(unix.RLIMIT_NPROC, uint64(tasks)), lowerLimit(unix.RLIMIT_CORE, 1),
		os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0))
	// RLIMIT_NPROC does not bind root. Before Linux 6.14, pid_max is the whole machine's.
	if os.Geteuid() == 0 && kernelAtLeast(6, 14) {
		const neverReused = 300
		err = errors.Join(err, os.WriteFile("/proc/sys/kernel/pid_max", []byte(strconv.Itoa(tasks+neverReused)), 0))
	}
	return err
}

func lowerLimit(resource int, to uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	to = min(to, limit.Max)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: to, Max: to})
}

// scratchOptions caps the scratch space a little above the limit, because a copy that fails for lack
// of space gives the space back at once, and watch must have time to see it.
func scratchOptions(disk int64) []string {
	return []string{fmt.Sprint("size=", disk+disk/4), fmt.Sprint("nr_inodes=", disk/1024+1024)}
}

// ending is how the command ended. Each text is a reason to distrust the trial, or "".
type ending struct {
	status                  int
	passedLimit, leftBehind string
}

// watch waits for the command, and stops it at a limit. No other process is left when it returns.
func watch(pid int, limits Limits, scratch handle) (end ending) {
	var status int
	exited := make(chan struct{})
	alone := make(chan struct{})
	go func() {
		defer close(alone)
		reap(pid, &status, exited)
	}()
	deadline := time.After(limits.Time)
	tick := time.Tick(watchInterval)
	var stragglers <-chan time.Time
	for exit, running := exited, true; running && end == (ending{}); {
		select {
		case <-alone:
			running = false
			end.passedLimit = limits.passedOnDisk(scratch)
		case <-exit:
			exit = nil
			stragglers = time.After(stragglerTime)
		case <-stragglers:
			end.leftBehind = "the command left processes running in the background, which were stopped"
		case <-deadline:
			end.passedLimit = fmt.Sprintf("the command was stopped at the preview's time limit of %v", limits.Time)
		case <-tick:
			end.passedLimit = limits.passedOnDisk(scratch)
			if end.passedLimit == "" {
				end.passedLimit = limits.passedByProcesses()
			}
		}
	}
	killTheCommand()
	<-alone
	end.status = status
	return end
}

// killTheCommand is for the first process, to which -1 means all the others in its namespace.
func killTheCommand() { _ = unix.Kill(-1, unix.SIGKILL) }

// reap waits for every process, and closes exited once it has set the status of the one with pid.
func reap(pid int, status *int, exited chan<- struct{}) {
	for {
		var how unix.WaitStatus
		ended, err := unix.Wait4(-1, &how, unix.WALL, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
		if err == nil && ended == pid && !how.Stopped() {
			*status = how.ExitStatus()
			if how.Signaled() {
				*status = 128 + int(how.Signal())
			}
			close(exited)
			pid = 0 // the number may be used again
		}
	}
}

func (l Limits) passedOnDisk(scratch handle) string {
	var space unix.Statfs_t
	err := unix.Fstatfs(int(scratch), &space)
	used := int64(space.Blocks-space.Bfree) * space.Bsize
	if err == nil && used <= l.Disk && space.Ffree > 0 {
		return ""
	}
	return "the command writes more than the preview's disk limit of " + amount.Bytes(l.Disk)
}

func (l Limits) passedByProcesses() string {
	var processes, threads int
	var memory int64
	for _, pid := range procfs.Processes() {
		if pid == 1 {
			continue
		}
		for line := range strings.Lines(procfs.Of(pid, "status")) {
			name, value, _ := strings.Cut(line, ":")
			amount, _ := strconv.Atoi(strings.Trim(value, " \t\nkB"))
			switch name {
			case "Threads":
				processes++
				threads += amount
			case "RssAnon", "RssShmem", "VmSwap", "VmPTE":
				memory += int64(amount) << 10
			}
		}
		switch {
		case processes > l.Processes:
			return fmt.Sprintf("the command was stopped at the preview's limit of %d processes", l.Processes)
		case threads > l.threads():
			return fmt.Sprintf("the command was stopped at the preview's limit of %d threads", l.threads())
		case memory > l.Memory:
			return "the command was stopped at the preview's memory limit of " + amount.Bytes(l.Memory)
		}
	}
	return ""
}
