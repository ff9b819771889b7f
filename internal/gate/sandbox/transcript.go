//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"bytes"
	"fmt"
)

// keptOutput is how much is kept of each end of the output.
const keptOutput = 32 << 10

// transcript keeps the two ends of the command's output, and searches all of it for errors that the
// sandbox itself may have caused. A status of 0 does not rule them out, as in `cmd | tail`.
type transcript struct {
	head, tail []byte
	length     int
	recent     []byte // in lower case, for a message that spans two writes
	doubt      string
}

func (t *transcript) Write(data []byte) (int, error) {
	if t.doubt == "" {
		t.recent = append(lastOf(t.recent, 64), bytes.ToLower(data)...)
		t.doubt = doubtIn(t.recent)
	}
	toHead := min(len(data), keptOutput-len(t.head))
	t.head = append(t.head, data[:toHead]...)
	t.tail = lastOf(append(t.tail, data[toHead:]...), keptOutput)
	t.length += len(data)
	return len(data), nil
}

// lastOf moves the last n bytes of data to its front, and returns them.
func lastOf(data []byte, n int) []byte { return data[:copy(data, data[max(len(data)-n, 0):])] }

func (t *transcript) String() string {
	if omitted := t.length - len(t.head) - len(t.tail); omitted > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", t.head, omitted, t.tail)
	}
	return string(t.head) + string(t.tail)
}

func doubtIn(output []byte) string {
	has := func(messages ...string) bool {
		for _, message := range messages {
			if bytes.Contains(output, []byte(message)) {
				return true
			}
		}
		return false
	}
	switch {
	case has("sudo: ", "doas: ", "su: auth", "must be setuid root"):
		return "the command needs privileges, which a preview cannot gain"
	case has("read-only file system"):
		return "the command writes to a place that is read-only in the preview"
	case has("no space left on device"):
		return "the command ran out of space, which the preview's disk limit may have caused"
	case has("value too large for"):
		return "the command changes a file of another user or group, which a preview cannot copy"
	case has("cross-device link"):
		return "the command moves or links a file between folders that are separate in the preview"
	case has("resource busy"):
		return "the command moves or removes something that is a mount point in the preview"
	case has("network is unreachable", "cannot open netlink socket", "address family not supported"):
		return usesNetwork
	case has("no such process"):
		return "the command looks for another process, which a preview cannot see"
	case has("/dev/tty: ", "/dev/tty'", "not a terminal"):
		return "the command needs a terminal, which a preview does not have"
	case has("'? ", "[y/n]", "(y/n", "[y]es", "(y or n)"):
		return "the command asks a question, which nobody can answer in a preview"
	case has("operation not permitted", "function not implemented", "bad system call"):
		return "the command was refused something, perhaps only because it ran in the preview"
	}
	return ""
}
