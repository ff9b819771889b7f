package provider

import (
	"context"
	"fmt"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/config"
	"nacre/internal/llm"
)

// FallbackSpecs resolves the entries of spec's fallback list. Each is a provider, PROVIDER:MODEL or an alias of one.
func FallbackSpecs(cfg *config.Config, spec Spec) ([]Spec, error) {
	setting := "providers." + spec.Name + ".fallback"
	var specs []Spec
	for _, entry := range spec.Table.Fallback {
		flags := Flags{Provider: entry}
		if !isProvider(cfg, entry) {
			flags, _ = Flags{Model: entry}.Expand(cfg) // which fails only if it is given a provider
		}
		if flags.Provider == "" {
			list := hint.Text(`An entry is a provider's name, or "PROVIDER:MODEL"`)
			known := suggest.Vocabulary{Names: Names(cfg), List: list}
			return nil, problem.Usage(fmt.Sprintf("%s has %q, which is no provider", setting, entry), known.Hint(entry))
		}
		other, err := Describe(cfg, flags.Provider)
		if err != nil {
			return nil, err
		}
		if other.Model.Name == modelVariable { // which is for the provider that the user chose
			other.Model = config.Value{Text: other.Table.Model, Name: "providers." + other.Name + ".model"}
		}
		if flags.Model != "" {
			other.Model = config.Value{Text: flags.Model, Name: setting}
		}
		other.Table.Fallback = nil
		specs = append(specs, other)
	}
	return specs, nil
}

func (r Resolver) fallbacks(spec Spec) ([]llm.Fallback, error) {
	specs, err := FallbackSpecs(r.Config, spec)
	var fallbacks []llm.Fallback
	for _, other := range specs {
		connect := func(ctx context.Context) (*llm.Client, error) {
			client, err := r.Connect(ctx, other)
			if err != nil {
				return nil, err
			}
			selection := Selection{Spec: other, Client: client}
			return client, selection.ChooseModel(ctx)
		}
		fallbacks = append(fallbacks, llm.Fallback{Name: other.Name, Connect: connect})
	}
	return fallbacks, err
}
