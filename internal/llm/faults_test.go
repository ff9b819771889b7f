package llm

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestWhatIsRetried(t *testing.T) {
	header := func(name, value string) map[string]string { return map[string]string{name: value} }
	for name, c := range map[string]struct {
		first   fakellm.Reply
		retried bool
		wait    time.Duration // 0 for our own backoff
	}{
		"429":                     {fakellm.Reply{Status: 429}, true, 0},
		"529":                     {fakellm.Reply{Status: 529}, true, 0},
		"408":                     {fakellm.Reply{Status: 408}, true, 0},
		"Retry-After":             {fakellm.Reply{Status: 429, Header: header("Retry-After", "7")}, true, 7 * time.Second},
		"Retry-After-Ms":          {fakellm.Reply{Status: 503, Header: map[string]string{"Retry-After": "9", "Retry-After-Ms": "1500"}}, true, 1500 * time.Millisecond},
		"Retry-After on a 503":    {fakellm.Reply{Status: 503, Header: header("Retry-After", "2")}, true, 2 * time.Second},
		"Retry-After in the past": {fakellm.Reply{Status: 429, Header: header("Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT")}, true, 0},
		"Retry-After in words":    {fakellm.Reply{Status: 429, Header: header("Retry-After", "soon")}, true, 0},
		"RetryInfo":               {fakellm.Reply{Status: 429, Raw: `{"error":{"message":"slow","details":[{"retryDelay":"48s"}]}}`}, true, 48 * time.Second},
		"an overload in a stream": {fakellm.Events(`{"error":{"type":"overloaded_error","message":"busy"}}`), true, 0},
		"a cut before any text":   {fakellm.Reply{Cut: true}, true, 0},
		"a long Retry-After":      {first: fakellm.Reply{Status: 429, Header: header("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))}},
		"x-should-retry":          {first: fakellm.Reply{Status: 500, Header: header("X-Should-Retry", "false")}},
		"400":                     {first: fakellm.Reply{Status: 400}},
		"401":                     {first: fakellm.Reply{Status: 401}},
		"402":                     {first: fakellm.Reply{Status: 402}},
		"413 for a rate limit":    {first: fakellm.Reply{Status: 413, Raw: `{"error":{"message":"too large","code":"rate_limit_exceeded"}}`}},
		"a spent quota":           {first: fakellm.Reply{Status: 429, Raw: `{"error":{"message":"spent","code":"insufficient_quota"}}`}},
		"a spent allowance":       {first: fakellm.Reply{Status: 429, Raw: `{"errors":[{"code":3036,"message":"spent"}]}`}},
		"a permanent 500":         {first: fakellm.Reply{Status: 500, Text: "image input is not supported"}},
	} {
		t.Run(name, func(t *testing.T) {
			client := newRig(t, "custom", c.first, hello)
			_, err := client.ask()
			want.Equal(t, err == nil, c.retried)
			if c.retried {
				want.Contains(t, client.said(), "retry 1 of 3")
			}
			if c.wait > 0 {
				want.Equal(t, client.waits, []time.Duration{c.wait})
			}
		})
	}
}

func TestAnHTMLErrorPageIsOneLineAfterBoundedRetries(t *testing.T) {
	client := newRig(t, "custom", fakellm.Reply{Status: 502, Raw: "<html>\n<h1>502</h1>\n</html>"})
	_, err := client.ask()
	want.Equal(t, err.Error(), "custom: Bad Gateway (HTTP 502)")
	want.Equal(t, len(client.server.Chats()), 4)
	if client.waits[2] <= client.waits[0] {
		t.Errorf("the waits %v do not grow", client.waits)
	}
}

func TestErrorBodies(t *testing.T) {
	for body, expected := range want.Cases(t, map[string]string{
		`{"code":401,"reason":"FAILED_TO_AUTH","message":"no entry","metadata":{}}`:               "no entry",
		`{"status":403,"title":"Forbidden","detail":"not for you"}`:                               "not for you",
		`[{"error":{"code":400,"message":"in a list"}}]`:                                          "in a list",
		`{"error":{"message":"Upstream","metadata":{"raw":"{\"error\":{\"message\":\"why\"}}"}}}`: "Upstream: why",
		"plain\ntext": "plain text",
	}) {
		_, err := newRig(t, "custom", fakellm.Reply{Status: 403, Raw: body}).ask()
		want.Equal(t, err.Error(), "custom: "+expected+" (HTTP 403)")
	}
}

func TestARefusedFeatureIsDroppedOnce(t *testing.T) {
	for _, c := range []struct {
		service, model string
		status         int
		refusal        string
		dropped, kept  string
	}{
		{"custom", "m", 400, "Unsupported value: 'temperature' does not support 0.5", "temperature", "tools"},
		{"custom", "m", 422, "extra field stream_options is not permitted", "stream_options", "temperature"},
		{"custom", "m", 400, "Use 'max_completion_tokens' instead.", `"max_tokens"`, `"max_completion_tokens":4000`},
		{"custom", "m", 500, "tools param requires --jinja flag", `"tools"`, "temperature"},
		{"openrouter", "m", 404, "No endpoints found that support tool use.", `"tools"`, "temperature"},
		{"groq", "m", 400, "reasoning_effort is not supported with this model", "reasoning_effort", "tools"},
		{"ollama", "kimi-thinking", 400, "registry.ollama.ai/library/kimi-thinking:latest does not support tools", `"tools"`, `"think"`},
		{"ollama", "llama3.2", 400, `"llama3.2" does not support thinking`, `"think"`, "tools"},
		{"anthropic", "claude-opus-4-6", 400, "adaptive thinking is not supported on this model", "thinking", "tools"},
		{"anthropic", "claude-opus-4-6", 400, "cache_control: Extra inputs are not permitted", "cache_control", "thinking"},
		{"gemini", "gemma-4", 400, "Thinking is not enabled for models/gemma-4", "thinkingConfig", "tools"},
	} {
		t.Run(c.refusal, func(t *testing.T) {
			client := newRig(t, c.service, fakellm.Reply{Status: c.status, Text: c.refusal}, hello)
			client.Model, client.Sampling = c.model, Sampling{Temperature: new(0.5), Effort: "low", MaxTokens: 4000}
			for range 2 {
				body := client.body(Prompt{Tools: clockTool})
				want.Lacks(t, body, c.dropped)
				want.Contains(t, body, c.kept)
			}
			want.Contains(t, client.server.Chats()[0].Body, c.dropped)
			want.Equal(t, len(client.server.Chats()), 3)
			want.Contains(t, client.said(), "trying again without")
		})
	}
	t.Run("and then the refusal stands", func(t *testing.T) {
		client := newRig(t, "custom", fakellm.Reply{Status: 400, Text: "bad temperature"})
		client.Sampling.Temperature = new(9.0)
		_, err := client.ask()
		want.Error(t, err, "bad temperature")
		want.Equal(t, len(client.server.Chats()), 2)
	})
}

func TestSilenceTimesOut(t *testing.T) {
	server := fakellm.New(t, fakellm.Reply{Text: "so far", Stall: true})
	reply, err := rigAt(t, "custom", server.URL, func(e *Endpoint) { e.Silence = time.Second }).ask()
	want.Error(t, err, "timed out")
	want.Equal(t, problem.Status(err), problem.StatusTimedOut)
	want.Contains(t, problem.Hint(err).String(), "silence_seconds")
	want.Equal(t, reply.Message.Text(), "so far")
}

func TestARedirectCannotTakeTheKeyElsewhere(t *testing.T) {
	for _, service := range want.Each(t, oneOfEach) {
		elsewhere := fakellm.New(t, hello)
		_, err := newRig(t, service, fakellm.Reply{Status: 307, Header: map[string]string{"Location": elsewhere.URL + "/api/chat"}}).ask()
		want.Error(t, err, "does not follow")
		want.Equal(t, len(elsewhere.Chats()), 0)
	}
}

func TestProxies(t *testing.T) {
	viaProxy := func(proxy string) func(*Endpoint) {
		return func(e *Endpoint) { e.Proxy = func(*url.URL) (*url.URL, error) { return url.Parse(proxy) } }
	}
	t.Run("loopback goes direct", func(t *testing.T) {
		proxy, model := fakellm.New(t, hello), fakellm.New(t, hello)
		_, err := rigAt(t, "custom", model.URL, viaProxy(proxy.URL)).ask()
		want.NoError(t, err)
		want.Equal(t, len(proxy.Chats()), 0)
	})
	t.Run("anywhere else goes through", func(t *testing.T) {
		_, err := rigAt(t, "custom", "http://model.invalid", viaProxy(fakellm.New(t, hello).URL)).ask()
		want.NoError(t, err)
	})
	t.Run("a refusal is named", func(t *testing.T) {
		_, err := rigAt(t, "custom", "https://model.invalid", viaProxy(fakellm.New(t).URL)).ask()
		want.Error(t, err, "the proxy 127.0.0.1", "refused")
	})
	t.Run("a dead one is named", func(t *testing.T) {
		_, err := rigAt(t, "custom", "https://model.invalid", viaProxy(fakellm.DeadURL(t))).ask()
		want.Error(t, err, "cannot connect to the proxy")
	})
}

func TestAnUntrustedCertificateIsNamed(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	client := rigAt(t, "custom", server.URL)
	_, err := client.ask()
	want.Error(t, err, "TLS certificate", "not trusted")
	want.Equal(t, client.waits, nil)
}
