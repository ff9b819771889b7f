package shell

import (
	"context"
	"time"

	"nacre/internal/app/approval"
	"nacre/internal/base/hint"
	"nacre/internal/base/lazy"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/sh/host"
	"nacre/internal/sh/live"
	"nacre/internal/term"
)

// Keeper is the nacre that a shell's hook starts for one typed line. It takes the checkpoint, tells the
// hook to go on, and stays until the line has ended.
type Keeper struct {
	Streams *term.Streams
	Gate    gate.Options
	// Workspace is the shell's, with the line in its environment.
	Workspace host.Workspace
	Typed     config.Typed
	// Pipes begins the paths of the pipes to the shell.
	Pipes string
}

var (
	beginsWithUndo = lazy.Regexp(`^(nacre +)?undo\b[^;&\n]*$`)
	// nacre is not an unknown program: it takes checkpoints of its own.
	callsNacre = lazy.Regexp(`(^|[;&|(\n])\s*(nacre|undo|forget)\b`)
)

// Keep returns an error only before it has given a verdict, and the hook then runs the line.
func (k Keeper) Keep(ctx context.Context) error {
	terminal := k.Streams.Terminal()
	if terminal == nil || k.Typed == config.TypedOff {
		return nil
	}
	line, workspace := live.ReadTypedLine(k.Workspace)
	if beginsWithUndo().MatchString(line.Text) { // it would find its own line to be the latest
		return nil
	}
	if line.MidLine {
		terminal.NoteMidLine()
	}
	gate.HoldSecrets(k.Gate.Masker, workspace)
	dialogue := approval.New(k.Streams, k.Gate, workspace, gate.Child{})

	// Ctrl-C is for nacre only until the verdict. After it, one that reaches the shell must not end the vigil.
	defer term.IgnoreInterrupts()()
	protection, runs := k.protect(ctx, dialogue, line)
	if !runs || !protection.IsOpen() {
		k.announce(runs)
		return nil
	}
	vigil, err := live.KeepVigil(k.Pipes)
	if err != nil {
		protection.Abandon()
		return err
	}
	isPending := protection.Pending()
	k.announce(true)

	ending := vigil.Await(ctx)
	if len(ending.Jobs) > 0 && (isPending() || !protection.Deletes()) {
		vigil.End("", false)
		awaitJobs(ctx, ending, isPending)
		ending.Attended = false
	}
	if !ending.Attended {
		k.Streams.Silence()
	}
	terminal.NoteLineStart()
	changes := protection.Finish(ctx, ending.Status)
	dialogue.ReportTyped(protection, changes, wordsFor(line, changes.Record))
	vigil.End(changes.Record.ID, changes.Record.IsCostly())
	protection.Tidy()
	return nil
}

// protect takes the checkpoint, and reports whether the line is to run.
func (k Keeper) protect(
	ctx context.Context, dialogue *approval.Dialogue, line live.TypedLine,
) (_ *gate.Protection, runs bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer term.OnInterrupt(func() {
		if !line.MidLine { // the shell has had the signal too, and is drawing its prompt
			k.Streams.Silence()
		}
		cancel()
	})()
	const noticeable = 80 * time.Millisecond
	makeRoomForSpinner := time.AfterFunc(noticeable, k.Streams.Terminal().EndLine)
	protection, err := dialogue.Gate.Protect(ctx, gate.Typed{
		Text: line.Text, Source: line.Source, Customisations: line.Customisations, Indirect: line.Indirect,
		CoversUnknown: k.Typed == config.TypedUnknown && !callsNacre().MatchString(line.Text),
	})
	makeRoomForSpinner.Stop()
	if err != nil {
		return nil, false
	}
	// Every branch of a function counts as something that it does, which is no ground for a question.
	mayHold := !line.TooLate && !line.Indirect
	if ctx.Err() != nil || (mayHold && !dialogue.AdmitTyped(ctx, protection)) {
		protection.Abandon()
		return nil, false
	}
	return protection, true
}

func (k Keeper) announce(runs bool) {
	k.Streams.Out.Line(term.Plain.Text(live.Verdict(runs, !k.Streams.Terminal().IsMidLine())))
}

// awaitJobs waits for what a line has left in the background or suspended. A server must not keep its
// line's checkpoint open for days, so once the line has reached all its files, the wait is short.
func awaitJobs(ctx context.Context, ending live.Ending, isPending func() bool) {
	const grace = 2 * time.Second
	for isLast := false; !isLast && ctx.Err() == nil; {
		isLast = !isPending()
		aWhile, cancel := context.WithTimeout(ctx, grace)
		ending.AwaitJobs(aWhile)
		isLast = isLast || aWhile.Err() == nil
		cancel()
	}
}

func wordsFor(line live.TypedLine, record checkpoint.Record) approval.Words {
	words := approval.Words{
		Undo: hint.Command("nacre", "undo", record.ID), Forget: hint.Command("nacre", "undo", "--forget", record.ID),
	}
	if line.HasWord("undo") {
		words.Undo = "undo"
	}
	if line.HasWord("forget") {
		words.Forget = "forget"
	}
	return words
}
