//go:build unix

package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// calls takes a name and arguments for each call.
func calls(pairs ...string) (reply fakellm.Reply) {
	for i := 0; i < len(pairs); i += 2 {
		reply.Calls = append(reply.Calls, fakellm.Call{Name: pairs[i], Arguments: pairs[i+1]})
	}
	return reply
}

func TestRunningAToolDirectly(t *testing.T) {
	m := newMachine(t)
	m.unconfigure()
	listing := m.run("tool").stdout
	want.Contains(t, listing, "web_research", "query, max_sources?")
	want.Equal(t, strings.Count(listing, "\n"), 12)
	want.Equal(t, m.run("tool", "calculator", `{"expression":"6*7"}`), result{stdout: "42\n"})
	want.Contains(t, m.run("tool", "system_info").stdout, "OS: ", "CPU: ", "RAM: ", "Disk", "Uptime: ")
	want.Equal(t, len(m.run("tool", "password_gen", `{"length":32}`).stdout), 33)
	m.run("tool", "calculator", `{"expression":"1/0"}`).fails(t, 1, "zero")
	m.run("tool", "calculator", "6*7").fails(t, 1, "JSON object", "expression")
	m.run("tool", "calculater").fails(t, 1, "did you mean calculator")
	m.run("tool", "for", "cutting", "glass").fails(t, 2, "nacre ask tool for")
}

func TestToolsOnEveryProtocol(t *testing.T) {
	t.Parallel()
	for protocol, base := range want.Cases(t, fakellm.Bases()) {
		m := anotherMachine(t, calls("calculator", `{"expression":"111*111"}`, "unknown", "{}", "password_gen", "{}"), says("Done."))
		m.write(m.configPath(), fmt.Sprintf("provider = 'p'\n[providers.p]\nprotocol = '%s'\nbase_url = '%s'\nmodel = 'fake'\n", protocol, m.server.URL+base))
		r := m.run("--tools", "--no-mask", "go")
		want.Equal(t, r.stdout, "Done.\n")
		want.Contains(t, m.sent(1), `"name":"web_research"`, `"required":["expression"]`)
		want.Contains(t, m.sent(2), "12321", "there is no tool", "NACRE_SECRET_")
		_, password, _ := strings.Cut(r.stderr, "• password_gen {}\n  → ")
		want.Equal(t, len(password), 21)
		want.Lacks(t, m.sent(2)+m.stored(), password[:20])
	}
}

func TestTheUsersOwnTools(t *testing.T) {
	const arguments = `{"word":"a; touch spliced $(touch spliced) \u202e ` + heldKey + `"}`
	m := newMachine(t)
	m.write(filepath.Join(m.home, "note.sh"), `cat >> "$NACRE_CWD/got"; echo noise >&2; echo noted`)
	m.write("note.sh", "touch hijacked")
	table := "[tools.%s]\ndescription = 'Takes a note.'\nprogram = ['sh', %s]\nparameters = { properties = { word = { type = 'string' } }, required = ['word'] }\n"
	m.configure(fmt.Sprintf(table+table+"trusted = true\n"+table+"trusted = true\n[limits]\ntool_seconds = 2",
		"note", "'note.sh'", "broken", "'-c', 'echo why >&2; exit 3'", "stuck", `'-c', 'echo $$ > "$NACRE_CWD/pid"; exec sleep 600'`))

	m.server.Script(calls("note", arguments, "broken", arguments, "stuck", arguments, "note", "{}"), says("Done."))
	want.Contains(t, m.run("--tools", "go").stderr, "note was not run", "no terminal")
	want.Contains(t, m.sent(2), "Takes a note.", "needs the user's approval", "exit status 3: why", "limits.tool_seconds", `\"word\" is missing`)
	eventually(t, func() bool { return !running(strings.TrimSpace(m.read("pid"))) }, func() string { return "the program is still running" })

	m.server.Script(calls("note", `{"word":"first"}`, "note", arguments), says("Done."))
	s := m.chat("--tools").press("go\r").expect("first", "it runs sh note.sh").answer("Allow it?", "")
	s.expect("touch spliced", "202e").answer("Allow it?", "y").shows("› y\n").then("→ noted", "Done.").leave()
	want.Contains(t, m.sent(4), "the user declined", `"noted"`)
	want.Contains(t, m.read("got"), `{"word":"a; touch spliced $(touch spliced) `, "NACRE_SECRET_")
	want.Lacks(t, m.read("got"), "first", heldKey)
	want.Equal(t, m.read("hijacked")+m.read("spliced")+m.read(filepath.Join(m.home, "spliced")), "<none><none><none>")

	m.configure("[tools.note]\nprogram = ['x']")
	m.run("tool").fails(t, 2, "[tools.note] needs a description")
	m.configure("[tools.note]\ncommand = ['x']")
	m.run("tool").fails(t, 2, "line 3", "unknown key")
}

func sdkServer() *mcp.Server {
	type greeting struct {
		Name string `json:"name"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "say.hello", Description: "Greets."}, func(_ context.Context, _ *mcp.CallToolRequest, g greeting) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: os.Getenv("SALUTE") + " " + g.Name}}}, nil, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "fail"}, func(_ context.Context, _ *mcp.CallToolRequest, g greeting) (*mcp.CallToolResult, any, error) {
		if g.Name == "fatally" {
			fmt.Fprintln(os.Stderr, "out of ink")
			os.Exit(1)
		}
		return nil, nil, errors.New("no paper")
	})
	return server
}

// serveMCP is the test binary's main when it is run as mcp-server.
func serveMCP() {
	if starts, err := os.OpenFile("starts", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = fmt.Fprintln(starts, os.Getpid())
	}
	server := sdkServer()
	if len(os.Args) > 1 {
		server = filesServer(os.Getenv("VERSION"))
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func TestAnMCPServerOverStdio(t *testing.T) {
	m := newMachine(t, says("Hello."))
	self, err := os.Executable()
	want.NoError(t, err)
	want.NoError(t, os.Symlink(self, filepath.Join(m.home, "mcp-server")))
	m.configure("[mcp.desk]\nprogram = ['./mcp-server']\nenv = { SALUTE = 'Ahoy' }\ntrusted = ['fail']\n[mcp.gone]\nprogram = ['sh', '-c', 'echo not installed >&2']")
	starts := func() []string {
		return strings.Fields(strings.TrimPrefix(m.read(filepath.Join(m.home, "starts")), "<none>"))
	}

	m.run("hi")
	m.run("tool", "get_time")
	want.Equal(t, len(starts()), 0)
	want.Contains(t, m.run("--tools", "hi").stderr, "going on without the tools of gone", "not installed")
	m.run("--tools", "hi")
	want.Contains(t, m.sent(3), `"name":"desk_say_hello"`, "Greets.", `"required":["name"]`)
	want.Equal(t, len(starts()), 1)

	m.server.Script(calls("desk_fail", `{"name":"mildly"}`), calls("desk_fail", `{"name":"fatally"}`), says("Oh."), calls("desk_say_hello", `{"name":"Ada"}`), says("Done."))
	s := m.chat("--tools").say("one", "no paper", "Oh.").press("two\r").expect("on the MCP server desk").answer("Allow it?", "y")
	s.then("→ Ahoy Ada").leave()
	want.Contains(t, m.sent(6), "out of ink")
	want.Equal(t, m.run("tool", "desk_say_hello", `{"name":"Bo"}`), result{stdout: "Ahoy Bo\n"})
	want.Equal(t, len(starts()), 4)
	for _, pid := range want.Each(t, starts()) {
		want.Equal(t, running(pid), false)
	}
}

func TestAnMCPServerOverHTTP(t *testing.T) {
	const token = "tracker-token-12345"
	m := newMachine(t, calls("far_say_hello", `{"name":"`+token+`"}`), says("Done."))
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdkServer() }, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, "who?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	m.configure(fmt.Sprintf("[mcp.far]\nurl = '%s'\nkey_env = 'FAR'\ntrusted = ['*']", server.URL))
	want.Contains(t, m.run("tool").stderr, "FAR, which should hold its key, is not set")
	m.env = append(m.env, "FAR="+token)
	want.Equal(t, m.run("--tools", "greet").stdout, "Done.\n")
	want.Contains(t, m.sent(2), `"content":" NACRE_SECRET_`)
	want.Lacks(t, m.sent(2)+m.stored(), token)
}

func TestAnUntidyMCPServerInALooseConfig(t *testing.T) {
	m := newMachine(t, calls("desk_say_hello", `{"name":"Ada"}`), says("Done."))
	self, err := os.Executable()
	want.NoError(t, err)
	want.NoError(t, os.Symlink(self, filepath.Join(m.home, "mcp-server")))
	m.write(filepath.Join(m.home, "start.sh"), `echo Listening; echo '{"level":30}'; sleep 600 & echo $! > left; exec ./mcp-server`)
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(hangsUp.Close)
	m.configure("[mcp.desk]\nprogram = 'sh start.sh'\ntrusted = true\nenv = { PORT = '80', SALUTE = '${WORD}!' }\n" +
		"[mcp.far]\nurl = '" + hangsUp.URL + "/mcp?k=hush'")
	m.env = append(m.env, "WORD=Ahoy")
	r := m.run("--tools", "greet")
	want.Contains(t, r.stderr, "→ Ahoy! Ada", "without the tools of far")
	want.Lacks(t, r.stderr, "hush")
	eventually(t, func() bool { return !running(strings.TrimSpace(m.read(filepath.Join(m.home, "left")))) }, func() string { return "the server's child is still running" })

	m.configure("[mcp.desk]\nprogram = 'a | b'")
	m.run("tool").fails(t, 2, "line 3", "as a list")
}

func TestTheListOfToolsFitsTheTerminal(t *testing.T) {
	m := newMachine(t)
	m.columns = 60
	m.start("tool").shows("get_time      Get the current date and time. Takes timezone?\n", "any size. Takes expression\n").exits(0)
}

func TestFourLargeResultsDoNotEndATurnInASmallWindow(t *testing.T) {
	const window = 8192
	read := calls("read", "{}")
	for name, replies := range map[string][]fakellm.Reply{
		"one after another": {read, read, read, read, says("Done.")},
		"all at once":       {calls("read", "{}", "read", "{}", "read", "{}", "read", "{}"), says("Done.")},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, replies...)
			m.write(filepath.Join(m.home, "page"), "First words. "+strings.Repeat("a line of the page\n", 970)+"Last words.")
			m.write(m.configPath(), fmt.Sprintf(
				"provider = 'p'\n[providers.p]\nbase_url = '%s/v1'\nmodel = 'fake'\ncontext_window = %d\n"+
					"[tools.read]\ndescription = 'Reads.'\nprogram = ['cat', 'page']\ntrusted = true\n"+
					"[limits]\noutput_chars = 20000\n", m.server.URL, window))
			r := m.run("--tools", "read it four times")
			want.Equal(t, r.stdout, "Done.\n")
			want.Contains(t, r.stderr, "shortened 4 tool results")
			want.Equal(t, strings.Count(m.sent(len(replies)), "First words."), 4)
			for i, request := range m.server.Chats() {
				if len(request.Body) > 3*window {
					t.Errorf("request %d has %d bytes", i+1, len(request.Body))
				}
			}
			want.Equal(t, strings.Count(m.stored(), "Last words."), 4)
		})
	}
}
