package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/network"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/secret"
	"nacre/internal/sh/host"
)

// ErrMalformedKey is the fault of a key that was copied with something else.
var ErrMalformedKey = errors.New("holds a space, a line break or a character that is not ASCII")

// Resolver turns settings into clients.
type Resolver struct {
	Config *config.Config
	Masker *secret.Masker // is told each key that is fetched
}

// Connect returns a client for spec, running its key command if it has one. The client's Model is
// the configured one, which may be empty.
func (r Resolver) Connect(ctx context.Context, spec Spec) (*llm.Client, error) {
	key, err := r.key(ctx, spec)
	if err != nil {
		return nil, err
	}
	account := spec.Account.Text
	if spec.Service.AccountVar != "" {
		if id, token, joined := strings.Cut(key, ":"); joined {
			account, key = id, token
		}
		if account == "" && spec.needsAccount() {
			return nil, problem.Usage(spec.Name+" needs an account id as well as a key",
				"set "+spec.Service.AccountVar+", or give the key as ACCOUNT_ID:API_TOKEN")
		}
	}
	r.Masker.Hold(key)
	base, chat, err := spec.addresses(account)
	if err != nil {
		return nil, err
	}

	dialect := spec.Service.Dialect
	if hosted, known := llm.ServiceAt(spec.Service.Protocol, base.Host); known {
		dialect = hosted.Dialect
		if spec.Service.Name == "ollama" && key == "" { // OLLAMA_HOST names the cloud
			spec.Key = r.Config.Env.Lookup(hosted.KeyVars...)
			key = spec.Key.Text
		}
	} else if spec.fullURL {
		dialect = llm.Service{}.Dialect
	}
	cfg := r.Config
	getenv := func(name string) string { return cfg.Env.Lookup(name, strings.ToLower(name)).Text }
	client := llm.New(llm.Options{
		Endpoint: llm.Endpoint{
			Provider:  spec.Name,
			Base:      base,
			ChatURL:   chat,
			Key:       key,
			Bearer:    spec.Key.Name != "" && spec.Key.Name == spec.Service.BearerVar,
			Window:    int(spec.Table.ContextWindow),
			KeepAlive: spec.Table.KeepAlive,
			Silence:   cfg.Limits.SilenceSeconds.Seconds(),
			Proxy:     network.ProxiesFrom(getenv),
		},
		Protocol:    spec.Service.Protocol,
		Dialect:     dialect,
		Sampling:    spec.Table.Over(cfg.Sampling),
		Retries:     int(cfg.Limits.RequestRetries),
		KeySource:   spec.KeySource(),
		CacheFolder: cfg.Paths.ModelLists(),
		ReadOnly:    cfg.NoSave,
	})
	client.Model = spec.Model.Text
	return client, nil
}

func (r Resolver) key(ctx context.Context, spec Spec) (string, error) {
	key := spec.Key.Text
	if key == "" && spec.KeyCommand != "" {
		var err error
		if key, err = r.runKeyCommand(ctx, spec); err != nil {
			return "", err
		}
	}
	if key == "" && spec.WantedKey != "" {
		setUp := hint.Command("nacre", "setup", "-p", spec.Name)
		return "", problem.Usage(spec.Name+" has no key", "set "+spec.WantedKey+", or run "+setUp)
	}
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		malformed := fmt.Errorf("the key (%s) %w", spec.KeySource(), ErrMalformedKey)
		return "", problem.With(malformed, "copy the key again, on its own", problem.StatusUsage)
	}
	return key, nil
}

// runKeyCommand returns the first line of the command's output, which is where password managers
// put the secret. It runs beside the config, so that the working directory has no say in it.
func (r Resolver) runKeyCommand(ctx context.Context, spec Spec) (string, error) {
	argv := host.InSystemShell(spec.KeyCommand)
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir = filepath.Dir(r.Config.Paths.ConfigFile)
	command.Env = r.Config.Env.Environ()
	output, err := command.Output()
	key := firstLine(output)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && len(exit.Stderr) > 0 {
		err = fmt.Errorf("%w: %s", err, firstLine(exit.Stderr))
	} else if err == nil && key == "" {
		err = errors.New("it printed nothing")
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", problem.Usage(fmt.Sprintf("providers.%s.key_command failed: %v", spec.Name, err),
			"run it yourself to see why; it must print the key on its first line")
	}
	return key, nil
}

func firstLine(output []byte) string {
	line, _, _ := bytes.Cut(bytes.TrimSpace(output), []byte("\n"))
	return string(bytes.TrimSpace(line))
}
