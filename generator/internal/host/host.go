// Package host runs a package's tools without a main of the user's.
//
// It builds the package with fresh generated code and a driver, all in an overlay so that no
// file of the user's changes, and starts the result as a child process. The child has the real
// toolset. The parent gets proxies, which behave as ordinary tools.
package host

import (
	"context"
	"errors"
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

// Start builds and starts the child. It runs until the source is closed, and the next call starts it again if it dies.
func Start(ctx context.Context, cfg Config) (source runtime.Source, err error) {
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
	h := &host{child: c, program: program, output: cfg.Output, scratch: scratch, turn: make(chan struct{}, 1)}
	for _, definition := range definitions {
		h.tools = append(h.tools, proxy(h, definition))
	}
	return h, nil
}

type host struct {
	program, scratch string
	output           io.Writer
	tools            []*runtime.Tool

	turn   chan struct{} // guards what follows; unlike the wait for a mutex, the wait for it ends with a context
	child  *child
	closed bool
}

func (h *host) Tools(context.Context) ([]*runtime.Tool, error) { return h.tools, nil }

// running returns the child, or a new one if a tool has taken the last with it.
func (h *host) running(ctx context.Context) (*child, error) {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if h.closed || !h.child.isSilent() {
		return h.child, nil
	}
	h.child.stop()
	c, _, err := startChild(ctx, h.program, h.output)
	if err == nil {
		h.child = c
	}
	return c, err
}

func (h *host) Close() error {
	h.turn <- struct{}{}
	defer func() { <-h.turn }()
	h.closed = true
	h.child.stop()
	return os.RemoveAll(h.scratch)
}
