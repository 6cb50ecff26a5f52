// Package registry creates tools by name from configuration, as tools.yaml does.
//
// A plugin is a package that calls [Register] from init. Import it into your own build of toolrun.
// To write a plugin in another language, write an MCP server.
package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/ownfiles"
	"github.com/toolgen-dev/toolgen/runtime/nearest"
)

// A Type is one kind of tool, or of group of tools. Make one with [Define].
type Type struct {
	Name string
	// Summary says in one line what its tools do.
	Summary string
	// ConfigSchema is the JSON Schema of its configuration.
	ConfigSchema json.RawMessage
	// MarksReadOnly says that each of its tools that changes nothing has ReadOnly set, so the others are known to write.
	MarksReadOnly bool

	create func(Env, []byte) (runtime.Source, error)
}

// Define returns a type whose configuration is a C. For a struct Config marked //toolgen:type, pass
// ConfigSchema() and ConfigFromJSON, which apply its defaults and checks, and refuse unknown keys.
//
// The function build runs whenever a file is loaded, so it must not connect to anything. If it cannot name its tools without
// connecting, it returns a [Remote]. To say which calls cannot be undone, it returns an [Irreversible]. An error that begins
// with a key, as in "greeting: too long", is reported at that key's line.
func Define[C any](name, summary string, schema json.RawMessage, decode func([]byte) (C, error), build func(Env, C) (runtime.Source, error)) Type {
	return Type{Name: name, Summary: summary, ConfigSchema: schema, create: func(env Env, data []byte) (runtime.Source, error) {
		config, err := decode(data)
		if err != nil {
			return nil, err
		}
		return build(env, config)
	}}
}

// Env is where the configuration came from. The zero value stands for the working directory.
type Env struct {
	// Dir is the folder that relative paths start from.
	Dir string
	// StateDir holds the stores that no configuration places elsewhere. It need not exist. Empty means .toolrun in Dir.
	StateDir string
	// File is the configuration's own, if there is one. Like StateDir, it is kept from the built-in tools that read files.
	File string
}

// Path resolves a configured path. An empty one is Dir itself, and ~ stands for the user's home, as in a shell.
func (e Env) Path(path string) string {
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cmp.Or(e.Dir, "."), path)
}

// State returns the path of a file in StateDir, or for "" of that folder.
func (e Env) State(name string) string {
	return filepath.Join(e.Path(cmp.Or(e.StateDir, ".toolrun")), name)
}

// A Registry holds types by name. The zero value is empty. It is safe for concurrent use.
type Registry struct {
	mu    sync.Mutex
	types map[string]Type
}

// Default is the registry that the built-in tools join, and that toolrun uses.
var Default = new(Registry)

// Register is [Registry.Register] on [Default], for init. It panics on an error.
func Register(types ...Type) {
	if err := Default.Register(types...); err != nil {
		panic("registry: " + err.Error())
	}
}

// Register adds types, each under a name that no other has. It stops at the first that it refuses.
func (r *Registry) Register(types ...Type) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.types == nil {
		r.types = map[string]Type{}
	}
	for _, t := range types {
		if t.Name == "" || t.create == nil {
			return errors.New("a type must have a name and come from Define")
		}
		if _, taken := r.types[t.Name]; taken {
			return fmt.Errorf("the type %q is registered already", t.Name)
		}
		r.types[t.Name] = t
	}
	return nil
}

// Types returns the registered types, sorted by name.
func (r *Registry) Types() []Type {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.types), func(a, b Type) int { return cmp.Compare(a.Name, b.Name) })
}

// Create makes the tools of the named type. The caller closes the source, or gives it to a toolset.
func (r *Registry) Create(env Env, name string, config map[string]any) (runtime.Source, error) {
	var names []string
	for _, t := range r.Types() {
		if t.Name == name {
			return t.configure(env, config)
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("there is no type %q; %s", name, cmp.Or(nearest.Hint(name, names), "is its package imported?"))
}

func (t Type) configure(env Env, config map[string]any) (runtime.Source, error) {
	if config == nil {
		config = map[string]any{}
	}
	ownfiles.Add(env.File, env.State(""))
	data, err := json.Marshal(config)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	source, err := t.create(env, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	return source, nil
}

// Single returns a source of one tool. Closing it closes what the tool rests on.
func Single(tool *runtime.Tool, resources ...io.Closer) runtime.Source {
	return &single{[]*runtime.Tool{tool}, resources}
}

type single struct {
	tools     []*runtime.Tool
	resources []io.Closer
}

func (s *single) Tools(context.Context) ([]*runtime.Tool, error) { return s.tools, nil }

func (s *single) Close() (err error) {
	for _, resource := range s.resources {
		err = errors.Join(err, resource.Close())
	}
	return err
}

// A Remote is a source that must connect to learn its tools, whose names all begin with ID and "__".
// toolrun opens it only when one of those is wanted. It lists any other source as it loads the file.
type Remote struct {
	ID string
	runtime.Source
	// Account is nil unless a person can log in to it.
	Account Account
}

// An Account is what toolrun's login and logout act on.
type Account interface {
	// Login calls open with the address that the person must visit, and returns once they have signed in there.
	Login(ctx context.Context, open func(address string) error) error
	Logout() error
}

// An Irreversible is a source that tells which calls of its tools cannot be undone. An agent of a tools.yaml needs approval
// for those. With any other source, it needs it for every call of a tool that is Destructive, or that is known to write
// because of [Type.MarksReadOnly].
type Irreversible struct {
	runtime.Source
	If func(context.Context, runtime.Call) (bool, error)
}
