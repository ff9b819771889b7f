// Package setup is the front end for getting a provider working: the set-up dialogue, the list of
// models, and the doctor.
package setup

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"

	"nacre/internal/app/picker"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

// Wizard asks for a provider's settings, tries them, and saves them.
type Wizard struct {
	Resolver provider.Resolver
	Streams  *term.Streams
	// Probe has a client's model say something, and returns the error if it cannot.
	Probe func(context.Context, *llm.Client) error
}

// draft is the provider being set up.
type draft struct {
	name  string
	table config.Provider
	isNew bool // an endpoint whose address has just been typed
}

// Run holds the dialogue for the named provider, or asks which if name is empty, and makes it the
// default. Nothing is saved unless it worked, or the user insists.
func (w Wizard) Run(ctx context.Context, name string) error {
	if w.Streams.Terminal() == nil {
		configFile := w.Resolver.Config.Paths.ConfigFile
		return problem.Usage("setup needs a terminal to ask on",
			"set a key variable such as ANTHROPIC_API_KEY, or write a [providers.NAME] table in "+configFile)
	}
	chosen, err := w.pickProvider(ctx, name)
	if err == nil {
		err = w.complete(ctx, &chosen)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, term.ErrNothingPicked) {
		err = problem.With(errors.New("setup was left unfinished, and nothing was saved"),
			"`nacre setup` starts again; `nacre shell` fixes typos with no model at all", problem.StatusNotRun)
	}
	if err != nil {
		return err
	}
	return w.save(chosen)
}

func (w Wizard) pickProvider(ctx context.Context, name string) (_ draft, err error) {
	if name == "" {
		const none = "none yet"
		noneRow := []term.Span{term.Plain.Text(none), term.Dim.Text("see what needs no model")}
		name, err = picker.Provider(ctx, w.Streams.Terminal(), w.Resolver, w.Resolver.Config.Provider, noneRow)
		if name == none {
			w.showWhatNeedsNoModel()
			err = problem.Exit(problem.StatusNotRun)
		}
		if err != nil {
			return draft{}, err
		}
	}
	if name == picker.OwnEndpoint {
		return w.askEndpoint(ctx)
	}
	spec, err := provider.Describe(w.Resolver.Config, name)
	if err == nil {
		w.Streams.Terminal().Line(term.Bold.Line("Setting up " + spec.Name))
	}
	return draft{name: spec.Name, table: spec.Table}, err
}

func (w Wizard) showWhatNeedsNoModel() {
	terminal := w.Streams.Terminal()
	terminal.Line(term.Bold.Text("These need no model. Try them in this order:"))
	var rows [][]term.Span
	for _, step := range [][2]string{
		{"nacre shell", "your own shell, where a typo is offered a fix"},
		{"tuoch demo.txt", "such as this one; answer y"},
		{"nacre check 'rm demo.txt'", "what would that do?"},
		{"nacre preview 'rm demo.txt'", "try it in a sandbox, and keep nothing"},
		{"nacre run 'rm demo.txt'", "do it, with a checkpoint"},
		{"nacre undo", "and take it back"},
	} {
		rows = append(rows, []term.Span{term.Accent.Text("  " + step[0]), term.Plain.Text(step[1])})
	}
	terminal.Glossary(rows)
	terminal.Line(term.Dim.Text("`nacre setup` adds a model when you have one."))
}

// askUntilAccepted reports each error from accept, and asks again.
func (w Wizard) askUntilAccepted(ctx context.Context, question, fallback string, accept func(string) error) error {
	for {
		answer, err := w.askUntilAnswered(ctx, question, fallback)
		if err != nil {
			return err
		}
		if err = accept(answer); err == nil {
			return nil
		}
		w.Streams.Report(err)
	}
}

// askUntilAnswered gives fallback for a bare Enter, or asks again if there is no fallback.
func (w Wizard) askUntilAnswered(ctx context.Context, question, fallback string) (string, error) {
	prompt := []term.Span{term.Bold.Text(question)}
	if fallback != "" {
		prompt = append(prompt, term.Plain.Text(" "), term.Dim.Line("["+fallback+"]"))
	}
	for {
		answer, err := w.Streams.Terminal().Ask(ctx, append(prompt, term.Accent.Text(" › "))...)
		answer = cmp.Or(answer, fallback)
		if answer != "" || err != nil {
			return answer, err
		}
	}
}

// describe resolves the draft as it would be once saved.
func (w Wizard) describe(d draft) (provider.Spec, error) {
	trial := *w.Resolver.Config
	trial.Providers = map[string]config.Provider{}
	maps.Copy(trial.Providers, w.Resolver.Config.Providers)
	trial.Providers[d.name] = d.table
	return provider.Describe(&trial, d.name)
}

func (w Wizard) save(d draft) error {
	cfg := w.Resolver.Config
	if err := config.SaveProvider(cfg.Paths.ConfigFile, d.name, d.table); err != nil {
		return err
	}
	w.Streams.Terminal().Line(term.Good.Text("✓ "), term.Plain.Line("Saved in "+cfg.Paths.ConfigFile))

	spec, _ := w.describe(d) // it has just been used
	overriding := []config.Value{provider.InEnvironment(cfg)}
	if d.table.Key != "" && spec.Key.Text != d.table.Key {
		overriding = append(overriding, spec.Key)
	}
	if d.table.Model != "" && spec.Model.Text != d.table.Model {
		overriding = append(overriding, spec.Model)
	}
	for _, value := range overriding {
		if value.Text != "" {
			w.Streams.Notice(value.Source() + " wins over the config; unset it to use what was saved")
		}
	}
	return nil
}
