package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
)

// Expand returns f with an alias, or a model written as PROVIDER:MODEL, spelt out. Once a provider is named,
// a colon can name no other, so -p makes any id usable as it stands. With an error, f is returned unchanged.
func (f Flags) Expand(cfg *config.Config) (Flags, error) {
	target, isAlias := findAlias(cfg, f.Model)
	name, model := splitModel(cfg, cmp.Or(target, f.Model))
	isOtherProvider := name != "" && f.Provider != "" && !sameProvider(name, f.Provider)
	switch {
	case isOtherProvider && isAlias:
		cause := fmt.Sprintf("the alias %s is a model of %s, but the provider is %s", f.Model, name, f.Provider)
		return f, problem.Usage(cause, "leave out the provider")
	case isOtherProvider:
		return f, nil
	}
	f.Provider = cmp.Or(f.Provider, name)
	f.Model = model
	return f, nil
}

// OrElse is Expand, with a role's provider and model, either of which may be empty, for what f leaves open.
func (f Flags) OrElse(provider, model string, cfg *config.Config) (Flags, error) {
	asked, err := f.Expand(cfg)
	otherwise, otherErr := Flags{Provider: provider, Model: model}.Expand(cfg)
	return asked.Continuing(otherwise.Provider, otherwise.Model), cmp.Or(err, otherErr)
}

func findAlias(cfg *config.Config, name string) (target string, found bool) {
	for alias, target := range cfg.Aliases {
		if strings.EqualFold(alias, name) && name != "" {
			return strings.TrimSpace(target), true
		}
	}
	return "", false
}

// ollamaTag matches what follows the colon in an Ollama's ids. It keeps mistral:7b, which runs on the user's own
// machine, from being sent to the service of that name.
var ollamaTag = lazy.Regexp(
	`(?i)^(latest|cloud|instruct|text|v\d[\d.]*|\d+(x\d+|\.\d+)?[bm]|i?q\d\w*|b?fp?\d+)(-.*)?$`)

// splitModel divides PROVIDER:MODEL, whose model may be empty. For any other id, name is "".
func splitModel(cfg *config.Config, id string) (name, model string) {
	name, model, hasColon := strings.Cut(id, ":")
	if !hasColon || !isProvider(cfg, name) || ollamaTag().MatchString(model) {
		return "", id
	}
	return name, model
}

func isProvider(cfg *config.Config, name string) bool {
	return slices.ContainsFunc(Names(cfg), func(known string) bool { return sameProvider(known, name) })
}

func sameProvider(a, b string) bool {
	first, builtIn := llm.FindService(a)
	second, _ := llm.FindService(b)
	return strings.EqualFold(a, b) || (builtIn && first.Name == second.Name)
}
