package picker

import (
	"context"
	"slices"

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
	var rarer [][]term.Span // they come last, so that a small screen has room for the extra rows
	for _, name := range provider.Names(resolver.Config) {
		var note term.Span
		spec, err := provider.Describe(resolver.Config, name)
		switch {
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
		row := []term.Span{term.Plain.Line(name), note}
		if spec.Service.LastResort && spec.WantedKey != "" {
			rarer = append(rarer, row)
		} else {
			menu.Items = append(menu.Items, row)
		}
	}
	menu.Items = append(menu.Items, []term.Span{term.Plain.Text(OwnEndpoint), term.Dim.Text("your own endpoint")})
	menu.Items = slices.Concat(menu.Items, extra, rarer)
	return terminal.Pick(ctx, menu)
}
