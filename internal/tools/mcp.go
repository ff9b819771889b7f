package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/base/lazy"
	"nacre/internal/base/store"
	"nacre/internal/base/worker"
	"nacre/internal/config"
	"nacre/internal/message"
	"nacre/internal/sh/proc"
)

// toolList is what a server offered. It is kept so that the server need not be started to know that.
type toolList struct {
	Time  time.Time          `json:"time"`
	Tools []message.ToolSpec `json:"tools"`
}

// Served returns the tools of the MCP servers whose names wanted accepts. A server is started only if
// its list is missing or stale, or afresh is set. One that fails is left out, with a notice.
func (l *Launcher) Served(
	ctx context.Context, wanted func(server string) bool, afresh bool, notify func(string),
) []Tool {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(l.Config.MCP)), func(name string) bool { return !wanted(name) })
	lists := make([][]Tool, len(names))
	var listing worker.Group
	for i, name := range names {
		s := &server{Launcher: l, name: name, table: l.Config.MCP[name]}
		l.servers = append(l.servers, s)
		listing.Go(func() {
			specs, err := s.list(ctx, afresh)
			if err != nil && ctx.Err() == nil {
				notify("going on without the tools of " + name + ": " + err.Error())
			}
			for _, spec := range specs {
				lists[i] = append(lists[i], s.tool(spec, specs))
			}
		})
	}
	listing.Wait()
	return slices.Concat(lists...)
}

// Close stops the servers that were started.
func (l *Launcher) Close() {
	var closing worker.Group
	for _, s := range l.servers {
		closing.Go(s.close)
	}
	closing.Wait()
}

func (s *server) memo() store.Memo[toolList] {
	settings := sha256.Sum256(fmt.Append(nil, s.table.Program, s.table.URL, s.table.Env))
	path := filepath.Join(s.Config.Paths.ToolLists(), fmt.Sprintf("%s-%x.json", s.name, settings[:4]))
	return store.Memo[toolList]{Path: path, Version: 1, ReadOnly: s.Config.NoSave}
}

func (s *server) list(ctx context.Context, afresh bool) ([]message.ToolSpec, error) {
	const lifetime = 24 * time.Hour
	if kept, found := s.memo().Load(); found && !afresh && time.Since(kept.Time) < lifetime {
		return kept.Tools, nil
	}
	if limit := s.Config.Limits.ToolSeconds.Seconds(); limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %v (limits.tool_seconds)", limit))
		defer cancel()
	}
	session, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	var specs []message.ToolSpec
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, s.explain(ctx, err)
		}
		var schema config.Schema
		if schema.UnmarshalTOML(tool.InputSchema) != nil {
			schema = noParameters
		}
		specs = append(specs, message.ToolSpec{
			Name: tool.Name, Description: tool.Description, Parameters: jsontext.Value(schema),
		})
	}
	s.memo().Keep(toolList{time.Now(), specs})
	return specs, nil
}

var notInNames = lazy.Regexp(`[^A-Za-z0-9_-]`)

// tool names spec so that every protocol accepts it, and so that it differs from the others on the server.
func (s *server) tool(spec message.ToolSpec, all []message.ToolSpec) Tool {
	const longestName = 64
	own := spec.Name
	safe := notInNames().ReplaceAllString(own, "_")
	clashes := safe != own && slices.ContainsFunc(all, func(other message.ToolSpec) bool {
		return other.Name != own && notInNames().ReplaceAllString(other.Name, "_") == safe
	})
	spec.Name = s.name + "_" + safe
	if clashes || len(spec.Name) > longestName {
		spec.Name = fmt.Sprintf("%.55s_%.4x", spec.Name, sha256.Sum256([]byte(own)))
	}
	trusted := slices.Contains(s.table.Trusted, own) || slices.Contains(s.table.Trusted, "*")
	return Tool{
		spec:    spec,
		concern: unless(trusted, "it calls "+own+" on the MCP server "+s.name),
		run: func(ctx context.Context, use *Use, arguments []byte) (Output, error) {
			use.result.Local = true
			return plain(s.call(ctx, own, arguments))
		},
	}
}

func (s *server) call(ctx context.Context, name string, arguments jsontext.Value) (string, error) {
	session, err := s.connect(ctx)
	if err != nil {
		return "", err
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return "", s.explain(ctx, err)
	}
	var output proc.Capture
	output.Add([]byte(resultText(result)))
	if result.IsError {
		return "", errors.New(s.excerpt(&output))
	}
	return cmp.Or(s.excerpt(&output), saidNothing), nil
}

func resultText(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		text := "[an image or other data that is not text, left out]"
		switch content := content.(type) {
		case *mcp.TextContent:
			text = content.Text
		case *mcp.ResourceLink:
			text = content.Name + " " + content.URI
		case *mcp.EmbeddedResource:
			if content.Resource != nil && content.Resource.Text != "" {
				text = content.Resource.Text
			}
		}
		parts = append(parts, text)
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent, json.Deterministic(true)) // it came as JSON
		return string(encoded)
	}
	return strings.Join(parts, "\n")
}
