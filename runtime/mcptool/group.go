// Package mcptool serves a toolset over the Model Context Protocol, and imports the tools of other servers.
package mcptool

import (
	"errors"
	"net/http"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A Group is an MCP server whose tools are imported. It has exactly one of Command and URL.
type Group struct {
	// ID goes before the name of each tool: "git" gives "git__status".
	ID string

	// Command is a program and its arguments: a server that speaks over standard input and output.
	Command []string
	// URL is the address of a server that speaks streamable HTTP.
	URL string

	// Env is the environment of Command, beside the few variables that any program needs, such as PATH and HOME.
	Env map[string]string
	// Dir is the working directory of Command. The default is this process's.
	Dir string

	// ClientInfo is how this program introduces itself.
	ClientInfo ClientInfo

	// Headers go with each request to URL.
	Headers map[string]string
	// HTTPClient makes the requests to URL. The default is [http.DefaultClient].
	HTTPClient *http.Client
}

// ClientInfo names a client to a server.
type ClientInfo struct{ Name, Version string }

// Import returns the tools of g as a source. It checks g, and connects to nothing yet.
func Import(g Group) (runtime.Source, error) {
	return nil, errors.ErrUnsupported
}
