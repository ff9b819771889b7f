package checkpoint

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// writer is another process that has a file open for writing.
type writer struct {
	pid     int
	program string
	// appends says that all it writes goes to the end, wherever that is.
	appends bool
	// streams says that it never reads, and will write next at offset.
	streams bool
	offset  int64
}

func (w writer) String() string {
	return fmt.Sprintf("%s (process %d) has it open for writing", w.program, w.pid)
}

// carriesOn reports whether w is none the worse if the file is given other content of that size.
func (w writer) carriesOn(size int64) bool { return w.appends || (w.streams && w.offset == size) }

// noteWriters makes a conflict of each task that would pull a file from under a running program.
func (p *planner) noteWriters() {
	for _, t := range p.tasks {
		if t.seen.kind != regular || !t.replaces() {
			continue
		}
		for _, w := range p.writers()[t.seen.inode] {
			keepsItsFile := t.Action == Restore && t.inPlace(t.seen)
			if !keepsItsFile || !w.carriesOn(t.want.size) {
				t.addConflict(w.String())
				break
			}
		}
	}
}

// writersByLsof is findWriters for a system with no /proc. The "OUTPUT FOR OTHER PROGRAMS" section of
// lsof(8) describes the fields.
func writersByLsof() map[inode][]writer {
	// Its status is 1 if there is anything at all that it cannot see.
	output, _ := exec.Command("lsof", "-w", "-n", "-P", "+fG", "-F", "pcfaDiGo", "-o", "-o0").Output()
	writers := map[inode][]writer{}
	var process, open writer
	var file inode
	var access string
	for line := range strings.Lines(string(output) + "f\n") {
		value := strings.TrimSpace(line[1:])
		if line[0] == 'p' || line[0] == 'f' { // the file before it is complete
			if (access == "w" || access == "u") && file.number != 0 && open.pid != os.Getpid() {
				open.streams = access == "w"
				writers[file] = append(writers[file], open)
			}
			open = process
			file, access = inode{}, ""
		}
		switch line[0] {
		case 'p':
			process.pid, _ = strconv.Atoi(value)
		case 'c':
			process.program = value
		case 'a':
			access = value
		case 'D':
			file.device, _ = strconv.ParseUint(value, 0, 64)
		case 'i':
			file.number, _ = strconv.ParseUint(value, 10, 64)
		case 'o':
			open.offset, _ = strconv.ParseInt(strings.TrimPrefix(value, "0t"), 0, 64)
		case 'G':
			text, _, _ := strings.Cut(value, ";")
			flags, _ := strconv.ParseInt(text, 0, 64)
			open.appends = flags&int64(os.O_APPEND) != 0
		}
	}
	return writers
}
