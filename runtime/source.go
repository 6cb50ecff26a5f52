package runtime

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A Source is a group of tools that must be opened, such as those of an MCP server.
// It must be safe for concurrent use.
type Source interface {
	// Tools opens the source if need be and returns its current tools. It is called for
	// each listing, so it should keep them, and return the same pointers until they change.
	Tools(ctx context.Context) ([]*Tool, error)
	// Close releases what Tools opened. It may be called on a source that was never used,
	// or while Tools runs; after it, Tools must open nothing.
	Close() error
}

// A source is a Source with the toolset's copies of its tools.
type source struct {
	Source
	mu      sync.Mutex
	adopted map[*Tool]*Tool
	closed  bool
}

var errClosed = errors.New("the toolset is closed")

func (src *source) list(ctx context.Context, s *Toolset) ([]*Tool, error) {
	src.mu.Lock()
	closed := src.closed
	src.mu.Unlock()
	if closed {
		return nil, errClosed
	}
	originals, err := src.Tools(ctx)

	src.mu.Lock()
	defer src.mu.Unlock()
	// The copies outlive one listing, as a source may hide tools from some requests, but do not pile up.
	if src.adopted == nil || len(src.adopted) > 2*len(originals)+1000 {
		src.adopted = make(map[*Tool]*Tool, len(originals))
	}
	tools := make([]*Tool, 0, len(originals))
	for _, original := range originals {
		if src.adopted[original] == nil {
			tool, refused := s.adopt(original)
			if refused == nil && tool.section() != s.section {
				refused = fmt.Errorf("%s is a resource or a prompt, which a source cannot list; give it to NewToolset", tool.Name)
			}
			if refused != nil {
				err = errors.Join(err, refused)
				continue
			}
			src.adopted[original] = tool
		}
		tools = append(tools, src.adopted[original])
	}
	return tools, err
}

// withSources lists every tool. Of two with one name, the first stays, and the error names it.
func (s *Toolset) withSources(ctx context.Context) ([]*Tool, error) {
	tools := slices.Clone(s.tools)
	if len(s.sources) == 0 {
		return tools, nil
	}
	lists, errs := make([][]*Tool, len(s.sources)), make([]error, len(s.sources))
	var opening sync.WaitGroup
	for i, src := range s.sources[1:] {
		opening.Go(func() { lists[i+1], errs[i+1] = src.list(ctx, s) })
	}
	lists[0], errs[0] = s.sources[0].list(ctx, s)
	opening.Wait()

	taken := map[string]bool{}
	for _, tool := range slices.Concat(lists...) {
		if taken[tool.Name] || s.byName[tool.Name] != nil {
			errs = append(errs, duplicate(tool.Name))
			continue
		}
		tools, taken[tool.Name] = append(tools, tool), true
	}
	if err := errors.Join(errs...); err != nil {
		return tools, maskCredentials(err)
	}
	return tools, nil
}

func (s *Toolset) closeSources() error {
	var errs []error
	for _, src := range slices.Backward(s.sources) {
		src.mu.Lock()
		src.closed = true
		src.mu.Unlock()
		errs = append(errs, src.Close())
	}
	return errors.Join(errs...)
}
