package attach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/tools/files"
)

// Files reads all that each of typed stands for: a file, a folder, a glob, an address, or several as a shell
// would split them. It reads all of them or none, but for what it says that a folder or a glob has left out.
func (r Reader) Files(ctx context.Context, typed ...string) ([]File, error) {
	g := gathering{Reader: r, seen: map[string]bool{}}
	for _, text := range typed {
		found, err := r.expand(text)
		switch {
		case err != nil:
		case found.isGlob:
			err = g.addMatches(ctx, strings.TrimSpace(text), found.paths)
		default:
			err = g.addNamed(ctx, found.paths)
		}
		if err != nil {
			return nil, err
		}
	}
	return g.files, nil
}

// gathering is one call of Files.
type gathering struct {
	Reader
	files []File
	seen  map[string]bool
	// text is the size of all their text, and held is how much of them is in memory.
	text, held int64
}

func (g *gathering) addNamed(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if g.seen[path] {
			continue
		}
		parts, err := g.read(ctx, path)
		if err == nil && !isAddress(path) && !g.isFolder(path) {
			err = g.allow(ctx, path, parts[0].Text)
		}
		if err != nil {
			return err
		}
		if err := g.add(path, parts); err != nil {
			return err
		}
	}
	return nil
}

// addMatches passes over the matches that the user would not have named. A glob with only one match names it.
func (g *gathering) addMatches(ctx context.Context, glob string, matches []string) error {
	skipped := skips{}
	matches = g.withoutIgnored(matches, skipped)
	switch {
	case len(matches) == 1 && len(skipped) == 0:
		return g.addNamed(ctx, matches)
	case len(matches) > mostMatches:
		cause := fmt.Sprintf("%s matches %d files, over the limit of %d", glob, len(matches), mostMatches)
		return problem.Usage(cause, "narrow it down, or attach their folder")
	}
	usable := 0
	for _, path := range matches {
		why, err := g.addMatch(ctx, path)
		switch {
		case err != nil:
			return err
		case why != "":
			skipped.add(path, why)
		default:
			usable++
		}
	}
	if usable == 0 {
		return problem.Usage(fmt.Sprintf("%s matches nothing to attach, only %v", glob, skipped),
			"name a file by itself if you do mean to send it")
	}
	if len(skipped) > 0 {
		g.Notify(fmt.Sprintf("left out of %s: %v", glob, skipped))
	}
	return nil
}

// addMatch returns the reason if it leaves path out.
func (g *gathering) addMatch(ctx context.Context, path string) (files.Reason, error) {
	if g.seen[path] {
		return "", nil
	}
	if info, err := os.Stat(g.inDir(path)); err == nil && !info.Mode().IsRegular() {
		return files.Irregular, nil
	}
	parts, err := g.read(ctx, path)
	if _, isBinary := errors.AsType[binaryError](err); isBinary {
		return files.Binary, nil
	}
	if err != nil {
		return "", err
	}
	if g.suspicion(path, parts[0].Text) != "" {
		return files.Sensitive, nil
	}
	return "", g.add(path, parts)
}

func (g *gathering) add(path string, parts []message.Part) error {
	const mostInMemory = 256 << 20
	if input := parts[0].Input; input != nil {
		g.text += input.Size
	}
	if input := parts[0].Input; input != nil && input.Path != "" && g.held > MostHeld {
		input.IsLarge = true // there is too much to send whole, and this can be read again
		parts = []message.Part{{Kind: message.TextPart, Input: input}}
	}
	if parts[0].Attached == "" {
		parts = Labelled(path, parts)
	}
	for _, part := range parts {
		g.held += heldSize(part)
	}
	g.seen[path] = true
	g.files = append(g.files, File{path, parts})
	return cmp.Or(
		g.totalLimit().check("the text of those files together", g.text),
		limit{bytes: mostInMemory}.check("the size of those images and documents together", g.held))
}
