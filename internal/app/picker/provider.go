package picker

import (
	"context"

	"nacre/internal/llm/provider"
	"nacre/internal/term"
)

// OwnEndpoint is what Provider returns for an endpoint that is yet to be set up.
const OwnEndpoint = "other"

// Provider returns the name of the provider that the user picks, or the first cell of an extra row.
// The menu marks the current provider.
func Provider(
	ctx context.Context, terminal *term.Terminal, resolver provider.Resolver, current string, extra ...[]term.Span,
) (string, error) {
	menu := term.Menu{Title: "Which provider?", Current: current, Panel: true}
	if current == "" { // on a first run, nothing else on the screen says why this is asked
		menu.Title = "nacre needs a language model. " + menu.Title
	}
	for _, name := range provider.Names(resolver.Config) {
		var note term.Span
		switch spec, err := provider.Describe(resolver.Config, name); {
		case err != nil:
		case spec.HasKey():
			note = term.Good.Text("has a key")
		case spec.Service.Name == "ollama" && resolver.Running(ctx, spec):
			note = term.Good.Text("running")
		case spec.Service.Name == "ollama":
			note = term.Dim.Text("not running")
		case spec.WantedKey == "":
			note = term.Dim.Text("needs no key")
		}
		menu.Items = append(menu.Items, []term.Span{term.Plain.Line(name), note})
	}
	menu.Items = append(menu.Items, []term.Span{term.Plain.Text(OwnEndpoint), term.Dim.Text("your own endpoint")})
	menu.Items = append(menu.Items, extra...)
	return terminal.Pick(ctx, menu)
}
