//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/base/problem"
	"nacre/internal/gate/restrict"
)

// serve is the life of the sandbox's first process. It reads a Trial from descriptor 3. To descriptor
// 4 it writes one byte, before which nothing has run, and then an outcome.
func serve() (status int, isChild bool) {
	if os.Getpid() != 1 { // someone typed the flag
		return 0, false
	}
	requests := bufio.NewReader(os.NewFile(3, "requests"))
	replies := os.NewFile(4, "replies")
	var trial Trial
	if receive(requests, trial.fields) != nil {
		return problem.StatusFailed, true
	}
	files, err := build(trial)
	// This also fails if the parent died too early for Pdeathsig.
	if _, err := replies.Write([]byte{0}); err != nil {
		return problem.StatusFailed, true
	}
	var result outcome
	if err == nil {
		result.report, err = try(trial, files)
	}
	if err != nil {
		result.refusal = explain(err)
	}
	if send(replies, result.fields) != nil {
		return problem.StatusFailed, true
	}
	return 0, true
}

// build makes all of the sandbox that does not belong to the command's own process.
func build(trial Trial) (*view, error) {
	mounts, err := readMounts()
	if err != nil {
		return nil, err
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return nil, fmt.Errorf("%w: %w", errProc, err)
	}
	if err := setBackstops(trial.Limits); err != nil {
		return nil, fmt.Errorf("setting limits: %w", err)
	}
	files, err := buildView(trial, mounts)
	if err != nil {
		return nil, err
	}
	if err := shieldSelf(); err != nil {
		return nil, fmt.Errorf("shielding the sandbox from the command: %w", err)
	}
	return files, nil
}

// try runs the command to its end or to a limit. The error is only for one that did not start.
func try(trial Trial, files *view) (Report, error) {
	outputs, theirOutput, err := os.Pipe()
	if err != nil {
		return Report{}, err
	}
	running, stop := context.WithCancel(context.Background())
	defer stop()
	calls := &supervisor{moves: newMoves(trial, files)}
	pid, err := startConfined(trial, files.layers, theirOutput, func(l restrict.Listener) { calls.serve(running, l) })
	closeAll(theirOutput)
	if err != nil {
		return Report{}, err
	}
	var output transcript
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = outputs.WriteTo(&output)
	}()

	end := watch(pid, trial.Limits, files.scratch)
	stop()
	refused, needsHollows := calls.findings()
	<-drained
	if needsHollows {
		return Report{needsHollows: true}, nil
	}

	listing, cancel := context.WithTimeout(context.Background(), listingTime)
	defer cancel()
	changes, doubt := listChanges(listing, trial.Dir, files.layers, calls.moves.origins)
	var failed string
	if end.status != 0 {
		failed = fmt.Sprintf("the command failed with status %d", end.status)
	}
	reason := cmp.Or(end.passedLimit, refused, output.doubt, failed, end.leftBehind, doubt)
	return Report{Reason: reason, Status: end.status, Output: output.String(), Changes: changes}, nil
}

// listingTime bounds the comparison that follows the command.
const listingTime = 20 * time.Second
