// Package approval is the gate's dialogue. It shows what the gate has found, asks the user, and reports
// what came of it. It decides nothing and runs nothing.
package approval

import (
	"nacre/internal/gate"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/term"
)

// Dialogue is a gate whose user is at nacre's streams.
type Dialogue struct {
	Gate *gate.Gate

	streams *term.Streams
	options gate.Options
	policy  policy
}

// policy is all that differs between the places where a question is asked.
type policy struct {
	gate gate.Policy
	// offersView adds the answer that lists a script with all that it changes.
	offersView bool
	// marksSuccess ends a command that succeeded with a tick.
	marksSuccess bool
}

// New returns the dialogue for commands that run in a new instance of the workspace's shell.
func New(streams *term.Streams, options gate.Options, workspace host.Workspace, child gate.Child) *Dialogue {
	d := &Dialogue{streams: streams, options: options, policy: policy{
		gate: gate.Policy{EnterApproves: true, SharesOutput: true}, marksSuccess: true,
	}}
	d.policy.gate.Attended = d.isAttended
	d.Gate = gate.New(options, d.policy.gate, user{d}, workspace, child)
	return d
}

// InShell returns the dialogue for commands that run in the user's own shell. There, Enter is pressed
// from habit, output is the user's own affair, and the prompt says that a command has succeeded.
func InShell(streams *term.Streams, options gate.Options, workspace host.Workspace, shell gate.LiveShell) *Dialogue {
	d := &Dialogue{streams: streams, options: options, policy: policy{offersView: true}}
	d.policy.gate.Attended = d.isAttended
	d.Gate = gate.InShell(options, d.policy.gate, user{d}, workspace, shell)
	return d
}

func (d *Dialogue) isAttended() bool { return d.streams.Terminal() != nil }

// user implements [gate.User].
type user struct{ *Dialogue }

// record notes what became of an offer that the gate was not asked to act on.
func (d *Dialogue) record(decision gate.Decision, command string) {
	d.options.Record.Write(session.Entry{Type: session.Decision, Decision: string(decision), Command: command})
}
