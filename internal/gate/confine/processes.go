//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/procfs"
)

// actOn lets a call go ahead if the process is the command's. Its number is in a register, and cannot change.
func (r *request) actOn(pid int) error {
	switch {
	case pid == int(r.Thread) || procfs.Descends(pid, r.keeperID):
		return errProceed
	case procfs.Parent(pid) < 0:
		return unix.ESRCH
	}
	return r.refuse(unix.EPERM, Refusal{Want: Process, Detail: nameOfProcess(pid)})
}

func nameOfProcess(pid int) string { return strings.TrimSpace(procfs.Of(pid, "comm")) }

// signal takes a process, or a group as kill does.
func (r *request) signal(pid, signal int) error {
	switch {
	case pid == 0: // no process can join a group outside its session
		return r.signalGroup(r.ownGroup())
	case signal == 0 && r.plan.Has(keeper.ScopedSignals): // it only asks whether the process is there
		return errProceed
	case signal == 0 && pid > 0 && procfs.Parent(pid) >= 0 && !procfs.Descends(pid, r.keeperID):
		return unix.EPERM
	case pid == -1:
		return r.refuse(unix.EPERM, Refusal{Want: Process, Detail: "all of them"})
	case pid < 0:
		return r.signalGroup(-pid)
	}
	return r.actOn(pid)
}

func (r *request) ownGroup() int {
	group, _ := unix.Getpgid(int(r.Thread)) // if the caller has gone, nobody hears the answer
	return group
}

// signalGroup needs to find only one member. A group lies within a session, and apart from the keeper the
// command's sessions have only its own processes.
func (r *request) signalGroup(group int) error {
	if group == r.ownGroup() || procfs.Parent(group) >= 0 {
		if group != r.keeperID && (group == r.ownGroup() || procfs.Descends(group, r.keeperID)) {
			return errProceed
		}
		return r.refuse(unix.EPERM, Refusal{Want: Process, Detail: nameOfProcess(group)})
	}
	r.slow()
	pids := procfs.Processes()
	member := slices.IndexFunc(pids, func(pid int) bool {
		its, err := unix.Getpgid(pid)
		return err == nil && its == group
	})
	if member < 0 {
		return unix.ESRCH
	}
	return r.actOn(pids[member])
}

// trace only reports, since Landlock keeps a tracer to the command's own processes.
func (r *request) trace(request, pid int) error {
	if request == unix.PTRACE_ATTACH || request == unix.PTRACE_SEIZE {
		return r.actOn(pid)
	}
	return errProceed
}

// setPriority takes 0, 1 or 2 for the priority of a process, a group or a user.
func (r *request) setPriority(kind, who int) error {
	switch {
	case kind == 0 && who == 0:
		return errProceed
	case kind == 0:
		return r.actOn(who)
	case kind == 1 && who == 0:
		return r.signalGroup(r.ownGroup())
	case kind == 1:
		return r.signalGroup(who)
	}
	return r.refuse(unix.EPERM, Refusal{Want: Process, Detail: "all of a user's"})
}

// noteSpying reports a look at another process's memory or environment, which Landlock refuses. ps tries that
// for every process, and does as well without.
func (r *request) noteSpying(path string) {
	pid, entry, isOfProcess := processIn(path)
	isPrivate := isOfProcess && (entry == "environ" || entry == "mem")
	if isPrivate && !procfs.Descends(pid, r.keeperID) && nameOfProcess(int(r.Thread)) != "ps" {
		r.refusals.Add(Refusal{Want: Process, Detail: nameOfProcess(pid)})
	}
}
