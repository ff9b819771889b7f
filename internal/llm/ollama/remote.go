package ollama

import (
	"context"
	"net/url"
	"strings"

	"nacre/internal/llm/wire"
)

// CloudHost is Ollama's own service.
const CloudHost = "ollama.com"

// namedForCloud reports whether a model's name alone has a server pass its requests on to CloudHost.
func namedForCloud(model string) bool {
	model = strings.ToLower(model)
	return strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud")
}

// RemoteHost returns the host that the server passes the requests for model on to, or "" if it
// runs the model itself.
func (c *Client) RemoteHost(ctx context.Context, model string) string {
	remote := c.reportedRemote(ctx, model)
	if remote == "" && namedForCloud(model) {
		return CloudHost
	}
	if address, err := url.Parse(remote); err == nil && address.Host != "" {
		return address.Hostname()
	}
	return remote
}

// reportedRemote returns the model's remote_host. The list is the cheaper to ask for, but may
// not be complete. A server that answers neither is no working Ollama.
func (c *Client) reportedRemote(ctx context.Context, model string) string {
	list, _ := wire.Fetch[modelList](ctx, c.conn, c.conn.URL("api/tags", nil), nil)
	for _, listed := range list.Models {
		if fullName(listed.Name) == fullName(model) {
			return listed.RemoteHost
		}
	}
	shown, _ := c.show(ctx, model)
	return shown.RemoteHost
}

// fullName is the same for all the spellings that a server takes for one model. Case does not matter,
// and the host, the namespace and the tag have defaults.
func fullName(model string) string {
	name := strings.ToLower(model)
	if _, rest, hasScheme := strings.Cut(name, "://"); hasScheme {
		name = rest
	}
	parts := strings.Split(name, "/")
	defaults := []string{"registry.ollama.ai", "library"}
	missing := max(len(defaults)+1-len(parts), 0)
	if !strings.Contains(parts[len(parts)-1], ":") {
		name += ":latest"
	}
	return strings.Join(append(defaults[:missing], name), "/")
}
