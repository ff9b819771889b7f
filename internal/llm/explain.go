package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/llm/wire"
)

// explain names the provider in err, from a request to the model, and adds what to do about it.
func (c *Client) explain(ctx context.Context, err error) error {
	if failure, ok := errors.AsType[*wire.Error](err); ok && failure.NoSuchModel() {
		err = problem.WithHint(err, c.nearestModels(ctx))
	}
	return c.advise(err)
}

// advise is explain for any request.
func (c *Client) advise(err error) error {
	err = fmt.Errorf("%s: %w", c.Endpoint.Provider, err)
	if _, down := errors.AsType[*wire.Unreachable](err); down && c.Protocol == Ollama && c.Local() {
		return problem.WithHint(err, "start Ollama with `ollama serve` (ollama.com has the program), or set OLLAMA_HOST to where it runs")
	}
	if problem.Hint(err) != "" {
		return err
	}
	if errors.Is(err, wire.ErrCut) {
		return problem.WithHint(err, "try again")
	}
	if failure, ok := errors.AsType[*wire.Error](err); ok {
		return problem.WithHint(err, c.hint(failure))
	}
	return problem.WithHint(err, doctorHint)
}

const doctorHint = "`nacre doctor` checks the provider and its settings"

func (c *Client) hint(failure *wire.Error) string {
	switch {
	case failure.BadKey() && c.Endpoint.Key == "" && c.Protocol == Ollama:
		return "run `ollama signin` for a cloud model, or `nacre setup` to give a key"
	case failure.BadKey() && c.Endpoint.Key == "":
		return "no key was sent; run `nacre setup` to give one"
	case failure.BadKey():
		return fmt.Sprintf("check the key (%s), or run `nacre setup`", c.KeySource)
	case failure.TooLong():
		return wire.TooLongHint
	case failure.OutOfCredit():
		return "check the account's credit, or use another provider with -p"
	case failure.Status == http.StatusRequestEntityTooLarge:
		return "send less: the request is larger than the service or your plan allows"
	case failure.RetryAfter > 0:
		return fmt.Sprintf("the service asks for a wait of %v; try again then, or use another provider with -p", failure.RetryAfter.Round(time.Second))
	case failure.Transient():
		return "try again shortly, or use another provider with -p"
	case failure.Status == http.StatusNotFound:
		return "check " + c.addressToCheck()
	}
	return doctorHint
}

// nearestModels is the hint for a model that the service does not have.
func (c *Client) nearestModels(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	models, err := c.Models(ctx)
	if err != nil {
		return "check the model's name and " + c.addressToCheck()
	}
	return c.SuggestModels(models)
}

// MayLackVersion reports whether the address has no path, where most servers of its protocol want /v1.
func (c *Client) MayLackVersion() bool { return c.Protocol == OpenAI && c.Endpoint.Base.Path == "" }

func (c *Client) addressToCheck() string {
	address := "the address " + c.Endpoint.Base.Host + c.Endpoint.Base.Path
	if c.MayLackVersion() {
		address += ", which may need /v1 at its end"
	}
	return address
}

// SuggestModels advises on what to use in place of the client's model, given the live list.
func (c *Client) SuggestModels(live []Model) string {
	var others []string
	for _, model := range live {
		if model.Chat && model.ID != c.Model {
			others = append(others, model.ID)
		}
	}
	var advice []string
	if nearest := suggest.Closest(c.Model, others, 3); len(nearest) > 0 {
		advice = append(advice, "the nearest live models are "+strings.Join(nearest, ", ")+"; pick one with -m")
	}
	if c.CanPull() {
		advice = append(advice, "download it with "+problem.CommandLine("ollama", "pull", c.Model))
	}
	if len(advice) == 0 {
		return "`nacre models` lists what the provider has"
	}
	return strings.Join(advice, ", or ")
}
