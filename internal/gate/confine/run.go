//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"nacre/internal/base/worker"
	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/restrict"
)

// Run is the confinement of one command. Give [Run.Wrap] the command before it starts, and call [Run.End]
// whether it started or not.
type Run struct {
	rules        Rules
	ability      Ability
	startJournal func() (Journal, error)
	tools        toolchains
	caches       *caches
	plan         keeper.Plan
	refusals     Refusals
	goTools      *goTools

	ruleset restrict.Ruleset
	// channel is nacre's end of the socket to the keeper, and inherited the keeper's descriptors.
	channel   keeper.Channel
	inherited []*os.File

	working worker.Group
	// completed is closed once the keeper has been told to start, or will never be.
	completed  chan struct{}
	supervisor *supervisor // nil if there is a fence
	fence      *fence      // nil if there is a supervisor
	failure    error
	isTempGone bool
}

// Prepare makes ready to confine a command. If ability is Supervised, startJournal is called before the command runs.
func Prepare(rules Rules, ability Ability, startJournal func() (Journal, error)) (*Run, error) {
	if !ability.Confines() {
		return nil, errors.New(ability.Obstacle)
	}
	r := &Run{rules: rules, ability: ability, startJournal: startJournal, tools: findToolchains(rules), channel: -1}
	r.completed = make(chan struct{})
	var err error
	if r.caches, err = openCaches(rules, r.tools); err != nil {
		return nil, err
	}
	r.plan = keeper.Plan{Traits: r.traits(), Temp: r.caches.temp}
	if err = r.openDescriptors(); err == nil && !ability.Supervised {
		r.fence, err = newFence(r)
	}
	if err != nil {
		r.release()
		return nil, err
	}
	return r, nil
}

func (r *Run) traits() (set keeper.Traits) {
	isOthers := func(folder string) bool {
		var stat unix.Stat_t
		return unix.Stat(folder, &stat) == nil && stat.Uid != 0
	}
	// In a user namespace the system's files seem to be nobody's, and programs such as ssh refuse them.
	doesBetterWithout := r.rules.Network && r.ability.Supervised
	hasNamespaces := r.ability.Namespaces && !doesBetterWithout
	for trait, applies := range map[keeper.Traits]bool{
		keeper.Supervised:     r.ability.Supervised,
		keeper.Namespaces:     hasNamespaces,
		keeper.OwnNetwork:     hasNamespaces && !r.rules.Network,
		keeper.ScopedSignals:  r.ability.Landlock >= restrict.LandlockSignals,
		keeper.OverridesModes: os.Geteuid() == 0 && slices.ContainsFunc(r.rules.Writable, isOthers),
	} {
		if applies {
			set |= trait
		}
	}
	return set
}

func (r *Run) openDescriptors() error {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	r.channel = keeper.Channel(ends[0])
	r.inherited = []*os.File{os.NewFile(uintptr(ends[1]), "channel")}
	r.ruleset, err = restrict.NewRuleset(r.ability.Landlock, restrict.Read|restrict.Write|restrict.MakeDevices)
	if err != nil {
		return fmt.Errorf("making Landlock's rules: %w", err)
	}
	r.inherited = append(r.inherited, os.NewFile(uintptr(r.ruleset.FD), "ruleset"))
	return nil
}

// Wrap turns a command that has yet to start into the keeper that runs it confined. The command may have two
// ExtraFiles, of which the second is its controlling terminal.
func (r *Run) Wrap(command *exec.Cmd) {
	extra := make([]*os.File, keeper.ChannelFD-3)
	copy(extra, command.ExtraFiles)
	terminal := ""
	if file := extra[keeper.TerminalFD-3]; file != nil {
		terminal = file.Name()
		r.plan.Traits |= keeper.HasTerminal
	}
	r.plan.Command = command.Args
	r.goTools = r.recallGoTools(command.Args)
	r.plan.Unwatched = r.goTools.unwatched
	if r.plan.Unwatched != nil {
		r.rules.Readable = append(slices.Clone(r.rules.Readable), r.tools.goSettingsFile())
	}
	command.Path = "/proc/self/exe"
	command.Err = nil
	command.Args = append([]string{"nacre"}, r.plan.Arguments()...)
	command.Env = append(slices.Clone(r.rules.Environ), r.caches.variables(r.rules.Network)...)
	command.ExtraFiles = slices.Concat(extra, r.inherited)
	command.SysProcAttr = r.withNamespaces(cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{}))
	input, _ := command.Stdin.(*os.File)
	r.working.Go(func() { r.failure = r.attend(terminal, input) })
}

func (r *Run) withNamespaces(usual *syscall.SysProcAttr) *syscall.SysProcAttr {
	if !r.plan.Has(keeper.Namespaces) {
		return usual
	}
	flags, capabilities := uintptr(unix.CLONE_NEWIPC), []uintptr{unix.CAP_NET_ADMIN}
	if r.plan.Has(keeper.OwnNetwork) {
		flags |= unix.CLONE_NEWNET
	}
	if !r.plan.Has(keeper.Supervised) {
		flags |= unix.CLONE_NEWNS | unix.CLONE_NEWPID
		capabilities = append(capabilities, unix.CAP_SYS_ADMIN)
	}
	attributes := restrict.InUserNamespace(flags, capabilities...)
	attributes.Setsid = usual.Setsid
	attributes.Setctty = usual.Setctty
	attributes.Ctty = usual.Ctty
	return attributes
}

// attend completes the rules while the keeper starts, and then listens to it until it has ended.
func (r *Run) attend(terminal string, input *os.File) error {
	defer func() { _ = unix.Shutdown(int(r.channel), unix.SHUT_RDWR) }() // which ends a keeper that is waiting
	if err := r.completeRules(terminal, input); err != nil {
		return err
	}
	return r.listen()
}

func (r *Run) completeRules(terminal string, input *os.File) error {
	defer close(r.completed)
	places := newLayout(r.rules, r.tools, []string{r.caches.temp, r.caches.folder})
	if terminal != "" {
		places[filepath.Clean(terminal)] = device
	}
	if input != nil {
		r.grantInput(input, places)
	}
	inProject := restrict.Read
	if r.fence != nil {
		inProject |= restrict.Write
		r.fence.addTo(places)
	}
	carved := places.carved()
	if err := places.grant(r.ruleset, carved, inProject); err != nil {
		return err
	}
	if r.fence == nil {
		journal, err := r.startJournal()
		if err != nil {
			return err
		}
		if r.supervisor, err = newSupervisor(r, journal, places, carved); err != nil {
			return err
		}
	}
	r.channel.Send(keeper.Message{Kind: keeper.Start})
	return nil
}

// listen takes the keeper's messages until it has ended.
func (r *Run) listen() error {
	failure := errors.New("its keeper did not start")
	for {
		message, err := r.channel.Receive()
		switch message.Kind {
		case keeper.Filtered:
			failure = nil
			if r.supervisor != nil && len(message.Descriptors) == 1 {
				id, _ := strconv.Atoi(message.Text) // it is the keeper's own
				r.supervisor.start(restrict.Listener(message.Descriptors[0]), id)
			}
		case keeper.Failed:
			failure = errors.New(message.Text)
		case keeper.Lingered:
			r.refusals.Add(Refusal{Want: Lingering})
		case keeper.HadNoRoute:
			r.refusals.Add(Refusal{Want: Network})
		case keeper.RemovedTemp:
			r.isTempGone = true
		default:
			return cmp.Or(err, failure)
		}
	}
}

// Stop has the keeper end the command and all that it started, wherever they have gone.
func (r *Run) Stop() {
	<-r.completed
	r.channel.Send(keeper.Message{Kind: keeper.Stop})
}

// End is for after the keeper has ended with status. From then on nothing is changed for the command. The
// error says that it could not be confined, and so was not started.
func (r *Run) End(status int) ([]Refusal, error) {
	_ = r.inherited[0].Close() // the channel is then open only in the keeper
	r.working.Wait()
	if r.supervisor != nil {
		r.supervisor.stop(status)
	}
	if r.fence != nil {
		r.fence.check(&r.refusals)
	}
	r.release()
	if r.failure != nil {
		forgetAbility(r.rules.Folder) // the machine may have changed
		return nil, r.failure
	}
	return r.refusals.List(), nil
}

func (r *Run) release() {
	for _, file := range r.inherited {
		_ = file.Close()
	}
	closeFD(int(r.channel))
	if !r.isTempGone { // the keeper did not start, was killed, or had the folder mounted
		keeper.RemoveTree(r.caches.temp)
	}
}
