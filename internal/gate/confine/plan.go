//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// plan is what nacre tells a keeper. It goes as the keeper's arguments.
type plan struct {
	traits traits
	temp   string
	// unwatched is as in [goTools].
	unwatched []uint32
	mounts    []mount
	argv      []string
}

// traits is a set of the ways in which one run differs from another.
type traits uint64

const (
	supervised traits = 1 << iota
	// namespaces gives the command its own user and IPC namespaces, and ownNetwork its own loopback.
	namespaces
	ownNetwork
	// scopedSignals says that Landlock keeps signals among the command's processes.
	scopedSignals
	// overridesModes leaves root its right to read what another user owns.
	overridesModes
	hasTerminal
)

func (p plan) has(trait traits) bool { return p.traits&trait != 0 }

// mount shows the file or folder from at to.
type mount struct {
	from, to   string
	isWritable bool
}

// The descriptors that a keeper inherits. Its controlling terminal comes before them.
const (
	terminalFD = 4
	channelFD  = 5
	rulesetFD  = 6
)

// What a keeper sends on its channel. Each message starts with one of these.
const (
	sentReady     = 'r' // with its process ID, and the listener if there is one
	sentFailure   = 'f' // with the reason
	sentLingering = 'l'
	sentNoRoute   = 'n'
)

func (p plan) arguments() []string {
	addresses := strings.Trim(fmt.Sprint(p.unwatched), "[]")
	args := []string{keeperFlag, strconv.FormatUint(uint64(p.traits), 10), p.temp, addresses}
	for _, m := range p.mounts {
		args = append(args, m.from, m.to, strconv.FormatBool(m.isWritable))
	}
	return slices.Concat(args, []string{"--"}, p.argv)
}

// parsePlan reads the arguments after the flag.
func parsePlan(args []string) (p plan, ok bool) {
	const header, perMount = 3, 3
	end := slices.Index(args, "--")
	set, err := strconv.ParseUint(args[0], 10, 64)
	if err != nil || end < header || end == len(args)-1 || (end-header)%perMount != 0 {
		return p, false
	}
	p = plan{traits: traits(set), temp: args[1], argv: args[end+1:]}
	for number := range strings.FieldsSeq(args[2]) {
		address, _ := strconv.ParseUint(number, 10, 32) // no call is made at 0
		p.unwatched = append(p.unwatched, uint32(address))
	}
	for m := range slices.Chunk(args[header:end], perMount) {
		p.mounts = append(p.mounts, mount{m[0], m[1], m[2] == "true"})
	}
	return p, true
}
