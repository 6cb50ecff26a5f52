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
	// ID goes before the name of each tool: "git" gives "git__status". It may have letters, digits, _ and -.
	ID string

	// Command is a program and its arguments: a server that speaks over standard input and output. The program is
	// looked up on this process's PATH. Closing the source ends it, and on Unix its process group.
	Command []string
	// URL is the address of a server that speaks streamable HTTP.
	URL string

	// Env is the environment of Command. It inherits only HOME, LANG, LC_ALL, LOGNAME, PATH, SHELL, TERM, TMPDIR,
	// TZ, USER and their equivalents on Windows, so pass on a proxy's or a registry's variables yourself.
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

	// Resources adds two read-only tools, if the server has resources. <ID>__list_resources returns a page of them,
	// with the templates on the first page. <ID>__read_resource returns the text at a URI, or else its parts as
	// [runtime.Media]. If the server has a tool of either name, the added one ends in "_".
	Resources bool
	// NoElicitation tells the server that there is nobody to ask, so that it never pauses a call.
	NoElicitation bool

	// StartTimeout limits connecting, and listing the tools. The default is 30 s, which may be too short for a
	// launcher that must first download its server.
	StartTimeout time.Duration
}

// ClientInfo names a client to a server.
type ClientInfo struct{ Name, Version string }

// Import returns the tools of g as a source. It checks g, and connects to nothing yet.
//
// The source connects on first use, and all callers share that connection. It lists the tools again when the server
// announces a change, after it reconnects, and when the list is a minute old.
//
// # Arguments and results
//
// Arguments are validated against the server's schema before anyone is asked to approve them. Three things are left
// to the server: a $ref to another document, which is never fetched, a pattern that Go cannot compile, and a schema
// that is itself invalid. Large integers stay exact in both directions.
//
// The result is the structured content, or else the text. Structured content must fit the output schema, except for
// "format". Other content becomes [runtime.Media], and so does text that says more than the structured content. The
// model reads that text, and any embedded text resources, after the result. Progress is passed on. The server
// cannot ask for sampling or roots.
//
// # Questions
//
// A question from the server suspends its call. Answer it like any other [runtime.Request]. The request's
// InputSchema has the server's message as "description", and "x-elicitation" says which kind it is:
//
//   - "form": the schema has the server's fields. Accept with Input. Defaults are filled in, and an answer that
//     does not fit is asked for again.
//   - "url": "x-url" is a page for the user to visit, which is never opened for them. Approve when they are done.
//
// Deny declines, and the model reads what the server makes of that. A call fails after 25 rounds of questions. The
// tools do not have MaySuspend set, because any server may ask and few do.
//
// A stateless server's question is stored with the batch. Any process can answer it, for as long as the server
// accepts its own state back. A server with sessions keeps the call open, so the answer must reach the same process
// within 15 minutes, or sooner if the server gives up. Otherwise the call fails, and says that it may have run in
// part.
//
// Over stdio, a server with sessions does not say which call a question belongs to. While calls of several scopes
// or callers are under way, its questions are refused, so that nobody sees another's. Among one caller's parallel
// calls, a question waits until the others have ended or asked too. Questions and calls are then paired in order.
//
// # Failures
//
// A call that may have run is never sent again, whatever Retries says, unless you set ReadOnly or Idempotent in the
// [runtime.Config] of your copy of the tool. Of the server's own hints, only "destructive" is believed.
//
//   - If the server cannot start, the error says what to install, or quotes its standard error. Other sources still
//     work, and the next use tries again.
//   - If it never answers, the toolset's first use waits for StartTimeout, and each later try for at most 3 s.
//   - If it answers with an HTTP error, the error quotes the start of the answer, without the request's
//     credentials.
//   - If it has died or restarted between calls, the source reconnects and the call goes through.
//   - If it dies during a call, that call fails and says that it may have run.
//   - If it hangs, the call times out. A process that then ignores a ping for 2 s is replaced.
//   - If it sends a malformed reply, that call fails. A line that belongs to no call, such as a banner, is skipped.
//   - If it repeats a cursor, the listing fails.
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
