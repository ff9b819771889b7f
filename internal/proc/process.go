package proc

import (
	"io"
	"os"
	"os/exec"

	"github.com/charmbracelet/x/xpty"
)

// process is a started command.
type process struct {
	cmd     *exec.Cmd
	pty     xpty.Pty // nil without a terminal
	outputs []output
}

func start(r Runner, argv []string) (*process, error) {
	p := &process{cmd: exec.Command(argv[0], argv[1:]...)}
	var childEnds []*os.File
	defer func() {
		for _, end := range childEnds {
			_ = end.Close()
		}
	}()
	// A redirected stream is a pipe to the child too, so that it gets no colours or carriage returns.
	for _, stream := range []struct {
		child *io.Writer
		to    io.Writer
	}{{&p.cmd.Stdout, r.Stdout}, {&p.cmd.Stderr, r.Stderr}} {
		if stream.to == nil {
			continue
		}
		ours, theirs, err := os.Pipe()
		if err != nil {
			p.close()
			return nil, err
		}
		*stream.child, childEnds = theirs, append(childEnds, theirs)
		p.outputs = append(p.outputs, output{ours, stream.to})
	}
	if err := p.launch(r.Terminal); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// openPTY adds a pseudo-terminal of the same size as terminal, whose output goes there.
func (p *process) openPTY(terminal Terminal) (err error) {
	if p.pty, err = xpty.NewPty(terminal.Size()); err != nil {
		p.pty = nil
		return err
	}
	p.outputs = append(p.outputs, output{p.pty, terminal})
	return nil
}

func (p *process) close() {
	for _, out := range p.outputs {
		_ = out.from.Close()
	}
}
