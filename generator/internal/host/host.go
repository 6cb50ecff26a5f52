// Package host runs a package's tools without a main of the user's.
//
// It builds the package with fresh generated code and a driver, all in an overlay so that no
// file of the user's changes, and starts the result as a child process. The child has the real
// toolset. The parent gets proxies, which behave as ordinary tools.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/toolgen-dev/toolgen/generator/internal/ir"
	"github.com/toolgen-dev/toolgen/runtime"
)

// Config says what to run.
type Config struct {
	Build   *Build
	Package *ir.Package
	// Tools are those of Package to offer. The build must include them.
	Tools []*ir.Tool
	// Output gets all that the child prints.
	Output io.Writer
}

// Start builds and starts the child. It runs until the source is closed.
func Start(ctx context.Context, cfg Config) (source runtime.Source, err error) {
	if cfg.Package.Dependency { // the go command takes no overlay in the module cache
		return nil, fmt.Errorf("%s belongs to a dependency; run toolgen in its own module", cfg.Package.Path)
	}
	setup, err := wire(cfg)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "toolgen-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(scratch))
		}
	}()
	program, err := cfg.Build.compile(ctx, cfg.Package, setup, scratch)
	if err != nil {
		return nil, err
	}
	c, definitions, err := startChild(ctx, program, cfg.Output)
	if err != nil {
		return nil, err
	}
	h := &host{child: c, scratch: scratch}
	for _, definition := range definitions {
		h.tools = append(h.tools, proxy(c, definition))
	}
	return h, nil
}

type host struct {
	child   *child
	scratch string
	tools   []*runtime.Tool
}

func (h *host) Tools(context.Context) ([]*runtime.Tool, error) { return h.tools, nil }

func (h *host) Close() error {
	h.child.stop()
	return os.RemoveAll(h.scratch)
}
