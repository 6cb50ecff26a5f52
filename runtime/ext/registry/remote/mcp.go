package remote

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

//toolgen:type
type mcpConfig struct {
	// A known server, whose settings the other keys override. `git` runs `uvx mcp-server-git`. Each of the others is also a type.
	//
	// A Google preset reads the variables `CLIENT_ID`, `CLIENT_SECRET` and `REFRESH_TOKEN` under its prefix, from `env` or else
	// from the environment. It renews its access token by itself, at Google or at the `TOKEN_URL` under that prefix.
	// https://developers.google.com/workspace/guides/configure-mcp-servers says which APIs to enable. Google's servers are a
	// developer preview: until your project is enrolled, they list their tools and answer each call with 403.
	//
	//toolgen:field enum=git,fetch,time,sqlite,google_drive,gmail,google_calendar
	Preset string `json:"preset,omitempty"`
	serverConfig
}

//toolgen:type
type serverConfig struct {
	// The prefix of each tool's name: `wiki` gives `wiki__search`. It is required without a preset. Default: the preset's name.
	ID string `json:"id,omitempty"`
	// A program and its arguments, for a server on standard input and output. It starts when one of its tools is first needed.
	//
	//toolgen:field minlen=1 secret
	Command []string `json:"command,omitempty"`
	// The address of a server that speaks streamable HTTP, instead of a `command`.
	URL string `json:"url,omitempty"`
	// Environment variables for the command, or a Google preset's credentials.
	//
	//toolgen:field secret
	Env map[string]string `json:"env,omitempty"`
	// The folder that the command runs in. Default: the file's.
	Cwd string `json:"cwd,omitempty"`
	// Headers for every request to `url`.
	//
	//toolgen:field secret
	Headers map[string]string `json:"headers,omitempty"`
	// The OAuth client for `url`. Leave it out if the server registers clients itself, and just run `toolrun login`.
	// A server with `headers` uses a login only if it has this key too, which may be `{}`.
	OAuth *mcpOAuth `json:"oauth,omitempty"`
	// Adds tools that list and read the server's resources. Default: `false`.
	Resources bool `json:"resources,omitempty"`
	// Whether the server may pause a call with a question. Default: `true`.
	//
	// You answer on the terminal, and `--yes` does not answer for you. Under `toolrun serve`, your own client gets the question as a form.
	Elicitation *bool `json:"elicitation,omitempty"`
	// How toolrun introduces itself to the server.
	ClientInfo clientInfo `json:"client_info,omitzero"`
	// The limit on connecting and listing the tools. Default: `30s`.
	//
	//toolgen:field min=1ms
	StartTimeout time.Duration `json:"start_timeout,omitempty"`
}

type clientInfo struct {
	// The name that the server is told.
	Name string `json:"name"`
	// The version that the server is told.
	Version string `json:"version,omitempty"`
}

type preset struct {
	summary string
	command []string
	url     string
	oauth   string // begins the names of the variables that hold its credentials
}

// describe returns the summary, with the command that the preset runs or the server that it connects to.
func (p preset) describe() string {
	if p.command != nil {
		return fmt.Sprintf("%s Runs `%s`.", p.summary, strings.Join(p.command, " "))
	}
	return fmt.Sprintf("%s Connects to %s with the variables `%s*`.", p.summary, p.url, p.oauth)
}

// The SQLite server is archived. It sets no upper bound on Python's mcp package, and cannot start on version 2 of that.
var sqliteCommand = []string{"uvx", "--with", "mcp<2", "mcp-server-sqlite"}

var presets = map[string]preset{
	"git":             {command: []string{"uvx", "mcp-server-git"}},
	"fetch":           {summary: "The MCP server that fetches web pages.", command: []string{"uvx", "mcp-server-fetch"}},
	"time":            {summary: "The MCP server for times and time zones.", command: []string{"uvx", "mcp-server-time"}},
	"sqlite":          {summary: "The archived MCP server for SQLite, which needs an older Python mcp package.", command: sqliteCommand},
	"google_drive":    {summary: "Google's MCP server for Drive.", url: "https://drivemcp.googleapis.com/mcp/v1", oauth: "GOOGLE_DRIVE_"},
	"gmail":           {summary: "Google's MCP server for Gmail.", url: "https://gmailmcp.googleapis.com/mcp/v1", oauth: "GOOGLE_GMAIL_"},
	"google_calendar": {summary: "Google's MCP server for Calendar.", url: "https://calendarmcp.googleapis.com/mcp/v1", oauth: "GOOGLE_CALENDAR_"},
}

func newMCP(env registry.Env, c mcpConfig) (runtime.Source, error) {
	p := presets[c.Preset]
	g := mcptool.Group{
		ID: cmp.Or(c.ID, c.Preset), Command: c.Command, URL: c.URL,
		Env: c.Env, Headers: c.Headers, ClientInfo: mcptool.ClientInfo(c.ClientInfo), StartTimeout: c.StartTimeout,
		Resources: c.Resources, NoElicitation: c.Elicitation != nil && !*c.Elicitation,
	}
	if g.Command == nil && g.URL == "" {
		g.Command, g.URL = p.command, p.url
	}
	var err error
	switch {
	case p.oauth != "" && g.Command == nil && c.OAuth == nil:
		g.HTTPClient, err = googleClient(p.oauth, g.URL, c.Env)
		g.Env = nil
	case p.oauth != "" && g.Command != nil:
		g.Env = googleVariables(p.oauth, c.Env)
	}
	if err = errors.Join(check(g, c), err); err != nil {
		return nil, err
	}
	if g.Command != nil {
		if g.Dir, err = filepath.Abs(env.Path(c.Cwd)); err != nil {
			return nil, err
		}
		if program := g.Command[0]; strings.ContainsAny(program, `/\`) { // a bare name is looked up in PATH
			if g.Command[0], err = filepath.Abs(env.Path(program)); err != nil {
				return nil, err
			}
		}
	}
	g.OAuth = oauthFor(g, c.OAuth)
	source, err := mcptool.Import(g)
	if err != nil {
		return nil, err
	}
	server := registry.Remote{ID: g.ID, Source: source}
	if g.OAuth != nil {
		server.Account = account(g)
	}
	return server, nil
}

// check says in the file's own words what mcptool would say in Go's.
func check(g mcptool.Group, c mcpConfig) error {
	var errs []error
	refuse := func(wrong bool, text string) {
		if wrong {
			errs = append(errs, errors.New(text))
		}
	}
	local, remote := g.Command != nil, g.URL != ""
	refuse(g.ID == "", "id: required but missing; it goes before the name of each tool")
	refuse(!local && !remote, "want a command, a url or a preset")
	refuse(local && remote, "url: a server has a command or a url, not both")
	refuse(!local && remote && len(g.Env) > 0, "env: is for a command; a server at a url takes headers")
	refuse(!local && remote && c.Cwd != "", "cwd: is for a command, and this server has a url")
	refuse(local && !remote && len(g.Headers) > 0, "headers: are for a url; a command takes env")
	return errors.Join(errs...)
}
