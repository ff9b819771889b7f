package tools

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/base/lazy"
	"nacre/internal/base/network"
)

// isLocal reports whether the server runs on this machine, and so can reach its files.
func (s *server) isLocal() bool { return s.table.URL == "" || network.IsLocal(s.address()) }

// here returns what "." stands for in a server's table: the project, or else the working folder.
func (l *Launcher) here() string { return cmp.Or(l.Gate.Project(), l.Gate.Places().Dir) }

// roots returns the folders that the server is told to work in, which by default is the project. A server
// such as mcp-server-filesystem takes them in place of those that its command ends with, so where there are any,
// they are the roots: the project must not replace the folder that the user has kept a server to.
func (s *server) roots() []string {
	var roots []string
	for _, root := range s.table.Roots {
		root = s.inHome(root)
		if !filepath.IsAbs(root) {
			root = filepath.Join(s.here(), root)
		}
		roots = append(roots, root)
	}
	if s.table.Roots != nil || !s.isLocal() {
		return roots
	}
	if named := s.finalFolders(); len(named) > 0 {
		return named
	}
	if project := s.Gate.Project(); project != "" {
		return []string{project}
	}
	return nil
}

// finalFolders returns the folders that the server's command ends with.
func (s *server) finalFolders() (folders []string) {
	words := s.programInProject()
	for i := len(words) - 1; i > 0 && !namesCode(words, i); i-- {
		folder := s.inHome(words[i])
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(s.configFolder(), folder)
		}
		if !isFolder(folder) || words[i] == "" {
			break
		}
		folders = slices.Insert(folders, 0, folder)
	}
	return folders
}

// programInProject returns the server's command with the project in place of ".", and of the dot in "./docs" unless
// the config folder has that. The server itself runs in the config folder, which nobody means it to serve.
func (s *server) programInProject() []string {
	words := slices.Clone(s.table.Program)
	for i := 1; i < len(words); i++ {
		option, path := "", words[i]
		if name, value, hasValue := strings.Cut(path, "="); hasValue && strings.HasPrefix(name, "-") {
			option, path = name+"=", value
		}
		isOnlyInProject := strings.HasPrefix(path, "./") &&
			!isFolder(filepath.Join(s.configFolder(), path)) && isFolder(filepath.Join(s.here(), path))
		if (path == "." || path == "./" || isOnlyInProject) && !namesCode(s.table.Program, i) {
			words[i] = option + filepath.Join(s.here(), path)
		}
	}
	return words
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var locatesCode = lazy.Regexp(`^(--directory|--project|--from|--with|--with-editable|--prefix|--package|-C|-cp)(=|$)`)

var runsCode = lazy.Regexp(`^(run|exec|start|tool|node|nodejs|deno|bunx?|np[mx]|pnp[mx]|dlx|yarn|tsx|ts-node|uvx?|` +
	`pipx|poetry|py|python[\d.]*|ruby|perl|php|java|dotnet|go|cargo|make|mvn|gradle|nix|pwsh|(ba|da|z)?sh)(\.exe)?$`)

// namesCode reports whether the word at that index is the code to run, as after "node" or "uv run --directory".
// A cloned repository must never supply that.
func namesCode(words []string, at int) bool {
	isLaunchersOption := locatesCode().MatchString(words[at-1]) || locatesCode().MatchString(words[at])
	if isLaunchersOption && at < len(words)-1 && runsCode().MatchString(filepath.Base(words[0])) {
		return true
	}
	for _, word := range slices.Backward(words[:at]) {
		if !strings.HasPrefix(word, "-") {
			return runsCode().MatchString(filepath.Base(word))
		}
	}
	return false
}

// client returns a client that offers the server its roots, and nothing else. It sets asked when they are wanted.
//
//nolint:staticcheck // the newest protocol deprecates roots, but the servers in use depend on them
func (s *server) client(asked *atomic.Bool) *mcp.Client {
	roots := s.roots()
	capabilities := &mcp.ClientCapabilities{}
	if len(roots) > 0 {
		capabilities.RootsV2 = &mcp.RootCapabilities{}
	}
	nacre := &mcp.Implementation{Name: "nacre", Version: s.Version}
	client := mcp.NewClient(nacre, &mcp.ClientOptions{Capabilities: capabilities})
	for _, root := range roots {
		path := "/" + strings.TrimPrefix(filepath.ToSlash(root), "/") // a drive's letter needs the slash too
		client.AddRoots(&mcp.Root{Name: filepath.Base(root), URI: (&url.URL{Scheme: "file", Path: path}).String()})
	}
	client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "roots/list" {
				asked.Store(true)
			}
			return next(ctx, method, request)
		}
	})
	return client
}

// letRootsSettle gives a server the time to take up the roots that it has asked for, so that it does not refuse
// the first call. The protocol has no word for that, so this waits for a few turns of the server's own loop.
func letRootsSettle(ctx context.Context, session *mcp.ClientSession) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for range 4 {
		_ = network.Pause(ctx, 10*time.Millisecond) // the call reports a server that has gone
		_ = session.Ping(ctx, nil)
	}
}
