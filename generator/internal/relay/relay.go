// Package relay runs a package's tools without a main of the user's.
//
// It builds the package with fresh generated code and a driver, all in an overlay so that no
// file of the user's changes, and starts the result as a child process. The child has the real
// toolset. The parent gets proxies, which behave as ordinary tools, even those of resources and prompts.
package relay

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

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
	// UpToDate says that the generated files on disk are, which spares generating them again.
	UpToDate bool
	// Attempts, if set, is told how often the function ran, each time that a call ends or pauses.
	Attempts func(call context.Context, n int)
	// Replaces are sources from Start that the new one is to take the place of. Once it has compiled, those with no call
	// under way stop their children, which may hold a port or a lock that it needs. A call would start them again.
	Replaces []runtime.Source
}

// Start builds and starts the child. It runs until the source is closed, and the next call starts it again if it dies.
func Start(ctx context.Context, cfg Config) (_ runtime.Source, err error) {
	setup, err := writeSetup(cfg)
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
	program, err := cfg.Build.compile(ctx, cfg, setup, scratch)
	if err != nil {
		return nil, err
	}
	for _, old := range cfg.Replaces {
		defer old.(*source).makeWay()()
	}
	cfg = Config{Output: cfg.Output, Attempts: cfg.Attempts} // the rest need not stay in memory
	c, definitions, err := startChild(ctx, program, cfg)
	if err != nil {
		return nil, err
	}
	s := &source{child: c, program: program, cfg: cfg, scratch: scratch, lock: make(chan struct{}, 1)}
	for _, definition := range definitions {
		s.tools = append(s.tools, proxy(s, definition))
	}
	return s, nil
}

type source struct {
	program, scratch string
	cfg              Config
	tools            []*runtime.Tool

	lock   chan struct{} // guards what follows; unlike the wait for a mutex, the wait for it ends with a context
	child  *child
	closed bool
}

func (s *source) Tools(context.Context) ([]*runtime.Tool, error) { return s.tools, nil }

// running returns the child, or a new one if a tool has taken the last with it.
func (s *source) running(ctx context.Context) (*child, error) {
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.closed || !s.child.isDisconnected() {
		return s.child, nil
	}
	s.child.stop()
	c, _, err := startChild(ctx, s.program, s.cfg)
	if err == nil {
		s.child = c
	}
	return c, err
}

// makeWay holds back new calls until resume is called, and stops the child unless a call of its goes on for long.
func (s *source) makeWay() (resume func()) {
	s.lock <- struct{}{}
	for range 25 {
		if s.child.isIdle() {
			s.child.stop()
			<-s.child.disconnected
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return func() { <-s.lock }
}

func (c *child) isIdle() bool {
	for range c.calls.Range {
		return false
	}
	return true
}

func (s *source) Close() error {
	s.lock <- struct{}{}
	defer func() { <-s.lock }()
	s.closed = true
	s.child.stop()
	return os.RemoveAll(s.scratch)
}
