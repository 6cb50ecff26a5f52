package agent

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
)

// addedTools is the source through which Add reaches a toolset that cannot change.
type addedTools struct {
	mu    sync.Mutex
	tools []*runtime.Tool // only ever appended to
	taken map[string]bool // their names, and those of the tools that the agent began with
}

func (s *addedTools) reserve(tools []*runtime.Tool) {
	for _, tool := range tools {
		s.taken[tool.Name] = true
	}
}

func (s *addedTools) add(tools []*runtime.Tool) error {
	if _, err := runtime.NewToolset(tools); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tool := range tools {
		if s.taken[tool.Name] {
			return fmt.Errorf("two tools are named %q; rename one", tool.Name)
		}
	}
	s.reserve(tools)
	s.tools = append(s.tools, tools...)
	return nil
}

func (s *addedTools) Tools(context.Context) ([]*runtime.Tool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.tools), nil
}

func (*addedTools) Close() error { return nil }
