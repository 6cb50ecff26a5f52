// Package remote registers the types whose tools run elsewhere: mcp, its presets, and openapi.
//
// Package host imports it. Import it yourself to create these from [registry.Default] without host.
package remote

import (
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/openapitool"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

//go:generate toolgen

func init() {
	openAPI := registry.Define("openapi", "A tool for each operation of an OpenAPI document.", openAPIConfigSchema(), openAPIConfigFromJSON, newOpenAPI)
	openAPI.MarksReadOnly = true
	registry.Register(registry.Define("mcp", "The tools of an MCP server.", mcpConfigSchema(), mcpConfigFromJSON, newMCP), openAPI)
	for name, p := range presets {
		if name == "git" { // a built-in tool has that name
			continue
		}
		registry.Register(registry.Define(name, p.describe(), serverConfigSchema(), serverConfigFromJSON,
			func(env registry.Env, c serverConfig) (runtime.Source, error) { return newMCP(env, mcpConfig{name, c}) }))
	}
}

//toolgen:type
type openAPIConfig struct {
	// The prefix of each tool's name: `pets` gives `pets__listPets`.
	ID   string `json:"id"`
	Spec string `json:"spec"` // The path of the document, in JSON or YAML.
	// The folder that holds every file that a `$ref` may name. Default: the document's.
	RefRoot string `json:"ref_root,omitempty"`
	// The API's address, instead of the document's servers. Default: the first server.
	BaseURL string `json:"base_url,omitempty"`
	// The only operations to keep. Each is a name, `tag:NAME` or `METHOD /path`, with `*` for any text. Default: all.
	Include []string `json:"include,omitempty"`
	// Operations to drop, written as in `include`.
	Exclude []string `json:"exclude,omitempty"`
	// A key, a token or `user:password`, under the name of each security scheme.
	//
	//toolgen:field secret
	Credentials map[string]string `json:"credentials,omitempty"`
	// A client that gets and renews its own access tokens, under the name of each security scheme.
	OAuth map[string]oauthClient `json:"oauth,omitempty"`
	// Headers for every request.
	//
	//toolgen:field secret
	Headers map[string]string `json:"headers,omitempty"`
	// The most bytes that a response may hold. Default: 1 MiB.
	//
	//toolgen:field min=1 max=1073741824
	MaxResponseBytes int64 `json:"max_response_bytes,omitempty"`
}

type oauthClient struct {
	// The client's id.
	ID string `json:"client_id"`
	// The client's secret.
	//
	//toolgen:field secret
	Secret string `json:"client_secret"`
	// Where the client gets its tokens. Default: that of the security scheme.
	TokenURL string `json:"token_url,omitempty"`
	// The scopes to request. Default: those that each operation requires.
	Scopes []string `json:"scopes,omitempty"`
	// Extra parameters for each request for a token, such as `audience`.
	Params map[string]string `json:"params,omitempty"`
}

func newOpenAPI(env registry.Env, c openAPIConfig) (runtime.Source, error) {
	if c.Spec != "" && !strings.Contains(c.Spec, "://") {
		c.Spec = env.Path(c.Spec)
	}
	if c.RefRoot != "" {
		c.RefRoot = env.Path(c.RefRoot)
	}
	clients := map[string]openapitool.OAuthClient{}
	for name, client := range c.OAuth {
		clients[name] = openapitool.OAuthClient(client)
	}
	tools, err := openapitool.Import(openapitool.Config{
		ID: c.ID, Spec: c.Spec, RefRoot: c.RefRoot, BaseURL: c.BaseURL,
		Include: c.Include, Exclude: c.Exclude,
		Credentials: c.Credentials, OAuth: clients, Headers: c.Headers,
		MaxResponseBytes: c.MaxResponseBytes,
	})
	if err != nil {
		return nil, err
	}
	return runtime.NewToolset(tools)
}
