package attach

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/tools/files"
)

// mostInFolder keeps a careless path from taking a whole disk.
const mostInFolder = 250_000

const tooLarge files.Reason = "over limits.file_bytes"

// skips holds what a folder or a glob had that was not attached.
type skips map[files.Reason][]string

func (s skips) add(path string, why files.Reason) { s[why] = append(s[why], path) }

func (s skips) String() string {
	const mostNamed = 3
	var groups []string
	for _, why := range slices.Sorted(maps.Keys(s)) {
		groups = append(groups, fmt.Sprintf("%s (%s)", amount.List(s[why], mostNamed), why))
	}
	return strings.Join(groups, "; ")
}

// folder returns a part for each text file in a folder, or, if they are too much to hold, one for them all.
func (r Reader) folder(ctx context.Context, name string) ([]message.Part, error) {
	input := &message.Input{Name: filepath.Clean(name), Path: r.resolved(name)}
	skipped := skips{}
	leaveOut := func(path string, why files.Reason) {
		skipped.add(path, why)
		input.Without = append(input.Without, path)
	}
	entries, err := r.textFilesIn(ctx, input, skipped.add, leaveOut)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		input.Size += entry.Size
	}
	if err := r.totalLimit().check("the text in "+name, input.Size); err != nil {
		return nil, err
	}

	var parts []message.Part
	input.Files = len(entries)
	input.IsLarge = input.Size > MostHeld
	if input.IsLarge {
		parts = []message.Part{message.Text("").Labelled(input.Name)}
	} else {
		parts = r.readEach(ctx, input, entries, leaveOut)
		input.Files = len(parts)
	}
	for i := range parts {
		parts[i].Input = input
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case len(parts) == 0 && len(skipped) == 0:
		return nil, problem.Usage("the folder "+name+" has no file in it", "check the path")
	case len(parts) == 0:
		return nil, problem.Usage(fmt.Sprintf("the folder %s has no text file to attach, only %v", name, skipped),
			"name the files that you mean, as with "+hint.Quote(filepath.Join(name, "*")))
	case len(skipped) > 0:
		r.Notify(fmt.Sprintf("left out of %s: %v", name, skipped))
	}
	return parts, nil
}

// textFilesIn tells skip of the files that any walk passes over, and leaveOut of the others.
func (r Reader) textFilesIn(
	ctx context.Context, folder *message.Input, skip, leaveOut func(string, files.Reason),
) ([]files.Entry, error) {
	if _, err := os.ReadDir(folder.Path); err != nil {
		return nil, unreadable(folder.Name, err)
	}
	var own, paths []string
	for _, file := range r.OwnFiles {
		if relative, err := filepath.Rel(folder.Path, r.resolved(file)); err == nil {
			own = append(own, filepath.ToSlash(relative))
		}
	}
	for path := range files.Walk(ctx, folder.Path, skip) {
		switch {
		case len(paths) == mostInFolder:
			cause := fmt.Sprintf("%s is over the limit of %s", folder.Name, amount.Of(mostInFolder, "file"))
			return nil, problem.Usage(cause, "attach a folder inside it")
		case slices.Contains(own, path):
			leaveOut(path, files.Sensitive)
		default:
			paths = append(paths, path)
		}
	}
	var entries []files.Entry
	for _, entry := range files.TextFiles(ctx, folder.Path, paths, skip) {
		if entry.Size > int64(r.Limits.FileBytes) {
			leaveOut(entry.Path, tooLarge)
		} else {
			entries = append(entries, entry)
		}
	}
	return entries, context.Cause(ctx)
}

func (r Reader) readEach(
	ctx context.Context, folder *message.Input, entries []files.Entry, leaveOut func(string, files.Reason),
) (parts []message.Part) {
	for _, entry := range entries {
		name := filepath.Join(folder.Name, entry.Path)
		data, readErr := os.ReadFile(filepath.Join(folder.Path, entry.Path))
		read, textErr := readText(name, data)
		switch {
		case ctx.Err() != nil:
			return nil
		case readErr != nil:
			leaveOut(entry.Path, files.Unreadable)
		case textErr != nil:
			leaveOut(entry.Path, files.Binary)
		case holdsPrivateKey(read.text):
			leaveOut(entry.Path, files.Sensitive)
		default:
			r.notifyOf(name, read)
			parts = append(parts, message.Text(read.text).Labelled(name))
		}
	}
	return parts
}
