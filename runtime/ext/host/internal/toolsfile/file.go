// Package toolsfile reads and checks a tools.yaml, and makes its tools, agents and flows.
package toolsfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host/internal/yamldoc"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/ownfiles"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
	_ "github.com/toolgen-dev/toolgen/runtime/ext/registry/remote" // every file may name these types
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

const maxFileBytes = 1 << 20

// A File is a loaded tools.yaml. It is safe for concurrent use.
type File struct {
	doc *yamldoc.Document // collects the mistakes while the file loads
	env registry.Env

	tools   []*runtime.Tool
	byName  map[string]*runtime.Tool
	groups  []registry.Remote
	named   map[string]*yamldoc.Node // what gave each tool its name, and each group its prefix
	origins map[string]toolOrigin
	all     *runtime.Toolset
	// incomplete says that an entry had a mistake, so a name that is not known may be one of its tools.
	incomplete bool

	model      *modelSpec
	agents     map[string]*fileAgent
	firstAgent string
	flows      map[string]*fileFlow
	engine     *Engine
	store      fileStore
	restore    func(context.Context) context.Context // may be nil

	checks  []func() // run once every tool has been added
	closers []io.Closer
	close   func() error
}

// Load reads and checks the file at path. It starts no server and calls no model.
// Its error lists up to 50 mistakes, one a line, as file:line:column: message.
func Load(path string) (*File, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	f := &File{
		doc:     yamldoc.Parse(path, data),
		env:     registry.Env{Dir: filepath.Dir(absolute), File: absolute},
		byName:  map[string]*runtime.Tool{},
		named:   map[string]*yamldoc.Node{},
		origins: map[string]toolOrigin{},
		agents:  map[string]*fileAgent{},
		flows:   map[string]*fileFlow{},
	}
	ownfiles.Add(mcptool.LoginDir()) // another file's logins are there too
	f.close = sync.OnceValue(f.closeAll)
	f.load(f.doc.Root)
	if err := f.doc.Err(); err != nil {
		return nil, errors.Join(MistakesError{err}, f.Close())
	}
	if f.all, err = f.Subset("*"); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// MistakesError is an error whose lines begin with their own positions.
type MistakesError struct{ error }

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFileBytes>>20)
	}
	return data, err
}

func (f *File) load(root *yamldoc.Node) {
	if root == nil {
		return
	}
	root = withoutExtensions(root)
	yamldoc.Decode(f.doc, root, fileSpecSchema(), fileSpecFromJSON)
	f.env.StateDir = root.Get("state_dir").String()
	f.loadStore(root.Get("store"))
	for _, entry := range root.Get("tools").List() {
		f.loadTool(entry)
	}
	f.model = f.loadModel(root.Get("model"))
	for _, entry := range root.Get("agents").List() {
		f.loadAgent(entry)
	}
	f.loadFlows(root.Get("flows"))
	for _, check := range f.checks {
		check()
	}
}

// withoutExtensions drops the keys that begin with "x-", which are a place for anchors.
func withoutExtensions(root *yamldoc.Node) *yamldoc.Node {
	rest := *root
	rest.Fields = slices.DeleteFunc(slices.Clone(root.Fields), func(field yamldoc.Field) bool {
		return strings.HasPrefix(field.Key.Text, "x-")
	})
	return &rest
}

// Toolset returns all the file's tools, its flows among them. They end with the file.
func (f *File) Toolset() *runtime.Toolset { return f.all }

// Close stops the servers that were started, and closes the stores. Only the first call does anything.
func (f *File) Close() error { return f.close() }

func (f *File) closeAll() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Redact returns text with the variable's name in place of each credential that came from one.
func (f *File) Redact(text string) string { return f.doc.Redact(text) }

// Servers returns the groups whose tools are known only once their server has started.
func (f *File) Servers() []registry.Remote { return f.groups }

// Lines returns the line that names each of the file's own tools.
func (f *File) Lines() map[string]int {
	lines := map[string]int{}
	for _, tool := range f.tools {
		if node := f.named[tool.Name]; node != nil {
			lines[tool.Name] = node.Line
		}
	}
	return lines
}

// Summary counts what the file has.
func (f *File) Summary() string {
	return fmt.Sprintf("Tools: %d, servers: %d, agents: %d, flows: %d.", len(f.tools)-len(f.flows), len(f.groups), len(f.agents), len(f.flows))
}
