package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"

	"github.com/charmbracelet/x/xpty"
)

// process is a started command.
type process struct {
	cmd         *exec.Cmd
	pty         xpty.Pty // nil without a terminal
	outputs     []output
	childEnds   []*os.File // ours only until the child has them
	watcher     *watcher   // nil if nothing here can end the child after nacre's death
	confinement Confinement
}

// start gives the child a pipe for each stream that is redirected, so that it writes no colours or
// carriage returns there.
func start(r Runner, argv []string) (*process, error) {
	p := &process{cmd: exec.Command(argv[0], argv[1:]...), confinement: r.Confinement}
	p.cmd.Stdin = r.Stdin
	p.cmd.Dir = r.Dir
	p.cmd.Env = r.Environ
	err := errors.Join(p.openPipe(&p.cmd.Stdout, r.Stdout), p.openPipe(&p.cmd.Stderr, r.Stderr))
	if err == nil {
		err = p.launch(r.Terminal)
	}
	for _, end := range p.childEnds {
		_ = end.Close()
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// openPipe makes stream a pipe whose output goes to to, unless that is nil.
func (p *process) openPipe(stream *io.Writer, to io.Writer) error {
	if to == nil {
		return nil
	}
	ours, theirs, err := os.Pipe()
	if err == nil {
		*stream = theirs
		p.childEnds = append(p.childEnds, theirs)
		p.outputs = append(p.outputs, output{ours, to})
	}
	return err
}

// openPTY adds a pseudo-terminal of the same size as terminal, whose output goes there.
func (p *process) openPTY(terminal Terminal) (err error) {
	if p.pty, err = xpty.NewPty(terminal.Size()); err != nil {
		p.pty = nil
		return err
	}
	shown := io.Writer(terminal)
	if p.confinement != nil {
		shown = &inertWriter{to: terminal}
	}
	p.outputs = append(p.outputs, output{p.pty, shown})
	return nil
}

func (p *process) close() {
	if p.watcher != nil {
		p.watcher.dismiss()
	}
	for _, out := range p.outputs {
		_ = out.from.Close()
	}
}
