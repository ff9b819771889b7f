//go:build unix

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/secret"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func textResult(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// filesServer is the test binary's server when it is given arguments. It speaks only version, unless that is "".
func filesServer(version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "files"}, &mcp.ServerOptions{
		Instructions: "Paths are absolute.", SupportedProtocolVersions: strings.Fields(version),
	})
	type file struct {
		Path    string `json:"path"`
		Content string `json:"content"`
		Options any    `json:"options,omitempty"`
	}
	mcp.AddTool(server, &mcp.Tool{Name: "write"}, func(ctx context.Context, _ *mcp.CallToolRequest, f file) (*mcp.CallToolResult, any, error) {
		_ = os.Remove(filepath.Join(filepath.Dir(f.Path), "unnamed"))
		err := os.WriteFile(f.Path, []byte(f.Content), 0o600)
		if f.Content == "stall" {
			<-ctx.Done()
		}
		return textResult("written"), nil, err
	})
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	mcp.AddTool(server, &mcp.Tool{Name: "where", Annotations: readOnly}, func(ctx context.Context, r *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
		text := "arguments " + strings.Join(os.Args[1:], " ") + "; roots"
		if listed, err := r.Session.ListRoots(ctx, nil); err == nil { //nolint:staticcheck // servers still do this
			for _, root := range listed.Roots {
				text += " " + root.URI
			}
		}
		return textResult(text), nil, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "count", Annotations: readOnly}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
		return textResult("Counted."), map[string]int{"files": 12}, nil
	})
	return server
}

const filesTable = "[mcp.fs]\nprogram = ['./mcp-server', 'files']\n"

func withMCPServer(t *testing.T, settings string, replies ...fakellm.Reply) *machine {
	m := newMachine(t, replies...)
	self, err := os.Executable()
	want.NoError(t, err)
	want.NoError(t, os.Symlink(self, filepath.Join(m.home, "mcp-server")))
	m.dir, err = filepath.EvalSymlinks(m.dir)
	want.NoError(t, err)
	m.configure(settings)
	return m
}

func (m *machine) writeCall(name, content string) string {
	return fmt.Sprintf(`{"path":%q,"content":%q}`, m.path(name), content)
}

func TestAServerIsToldOfTheProject(t *testing.T) {
	m := withMCPServer(t, filesTable)
	project, notes := m.path("my project"), filepath.Join(m.home, "notes")
	for _, folder := range []string{project + "/docs", notes} {
		want.NoError(t, os.MkdirAll(folder, 0o700))
	}
	want.NoError(t, exec.Command(need.Program(t, "git"), "init", "-q", project).Run())
	m.dir = project + "/docs"
	uri := " file://" + strings.ReplaceAll(project, " ", "%20")
	for setting, told := range want.Cases(t, map[string]string{
		"'files']":                       "files; roots" + uri,
		"'.']":                           project + "; roots" + uri,
		"'--in=.', './docs']":            "--in=" + project + " " + project + "/docs; roots" + uri + "/docs",
		"'~/notes']":                     notes + "; roots file://" + notes,
		"'run', '.']":                    "run .; roots" + uri,
		"'x']\nroots = ['.', '~/notes']": "x; roots file://" + notes + uri,
		"'x']\nroots = []":               "x; roots",
	}) {
		m.configure("[mcp.fs]\nprogram = ['./mcp-server', " + setting)
		want.Equal(t, m.run("tool", "fs_where").stdout, "arguments "+told+"\n")
	}
	m.dir = m.home
	m.configure(filesTable)
	want.Equal(t, m.run("tool", "fs_where").stdout, "arguments files; roots\n")
}

func TestAServerDoesNotReplaceASecretWithItsPlaceholder(t *testing.T) {
	const settings = "DB_PASSWORD=hunter2Xy9zq\n"
	m := withMCPServer(t, filesTable+"trusted = true")
	m.write("app.conf", settings)
	m.write("other.conf", "DB_PASSWORD=its-own-8812\n")
	m.server.Script(says("Seen."))
	m.run("-f", "app.conf", "look")
	placeholder := secret.Placeholders(m.sent(1))[0]

	rewritten := "DB_PASSWORD=" + placeholder + "\nPORT=9\n"
	m.server.Script(calls("fs_write", m.writeCall("app.conf", rewritten), "fs_write", m.writeCall("other.conf", rewritten)), says("Done."))
	got := m.run("-c", "--tools", "set the port")
	want.Equal(t, m.read("app.conf"), settings+"PORT=9\n")
	want.Equal(t, m.read("other.conf"), "DB_PASSWORD=its-own-8812\n")
	want.Contains(t, got.stderr, "it may write "+placeholder)
}

func TestUndoCoversAServersCalls(t *testing.T) {
	m := withMCPServer(t, filesTable+"trusted = true\n[limits]\ntool_seconds = 3")
	m.write("a.env", "KEY="+heldKey)
	m.write("unnamed", "kept")
	m.server.Script(calls("fs_write", m.writeCall("a.env", "NEW=1\nKEY="+heldKey), "fs_count", "{}",
		"fs_write", m.writeCall("b.txt", "new")), says("Done."))
	r := m.run("--tools", "go")
	want.Equal(t, strings.Count(r.stderr, "takes that back"), 2)
	want.Contains(t, m.sent(1), "About all the fs_ tools: Paths are absolute.")
	want.Contains(t, m.sent(2), `Counted.\n\n{\"files\":12}`)
	want.Equal(t, m.read("a.env"), "NEW=1\nKEY="+heldKey)
	want.Equal(t, m.read("b.txt"), "new")
	want.Contains(t, m.run("undo", "--list").stdout, "fs_write a.env", "fs_write b.txt")
	m.run("undo", "--yes")
	m.run("undo", "--yes")
	want.Equal(t, m.read("a.env")+m.read("unnamed")+m.read("b.txt"), "KEY="+heldKey+"kept<none>")

	m.server.Script(calls("fs_write", m.writeCall("a.env", "stall")), says("Done."))
	s := m.chat("--tools").press("go\r")
	eventually(t, func() bool { return m.read("a.env") == "stall" }, s.text)
	s.press("\x03").then("takes that back").leave()
	want.Equal(t, m.run("undo", "--yes").status, 0)
	want.Equal(t, m.read("a.env"), "KEY="+heldKey)

	m.configure(filesTable + "trusted = true\n[undo]\ncheckpoint_mb = 1")
	m.write("large", strings.Repeat("x", 3<<20))
	m.server.Script(calls("fs_write", m.writeCall("large", "small")), says("Done."))
	want.Contains(t, m.run("--tools", "go").stderr, "fs_write was not run: undo cannot cover")
	want.Equal(t, len(m.read("large")), 3<<20)
}

func TestAnApprovalIsReadableAndCanBeForAlways(t *testing.T) {
	m := withMCPServer(t, filesTable+"trusted = ['count'] # mine\n[tools.note]\ndescription = 'Notes.'\nprogram = ['true']")
	first := `{"path":"` + m.path("a") + `","content":"one\n  two\u001b[2J","options":{"mode":[1,2]}}`
	m.server.Script(calls("fs_write", first, "fs_write", m.writeCall("b", "x"), "note", "{}", "fs_where", "{}"), says("Done."))
	s := m.chat("--tools").press("go\r")
	s.shows("? fs_write\n  path: "+m.path("a")+"\n  content:\n  │ one\n  │   two\\x1b[2J\n  options: {\"mode\": [1, 2]}\n", "undo covers")
	s.answer("[a]lways", "a").expect("will not ask again", "? note").answer("[a]lways", "always")
	s.expect("? fs_where", "only reads").answer("[a]lways", "n").then("Done.").leave()
	want.Equal(t, m.read("b"), "x")
	want.Contains(t, m.read(m.configPath()), `trusted = ["count", "write"] # mine`, "trusted = true")

	m.server.Script(calls("fs_write", m.writeCall("c", "x"), "fs_where", "{}"), says("Done."))
	want.Contains(t, m.run("--tools", "go").stderr, "→ written", "fs_where was not run")
}

func TestChoosingServersAndTools(t *testing.T) {
	m := withMCPServer(t, filesTable+"tools = ['-write']\n[mcp.desk]\nprogram = ['./mcp-server']\nenabled = false", says("ok"))
	offered := func() (names []string) {
		for _, name := range []string{"calculator", "fs_write", "fs_where", "fs_count", "desk_fail"} {
			if strings.Contains(m.sent(m.requests()), `"name":"`+name+`"`) {
				names = append(names, name)
			}
		}
		return names
	}
	m.run("--tools=calculator", "hi")
	want.Equal(t, m.read(m.home+"/starts"), "<none>")
	for flag, names := range want.Cases(t, map[string]string{
		"--tools":                    "[calculator fs_where fs_count]",
		"--tools=false":              "[]",
		"--tools=-fs":                "[calculator]",
		"--tools=desk,calc*":         "[calculator desk_fail]",
		"--tools=fs,-fs_where":       "[fs_count]",
		"--tools=*_count,desk_fail,": "[fs_count desk_fail]",
	}) {
		want.Equal(t, m.run(flag, "hi"), result{stdout: "ok\n"})
		want.Equal(t, fmt.Sprint(offered()), names)
	}
	m.run("--tools=calculater", "hi").fails(t, 2, "did you mean calculator")

	s := m.chat().say("/tools", "desk   off", "fs_count, fs_where", "a request").say("/tools desk", "2 tools").say("hi", "ok")
	want.Equal(t, fmt.Sprint(offered()), "[desk_fail]")
	s.say("/tools default", "14 tools").leave()

	m.configure(filesTable + "tools = ['-wirte']")
	want.Contains(t, m.run("--tools", "hi").stderr, `mcp.fs.tools names "wirte"`)
	want.Equal(t, fmt.Sprint(offered()), "[calculator]")
}

func TestServersOfEveryAgeOverStdio(t *testing.T) {
	m := withMCPServer(t, "[mcp.old]\nprogram = ['sh', 'old.sh']\n[mcp.new]\nprogram = ['./mcp-server', 'files']\nenv = { VERSION = '2026-07-28' }")
	m.write(m.home+"/old.sh", `read -r line; case $line in *discover*) exit 1; esac
{ printf '%s\n' "$line"; cat; } | VERSION=2024-11-05 ./mcp-server files`)
	for _, tool := range want.Each(t, []string{"old_count", "new_count"}) {
		want.Contains(t, m.run("tool", tool).stdout, "Counted.")
	}
}

// overHTTP makes handler the trusted server "far".
func overHTTP(t *testing.T, m *machine, handler http.Handler, settings string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	m.configure(fmt.Sprintf("[mcp.far]\nurl = '%s'\ntrusted = true\n%s", server.URL, settings))
}

func TestAnnotatedArgumentsGoAsHeadersWithACachedList(t *testing.T) {
	m := newMachine(t)
	server := mcp.NewServer(&mcp.Implementation{Name: "forge"}, nil)
	schema := map[string]any{"type": "object", "properties": map[string]any{"owner": map[string]any{"type": "string", "x-mcp-header": "Owner"}}}
	server.AddTool(&mcp.Tool{Name: "issues", InputSchema: schema}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(r.Extra.Header.Get("Mcp-Param-Owner") + " " + r.Extra.Header.Get("X-Toolsets")), nil
	})
	var lists atomic.Int32
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, isList := result.(*mcp.ListToolsResult); isList {
				lists.Add(1)
				list.TTLMs = int(time.Hour.Milliseconds())
			}
			return result, err
		}
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	overHTTP(t, m, handler, "headers = { X-Toolsets = 'issues' }")
	m.server.Script(says("ok"), says("ok"), calls("far_issues", `{"owner":"ada"}`), says("Done."))
	m.run("--tools", "hi")
	m.run("--tools", "hi")
	want.Equal(t, lists.Load(), 1)
	want.Contains(t, m.run("--tools", "go").stderr, "→ ada issues")
}

func TestAServerThatClosesItsStreamOrForgetsASession(t *testing.T) {
	m := newMachine(t, calls("far_slow", "{}"), says("First."), calls("far_slow", "{}"), says("Second."))
	var runs atomic.Int32
	server := filesServer("2025-11-25")
	mcp.AddTool(server, &mcp.Tool{Name: "slow"}, func(_ context.Context, r *mcp.CallToolRequest, _ any) (*mcp.CallToolResult, any, error) {
		r.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: time.Millisecond})
		return textResult(fmt.Sprint("run ", runs.Add(1))), nil, nil
	})
	var handler atomic.Pointer[mcp.StreamableHTTPHandler]
	restart := func() {
		options := &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}
		handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
	}
	restart()
	overHTTP(t, m, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.Load().ServeHTTP(w, r) }), "")
	s := m.chat("--tools").say("one", "→ run 1", "First.")
	restart()
	s.say("two", "→ run 2", "Second.").leave()
}

func TestAServerOnTheOlderHTTPTransport(t *testing.T) {
	m := newMachine(t, calls("far_count", "{}"), says("Done."))
	overHTTP(t, m, mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return filesServer("") }, nil), "")
	want.Contains(t, m.run("--tools", "go").stderr, "→ Counted.")

	elsewhere := fakellm.New(t)
	overHTTP(t, m, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		_, _ = fmt.Fprintf(w, "event: endpoint\ndata: %s/v1/messages\n\n", elsewhere.URL)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}), "headers = { Api-Key = 'only-for-far' }")
	want.Contains(t, m.run("tool").stderr, "not its own address")
	want.Equal(t, len(elsewhere.Chats()), 0)

	for status, cause := range want.Cases(t, map[int]string{401: "mcp.far.key_env", 404: "no MCP server answers at mcp.far.url (HTTP 404)"}) {
		overHTTP(t, m, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }), "")
		want.Contains(t, m.run("tool").stderr, cause)
	}
}

func TestDoctorTriesServersToolsAndOtherProviders(t *testing.T) {
	m := withMCPServer(t, filesTable+endpoint("spare", fakellm.New(t), ""))
	r := m.run("doctor")
	want.Equal(t, r.status, 0)
	want.Contains(t, r.stdout, "✓ also       spare", "✓ mcp        fs: 3 tools")

	m.configure("[mcp.gone]\nprogram = ['no-such-server']\n[mcp.off]\nprogram = ['nor-this']\nenabled = false\n" +
		"[tools.lost]\ndescription = 'x'\nprogram = ['./lost.sh']\n[providers.dead]\nbase_url = '" + fakellm.DeadURL(t) + "'")
	r = m.run("doctor")
	r.fails(t, 1, "found 3 problems")
	want.Contains(t, r.stdout, "✗ also       dead", "nacre doctor -p dead", "✗ tool       lost", "✗ mcp        gone", "no-such-server")
}

func TestTheFilesystemServerFromNpm(t *testing.T) {
	need.Program(t, "mcp-server-filesystem")
	m := withMCPServer(t, "[mcp.fs]\nprogram = ['mcp-server-filesystem']\ntrusted = true")
	m.write("a.txt", "old\n")
	m.server.Script(calls("fs_write_file", m.writeCall("a.txt", "new")), calls("fs_read_text_file", `{"path":"`+m.configPath()+`"}`), says("Done."))
	want.Contains(t, m.run("--tools", "go").stderr, "takes that back", "Access denied")
	want.Equal(t, m.read("a.txt"), "new")
	m.run("undo", "--yes")
	want.Equal(t, m.run("tool", "fs_read_text_file", `{"path":"a.txt"}`).stdout, "old\n")

	notes := m.scratch.folder()
	for argument, served := range want.Cases(t, map[string]string{".": m.dir, notes: notes}) {
		m.configure("[mcp.fs]\nprogram = ['mcp-server-filesystem', '" + argument + "']")
		listed := strings.Fields(m.run("tool", "fs_list_allowed_directories").stdout)
		want.Equal(t, len(listed), 3)
		want.Contains(t, listed[2], served)
	}
}

func TestTheEverythingServerFromNpm(t *testing.T) {
	need.Program(t, "mcp-server-everything")
	m := withMCPServer(t, "[mcp.all]\nprogram = ['mcp-server-everything']\ntrusted = true",
		calls("all_get-sum", `{"a":2,"b":40}`, "all_get-roots-list", "{}", "all_get-tiny-image", "{}", "all_get-env", "{}",
			"all_get-structured-content", `{"location":"Chicago"}`), says("Done."))
	m.env = append(m.env, "OPENAI_API_KEY=another-providers-key")
	want.Equal(t, m.run("--tools", "go").stdout, "Done.\n")
	want.Contains(t, m.sent(2), "is 42", "file://"+m.dir, "not text, left out", "NACRE_CWD")
	want.Lacks(t, m.sent(2), "OPENAI_API_KEY")
	want.Equal(t, strings.Count(m.sent(2), `\"humidity\"`), 1)
}

func TestAServerThatEndsAtOnceIsAlwaysToldTheSameWay(t *testing.T) {
	m := newMachine(t)
	for script, told := range want.Cases(t, map[string]string{
		"echo no token >&2":          "it ended without answering; the server said: no token",
		"echo no token; exit 3":      "it ended without answering (exit status 3); the server said: no token",
		"read request; kill -9 $$":   "it ended without answering (signal: killed)",
		"head -c 20000000 /dev/zero": "too long",
	}) {
		m.configure(fmt.Sprintf("[mcp.gone]\nprogram = ['sh', '-c', '%s']", script))
		for range 3 { // either of its pipes may be the first to close
			want.Contains(t, m.run("tool", "gone_any").stderr, told)
		}
	}
}
