package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/hint"
	"nacre/internal/config"
	"nacre/internal/gate"
	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/sh/proc"
)

// Launcher starts the user's own programs and MCP servers.
type Launcher struct {
	Config  *config.Config
	Masker  *secret.Masker
	Version string
	// Keys are the providers' keys, which a program gets only if its table names them.
	Keys []string
	// Gate stands where nacre was started, and takes the checkpoints for servers' calls.
	Gate *gate.Gate
	// Word gives advice in the words of the front end.
	Word func(hint.Hint) string

	servers map[string]*server
}

const (
	noParameters = `{"type":"object","properties":{}}`
	saidNothing  = "It succeeded, and printed nothing."
)

// Programs returns the [tools.NAME] tables as tools.
func (l *Launcher) Programs() (tools []Tool) {
	for _, name := range slices.Sorted(maps.Keys(l.Config.Tools)) {
		table := l.Config.Tools[name]
		parameters := jsontext.Value(cmp.Or(table.Parameters, noParameters))
		reason := func() string { return "it runs " + strings.Join(table.Program, " ") }
		tools = append(tools, Tool{
			spec:    message.ToolSpec{Name: name, Description: table.Description, Parameters: parameters},
			concern: l.untilTrusted(table.Trusted, "", name, reason),
			run: func(ctx context.Context, use *Use, arguments []byte) (Output, error) {
				use.result.Local = true
				return plain(l.runProgram(ctx, table, arguments))
			},
		})
	}
	return tools
}

func (l *Launcher) configFolder() string {
	folder, _ := filepath.Abs(filepath.Dir(l.Config.Paths.ConfigFile)) // without a working folder, nothing can start
	return folder
}

func (l *Launcher) inHome(word string) string {
	if word == "~" || strings.HasPrefix(word, "~/") {
		return filepath.Join(l.Config.Env.Home(), word[1:])
	}
	return word
}

// command runs in the config folder, so that a cloned repository cannot supply a script or a package
// that the words name.
func (l *Launcher) command(words []string, variables map[string]string) *exec.Cmd {
	folder := l.configFolder()
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = l.inHome(word)
	}
	if !filepath.IsAbs(words[0]) && filepath.Base(words[0]) != words[0] {
		words[0] = filepath.Join(folder, words[0])
	}
	command := exec.Command(words[0], words[1:]...)
	here, _ := os.Getwd() // if it has gone, the variable is empty
	command.Dir = folder
	inherited := slices.DeleteFunc(command.Environ(), l.holdsSecret)
	command.Env = slices.Concat(inherited, []string{"NACRE_CWD=" + here}, l.granted(variables))
	return command
}

func (l *Launcher) runProgram(ctx context.Context, table config.Tool, arguments []byte) (string, error) {
	var output proc.Capture
	command := l.command(table.Program, table.Env)
	if command.Err != nil {
		return "", command.Err
	}
	runner := proc.Runner{
		Dir: command.Dir, Environ: command.Env,
		Stdin: bytes.NewReader(append(arguments, '\n')), Stdout: &output, Stderr: io.Discard,
	}
	result, err := runner.Run(ctx, command.Args)
	switch {
	case err != nil:
		return "", err
	case result.Status != 0:
		return "", fmt.Errorf("exit status %d: %s", result.Status, l.excerpt(result.Output))
	}
	return cmp.Or(l.excerpt(&output), saidNothing), nil
}

func (l *Launcher) excerpt(output *proc.Capture) string {
	return output.Excerpt(int(l.Config.Limits.OutputChars), l.Masker.Outgoing)
}
