package gate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"nacre/internal/base/plaintext"
	"nacre/internal/secret"
)

// This file makes an Edit of what a task's model asks for. The model knows a file only as masked text with plain
// line ends, so that is what its words are matched against: a guess at part of a secret matches nothing.

// NoteRead remembers a file's content, so that an edit is refused once it has changed. With nil it reads the file.
// It is not safe for concurrent use.
func (g *Gate) NoteRead(path string, content []byte) {
	path = followed(g.absolute(path))
	if content == nil {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() > largestEdited {
			return
		}
		content, _ = os.ReadFile(path) // then it cannot be edited either
	}
	g.task.seen[path] = sha256.Sum256(content)
}

// NoteReadBefore is NoteRead for a file that an earlier run of the task read, which had ended by then.
func (g *Gate) NoteReadBefore(path string, then time.Time) {
	if info, err := os.Stat(g.absolute(path)); err == nil && info.ModTime().After(then) {
		g.NoteRead(path, []byte{})
	} else {
		g.NoteRead(path, nil)
	}
}

// Replacement returns the edit that puts replacement in place of old, which must occur exactly once in the file.
// The error is for the model.
func (g *Gate) Replacement(path, old, replacement string) (Edit, error) {
	file, err := g.openUnchanged(path)
	switch {
	case err != nil:
		return Edit{}, err
	case file.old == nil:
		return Edit{}, errors.New("there is no such file; write_file makes one")
	case old == "":
		return Edit{}, errors.New("old is empty; give the text to replace, or use write_file")
	case old == replacement:
		return Edit{}, errors.New("old and new are the same")
	}
	masker := g.options.Masker
	text, _ := plaintext.ForEditing(file.before)
	masked := masker.Mask(text)
	if g.unmasked(masked, text) != text {
		return Edit{}, errors.New("its secrets could not be put back exactly as they are; use a command")
	}
	content, err := replaceOnce(masked, masker.MaskKnown(old), replacement)
	if err != nil {
		return Edit{}, err
	}
	return g.vetEdit(Edit{Path: path, Content: content, Before: &file.before})
}

// Overwrite returns the edit that gives a file new content, with the line ends that most of its lines have.
// The error is for the model.
func (g *Gate) Overwrite(path, content string) (Edit, error) {
	file, err := g.openUnchanged(path)
	if err != nil {
		return Edit{}, err
	}
	edit := Edit{Path: path, Content: content}
	if file.old != nil {
		edit.Before = &file.before
		if text, _ := plaintext.ForEditing(file.before); 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
			edit.Content = strings.ReplaceAll(withPlainEnds(content), "\n", "\r\n")
		}
	}
	return g.vetEdit(edit)
}

func (g *Gate) openUnchanged(path string) (*fileWrite, error) {
	file, err := readForEdit(g.absolute(path))
	if err != nil {
		return nil, err
	}
	digest, wasRead := g.task.seen[file.path]
	if wasRead && file.old != nil && digest != sha256.Sum256([]byte(file.before)) {
		return nil, fmt.Errorf("%w; read it again with read_file", ErrFileChanged)
	}
	return file, nil
}

func (g *Gate) vetEdit(edit Edit) (Edit, error) {
	if blocked := g.assessEdit(edit).Blocked; blocked != "" {
		return edit, errors.New(blocked)
	}
	return edit, nil
}

// unmasked returns masked with the secrets of original put back.
func (g *Gate) unmasked(masked, original string) string {
	var replacements []string
	for _, placeholder := range secret.Placeholders(masked) {
		if value, held := g.options.Masker.Reveal(placeholder); held && !strings.Contains(original, placeholder) {
			replacements = append(replacements, placeholder, value)
		}
	}
	return strings.NewReplacer(replacements...).Replace(masked)
}

func withPlainEnds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// replaceOnce matches line ends of either kind. A new line gets the end of the line where the replacement begins.
func replaceOnce(text, old, replacement string) (string, error) {
	plain := withPlainEnds(text)
	old = withPlainEnds(old)
	at := strings.Index(plain, old)
	switch {
	case at < 0:
		return "", errors.New("old does not occur in the file; read it, and copy the text exactly, with its spaces")
	case at != strings.LastIndex(plain, old):
		return "", fmt.Errorf("old occurs %d times, and must occur exactly once; include the lines around it",
			max(strings.Count(plain, old), 2))
	}
	start := skipPlain(text, 0, at)
	end := skipPlain(text, start, len(old))
	lineEnd := strings.LastIndexByte(text[:start], '\n') // for a last line that has none
	if next := strings.IndexByte(text[start:], '\n'); next >= 0 {
		lineEnd = start + next
	}
	usual := "\n"
	if lineEnd > 0 && text[lineEnd-1] == '\r' {
		usual = "\r\n"
	}
	return text[:start] + withEndsOf(text[start:end], withPlainEnds(replacement), usual) + text[end:], nil
}

// withEndsOf gives each line of replacement that is also in old the end that it has there, and the rest the usual.
func withEndsOf(old, replacement, usual string) string {
	asBefore := map[string][]string{}
	for line := range strings.Lines(old) {
		asBefore[withPlainEnds(line)] = append(asBefore[withPlainEnds(line)], line)
	}
	var text strings.Builder
	for line := range strings.Lines(replacement) {
		if same := asBefore[line]; len(same) > 0 {
			text.WriteString(same[0])
			asBefore[line] = same[1:]
		} else {
			text.WriteString(strings.Replace(line, "\n", usual, 1))
		}
	}
	return text.String()
}

// skipPlain returns the offset in text that is length bytes after from, where a CRLF counts as one.
func skipPlain(text string, from, length int) int {
	for range length {
		if strings.HasPrefix(text[from:], "\r\n") {
			from++
		}
		from++
	}
	return from
}
