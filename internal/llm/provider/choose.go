package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/config"
	"nacre/internal/llm"
)

// The two ways in which nacre can be not set up yet.
var (
	ErrNoProvider = errors.New("no model provider is set up")
	ErrNoModels   = errors.New("no chat model is installed")
)

// Flags is what the command line says about the provider. Empty fields defer to the settings.
type Flags struct {
	Provider  string
	Model     string
	OllamaURL string
}

// Continuing keeps a conversation with its provider unless f names another, so that a private one
// is never taken somewhere else by default. Its model stays with its provider.
func (f Flags) Continuing(provider, model string) Flags {
	if f.Provider == "" || sameProvider(f.Provider, provider) {
		f.Provider = provider
		f.Model = cmp.Or(f.Model, model)
	}
	return f
}

// Selection is a provider that is ready to use.
type Selection struct {
	Spec
	Client *llm.Client
	// Reason says what chose the provider.
	Reason string

	detected bool        // nacre, rather than the user, chose the provider
	listed   []llm.Model // its models, if finding it fetched them
	told     store.Memo[announced]
}

// Select finds the provider. Its model may still be unknown: see ChooseModel.
func (r Resolver) Select(ctx context.Context, flags Flags) (Selection, error) {
	flags, modelSource := r.expand(flags)
	named, err := r.named(flags)
	if err != nil {
		return Selection{}, err
	}
	selection := Selection{Reason: named.Source()}
	if named.Text == "" {
		selection, err = r.detect(ctx)
		selection.detected = true
	} else {
		selection.Spec, err = Describe(r.Config, named.Text)
	}
	if err != nil {
		return Selection{}, err
	}
	if flags.OllamaURL != "" {
		selection.Address = config.Value{Text: flags.OllamaURL, Name: "--ollama-url"}
		selection.Key, selection.KeyCommand = config.Value{}, "" // they belong to the configured address
		selection.Headers = nil
	}
	if flags.Model != "" {
		selection.Model = modelSource
		selection.Model.Text = flags.Model
	}
	selection.told = store.Memo[announced]{Path: r.Config.Paths.Choice(), Version: 1, ReadOnly: r.Config.NoSave}
	selection.Client, err = r.Connect(ctx, selection.Spec)
	return selection, err
}

// expand spells out the model that flags or the environment name, and says which of them did. An alias for
// another provider's model is left as it is, since it may be the id that a conversation was held with.
func (r Resolver) expand(flags Flags) (Flags, config.Value) {
	source := config.Value{Name: "the command line"}
	if flags.Model == "" {
		source = r.Config.Env.Lookup(modelVariable)
		flags.Model = source.Text
	}
	flags, _ = flags.Expand(r.Config)
	return flags, source
}

// InEnvironment returns the variable that names a provider, which may be unset.
func InEnvironment(cfg *config.Config) config.Value {
	return cfg.Env.Lookup("NACRE_PROVIDER", "API_TYPE")
}

// named returns the provider that the user asked for, if they did.
func (r Resolver) named(flags Flags) (config.Value, error) {
	named := InEnvironment(r.Config)
	switch {
	case flags.Provider != "":
		return config.Value{Text: flags.Provider, Name: "the command line"}, nil
	case named.Text == "":
		configured := strings.TrimSpace(r.Config.Provider)
		return config.Value{Text: configured, Name: "provider", Origin: r.Config.Paths.ConfigFile}, nil
	case named.Name == "API_TYPE":
		services := llm.Services()
		at := slices.IndexFunc(services, func(s llm.Service) bool { return strings.EqualFold(s.APIType, named.Text) })
		if at < 0 {
			return named, problem.Usage(fmt.Sprintf("%s is %q", named.Source(), named.Text),
				"set it to openai_http, anthropic_http or gemini, or unset it")
		}
		named.Text = services[at].Name
	}
	return named, nil
}

// detect prefers the user's own endpoint, then a hosted service with a key, then one given only an
// address, then a running Ollama, then Ollama's cloud, and then a service of last resort.
func (r Resolver) detect(ctx context.Context) (Selection, error) {
	var keyed, addressed, ollamas, lastResorts []Spec
	for _, name := range Names(r.Config) {
		spec, err := Describe(r.Config, name)
		switch {
		case err != nil && len(keyed) == 0:
			return Selection{}, err
		case err != nil:
		case spec.Service.Name == "" || (spec.Service.LastResort && spec.Table.BaseURL != ""):
			return Selection{Spec: spec, Reason: "it is in " + r.Config.Paths.ConfigFile}, nil
		case spec.Service.Protocol == llm.Ollama:
			ollamas = append(ollamas, spec)
		case spec.Service.LastResort:
			lastResorts = append(lastResorts, spec)
		case spec.HasKey():
			keyed = append(keyed, spec)
		case spec.Address.Text != "":
			addressed = append(addressed, spec)
		}
	}
	if len(keyed) > 0 {
		return Selection{Spec: keyed[0], Reason: "found " + keyed[0].KeySource()}, nil
	}
	if len(addressed) > 0 {
		return Selection{Spec: addressed[0], Reason: "found " + addressed[0].Address.Source()}, nil
	}
	for _, spec := range slices.Concat(ollamas, lastResorts) {
		if spec.HasKey() {
			return Selection{Spec: spec, Reason: "found " + spec.KeySource()}, nil
		}
		if spec.Service.LastResort {
			continue
		}
		if models, err := r.listPromptly(ctx, spec); err == nil {
			return Selection{Spec: spec, Reason: "it is running", listed: models}, nil
		}
	}
	return Selection{}, cmp.Or(context.Cause(ctx), r.noProvider())
}

// Running reports whether a keyless server answers promptly at spec's address.
func (r Resolver) Running(ctx context.Context, spec Spec) bool {
	_, err := r.listPromptly(ctx, spec)
	return err == nil
}

func (r Resolver) listPromptly(ctx context.Context, spec Spec) ([]llm.Model, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	client, err := r.Connect(ctx, spec)
	if err != nil {
		return nil, err
	}
	return client.Models(ctx)
}

func (r Resolver) noProvider() error {
	var variables []string
	for _, service := range llm.Services() {
		if len(service.KeyVars) > 0 {
			variables = append(variables, service.KeyVars[0])
		}
	}
	err := ErrNoProvider
	if host := r.Config.Env.Lookup("OLLAMA_HOST"); host.Text != "" {
		err = fmt.Errorf("%w, and no Ollama answers at %s", err, host.Source())
	}
	advice := "run `nacre setup` on a terminal, or start Ollama, or set one of " + strings.Join(variables, ", ")
	return problem.With(err, advice, problem.StatusUsage)
}
