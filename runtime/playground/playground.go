// Package playground is the page of "toolgen dev" and "toolrun dev", on which a developer reads, tries and watches tools.
//
// A [Server] follows some files, asks for a new [Build] when they change, and serves the last good one to the page and over MCP.
// [Command] is the command around it. Use it to give any toolset the same page, and add your own with a [Screen].
//
// # Access
//
// Whoever has the token can run every tool, with every permission. So the server listens only on loopback, and refuses
// a request with a foreign Host or Origin. Without the token, it serves nothing but the page's own files.
//
// The page loads nothing from elsewhere, and shows descriptions, arguments and results only as text. Secret values and
// credentials in URLs appear as ***, also in a tool's output and in what you copy.
//
// # MCP clients
//
// Calls from MCP clients are listed beside those from the page. If a client cannot ask its user, or the tool is
// external, the request waits on the screen Pauses.
//
// # Output
//
// Calls share their process's output, so calls that run at the same time show each other's.
package playground

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Config says what a [Server] shows. Only Load is required.
type Config struct {
	// Name is the program's, and Subject says whose tools these are, such as a package or a file.
	Name, Subject string
	// Load makes a build. It runs at the start and after each change, never twice at once. Its context ends when
	// it returns, or sooner if a further change makes it useless. What the tools print should go to output.
	Load func(ctx context.Context, output io.Writer) Build
	// Files returns the paths of the files to watch. It is called several times a second, also while Load runs.
	Files func() []string
	// CallCommand holds the words before a tool's name in the command that calls it.
	CallCommand []string
	// Screens follow the page's own.
	Screens []Screen
	// Token lets in the page and MCP clients. The default is a random one.
	Token string
	// Log gets a line for each build, and what the tools print.
	Log io.Writer
}

// A Build is what came of reading the source once.
type Build struct {
	// Tools is nil if the build failed, and the last good one then stays.
	// The server closes it once another has taken its place and its calls have ended.
	Tools *runtime.Toolset
	// Origins are by the tools' names. A tool need not have one.
	Origins  map[string]Origin
	Problems []Problem
}

// An Origin is what only the source says of a tool.
type Origin struct {
	Position
	// Definition has the policies to show, if the toolset's tool only relays calls to the real one.
	Definition *runtime.Tool
	// Constructor is the Go expression that gives the tool in a test.
	Constructor string
}

// A Position is a place in a file. Lines and columns count from 1, the latter in bytes, and are 0 if unknown.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String returns the position as compilers write it.
func (p Position) String() string {
	text := p.File
	for _, n := range []int{p.Line, p.Column} {
		if n > 0 {
			text += fmt.Sprint(":", n)
		}
	}
	return text
}

// A Problem is a mistake in the source. The page shows it with the lines around its position.
type Problem struct {
	Position
	Message string `json:"message"`
	// Warning says that it does not keep the tools from running.
	Warning bool `json:"warning,omitempty"`
}

// A Screen is a further entry in the page's navigation.
type Screen struct {
	// Name is a word in lower case, for URLs.
	Name string
	// Files are served under /NAME/. The default export of screen.js is a Screen, as page/app.js describes it.
	Files fs.FS
	// API, if set, returns the handler of the requests under /api/NAME/. They have passed the checks, and lack that prefix.
	API func(*Server) http.Handler
}

// A Server is one playground. It is safe for concurrent use.
type Server struct {
	config Config
	work   sync.WaitGroup // calls from the page, and the closing of builds

	mu       sync.Mutex
	version  int           // rises with each change of what follows
	changed  chan struct{} // closed at the next change
	building bool
	failed   bool // the last build
	current  *build
	problems []shownProblem
	calls    []*call // the oldest first
	pauses   []*pause
	secrets  secrets
	topics   map[string]int
	instance string // tells this server from an earlier one with the same address and token
}

// New returns a server that does nothing until [Server.Serve].
func New(config Config) *Server {
	if config.Token == "" {
		config.Token = rand.Text()
	}
	if config.Log == nil {
		config.Log = io.Discard
	}
	return &Server{config: config, changed: make(chan struct{}), building: true, version: 1, topics: map[string]int{}, instance: rand.Text()}
}

// Notify tells open pages that something has changed which a [Screen] shows. It raises the count of topic in the page's state.
func (s *Server) Notify(topic string) { s.change(func() { s.topics[topic]++ }) }

// change runs edit under the lock, and wakes the pages.
func (s *Server) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version++
	edit()
	close(s.changed)
	s.changed = make(chan struct{})
}
