package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/base/lazy"
	"nacre/internal/base/store"
	"nacre/internal/base/worker"
	"nacre/internal/config"
	"nacre/internal/message"
	"nacre/internal/message/cite"
)

// toolList is what a server offered. It is kept so that the server need not be started to know that.
type toolList struct {
	Until        time.Time    `json:"until"`
	Instructions string       `json:"instructions,omitzero"`
	Tools        []listedTool `json:"tools"`
}

type listedTool struct {
	Spec message.ToolSpec `json:"spec"`
	// ReadOnly is the server's own word.
	ReadOnly bool `json:"read_only,omitzero"`
}

// ServerNames returns the names of the MCP servers in the config, on or off.
func (l *Launcher) ServerNames() []string { return slices.Sorted(maps.Keys(l.Config.MCP)) }

// Served returns the tools of the MCP servers that chosen needs. A server is started only if its list is missing
// or stale, or afresh is set. One that fails is left out for the rest of the run, with one notice.
func (l *Launcher) Served(ctx context.Context, chosen Selection, afresh bool, notify func(string)) []Tool {
	needed := l.needed(chosen)
	var listing worker.Group
	for _, s := range needed {
		if s.isListed {
			continue
		}
		listing.Go(func() {
			list, err := s.list(ctx, afresh)
			s.isListed = ctx.Err() == nil
			if err == nil {
				s.offered, err = s.tools(list)
			}
			if err != nil && s.isListed {
				notify("going on without the tools of " + s.name + ": " + err.Error())
			}
		})
	}
	listing.Wait()
	var served []Tool
	for _, s := range needed {
		served = append(served, s.offered...)
	}
	return served
}

func (l *Launcher) needed(chosen Selection) (needed []*server) {
	if l.servers == nil {
		l.servers = map[string]*server{}
	}
	for _, name := range l.ServerNames() {
		table := l.Config.MCP[name]
		if !chosen.needs(name, table.IsOn()) {
			continue
		}
		if l.servers[name] == nil {
			l.servers[name] = &server{Launcher: l, name: name, table: table}
		}
		needed = append(needed, l.servers[name])
	}
	return needed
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
	settings := sha256.Sum256(fmt.Append(nil, s.table.Program, s.table.URL, s.table.Env, s.table.Headers))
	path := filepath.Join(s.Config.Paths.ToolLists(), fmt.Sprintf("%s-%x.json", s.name, settings[:4]))
	return store.Memo[toolList]{Path: path, Version: 2, ReadOnly: s.Config.NoSave}
}

func (s *server) list(ctx context.Context, afresh bool) (toolList, error) {
	if kept, found := s.memo().Load(); found && !afresh && time.Now().Before(kept.Until) {
		return kept, nil
	}
	if limit := s.Config.Limits.ToolSeconds.Seconds(); limit > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %v (limits.tool_seconds)", limit))
		defer cancel()
	}
	connected, err := s.connect(ctx)
	if err != nil {
		return toolList{}, err
	}
	return connected.list, nil
}

// fetchList reads every page of a server's tools. Before the stateless protocol, a server could not say how long
// its list holds.
func fetchList(ctx context.Context, session *mcp.ClientSession) (toolList, error) {
	const mostPages = 100
	lifetime := 24 * time.Hour
	list := toolList{Instructions: strings.TrimSpace(session.InitializeResult().Instructions)}
	var request mcp.ListToolsParams
	for range mostPages {
		page, err := session.ListTools(ctx, &request)
		if err != nil {
			return toolList{}, err
		}
		for _, tool := range page.Tools {
			list.Tools = append(list.Tools, listed(tool))
		}
		if session.InitializeResult().ProtocolVersion > handshakeVersion {
			lifetime = min(lifetime, time.Duration(page.TTLMs)*time.Millisecond)
		}
		if page.NextCursor == "" {
			list.Until = time.Now().Add(lifetime)
			return list, nil
		}
		request = mcp.ListToolsParams{Cursor: page.NextCursor}
	}
	return toolList{}, fmt.Errorf("its list of tools goes on for more than %d pages", mostPages)
}

func listed(tool *mcp.Tool) listedTool {
	var schema config.Schema
	if schema.UnmarshalTOML(tool.InputSchema) != nil {
		schema = noParameters
	}
	return listedTool{
		Spec:     message.ToolSpec{Name: tool.Name, Description: tool.Description, Parameters: jsontext.Value(schema)},
		ReadOnly: tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
	}
}

// tools returns those in list that the server's table leaves on.
func (s *server) tools(list toolList) ([]Tool, error) {
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Spec.Name, s.name+"_"+tool.Spec.Name)
	}
	chosen := Selection(s.table.Tools)
	taken, dropped := chosen.split()
	for _, pattern := range slices.Concat(taken, dropped) {
		if !anyMatches([]string{pattern}, names...) { // a misspelt "-delete" must not leave that tool on
			return nil, fmt.Errorf("mcp.%s.tools names %q, and the server has no such tool", s.name, pattern)
		}
	}
	var tools []Tool
	for _, tool := range list.Tools {
		if chosen.takes(tool.Spec.Name, s.name+"_"+tool.Spec.Name) {
			tools = append(tools, s.tool(tool, list))
		}
	}
	return tools, nil
}

func (s *server) tool(listed listedTool, list toolList) Tool {
	const longestInstructions = 2000
	own := listed.Spec.Name
	tool := Tool{
		spec:        listed.Spec,
		server:      s.name,
		serverNotes: fmt.Sprintf("%.*s", longestInstructions, list.Instructions),
		Serial:      s.isLocal() && !listed.ReadOnly, // so that each call has a checkpoint of its own
	}
	tool.spec.Name = s.publicName(own, list.Tools)
	isTrusted := slices.Contains(s.table.Trusted, own) || slices.Contains(s.table.Trusted, "*")
	tool.concern = s.untilTrusted(isTrusted, s.name, own, func() string {
		return "it calls " + own + " on the MCP server " + s.name + s.outlook(listed)
	})
	tool.run = func(ctx context.Context, use *Use, arguments []byte) (Output, error) {
		use.NoteLocal()
		call := serverCall{name: own, publicName: tool.spec.Name, arguments: arguments}
		if tool.Serial {
			return plain(s.callProtected(ctx, use, call))
		}
		return plain(s.call(ctx, call))
	}
	return tool
}

// untilTrusted returns the concern of a tool that the user may come to trust. server is "" for a program's.
func (l *Launcher) untilTrusted(
	isTrusted bool, server, tool string, reason func() string,
) func(*cite.Ledger, []byte) Concern {
	trust := func(ctx context.Context) error {
		isTrusted = true
		return l.Config.Trust(ctx, server, tool)
	}
	if tool == "*" { // which in the config would stand for every tool
		trust = nil
	}
	return func(*cite.Ledger, []byte) Concern {
		if isTrusted {
			return Concern{}
		}
		return Concern{Reason: reason(), Trust: trust}
	}
}

var notInNames = lazy.Regexp(`[^A-Za-z0-9_-]`)

// publicName returns a name that every protocol accepts, and that differs from the others on the server.
func (s *server) publicName(own string, all []listedTool) string {
	const longestName = 64
	safe := notInNames().ReplaceAllString(own, "_")
	clashes := safe != own && slices.ContainsFunc(all, func(other listedTool) bool {
		return other.Spec.Name != own && notInNames().ReplaceAllString(other.Spec.Name, "_") == safe
	})
	name := s.name + "_" + safe
	if clashes || len(name) > longestName {
		return fmt.Sprintf("%.55s_%.4x", name, sha256.Sum256([]byte(own)))
	}
	return name
}
