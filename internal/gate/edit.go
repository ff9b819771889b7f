package gate

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"nacre/internal/base/plaintext"
	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/risk"
	"nacre/internal/secret"
	"nacre/internal/sh/script"
)

// assessEdit gives an edit the level of a command that writes the same file, and raises that for
// whatever the user could not tell from its diff.
func (g *Gate) assessEdit(edit Edit) Assessment {
	path := g.absolute(edit.Path)
	assessed := Assessment{Action: edit, Places: g.places, gate: g, Risk: g.judgeRedirection(">>", path)}

	write, err := readForEdit(path)
	if err == nil && edit.Before != nil && (write.old == nil || write.before != *edit.Before) {
		err = ErrFileChanged
	}
	if err != nil {
		assessed.Blocked = err.Error()
		assessed.isOvertaken = errors.Is(err, ErrFileChanged)
		return assessed
	}
	assessed.write = write
	assessed.Risk.Targets = []change.Target{{Path: cmp.Or(write.newFolder, write.path), Tree: write.newFolder != ""}}
	if write.old != nil && hasOtherNames(write.old) {
		assessed.Risk.Raise(risk.Unknown, "the file has other names, which will keep its old content")
	}
	before, encode := plaintext.ForEditing(write.before)
	after := g.putSecretsInFile(&assessed, before, edit.Content)
	write.after, err = encode(after)
	if err != nil {
		assessed.Blocked = err.Error()
	}
	g.addDiff(&assessed, before, after)
	return assessed
}

// absolute returns path as seen from the workspace. It is not cleaned, which would read "link/.." wrongly.
func (g *Gate) absolute(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~"); inHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		return g.places.Home + rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return g.places.Dir + string(filepath.Separator) + path
}

// judgeRedirection judges a command that does nothing but open path with operator.
func (g *Gate) judgeRedirection(operator, path string) risk.Assessment {
	judge := *g.judge
	judge.Shell = "sh"
	judge.Customisations = script.Customisations{}
	return judge.Assess(": " + operator + " " + script.Quote("sh", filepath.ToSlash(path)))
}

// putSecretsInFile returns content as it will be written. A secret may go back into a file that holds it
// already; anywhere else is risky.
func (g *Gate) putSecretsInFile(assessed *Assessment, before, content string) string {
	if cut := g.options.Masker.Damaged(content); cut != "" && !strings.Contains(before, cut) {
		assessed.Blocked = "it has a placeholder that was cut short, " + cut
	}
	var replacements []string
	for _, placeholder := range secret.Placeholders(content) {
		if strings.Contains(before, placeholder) { // it is the file's own text
			continue
		}
		value, held := g.options.Masker.Reveal(placeholder)
		if !held {
			assessed.Blocked = secretNotHeld(placeholder)
			continue
		}
		if !strings.Contains(before, value) {
			assessed.Risk.Raise(risk.Risky, secretGoesIn(placeholder))
		}
		assessed.HasSecrets = true
		replacements = append(replacements, placeholder, value)
	}
	return strings.NewReplacer(replacements...).Replace(content)
}

func (g *Gate) addDiff(assessed *Assessment, before, after string) {
	masker := g.options.Masker
	name := g.places.Relative(assessed.write.path)
	var old *string
	if assessed.write.old != nil {
		old = new(masker.Mask(before))
	}
	diff, instead := change.DiffTexts(name, old, masker.Mask(after))
	assessed.Diff = diff
	if instead == "" && strings.ContainsRune(before, 0) {
		instead = "binary"
	}
	if instead != "" || len(diff) >= change.MaxDiff/2 {
		assessed.Risk.Raise(risk.Unknown, "the change cannot be read here: it is "+cmp.Or(instead, "very long"))
	}
	for line := range strings.Lines(diff) {
		added, isAdded := strings.CutPrefix(strings.TrimSuffix(line, "\r\n"), "+")
		if isAdded && safetext.Hides(strings.TrimPrefix(added, byteOrderMark)) {
			assessed.Risk.Raise(risk.Risky, "adds hidden characters")
			break
		}
	}
}

const byteOrderMark = "\uFEFF"
