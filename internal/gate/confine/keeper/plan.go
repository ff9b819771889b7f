//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"slices"
	"strconv"
	"strings"
)

// Plan is what nacre tells a keeper. It goes as the keeper's arguments.
type Plan struct {
	Traits Traits
	// Temp is the command's temporary folder.
	Temp string
	// Unwatched holds the addresses from which a file may be read without the supervisor's look.
	Unwatched []uint32
	Mounts    []Mount
	Command   []string
}

// Traits is a set of the ways in which one run differs from another.
type Traits uint64

// The traits.
const (
	Supervised Traits = 1 << iota
	// Namespaces gives the command its own user and IPC namespaces, and OwnNetwork its own loopback.
	Namespaces
	OwnNetwork
	// ScopedSignals says that Landlock keeps signals among the command's processes.
	ScopedSignals
	// OverridesModes leaves root its right to read what another user owns.
	OverridesModes
	HasTerminal
)

// Has reports whether the run has a trait.
func (p Plan) Has(trait Traits) bool { return p.Traits&trait != 0 }

// Mount shows the file or folder From at To.
type Mount struct {
	From, To   string
	IsWritable bool
}

// The descriptors that a keeper inherits: its controlling terminal, its [Channel], and Landlock's rules.
const (
	TerminalFD = 4
	ChannelFD  = 5
	RulesetFD  = 6
)

const flag = "--confine-keeper"

// Arguments returns those that make this program a keeper, after its name.
func (p Plan) Arguments() []string {
	var addresses []string
	for _, address := range p.Unwatched {
		addresses = append(addresses, strconv.FormatUint(uint64(address), 10))
	}
	args := []string{flag, strconv.FormatUint(uint64(p.Traits), 10), p.Temp, strings.Join(addresses, " ")}
	for _, m := range p.Mounts {
		args = append(args, m.From, m.To, strconv.FormatBool(m.IsWritable))
	}
	return slices.Concat(args, []string{"--"}, p.Command)
}

func parsePlan(args []string) (p Plan, ok bool) {
	const header, perMount = 4, 3
	end := slices.Index(args, "--")
	if end < header || args[0] != flag || end == len(args)-1 || (end-header)%perMount != 0 {
		return p, false
	}
	set, err := strconv.ParseUint(args[1], 10, 64)
	p = Plan{Traits: Traits(set), Temp: args[2], Command: args[end+1:]}
	for number := range strings.FieldsSeq(args[3]) {
		address, _ := strconv.ParseUint(number, 10, 32) // no call is made at 0
		p.Unwatched = append(p.Unwatched, uint32(address))
	}
	for m := range slices.Chunk(args[header:end], perMount) {
		p.Mounts = append(p.Mounts, Mount{m[0], m[1], m[2] == "true"})
	}
	return p, err == nil
}
