package tools

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/sh/proc"
)

// childGrace is how long a server has to obey one request to stop before it gets a firmer one.
const childGrace = time.Second

// child is the input of a server that runs as a child process. Closing it stops the server.
type child struct {
	io.WriteCloser
	transport mcp.Transport
	pid       int
	ended     chan struct{}
	readOut   chan error // gets why its output ended, once all of it has been read; nil for exit status 0
	spoke     atomic.Bool
}

// startChild stands in for the SDK's transport, which gives up on a server that prints a banner and
// leaves a server's own children running. What is not a message goes to complaints.
func startChild(command *exec.Cmd, complaints io.Writer) (*child, error) {
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, printed := io.Pipe()
	command.Stdout = printed
	command.Stderr = complaints
	command.WaitDelay = childGrace
	proc.Detach(command)
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &child{WriteCloser: input, pid: command.Process.Pid, ended: make(chan struct{}), readOut: make(chan error, 1)}
	go func() {
		err := command.Wait()
		proc.EndGroup(c.pid, false)
		close(c.ended)
		printed.CloseWithError(err)
	}()
	messages, sifted := io.Pipe()
	go func() {
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, mcp.DefaultMaxLineLength)
		for lines.Scan() {
			line := bytes.TrimSpace(lines.Bytes())
			to := complaints
			if bytes.IndexAny(line, "{[") == 0 && bytes.Contains(line, []byte(`"jsonrpc"`)) {
				to = sifted
				c.spoke.Store(true)
			}
			_, _ = to.Write(append(bytes.Clone(line), '\n')) // once the client has left, the rest is drained
		}
		sifted.CloseWithError(lines.Err())
		output.CloseWithError(lines.Err())
		c.readOut <- lines.Err()
	}()
	c.transport = &mcp.IOTransport{Reader: messages, Writer: c}
	return c, nil
}

// explainSilence replaces the SDK's error for a server that never spoke, whose words depend on which of the
// pipes closed first.
func (c *child) explainSilence(fromSDK error) error {
	const silent = "it ended without answering"
	select {
	case cause := <-c.readOut:
		if cause == nil {
			return errors.New(silent)
		}
		return fmt.Errorf("%s (%w)", silent, cause)
	case <-time.After(2 * childGrace):
		return fromSDK
	}
}

func (c *child) Close() error {
	_ = c.WriteCloser.Close() // it is closed already if the server has ended
	if !c.spoke.Load() {      // it has nothing to save, and the user is waiting
		proc.EndGroup(c.pid, false)
	}
	for _, firmly := range []bool{false, true} {
		select {
		case <-c.ended:
			return nil
		case <-time.After(childGrace):
			proc.EndGroup(c.pid, firmly)
		}
	}
	return nil
}
