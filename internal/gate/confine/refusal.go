package confine

import (
	"slices"
	"sync"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
)

// Want is a kind of thing that a command can be refused.
type Want uint8

// The wants, in the order that they are told.
const (
	Network Want = iota
	Port
	Write
	Read
	Variable
	Socket
	SharedMemory
	Process
	Terminal
	Privileges
	Sandbox
	ForeignProgram
	Lingering
)

// Refusal is something that a command wanted and did not get.
type Refusal struct {
	Want Want
	// Path is the file or socket that it wanted, if any.
	Path string
	// Detail is an address, a name, or the reason why a file in the project could not be written.
	Detail string
	// More counts the further refusals of this kind that are not listed.
	More int
}

// Describe is, for example, "wanted to write ~/.npmrc".
func (r Refusal) Describe(places change.Places) string {
	text := "wanted " + [...]string{
		Network:        "the network",
		Port:           "to listen on a port",
		Write:          "to write",
		Read:           "to read",
		Variable:       "a secret from the environment",
		Socket:         "to talk to another program through",
		SharedMemory:   "to share memory with other programs",
		Process:        "to act on another process",
		Terminal:       "to type into the terminal",
		Privileges:     "privileges",
		Sandbox:        "a sandbox of its own",
		ForeignProgram: "to run a 32-bit program",
		Lingering:      "to leave a process running",
	}[r.Want]
	if r.Path != "" {
		text += " " + places.Name(r.Path)
	}
	if r.Detail != "" {
		text += " (" + r.Detail + ")"
	}
	if r.More > 0 {
		text += ", and " + amount.Number(r.More) + " more"
	}
	return text
}

// Refusals gathers a command's, from any goroutine. It lists a few of each kind, and counts the rest.
type Refusals struct {
	mu     sync.Mutex
	seen   map[Refusal]bool
	byWant [Lingering + 1][]Refusal
}

// Add does nothing for a refusal that it has had before.
func (all *Refusals) Add(refusal Refusal) {
	const mostListed, mostRemembered = 3, 100_000
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.seen[refusal] {
		return
	}
	if all.seen == nil {
		all.seen = map[Refusal]bool{}
	}
	if len(all.seen) < mostRemembered {
		all.seen[refusal] = true
	}
	if listed := all.byWant[refusal.Want]; len(listed) == mostListed {
		listed[mostListed-1].More++
	} else {
		all.byWant[refusal.Want] = append(listed, refusal)
	}
}

// List returns them by kind. One with no particulars is left out beside another of its kind that has them.
func (all *Refusals) List() (list []Refusal) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for want, listed := range all.byWant {
		isBare := func(r Refusal) bool { return r == Refusal{Want: Want(want)} && len(listed) > 1 }
		list = append(list, slices.DeleteFunc(slices.Clone(listed), isBare)...)
	}
	return list
}
