package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/llm/provider"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// tools returns all that a model may call. Servers are looked at on the first call alone.
func (a *app) tools(ctx context.Context) tools.Registry {
	if a.registry.Tools != nil {
		return a.registry
	}
	registry := a.toolsOf(ctx, func(string) bool { return true }, false)
	if ctx.Err() == nil {
		a.registry = registry
	}
	return registry
}

// toolsOf returns nacre's tools, the user's programs, and the tools of the servers that wanted accepts.
// Of two with one name, the user's program wins, and then nacre's own.
func (a *app) toolsOf(ctx context.Context, wanted func(server string) bool, afresh bool) tools.Registry {
	a.launcher.Config = a.config
	a.launcher.Masker = a.masker
	a.launcher.Version = version()
	a.launcher.Keys = provider.HeldKeys(a.config)
	defer a.streams.Err.Spin("Starting MCP servers")()
	registry := tools.Registry{Timeout: a.config.Limits.ToolSeconds.Seconds()}
	served := a.launcher.Served(ctx, wanted, afresh, a.streams.Notice)
	builtIn := slices.Concat(tools.Local(a.masker), tools.Web(a.config, a.masker, version()))
	registry.Add(slices.Concat(a.launcher.Programs(), builtIn, served))
	return registry
}

func (a *app) toolCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tool [flags] [NAME [JSON]]",
		Short: "List the tools, or run one without a model",
		Long:  "List the tools that a model may call, or run one with its arguments as a JSON object.",
		Example: `  nacre tool
  nacre tool calculator '{"expression": "2**100"}'`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) <= 2 {
				return nil
			}
			return wrongWords(command, args, "a name and one JSON object", hint.Text("put the JSON in single quotes"))
		},
		RunE: a.configured(func(ctx context.Context, args []string) error {
			if len(args) == 0 {
				return a.listTools(ctx)
			}
			return a.runTool(ctx, message.Call{Name: args[0], Arguments: append(args, "{}")[1]})
		}),
	}
}

func (a *app) listTools(ctx context.Context) error {
	var rows [][]term.Span
	for _, spec := range a.toolsOf(ctx, func(string) bool { return true }, true).Specs() {
		purpose, _, _ := strings.Cut(strings.TrimSpace(spec.Description), "\n")
		purpose, _, _ = strings.Cut(purpose, ". ")
		summary := strings.TrimSuffix(purpose, ".") + ". Takes " + tools.Signature(spec)
		rows = append(rows, []term.Span{term.Accent.Line(spec.Name), term.Plain.Line(summary)})
	}
	a.streams.Out.Glossary(rows)
	return cmp.Or(context.Cause(ctx), a.streams.Out.Err())
}

// runTool asks for no approval, since the call is the user's own.
func (a *app) runTool(ctx context.Context, call message.Call) error {
	registry := a.toolsOf(ctx, func(server string) bool { return strings.HasPrefix(call.Name, server+"_") }, true)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	tool, found := registry.Find(call.Name)
	if !found {
		known := suggest.Vocabulary{Names: registry.Names(), List: hint.Text("`nacre tool` lists them")}
		return problem.WithHint(fmt.Errorf("there is no tool %q", call.Name), known.Hint(call.Name))
	}
	var progress atomic.Pointer[string]
	progress.Store(&call.Name)
	stop := a.streams.Err.SpinLive(func() string { return *progress.Load() })
	outcome := registry.Run(ctx, call, tools.Caller{
		Ledger:   &cite.Ledger{},
		Progress: func(state string) { progress.Store(&state) },
		Approve:  func(context.Context, string) error { return nil },
	})
	stop()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case outcome.Err != nil:
		cause, _, _ := strings.Cut(outcome.Err.Error(), "\n\n")
		return problem.WithHint(errors.New(cause), toolHint(outcome.Err, tool.Spec()))
	}
	a.streams.Out.Line(term.Plain.Text(a.masker.Restore(outcome.ForUser)))
	return a.streams.Out.Err()
}

func toolHint(err error, spec message.ToolSpec) string {
	_, badArguments := errors.AsType[tools.ArgumentsError](err)
	_, tooLarge := errors.AsType[tools.TooLargeError](err)
	switch {
	case badArguments:
		return fmt.Sprintf("%s takes a JSON object of: %s", spec.Name, tools.Signature(spec))
	case errors.Is(err, tools.ErrSearchFailed):
		return "try again later, or set web.searxng_url or BRAVE_API_KEY"
	case tooLarge, errors.Is(err, tools.ErrTimedOut):
		return "raise that limit in the config"
	}
	return "check the arguments, or try again"
}
