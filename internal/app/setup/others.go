package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/worker"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
)

// otherProvider is one that -p could choose, or that the chosen one falls back to.
type otherProvider struct {
	name, fact string
	fault      error
}

// others reports the other providers. It contacts those that have a table or an address, or are a fallback,
// but not a service whose key merely happens to be in the environment.
func (d *Doctor) others(ctx context.Context, chosen provider.Spec) {
	cfg := d.Resolver.Config
	fallbacks, _ := provider.FallbackSpecs(cfg, chosen) // choosing it has reported any fault
	var found []*otherProvider
	var asking worker.Group
	for _, name := range provider.Names(cfg) {
		spec, err := provider.Describe(cfg, name)
		_, hasTable := cfg.Providers[spec.Name]
		isFallback := slices.ContainsFunc(fallbacks, func(other provider.Spec) bool { return other.Name == spec.Name })
		isSetUp := spec.Address.Text != "" || isFallback || (hasTable && spec.HasKey())
		isChosen := strings.EqualFold(name, chosen.Name) || (err == nil && spec.Name == chosen.Name)
		isKnown := isSetUp || spec.HasKey() || err != nil
		if isChosen || !isKnown {
			continue
		}
		source := cmp.Or(spec.KeySource(), spec.Address.Source(), "built in")
		other := &otherProvider{name: name, fact: fmt.Sprintf("%s (%s)", name, source), fault: err}
		found = append(found, other)
		if err != nil || !isSetUp {
			continue
		}
		client, err := d.Resolver.Connect(ctx, spec) // one at a time, since a key command may ask for a passphrase
		other.fault = err
		if err == nil {
			asking.Go(func() { other.fault = answers(ctx, client) })
		}
	}
	asking.Wait()
	for _, other := range found {
		if other.fault != nil && problem.Status(other.fault) != problem.StatusUsage {
			other.fault = problem.WithHint(other.fault, hint.Command("nacre", "doctor", "-p", other.name)+" says more")
		}
		d.finding("also", other.fact, other.fault)
	}
}

// answers returns an error unless the provider lists its models, or says that it has no list.
func answers(ctx context.Context, client *llm.Client) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Second, errors.New("no answer in 10s"))
	defer cancel()
	_, err := client.Models(ctx)
	if failure, refused := errors.AsType[*llm.Error](err); refused && failure.NoSuchModel() {
		return nil
	}
	return err
}
