package gate

import (
	"context"
	"os"
	"slices"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk"
	"nacre/internal/sh/script"
)

// Typed is a line that the user's own shell is about to run.
type Typed struct {
	// Text is as it was typed, and Source as it will run.
	Text, Source   string
	Customisations script.Customisations
	// Indirect is set if only what is inside a function suggests a loss.
	Indirect bool
	// CoversUnknown also takes in whatever a program that nacre does not know may change.
	CoversUnknown bool
}

// largeFile is the size from which a file is not copied merely because a line adds to it, and from which
// one that is overwritten without a copy is worth a question.
const largeFile = 16 << 20

// Protect takes a checkpoint of what a typed line is known to delete, overwrite or discard. It asks nothing
// and runs nothing: the caller decides what to do about a Shortfall. The error is only for a ctx that has ended.
func (g *Gate) Protect(ctx context.Context, line Typed) (*Protection, error) {
	workspace := g.workspace
	workspace.Shell.Name, line.Source = script.Approximate(workspace.Shell.Name, line.Source)
	g = g.at(workspace, line.Customisations.Approximated(g.workspace.Shell.Name))
	g.judge.GitAlias = func(dir, name string) string { return repo.Alias(ctx, dir, name, workspace.Environ) }
	assessed := Assessment{
		Action: Command{Source: line.Text}, Risk: g.judge.Foresee(line.Source), Places: g.places,
		gate: g, source: line.Source, isTyped: true,
	}
	if !line.CoversUnknown {
		assessed.narrowToLoss(line.Indirect)
	}
	assessed.ignored = assessed.sparedByGit(ctx)
	unsaved := assessed.leaveOutWiped()
	assessed.leftOut = append(assessed.leftOut, unsaved...)
	protection, err := g.takeCheckpoint(ctx, assessed)
	if err != nil {
		return nil, err
	}
	protection.Own = true
	if !protection.IsOpen() {
		protection.Coverage.Gaps = unsaved
	}
	if len(unsaved) > 0 || protection.missesLoss() {
		protection.Shortfall = NotAllCovered
	}
	return protection, nil
}

func (a *Assessment) narrowToLoss(isIndirect bool) {
	loss := a.Risk.Loss
	// Many everyday functions delete a scratch file of their own, which is no reason to save the folder.
	isGuess := a.Risk.Unbounded || len(loss.Emptied) == 0
	if isIndirect && isGuess && len(a.Risk.Spared) == 0 {
		loss.Folders = nil
		a.Risk.Unbounded = false
	}
	a.Risk.Watch = loss.Folders
	a.Risk.Shallow = loss.Shallow
	a.Risk.Escapes = false
	a.Risk.Targets = slices.DeleteFunc(a.Risk.Targets, func(target change.Target) bool {
		isLeftOut := slices.Contains(loss.Appended, target.Path) && isLargeFile(target.Path)
		if isLeftOut {
			a.leftOut = append(a.leftOut, checkpoint.Gap{Path: target.Path, Reason: "it is large, and only added to"})
		}
		return isLeftOut
	})
}

// sparedByGit returns the ignored files that a git clean leaves, which can be most of a project.
func (a Assessment) sparedByGit(ctx context.Context) map[string]bool {
	if !a.Risk.Loss.SparesIgnored || a.Risk.SparesUntracked || len(a.Risk.Targets) > 0 {
		return nil
	}
	spared := map[string]bool{}
	for _, folder := range a.Risk.Watch {
		if found, isWorkTree := repo.At(folder); isWorkTree {
			for _, path := range found.Ignored(ctx, a.gate.workspace.Environ) {
				spared[path] = true
			}
		}
	}
	return spared
}

func isLargeFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() >= largeFile
}

// leaveOutWiped keeps all that could hold a copy of what the line shreds out of the checkpoint. It returns
// a gap for each deletion that is left out with it.
func (a *Assessment) leaveOutWiped() (unsaved []checkpoint.Gap) {
	wiped := a.Risk.Loss.Wiped
	if len(wiped) == 0 {
		return nil
	}
	holdsWiped := func(path string) bool {
		return slices.ContainsFunc(wiped, func(file string) bool { return change.Within(file, path) })
	}
	overlaps := func(path string) bool { return holdsWiped(path) || change.Within(path, wiped...) }
	a.Risk.Watch = slices.DeleteFunc(a.Risk.Watch, overlaps)
	a.Risk.Shallow = slices.DeleteFunc(a.Risk.Shallow, overlaps)
	a.Risk.Unbounded = false
	a.Risk.Targets = slices.DeleteFunc(a.Risk.Targets, func(target change.Target) bool {
		if target.Fate == change.Removed && holdsWiped(target.Path) && !change.Within(target.Path, wiped...) {
			unsaved = append(unsaved, checkpoint.Gap{Path: target.Path, Reason: "it holds a file that is shredded"})
		}
		return overlaps(target.Path) || target.Fate == change.MovedAway // which may be shredded under its new name
	})
	return unsaved
}

// missesLoss reports whether the line surely destroys something that the checkpoint does not hold.
func (p *Protection) missesLoss() bool {
	return slices.ContainsFunc(p.Coverage.Gaps, func(gap checkpoint.Gap) bool {
		if gap.Path == "" {
			return p.Risk.Loss.AnyTree
		}
		isLost := func(target change.Target) bool {
			isThere := gap.Path == target.Path || (target.Tree && change.Within(gap.Path, target.Path))
			isOverwritten := isThere && target.Fate == change.Written && isLargeFile(gap.Path)
			return isOverwritten || (isThere && target.Fate == change.Removed)
		}
		return change.Within(gap.Path, p.Risk.Loss.Emptied...) || slices.ContainsFunc(p.Risk.Targets, isLost)
	})
}

// Deletes reports whether the action is known to delete files or to discard work.
func (a Assessment) Deletes() bool {
	isRemoved := func(target change.Target) bool { return target.Fate == change.Removed }
	inFolders := a.Risk.Level == risk.Risky && len(a.Risk.Loss.Emptied)+len(a.Risk.Loss.Shallow) > 0
	return inFolders || slices.ContainsFunc(a.Risk.Targets, isRemoved)
}

// Pending returns a test of whether the line has yet to reach one of its files. It must be called before
// the line runs. The test is always true of a line that does not name them all.
func (p *Protection) Pending() func() bool {
	before := make([]os.FileInfo, len(p.Risk.Targets))
	for i, target := range p.Risk.Targets {
		if target.Fate == change.Written {
			before[i], _ = os.Lstat(target.Path)
		}
	}
	return func() bool {
		for i, target := range p.Risk.Targets {
			now, err := os.Lstat(target.Path)
			isUnwritten := before[i] != nil && err == nil && now.ModTime().Equal(before[i].ModTime())
			if isUnwritten || (err == nil && (target.Fate != change.Written || target.Tree)) {
				return true
			}
		}
		return p.changesUnlistedFiles()
	}
}
