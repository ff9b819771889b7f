package checkpoint

import (
	"encoding/binary"
	"os"
)

// journalLog is the list of a journal that is running. It is a series of lists of nodes, each after its
// length as a varint. A later node for a path takes the place of an earlier one.
type journalLog struct {
	file    *os.File
	length  int64
	pending []*node
}

func createJournalLog(path string) (*journalLog, error) {
	file, err := create(path)
	return &journalLog{file: file}, err
}

func (l *journalLog) add(n *node) {
	if last := len(l.pending) - 1; last < 0 || l.pending[last] != n {
		l.pending = append(l.pending, n)
	}
}

// flush hands what was added to the kernel, which outlives this process. After a failure it can be tried again.
func (l *journalLog) flush() error {
	if len(l.pending) == 0 {
		return nil
	}
	list := encode(l.pending, (*codec).node)
	frame := append(binary.AppendUvarint(make([]byte, 0, len(list)+binary.MaxVarintLen32), uint64(len(list))), list...)
	if _, err := l.file.WriteAt(frame, l.length); err != nil {
		return err
	}
	l.length += int64(len(frame))
	l.pending = l.pending[:0]
	return nil
}

func (l *journalLog) close() {
	_ = l.flush() // no change waits for what is left
	_ = l.file.Close()
}

// readJournalLog stops at a list that is not whole, since the change that it was for was never made.
func readJournalLog(data []byte) *snapshot {
	found := newSnapshot(0)
	for {
		length, size := binary.Uvarint(data)
		if size <= 0 || length > uint64(len(data)-size) {
			return found
		}
		end := size + int(length)
		nodes, err := decode(data[size:end], (*codec).node)
		if err != nil {
			return found
		}
		for _, n := range nodes {
			*found.add(n) = *n
		}
		data = data[end:]
	}
}
