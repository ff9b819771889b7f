package provider

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"nacre/internal/llm"
	"nacre/internal/problem"
)

// StarterModel is the model that a new Ollama is offered, and is preferred among installed ones.
const StarterModel = "llama3.2"

// ChooseModel gives the selection's client a model, if nothing named one.
func (s *Selection) ChooseModel(ctx context.Context) error {
	models := s.listed
	switch {
	case s.Client.Model != "" || models != nil:
	case s.Service.Model == "":
		var err error
		if models, err = s.Client.Models(ctx); err != nil {
			return err
		}
	case s.Service.Newest != nil:
		if models = s.Client.CachedModels(); models == nil {
			quickly, cancel := context.WithTimeout(ctx, 3*time.Second)
			defer cancel()
			models, _ = s.Client.Models(quickly) // the built-in default will do
		}
	}
	return s.ChooseFrom(models)
}

// ChooseFrom is ChooseModel for a caller that has the provider's list. A server with no default of
// its own stays with the model that the user was told of, because the order of its list changes.
func (s *Selection) ChooseFrom(models []llm.Model) error {
	if s.Client.Model == "" && s.Service.Model == "" {
		last, _ := s.told.Load()
		if model, _ := llm.FindModel(models, last.Model); last.Provider == s.Name && model.Chat && !model.Cloud {
			s.Client.Model = model.ID
		}
	}
	if s.Client.Model = cmp.Or(s.Client.Model, s.DefaultModel(models)); s.Client.Model != "" {
		return nil
	}
	err, hint := fmt.Errorf("%s lists no chat model", s.Name), "name one with -m, or set model in [providers."+s.Name+"]"
	if s.Service.Protocol == llm.Ollama {
		err, hint = fmt.Errorf("%s: %w", s.Name, ErrNoModels), "run `ollama pull "+StarterModel+"`, or `nacre setup`"
	}
	return problem.With(err, hint, problem.StatusUsage)
}

// DefaultModel returns the model to use when the user has no preference, given the provider's
// list, or "" if there is none. It never picks one that a local server would relay to a cloud.
func (s Spec) DefaultModel(models []llm.Model) string {
	if s.Service.Newest != nil {
		return cmp.Or(s.Service.Newest(models), s.Service.Model)
	}
	if s.Service.Model != "" {
		return s.Service.Model
	}
	if starter, installed := llm.FindModel(models, StarterModel); installed {
		return starter.ID
	}
	if at := slices.IndexFunc(models, func(m llm.Model) bool { return m.Chat && !m.Cloud }); at >= 0 {
		return models[at].ID
	}
	return ""
}

// announced is the last choice that the user was told of. It has no model if they named one.
type announced struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// Announcement says what nacre chose by itself, unless the user has already been told so.
func (s *Selection) Announcement() (string, bool) {
	choice := announced{Provider: s.Name}
	if s.Model.Text == "" {
		choice.Model = s.Client.Model
	} else if !s.detected {
		return "", false
	}
	if last, _ := s.told.Load(); last == choice || last.Provider == s.Name && choice.Model == "" {
		return "", false
	}
	s.told.Keep(choice)
	if !s.detected {
		return fmt.Sprintf("using %s with its model %s; -m chooses another", s.Name, s.Client.Model), true
	}
	return fmt.Sprintf("using %s (%s) with the model %s; -p, -m or `nacre setup` choose another", s.Name, s.Reason, s.Client.Model), true
}
