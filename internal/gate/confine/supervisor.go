//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/procfs"
	"nacre/internal/gate/restrict"
)

// supervisor answers the calls that the filter passes on.
//
// A signal can interrupt a call until it has been received, so one thread is always receiving. It deals with a
// quick call itself, and starts its successor before a slow one.
type supervisor struct {
	*Run
	journal  Journal
	layout   layout
	carved   map[string]bool
	settings settings
	keeperID int
	// umask is nacre's own.
	umask     uint32
	hostPorts func() map[uint16]bool
	// goDownloads is where Go keeps what it has fetched.
	goDownloads string
	// download is a file among a toolchain's downloads that the command wanted to write.
	download atomic.Pointer[string]
	// crash holds a panic until the run ends.
	crash atomic.Pointer[string]

	listener restrict.Listener
	// wake can be read once the run has ended. From then on hasEnded keeps everyone from the listener, which
	// is used only under a read lock on listening.
	wake      int
	listening sync.RWMutex
	hasEnded  atomic.Bool
	// begin releases the lock that is held on listening until there is a listener.
	begin func()

	// changing is held from the look at a path to the change there, and guards the journal and all below.
	changing sync.Mutex
	guard    *guard
	aliases  aliases
	latest   latestFile
	umasks   procfs.Umasks
	// made holds the pipes and sockets that the command has made in the project.
	made map[identity]bool
	// terminals holds a descriptor for the path of each pseudo-terminal that the command has opened.
	terminals map[string]int
}

// newSupervisor returns one whose thread is waiting for start or stop.
func newSupervisor(run *Run, journal Journal, places layout, carved map[string]bool) (*supervisor, error) {
	wake, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	s := &supervisor{
		Run: run, journal: journal, layout: places, carved: carved, listener: -1, wake: wake,
		settings: newSettings(run.tools, run.rules.HoldsSecret), guard: newGuard(run.rules, run.tools),
		umask:     uint32(procfs.Status(os.Getpid(), "Umask", 8)),
		hostPorts: sync.OnceValue(func() map[uint16]bool { return listeningPorts("/proc/self/net/") }),
		made:      map[identity]bool{}, terminals: map[string]int{},
		goDownloads: run.tools.goModules() + "/cache/download",
	}
	s.listening.Lock()
	s.begin = sync.OnceFunc(s.listening.Unlock)
	go restrict.OnOwnThread(s.receive)
	return s, nil
}

func (s *supervisor) start(listener restrict.Listener, keeperID int) {
	s.listener = listener
	s.keeperID = keeperID
	listener.Hasten()
	s.begin()
	go func() {
		const pause = 20 * time.Millisecond
		for time.Sleep(pause); !s.hasEnded.Load(); time.Sleep(pause) {
			s.observe()
		}
	}()
}

// observe lets the journal see which files the command has closed.
func (s *supervisor) observe() {
	if !s.changing.TryLock() {
		return
	}
	defer s.changing.Unlock()
	if !s.hasEnded.Load() {
		s.latest.forget()
		s.journal.Observe()
	}
}

// stop waits for a change that is being made, but not for a connection.
func (s *supervisor) stop(status int) {
	s.hasEnded.Store(true)
	s.begin()
	_, _ = unix.Write(s.wake, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // an eventfd always takes this
	s.changing.Lock()
	defer s.changing.Unlock()
	s.listening.Lock()
	defer s.listening.Unlock()
	closeFD(int(s.listener))
	closeFD(s.wake)
	s.latest.close()
	s.umasks.Close()
	for _, fd := range s.terminals {
		closeFD(fd)
	}
	if path := s.download.Load(); path != nil && status != 0 {
		s.refusals.Add(Refusal{Want: Write, Path: *path})
	}
	// In a project that Landlock was given entry by entry, some reads need the supervisor.
	isCarved := slices.ContainsFunc(s.rules.Writable, func(folder string) bool { return s.carved[folder] })
	s.goTools.remember(status == 0 && len(s.refusals.List()) == 0 && !isCarved)
	if crash := s.crash.Load(); crash != nil {
		panic(*crash)
	}
}

// withListener calls use unless the run has ended.
func (s *supervisor) withListener(use func(restrict.Listener)) {
	s.listening.RLock()
	defer s.listening.RUnlock()
	if !s.hasEnded.Load() {
		use(s.listener)
	}
}

// receive deals with calls until the run ends or it has a successor. Its thread is its own.
func (s *supervisor) receive() {
	blockSignals()
	for r := (&request{supervisor: s}); !r.hasSuccessor; {
		received := false
		s.withListener(func(l restrict.Listener) { received = l.Receive(&r.Call, s.wake) })
		if !received {
			return
		}
		r.answer(r.attempt())
	}
}

// blockSignals leaves this thread only those that its own faults raise.
func blockSignals() {
	faults := []unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGTRAP, unix.SIGSYS}
	var blocked unix.Sigset_t
	for signal := unix.Signal(1); signal < 32; signal++ {
		if !slices.Contains(faults, signal) {
			blocked.Val[0] |= 1 << (signal - 1)
		}
	}
	_ = unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, nil) // it fails only for a bad argument
}

// request is a call that is being dealt with.
type request struct {
	*supervisor
	restrict.Call
	hasSuccessor, isChanging bool
	// held is the descriptors to close when it has been answered.
	held []int
}

// A handler returns the call's error, which is nil for a result of 0, or one of these.
var (
	// errProceed hands the call to the kernel. See [restrict.Listener.Proceed] for when that is safe.
	errProceed  = errors.New("left to the kernel")
	errAnswered = errors.New("answered already")
)

// attempt keeps a panic from ending nacre while the terminal is the command's.
func (r *request) attempt() (err error) {
	defer func() {
		if value := recover(); value != nil {
			r.crash.Store(new(fmt.Sprint("supervising call ", r.Number, ": ", value)))
			err = unix.EIO
		}
	}()
	return r.handle()
}

func (r *request) answer(result error) {
	r.unlock()
	r.withListener(func(l restrict.Listener) {
		errno, isErrno := errors.AsType[unix.Errno](result)
		switch {
		case result == nil || isErrno:
			l.Fail(&r.Call, errno)
		case errors.Is(result, errProceed):
			l.Proceed(&r.Call)
		case !errors.Is(result, errAnswered):
			l.Fail(&r.Call, unix.EIO)
		}
	})
	for _, fd := range r.held {
		closeFD(fd)
	}
	r.held = r.held[:0]
}

// slow is called before anything that may take more than a moment.
func (r *request) slow() {
	if !r.hasSuccessor {
		r.hasSuccessor = true
		go restrict.OnOwnThread(r.receive)
	}
}

// lock keeps the project as it is until the call has been dealt with.
func (r *request) lock() error {
	if !r.isChanging && !r.changing.TryLock() {
		r.slow()
		r.changing.Lock()
	}
	r.isChanging = true
	if r.hasEnded.Load() {
		return unix.ENOSYS
	}
	return nil
}

func (r *request) unlock() {
	if r.isChanging {
		r.isChanging = false
		r.changing.Unlock()
	}
}

// hold keeps the result of an open until the call has been answered.
func (r *request) hold(fd int, err error) (int, error) {
	if err == nil {
		r.held = append(r.held, fd)
	}
	return fd, err
}

// give makes the result of an open the call's result, and closes it here.
func (r *request) give(fd int, closeOnExec bool) error {
	// While nacre has a file open for writing, nobody can execute it. A successor would not wait for the close.
	number, err := r.lend(fd, closeOnExec, !r.hasSuccessor)
	closeFD(fd)
	if err != nil {
		return err
	}
	if r.hasSuccessor {
		r.withListener(func(l restrict.Listener) { l.Return(&r.Call, number) })
	}
	return errAnswered
}

func (r *request) lend(fd int, closeOnExec, asResult bool) (number int, err error) {
	errno := unix.ENOSYS
	r.withListener(func(l restrict.Listener) { number, errno = l.Give(&r.Call, fd, closeOnExec, asResult) })
	if errno != 0 {
		return 0, errno
	}
	return number, nil
}

// refuse notes what was wanted, and returns errno.
func (r *request) refuse(errno unix.Errno, refusal Refusal) error {
	r.refusals.Add(refusal)
	return errno
}

// record makes a change at t, and has it journalled unless t is the command's own.
func (r *request) record(t *target, do func() error, changes ...checkpoint.Change) error {
	if t.zone != journalled {
		return do()
	}
	r.latest.forget()
	return r.unsaved(r.journal.Record(do, r.slow, changes...))
}

// unsaved makes a refusal of the journal's own error.
func (r *request) unsaved(err error) error {
	if failure, isUnsaved := errors.AsType[*checkpoint.UnsavedError](err); isUnsaved {
		detail := "it could not be saved first: " + failure.Reason
		return r.refuse(unix.EACCES, Refusal{Want: Write, Path: failure.Path, Detail: detail})
	}
	if failure, isOfPath := errors.AsType[*os.PathError](err); isOfPath {
		return failure.Err
	}
	return err
}
