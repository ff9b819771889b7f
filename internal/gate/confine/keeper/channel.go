//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Channel is one end of the pair of sockets between nacre and a keeper.
type Channel int

// Kind is what a message says.
type Kind byte

// The kinds of message. The first is none.
const (
	Closed Kind = iota
	// Start and Stop are nacre's. The first says that the rules are complete.
	Start
	Stop
	// Filtered comes with the keeper's process ID, and with the listener if there is one.
	Filtered
	// Failed comes with the reason why the command was not started.
	Failed
	Lingered
	HadNoRoute
	// RemovedTemp says that the name of the temporary folder is free, and so may be another run's by now.
	RemovedTemp
)

// Message is what a [Channel] carries.
type Message struct {
	Kind Kind
	Text string
	// Descriptors holds one at most.
	Descriptors []int
}

// Send does nothing if the other end has closed.
func (c Channel) Send(m Message) {
	var rights []byte
	if m.Descriptors != nil {
		rights = unix.UnixRights(m.Descriptors...)
	}
	_ = unix.Sendmsg(int(c), append([]byte{byte(m.Kind)}, m.Text...), rights, nil, unix.MSG_NOSIGNAL)
}

// Receive waits for the next message.
func (c Channel) Receive() (Message, error) {
	data, control := make([]byte, 1024), make([]byte, unix.CmsgSpace(4))
	length, controlLength, _, _, err := unix.Recvmsg(int(c), data, control, unix.MSG_CMSG_CLOEXEC)
	switch {
	// The second says that the other end closed with one of ours unread. Its own are still to come.
	case errors.Is(err, unix.EINTR), errors.Is(err, unix.ECONNRESET):
		return c.Receive()
	case err != nil || length == 0:
		return Message{}, err
	}
	m := Message{Kind: Kind(data[0]), Text: string(data[1:length])}
	if controlLength == 0 {
		return m, nil
	}
	header, rights, _, err := unix.ParseOneSocketControlMessage(control[:controlLength])
	if err == nil {
		m.Descriptors, err = unix.ParseUnixRights(&unix.SocketControlMessage{Header: header, Data: rights})
	}
	return m, err
}
