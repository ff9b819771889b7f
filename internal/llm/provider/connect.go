package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/hint"
	"nacre/internal/base/lazy"
	"nacre/internal/base/network"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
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
	slot, key, err := spec.slot(key)
	if err != nil {
		return nil, err
	}
	r.Masker.Hold(key)
	base, chat, err := spec.addresses(slot)
	if err != nil {
		return nil, err
	}
	hosted, _ := llm.ServiceAt(spec.Service.Protocol, base.Host)
	if spec.Service.Name == "ollama" && key == "" && hosted.Name != "" { // OLLAMA_HOST names the cloud
		spec.Key = r.Config.Env.Lookup(hosted.KeyVars...)
		key = spec.Key.Text
	}
	header, err := spec.Headers.Fill(r.Config.Env)
	if err != nil {
		return nil, problem.Usage(fmt.Sprintf("providers.%s.headers: %v", spec.Name, err), "correct it, or remove it")
	}
	dialect, err := spec.dialect(hosted)
	if err != nil {
		return nil, err
	}
	fallbacks, err := r.fallbacks(spec)
	if err != nil {
		return nil, err
	}
	protocol, api := spec.Protocol()
	isBearerVar := spec.Key.Name != "" && spec.Key.Name == spec.Service.BearerVar
	cfg := r.Config
	getenv := func(name string) string { return cfg.Env.Lookup(name, strings.ToLower(name)).Text }
	client := llm.New(llm.Options{
		Endpoint: llm.Endpoint{
			Provider:  spec.Name,
			Base:      base,
			ChatURL:   chat,
			Key:       key,
			Bearer:    isBearerVar || spec.Service.BearerOnly || hosted.BearerOnly,
			Header:    header,
			ExtraBody: jsontext.Value(spec.Table.ExtraBody),
			Window:    int(spec.Table.ContextWindow),
			KeepAlive: spec.Table.KeepAlive,
			Silence:   cfg.Limits.SilenceSeconds.Seconds(),
			Proxy:     network.ProxiesFrom(getenv),
			Roots:     network.RootsFrom(cfg.Env.Get),
		},
		Protocol:    protocol,
		API:         api,
		Fallbacks:   fallbacks,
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

var slotSyntax = lazy.Regexp(`^[\w-]+$`)

// slot returns the account or region for the address, and the key without it.
func (s Spec) slot(key string) (slot, bareKey string, err error) {
	slot = s.Slot.Text
	if id, token, joined := strings.Cut(key, ":"); joined && s.Service.SlotInKey {
		slot, key = id, token
	}
	if !s.hasSlot() || slotSyntax().MatchString(slot) {
		return slot, key, nil
	}
	advice := "set " + s.Service.SlotVars[0]
	if s.Service.BaseURLVar != "" {
		advice = "set " + s.Service.BaseURLVar + " to its whole address"
	}
	advice += ", or run " + hint.Command("nacre", "setup", "-p", s.Name)
	if slot != "" {
		cause := fmt.Sprintf("the %s for %s may have only letters, digits and hyphens", s.Service.SlotName, s.Name)
		return "", "", problem.Usage(cause, advice)
	}
	return "", "", problem.Usage(fmt.Sprintf("%s needs its %s as well as a key", s.Name, s.Service.SlotName), advice)
}

// dialect returns the one that the table names, or else that of the service at the address, which is hosted.
func (s Spec) dialect(hosted llm.Service) (llm.Dialect, error) {
	const plain = "plain"
	named, _ := llm.FindService(s.Table.Dialect)
	switch {
	case s.Table.Dialect != "" && !llm.IsOpenAIs(s.Service.Protocol):
		cause := fmt.Sprintf("providers.%s.dialect has no meaning in the %s protocol", s.Name, s.Service.Protocol)
		return llm.Dialect{}, problem.Usage(cause, "remove it")
	case llm.IsOpenAIs(named.Protocol), strings.EqualFold(s.Table.Dialect, plain):
		return named.Dialect, nil
	case s.Table.Dialect != "":
		names := []string{plain}
		for _, service := range llm.Services() {
			if llm.IsOpenAIs(service.Protocol) {
				names = append(names, service.Name)
			}
		}
		known := suggest.Vocabulary{Names: names, List: hint.Text("The dialects are " + strings.Join(names, ", "))}
		cause := fmt.Sprintf("providers.%s.dialect is %q", s.Name, s.Table.Dialect)
		return llm.Dialect{}, problem.Usage(cause, known.Hint(s.Table.Dialect))
	case hosted.Name != "" || s.fullURL:
		return hosted.Dialect, nil
	}
	return s.Service.Dialect, nil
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
