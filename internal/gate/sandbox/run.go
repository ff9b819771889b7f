//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"nacre/internal/gate/restrict"

	"golang.org/x/sys/unix"
)

// Run tries the command, and returns once all that it started has ended. An error means that the
// sandbox could not be built and nothing ran, unless ctx has ended, when it is ctx's cause.
func (t Trial) Run(ctx context.Context) (Report, error) {
	t, err := t.resolved()
	if err != nil {
		return Report{}, err
	}
	report, err := t.runOnce(ctx)
	if report.needsHollows {
		t.hollows = true
		t.Limits.Time += renamingTime
		return t.runOnce(ctx)
	}
	return report, err
}

func (t Trial) runOnce(ctx context.Context) (Report, error) {
	// The first process keeps the time limit. This is for when it is stuck, as on a dead file server.
	patience, cancel := context.WithTimeout(ctx, t.Limits.Time+listingTime+5*time.Second)
	defer cancel()
	first, err := launch(patience)
	if err != nil {
		if ctx.Err() != nil {
			return Report{}, context.Cause(ctx)
		}
		return Report{}, explain(fmt.Errorf("%w: %w", errNamespaces, err)).forUser()
	}
	defer first.close()

	_ = send(first.requests, t.fields) // if this fails, so does the reading
	var result outcome
	replies := bufio.NewReader(first.replies)
	_, silent := replies.ReadByte()
	err = receive(replies, result.fields)
	if err != nil {
		cancel()
		first.awaitEnd()
	}
	switch {
	case ctx.Err() != nil:
		return Report{}, context.Cause(ctx)
	case silent != nil:
		return Report{}, refusal{cause: "the sandbox stopped while it was being built"}.forUser()
	case err != nil:
		return Report{Status: -1, Reason: "the sandbox stopped before it could report"}, nil
	case result.refusal.cause != "":
		return Report{}, result.refusal.forUser()
	}
	result.report.Conclusive = result.report.Reason == ""
	return result.report, nil
}

// resolved returns t with folders that exist, named without links.
func (t Trial) resolved() (Trial, error) {
	if len(t.Argv) == 0 {
		return t, errors.New("there is no command to preview")
	}
	dir, err := realFolder(t.Dir)
	if err != nil {
		return t, fmt.Errorf("finding the folder for the preview: %w", err)
	}
	writable := []string{dir}
	for _, path := range t.Writable {
		if path == "" {
			continue
		}
		folder, err := realFolder(path)
		for ; err != nil && path != filepath.Dir(path); folder, err = realFolder(path) {
			path = filepath.Dir(path)
		}
		if err == nil {
			writable = append(writable, folder)
		}
	}
	t.Dir, t.Writable = dir, writable
	return t, nil
}

func realFolder(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path + "/") // with the slash, a file is an error
}

// firstProcess is the parent's hold on the sandbox. When it ends, the kernel ends all the others.
type firstProcess struct {
	requests, replies *os.File
	ended             chan struct{}
}

// launch starts the first process, which is killed when ctx ends or this process does.
func launch(ctx context.Context) (*firstProcess, error) {
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirRequests)
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		closeAll(requests)
		return nil, err
	}
	defer closeAll(theirReplies)

	command := exec.CommandContext(ctx, "/proc/self/exe", childFlag)
	command.Args[0] = "nacre"
	command.Env = []string{"GOMAXPROCS=2"} // its threads count towards the limit on tasks
	command.ExtraFiles = []*os.File{theirRequests, theirReplies}
	command.SysProcAttr = restrict.InUserNamespace(
		unix.CLONE_NEWNS|unix.CLONE_NEWPID|unix.CLONE_NEWNET|unix.CLONE_NEWIPC|unix.CLONE_NEWUTS,
		unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SYS_PTRACE, unix.CAP_SETPCAP,
		unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_FSETID, unix.CAP_CHOWN)
	command.SysProcAttr.Setsid = true
	command.SysProcAttr.Pdeathsig = unix.SIGKILL
	first := &firstProcess{requests, replies, make(chan struct{})}
	started := make(chan error)
	go func() {
		defer close(first.ended)
		runtime.LockOSThread() // Pdeathsig comes when the thread that forked ends
		defer runtime.UnlockOSThread()
		err := command.Start()
		started <- err
		if err == nil {
			_ = command.Wait()
		}
	}()
	if err := <-started; err != nil {
		first.close()
		return nil, err
	}
	context.AfterFunc(ctx, first.close) // a process stuck in the kernel keeps its end open
	return first, nil
}

func (f *firstProcess) close() { closeAll(f.requests, f.replies) }

// awaitEnd waits for a process that was killed, unless it is stuck in the kernel.
func (f *firstProcess) awaitEnd() {
	select {
	case <-f.ended:
	case <-time.After(5 * time.Second):
	}
}

// closeAll is for files whose closing can lose nothing.
func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}
