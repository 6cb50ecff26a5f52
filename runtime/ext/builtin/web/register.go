package web

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		registry.Define("web_search", "Searches the web with DuckDuckGo, Google or SearXNG.", SearchConfigSchema(), SearchConfigFromJSON, buildSearch),
		define("fetch_url", "Reads a web page's main text as Markdown.", (*Client).FetchURLTool),
		define("http_request", "Sends an HTTP request, and returns the status, headers and body.", (*Client).HTTPRequestTool),
	)
}

func buildSearch(_ registry.Env, config SearchConfig) (runtime.Source, error) {
	search, err := NewSearch(config)
	if err != nil {
		return nil, err
	}
	return registry.Single(search.WebSearchTool()), nil
}

func define(name, summary string, tool func(*Client) *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(_ registry.Env, config Config) (runtime.Source, error) {
		client, err := New(config)
		if err != nil {
			return nil, err
		}
		return registry.Single(tool(client), client), nil
	})
}
