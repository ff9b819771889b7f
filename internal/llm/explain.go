package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"nacre/internal/base/hint"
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
		return problem.WithHint(err,
			"start Ollama with `ollama serve` (ollama.com has the program), or set OLLAMA_HOST to where it runs")
	}
	if !problem.Hint(err).IsZero() {
		return err
	}
	if errors.Is(err, wire.ErrCut) {
		return problem.WithHint(err, "try again")
	}
	if errors.Is(err, wire.ErrCallAsText) {
		return problem.WithHint(err, "give the server this model's chat template and tool parser "+
			"(--jinja for llama.cpp, --tool-call-parser for vLLM), or try another model")
	}
	if failure, ok := errors.AsType[*wire.Error](err); ok {
		return problem.WithHint(err, c.hintFor(failure))
	}
	return problem.WithHint(err, doctorHint())
}

func doctorHint() hint.Hint {
	return hint.Format("%s checks the provider and its settings", hint.Diagnose{})
}

func (c *Client) hintFor(failure *wire.Error) hint.Hint {
	orAnother := hint.Format("or use another provider with %s", hint.ChooseProvider{})
	switch {
	case failure.BadKey() && c.Endpoint.Key == "" && c.Protocol == Ollama:
		return hint.Text("run `ollama signin` for a cloud model, or `nacre setup` to give a key")
	case failure.BadKey() && c.Endpoint.Key == "":
		return hint.Text("no key was sent; run `nacre setup` to give one")
	case failure.BadKey():
		return hint.Format("check the key (%s), or run `nacre setup`", c.KeySource)
	case failure.TooLong():
		return wire.TooLongHint()
	case failure.Blocked():
		return hint.Format("reword the request, %s", orAnother)
	case failure.BotchedCall():
		return hint.Format("try again, or try another model with %s", hint.ChooseModel{})
	case failure.OutOfCredit():
		return hint.Format("check the account's credit, %s", orAnother)
	case failure.Status == http.StatusRequestEntityTooLarge:
		return hint.Text("send less: the request is larger than the service or your plan allows")
	case failure.RetryAfter > 0:
		wait := failure.RetryAfter.Round(time.Second)
		return hint.Format("the service asks for a wait of %v; try again then, %s", wait, orAnother)
	case failure.Transient():
		return hint.Format("try again shortly, %s", orAnother)
	case failure.Status == http.StatusNotFound:
		return hint.Text("check " + c.addressToCheck())
	}
	return doctorHint()
}

// nearestModels is the hint for a model that the service does not have.
func (c *Client) nearestModels(ctx context.Context) hint.Hint {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	models, err := c.Models(ctx)
	if err != nil {
		return hint.Text("check the model's name and " + c.addressToCheck())
	}
	return c.SuggestModels(models)
}

// MayLackVersion reports whether the address has no path, where most servers of its protocol want /v1.
func (c *Client) MayLackVersion() bool { return IsOpenAIs(c.Protocol) && c.Endpoint.Base.Path == "" }

func (c *Client) addressToCheck() string {
	address := "the address " + c.Endpoint.Base.Host + c.Endpoint.Base.Path
	if c.MayLackVersion() {
		address += ", which may need /v1 at its end"
	}
	return address
}

// SuggestModels advises on what to use in place of the client's model, given the live list.
func (c *Client) SuggestModels(live []Model) hint.Hint {
	var others []string
	for _, model := range live {
		if model.Chat && model.ID != c.Model {
			others = append(others, model.ID)
		}
	}
	advice := WhereModelsAre(others)
	if like := suggest.Like(c.Model, others); len(like) > 0 {
		advice = hint.Text("the nearest live models are " + strings.Join(like, ", "))
	}
	download := "download it with " + hint.Command("ollama", "pull", c.Model)
	switch {
	case len(others) == 0 && c.CanPull():
		return hint.Text(download)
	case len(others) == 0:
		return advice
	case c.CanPull():
		return advice.And(hint.Format("pick one with %s, or %s", hint.ChooseModel{}, download))
	}
	return advice.And(hint.Format("pick one with %s", hint.ChooseModel{}))
}

// WhereModelsAre gives a provider's models if they are few, and otherwise says where they are listed.
func WhereModelsAre(ids []string) hint.Hint {
	const few = 5
	if len(ids) == 0 || len(ids) > few {
		return hint.Format("%s lists what the provider has", hint.ListModels{})
	}
	return hint.Text("the provider has " + strings.Join(ids, ", "))
}
