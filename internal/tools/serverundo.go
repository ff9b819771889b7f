package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/secret"
)

// workFolders returns where a local server is expected to write.
func (s *server) workFolders() []string {
	folders := s.roots()
	if project := s.Gate.Project(); project != "" && !slices.Contains(folders, project) {
		folders = append(folders, project)
	}
	return folders
}

// outlook ends the sentence in which the user is asked about a tool.
func (s *server) outlook(tool listedTool) string {
	switch {
	case tool.ReadOnly:
		return ", which says that it only reads"
	case !s.isLocal():
		return " at " + s.address().Host + ", and cannot be undone"
	case !s.Gate.CanUndoIn(s.workFolders()):
		return ", and undo may not cover it"
	}
	return "; undo covers the files that it changes in " + strings.Join(s.workFolders(), " and ")
}

// callProtected takes a checkpoint round a call that may write. It asks the user if that falls short.
func (s *server) callProtected(ctx context.Context, use *Use, call serverCall) (text string, err error) {
	if _, err := s.connect(ctx); err != nil { // first, since what a server does as it starts is not the call's doing
		return "", err
	}
	folders := s.workFolders()
	files := s.filesNamed(call.arguments, folders)
	name := call.publicName
	for _, file := range files {
		name += " " + hint.Quote(s.Gate.Places().Relative(file))
	}
	if call.arguments, err = s.withSecretsOf(ctx, use, files, call.arguments); err != nil {
		return "", fmt.Errorf("not run: %w", err)
	}
	var protection *gate.Protection
	use.Progress("taking a checkpoint")
	use.Untimed(func() {
		protection, err = s.Gate.ProtectCall(ctx, gate.Call{Name: name, Folders: folders, Files: files})
	})
	if err != nil {
		return "", err
	}
	if err := approveShortfall(ctx, use, protection); err != nil {
		protection.Abandon()
		return "", fmt.Errorf("not run: %w", err)
	}

	use.Progress("running")
	text, err = s.call(ctx, call)
	if ctx.Err() != nil && s.table.URL == "" {
		s.close() // or it might go on writing after the files have been compared
	}
	use.Untimed(func() { s.reportChanges(ctx, use, protection, err) })
	return text, err
}

func approveShortfall(ctx context.Context, use *Use, protection *gate.Protection) error {
	switch protection.Shortfall {
	case gate.NoShortfall:
		return nil
	case gate.NoCheckpoint:
		return use.Approve(ctx, fmt.Sprintf("it cannot be undone, as its checkpoint failed: %v", protection.Failure))
	default:
		return use.Approve(ctx, "undo cannot cover a file that it names; the limits are under [undo] in the config")
	}
}

func (s *server) reportChanges(ctx context.Context, use *Use, protection *gate.Protection, failure error) {
	status := 0
	if failure != nil {
		status = 1
	}
	changes := protection.Finish(ctx, status)
	if changes.Failure != nil {
		use.Tell(fmt.Sprintf("what it changed could not be recorded: %v", changes.Failure))
	}
	use.Tell(s.Gate.Promise(changes, s.Word(hint.Format("%s", hint.Undo{ID: changes.Record.ID})))...)
}

// filesNamed returns the files in folders that arguments name: those that exist, and new ones that are named in full.
// A checkpoint saves them first, even in a project that is too large to save whole.
func (s *server) filesNamed(arguments jsontext.Value, folders []string) (files []string) {
	const longestPath = 1024
	for _, value := range scalars(arguments) {
		if len(folders) == 0 || len(value) > longestPath || strings.ContainsAny(value, "\n\x00") {
			continue
		}
		path := s.inHome(value)
		isAbsolute := filepath.IsAbs(path)
		if !isAbsolute {
			path = filepath.Join(folders[0], path)
		}
		path = filepath.Clean(path)
		info, err := os.Lstat(path)
		isFile := (err == nil && info.Mode().IsRegular()) || (os.IsNotExist(err) && isAbsolute)
		if isFile && change.Within(path, folders...) && !slices.Contains(files, path) {
			files = append(files, path)
		}
	}
	return files
}

// withSecretsOf puts back into arguments the secrets that one of files holds already, so that a model which rewrites
// a file does not replace them with their placeholders. A program that can write the file can read it too. The user
// is asked about any other placeholder that could end up in a file.
func (s *server) withSecretsOf(
	ctx context.Context, use *Use, files []string, arguments jsontext.Value,
) (jsontext.Value, error) {
	placeholders := secret.Placeholders(string(arguments))
	if len(placeholders) == 0 || len(files) == 0 {
		return arguments, nil
	}
	content := contentOf(files)
	s.Masker.Mask(content) // after a resume, this is how the secrets come to be known again
	var replacements, staying []string
	for _, placeholder := range placeholders {
		value, held := s.Masker.Reveal(placeholder)
		isProgram := s.table.URL == "" // an address on this machine may be a tunnel's
		if held && isProgram && strings.Contains(content, value) {
			quoted, _ := jsontext.AppendQuote(nil, value) // bytes that are not text could not go in any case
			replacements = append(replacements, placeholder, string(quoted[1:len(quoted)-1]))
		} else if !strings.Contains(content, placeholder) {
			staying = append(staying, placeholder)
		}
	}
	if len(staying) > 0 {
		concern := "it may write " + amount.List(staying, 3) + " in a file, and not the secret that this stands for"
		if err := use.Approve(ctx, concern); err != nil {
			return nil, err
		}
	}
	return jsontext.Value(strings.NewReplacer(replacements...).Replace(string(arguments))), nil
}

// contentOf leaves out the files that are too large to have been rewritten by a model.
func contentOf(files []string) string {
	const largest = 16 << 20
	var contents []string
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Size() <= largest {
			content, _ := os.ReadFile(file) // what cannot be read holds nothing
			contents = append(contents, string(content))
		}
	}
	return strings.Join(contents, "\n")
}
