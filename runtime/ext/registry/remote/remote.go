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
		registry.Register(registry.Define(name, p.summary, serverConfigSchema(), serverConfigFromJSON,
			func(env registry.Env, c serverConfig) (runtime.Source, error) { return newMCP(env, mcpConfig{name, c}) }))
	}
}

//toolgen:type
type openAPIConfig struct {
	ID      string   `json:"id"`                 // Goes before each tool's name: pets gives pets__listPets.
	Spec    string   `json:"spec"`               // The path of the document, in JSON or YAML.
	RefRoot string   `json:"ref_root,omitempty"` // The folder that holds every file that a $ref may name; the document's if left out.
	BaseURL string   `json:"base_url,omitempty"` // Replaces the document's servers.
	Include []string `json:"include,omitempty"`  // The only operations to keep: by name, "tag:NAME" or "METHOD /path", with * for any text.
	Exclude []string `json:"exclude,omitempty"`  // Operations to drop, written as in include.
	// A key, a token or user:password, under the name of each security scheme.
	//
	//toolgen:field secret
	Credentials map[string]string `json:"credentials,omitempty"`
	// A client that gets and renews its own access tokens, under the name of each security scheme.
	OAuth map[string]oauthClient `json:"oauth,omitempty"`
	// Sent with every request.
	//
	//toolgen:field secret
	Headers map[string]string `json:"headers,omitempty"`
	// The most that a response may hold; 1 MiB if left out.
	//
	//toolgen:field min=1 max=1073741824
	MaxResponseBytes int64 `json:"max_response_bytes,omitempty"`
}

type oauthClient struct {
	ID       string            `json:"client_id"`
	Secret   string            `json:"client_secret"`       //toolgen:field secret
	TokenURL string            `json:"token_url,omitempty"` // Replaces that of the security scheme.
	Scopes   []string          `json:"scopes,omitempty"`    // Replace those that each operation requires.
	Params   map[string]string `json:"params,omitempty"`    // Sent with each request for a token, such as audience.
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
