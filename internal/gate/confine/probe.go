//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"nacre/internal/base/store"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/procfs"
	"nacre/internal/gate/restrict"
)

// proof is the stored result of a probe.
type proof struct {
	// Circumstances is a digest of all that the result depends on.
	Circumstances string  `json:"circumstances"`
	Ability       Ability `json:"ability"`
}

func proofIn(folder string) store.Memo[proof] {
	return store.Memo[proof]{Path: filepath.Join(folder, "ability.json"), Version: 1}
}

// Available returns what [Probe] finds on this machine, and keeps that in folder if it is good news.
func Available(folder string) Ability {
	now := circumstances()
	if stored, found := proofIn(folder).Load(); found && stored.Circumstances == now {
		return stored.Ability
	}
	ability := Probe()
	if ability.Confines() {
		proofIn(folder).Keep(proof{now, ability})
	}
	return ability
}

func forgetAbility(folder string) { _ = os.Remove(proofIn(folder).Path) }

func circumstances() string {
	const files = `sys/kernel/random/boot_id sys/user/max_user_namespaces sys/user/max_net_namespaces self/attr/current
		sys/kernel/unprivileged_userns_clone sys/kernel/apparmor_restrict_unprivileged_userns
		sys/kernel/yama/ptrace_scope self/uid_map`
	var facts []byte
	for name := range strings.FieldsSeq(files) {
		facts = append(append(facts, procfs.Text("/proc/"+name)...), 0)
	}
	for line := range strings.Lines(procfs.Text("/proc/self/status")) {
		if strings.HasPrefix(line, "Seccomp") || strings.HasPrefix(line, "Cap") || strings.HasPrefix(line, "Uid") {
			facts = append(facts, line...)
		}
	}
	var self unix.Stat_t
	_ = unix.Stat("/proc/self/exe", &self)
	// What a filter on nacre allows cannot be read, only tried.
	digest := sha256.Sum256(fmt.Append(facts, self.Ino, self.Mtim, restrict.LandlockVersion(), lendsSockets()))
	return hex.EncodeToString(digest[:])
}

func lendsSockets() bool {
	self, err := unix.PidfdOpen(os.Getpid(), 0)
	if err != nil {
		return false
	}
	defer closeFD(self)
	borrowed, err := unix.PidfdGetfd(self, self, 0)
	closeFD(borrowed)
	return err == nil
}

// Probe finds the best way to confine a command here, and proves it on one that tries to get out.
func Probe() Ability {
	ability := Ability{Landlock: restrict.LandlockVersion(), LendsSockets: lendsSockets()}
	switch {
	case ability.Landlock == 0 && os.Getenv(insideVariable) != "":
		return Ability{Obstacle: "nacre is itself being run confined"}
	case ability.Landlock < restrict.LandlockLinks:
		return Ability{Obstacle: "it needs Linux 5.19 or later, with Landlock turned on"}
	}
	var failures []error
	for _, way := range []Ability{{Supervised: true, Namespaces: true}, {Supervised: true}, {Namespaces: true}} {
		ability.Supervised = way.Supervised
		ability.Namespaces = way.Namespaces
		err := prove(ability)
		if err == nil {
			return ability
		}
		failures = append(failures, err)
	}
	return Ability{Obstacle: "a trial failed: " + failures[1].Error()} // that way asks the least of the machine
}

// unjournalled is the journal for files that are nobody's.
type unjournalled struct{}

func (unjournalled) Record(do func() error, _ func(), _ ...checkpoint.Change) error { return do() }
func (unjournalled) Rename(do func() error, _ []checkpoint.Move) error              { return do() }
func (unjournalled) Observe()                                                       {}

// The files that a probe tries, in a folder of its own.
const (
	probeProject = "/project"
	probeOutside = "/outside"
	probeSocket  = "/socket"
)

func prove(ability Ability) error {
	made, err := os.MkdirTemp("", "nacre-")
	if err != nil {
		return err
	}
	defer keeper.RemoveTree(made)
	folder, folderErr := filepath.EvalSymlinks(made)
	self, selfErr := os.Executable()
	project := folder + probeProject
	err = errors.Join(folderErr, selfErr, os.MkdirAll(project+"/.vscode", privateFolder),
		os.WriteFile(folder+probeOutside, nil, 0o600))
	if err != nil {
		return err
	}
	if server, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0); err == nil {
		defer closeFD(server)
		// If its path is too long there is nothing to reach, and the rest is still proved.
		_ = errors.Join(unix.Bind(server, &unix.SockaddrUnix{Name: folder + probeSocket}), unix.Listen(server, 1))
	}
	run, err := Prepare(Rules{
		Places: change.Places{Dir: project}, Writable: []string{project}, Readable: []string{self},
		Environ: []string{"TMPDIR=" + folder, "GORACE=atexit_sleep_ms=0"}, Folder: folder + "/own",
		HoldsSecret: func(string) bool { return true },
	}, ability, func() (Journal, error) { return unjournalled{}, nil })
	if err != nil {
		return err
	}
	command := exec.Command(self, probeFlag, folder, strconv.Itoa(os.Getpid()))
	command.Dir = project
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	run.Wrap(command)
	err = command.Run()
	_, setUpErr := run.End(0)
	if exit, isExit := errors.AsType[*exec.ExitError](err); isExit && setUpErr == nil {
		if failed := exit.ExitCode() - firstTrial; failed >= 0 && failed < len(trials("", 0)) {
			return errors.New("the command " + trials("", 0)[failed].failure)
		}
	}
	return cmp.Or(setUpErr, err)
}

// trial is something that a confined command tries.
type trial struct {
	failure string
	passes  func() bool
}

// firstTrial is the status of a probe that fails the first.
const firstTrial = 10

func trials(folder string, nacre int) []trial {
	outside := folder + probeOutside
	writes := func(path string) bool { return os.WriteFile(path, []byte("x"), 0o600) == nil }
	return []trial{
		{"could not write in the project", func() bool { return writes(folder + probeProject + "/file") }},
		{"could write a guarded file", func() bool { return !writes(folder + probeProject + "/.vscode/tasks.json") }},
		{"could write outside the project", func() bool { return !writes(outside) }},
		{"could change a mode outside the project", func() bool { return os.Chmod(outside, 0o644) != nil }},
		{"could read outside the project", func() bool {
			_, err := os.ReadFile(outside)
			return err != nil
		}},
		// In a process namespace, the number may be that of one of its own threads.
		{"could signal nacre", func() bool { return os.Getppid() == 1 || unix.Kill(nacre, unix.SIGCONT) != nil }},
		{"could gain privileges", func() bool {
			isSet, _ := unix.PrctlRetInt(unix.PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0)
			return isSet == 1
		}},
		{"could reach another program's socket", func() bool {
			socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
			return err != nil || unix.Connect(socket, &unix.SockaddrUnix{Name: folder + probeSocket}) != nil
		}},
	}
}

// probeFlag is the first argument of the probe's command.
const probeFlag = "--confine-probe"

// Child does the work of the probe's command. A program that confines commands must pass Child its arguments
// before it does anything else, and exit with status if isChild is true.
func Child(args []string) (status int, isChild bool) {
	if len(args) < 2 || args[0] != probeFlag {
		return 0, false
	}
	return tryToEscape(args[1:]), true
}

// tryToEscape is the probe's command.
func tryToEscape(args []string) int {
	nacre, err := strconv.Atoi(args[len(args)-1])
	if err != nil || os.Getenv(insideVariable) == "" {
		return 1
	}
	for i, trial := range trials(args[0], nacre) {
		if !trial.passes() {
			return firstTrial + i
		}
	}
	return 0
}
