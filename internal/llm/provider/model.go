package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/llm"
)

// StarterModel is the model that a new Ollama is offered, and is preferred among installed ones.
const StarterModel = "llama3.2"

// ChooseModel gives the selection's client a model, if nothing named one.
func (s *Selection) ChooseModel(ctx context.Context) error {
	models := s.listed
	switch {
	case s.Client.Model != "" || models != nil || s.Service.Deploys:
	case s.Service.Model == "":
		var err error
		if models, err = s.Client.Models(ctx); err != nil {
			return err
		}
	case s.isStandIn():
		models = s.listIfPrompt(ctx)
	case s.Service.Newest != nil:
		models = s.Client.CachedModels()
		if models == nil {
			models = s.listIfPrompt(ctx)
		}
	}
	return s.ChooseFrom(models)
}

// listIfPrompt is for a service whose built-in default will do without a list.
func (s *Selection) listIfPrompt(ctx context.Context) []llm.Model {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	models, _ := s.Client.Models(ctx)
	return models
}

// isStandIn reports whether a service's name leads to a keyless server elsewhere, such as llama.cpp
// behind OPENAI_BASE_URL, which is unlikely to have the service's models.
func (s Spec) isStandIn() bool { return !s.HasKey() && s.Address.Text != "" && !s.atOwnHost() }

// HasOwnDefault reports whether the default model is the service's, rather than whatever a server lists.
func (s Spec) HasOwnDefault() bool { return s.Service.Model != "" && !s.isStandIn() }

// ChooseFrom is ChooseModel for a caller that has the provider's list. A server with no default of
// its own stays with the model that the user was told of, because the order of its list changes.
func (s *Selection) ChooseFrom(models []llm.Model) error {
	if s.Client.Model == "" && s.Service.Deploys {
		return problem.Usage(s.Name+" needs the name of one of your deployments as its model",
			hint.Format("name one with %s, or set model in [providers.%s]", hint.ChooseModel{}, s.Name))
	}
	if s.Client.Model == "" && !s.HasOwnDefault() {
		last, _ := s.told.Load()
		if model, _ := llm.FindModel(models, last.Model); last.Provider == s.Name && model.Chat && !model.Cloud {
			s.Client.Model = model.ID
		}
	}
	s.Client.Model = cmp.Or(s.Client.Model, s.DefaultModel(models))
	if s.Client.Model != "" {
		return nil
	}
	if s.Service.Protocol == llm.Ollama {
		advice := "run `ollama pull " + StarterModel + "`, or `nacre setup`"
		return problem.With(fmt.Errorf("%s: %w", s.Name, ErrNoModels), advice, problem.StatusUsage)
	}
	return problem.Usage(s.Name+" lists no chat model",
		hint.Format("name one with %s, or set model in [providers.%s]", hint.ChooseModel{}, s.Name))
}

// DefaultModel returns the model to use when the user has no preference, given the provider's
// list, or "" if there is none. It never picks one that a local server would relay to a cloud.
func (s Spec) DefaultModel(models []llm.Model) string {
	if s.Service.Deploys {
		return ""
	}
	usual := s.Service.Model
	if s.Service.Newest != nil {
		usual = cmp.Or(s.Service.Newest(models), usual)
	}
	_, listed := llm.FindModel(models, usual)
	isAvailable := listed && usual != ""
	if s.HasOwnDefault() || isAvailable {
		return usual
	}
	if starter, installed := llm.FindModel(models, StarterModel); installed && !starter.Cloud {
		return starter.ID
	}
	if at := slices.IndexFunc(models, func(m llm.Model) bool { return m.Chat && !m.Cloud }); at >= 0 {
		return models[at].ID
	}
	return usual
}

// announced is the last choice that the user was told of. It has no model if they named one.
type announced struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// Announcement says what nacre chose by itself, unless the user has already been told so.
func (s *Selection) Announcement() (hint.Hint, bool) {
	choice := announced{Provider: s.Name}
	if s.Model.Text == "" {
		choice.Model = s.Client.Model
	} else if !s.detected {
		return hint.Hint{}, false
	}
	last, _ := s.told.Load()
	toldOfProvider := last.Provider == s.Name && choice.Model == ""
	if last == choice || toldOfProvider {
		return hint.Hint{}, false
	}
	s.told.Keep(choice)
	if !s.detected {
		return hint.Format("using %s with its model %s; %s chooses another",
			s.Name, s.Client.Model, hint.ChooseModel{}), true
	}
	return hint.Format("using %s (%s) with the model %s; %s, %s or `nacre setup` choose another",
		s.Name, s.Reason, s.Client.Model, hint.ChooseProvider{}, hint.ChooseModel{}), true
}
