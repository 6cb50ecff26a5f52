package mcptool

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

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
	// Stderr gets what Command writes to standard error. If Command fails to start, the last of it is in the error too.
	Stderr io.Writer

	// ClientInfo is how this program introduces itself. The default name is "toolgen".
	ClientInfo ClientInfo

	// Headers go with each request to URL.
	Headers map[string]string
	// HTTPClient makes the requests to URL. The default is [http.DefaultClient].
	// Its CheckRedirect is not used: only redirects within the site are followed.
	HTTPClient *http.Client
	// OAuth, if set, gets the tokens for URL. HTTPClient's transport makes those requests too, without Headers.
	OAuth *OAuth

	// Resources adds the tools <ID>__list_resources and <ID>__read_resource, if the server has resources.
	Resources bool
	// NoElicitation tells the server that there is nobody to ask, so that it never pauses a call.
	NoElicitation bool

	// StartTimeout limits connecting, and listing the tools. The default is 30 s.
	StartTimeout time.Duration
}

// ClientInfo names a client to a server.
type ClientInfo struct{ Name, Version string }

// Import returns the tools of g as a source. It checks g, and connects to nothing yet.
//
// The server's word that a tool is read-only or idempotent is not taken. A call that may have run is
// sent again only if the host has set [runtime.Config.ReadOnly] or Idempotent on its copy of the tool.
//
// A question of the server suspends its call. The [runtime.Request] has an InputSchema with the server's fields, its message
// as "description", and "x-elicitation" set to "form" or "url". With "url" there are no fields, and "x-url" is the page to visit.
// Input or Approve accepts, and Deny declines. As any server may ask and few do, the tools do not have MaySuspend set.
func Import(g Group) (runtime.Source, error) {
	g, err := g.prepared()
	if err != nil {
		return nil, err
	}
	return newSource(g), nil
}

// prepared checks g, and returns a copy that has the defaults and shares nothing.
func (g Group) prepared() (Group, error) {
	if !groupID.MatchString(g.ID) {
		return g, fmt.Errorf("the id of an MCP server must be letters, digits, _ and -, and begin with a letter or _; got %q", g.ID)
	}
	g.Command, g.Env, g.Headers, g.OAuth = slices.Clone(g.Command), maps.Clone(g.Env), maps.Clone(g.Headers), g.OAuth.clone()
	if err := cmp.Or(g.check(), g.checkOAuth()); err != nil {
		return g, g.wrapError(err)
	}
	g.ClientInfo = ClientInfo{cmp.Or(g.ClientInfo.Name, "toolgen"), cmp.Or(g.ClientInfo.Version, "0")}
	g.StartTimeout = cmp.Or(g.StartTimeout, 30*time.Second)
	if g.OAuth != nil {
		g.OAuth.Dir = cmp.Or(g.OAuth.Dir, LoginDir())
	}
	return g, nil
}

var (
	groupID    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	headerName = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")
)

func (g Group) check() error {
	switch {
	case g.StartTimeout < 0:
		return errors.New("the start timeout is negative")
	case len(g.Command) > 0 && g.URL != "":
		return errors.New("it has both a command and a url; keep one")
	case len(g.Command) > 0:
		return g.checkCommand()
	case g.URL != "":
		return g.checkURL()
	}
	return errors.New("it needs a command or a url")
}

func (g Group) checkCommand() error {
	if g.Command[0] == "" {
		return errors.New("the command names no program")
	}
	if len(g.Headers) > 0 {
		return errors.New("headers are for a url; give a command env")
	}
	for name := range g.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return fmt.Errorf("%q cannot name an environment variable", name)
		}
	}
	return nil
}

// checkURL quotes neither the address nor a header's value, as both may hold a secret.
func (g Group) checkURL() error {
	if u, err := url.Parse(g.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return errors.New("the url must be an address that begins with http:// or https://")
	}
	if len(g.Env) > 0 || g.Dir != "" {
		return errors.New("env and a working directory are for a command; give a url headers")
	}
	for name, value := range g.Headers {
		if !headerName.MatchString(name) {
			return fmt.Errorf("%q cannot name a header", name)
		}
		if strings.ContainsAny(strings.TrimSpace(value), "\r\n\x00") {
			return fmt.Errorf("the value of the header %s has a line break", name)
		}
	}
	return nil
}

func (g Group) wrapError(err error) error { return masked(fmt.Errorf("MCP server %s: %w", g.ID, err)) }
