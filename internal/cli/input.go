package cli

import (
	"context"
	"io"
	"strings"

	"nacre/internal/agent/attach"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/tools"
)

func (a *app) attachments() attach.Reader {
	paths := a.config.Paths
	return attach.Reader{
		Limits: a.config.Limits, Notify: a.streams.Notice, Home: a.config.Env.Home(),
		OwnFiles: []string{paths.ConfigFile, paths.EnvFile, paths.MaskKey()}, Terminal: a.streams.Terminal,
		ScratchFolder: paths.Cache,
		Download: func(ctx context.Context, address string) (io.ReadCloser, error) {
			return tools.Download(ctx, a.config, version(), address)
		},
	}
}

// piped returns what was piped in, if anything was, as it came. Large text is not in the parts, but in their Input.
func (a *app) piped(ctx context.Context, skip bool) ([]message.Part, error) {
	return a.readPiped(ctx, a.attachments(), skip)
}

// pipedWhole is piped for a caller that reads the text itself, and so refuses what is large.
func (a *app) pipedWhole(ctx context.Context, skip bool) ([]message.Part, error) {
	reader := a.attachments()
	reader.NeedsWhole = true
	return a.readPiped(ctx, reader, skip)
}

func (a *app) readPiped(ctx context.Context, reader attach.Reader, skip bool) ([]message.Part, error) {
	if skip || a.streams.InIsTerminal() {
		return nil, nil
	}
	return reader.Piped(ctx, a.streams.In)
}

func labelled(piped []message.Part) []message.Part { return attach.Labelled(attach.PipedName, piped) }

// pipedFiles returns labelled input as a file, or none if there was no input.
func pipedFiles(parts []message.Part) []attach.File {
	if len(parts) == 0 {
		return nil
	}
	return []attach.File{{Path: attach.PipedName, Parts: parts}}
}

// question gathers the words, files and piped input. With no words, the piped input is the question.
func (a *app) question(
	ctx context.Context, text string, attachments []message.Part, noStdin bool,
) (message.Message, error) {
	piped, err := a.piped(ctx, noStdin)
	text = strings.TrimSpace(text)
	if text != "" {
		piped = labelled(piped)
	}
	question := message.FromUser(text, append(attachments, piped...)...)
	question.Local = len(piped) > 0
	if err == nil && len(question.Parts) == 0 {
		err = problem.Usage("there is no question",
			"type it after the command, as in `nacre what is a symlink`, or pipe it in")
	}
	return question, err
}
