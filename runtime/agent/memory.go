package agent

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/rank"
)

// RAM is a [runtime.Memory] and a [History] that lasts as long as the process, and is not bounded.
// It refuses a caller for whom [runtime.OwnerOf] fails. The zero value is ready to use.
type RAM struct {
	mu       sync.Mutex
	facts    map[string]map[string]fact // by owner, then key
	sessions map[[2]string][]runtime.Message
	clock    int
}

type fact struct {
	runtime.Fact
	written int
}

// Remember implements [runtime.Memory].
func (m *RAM) Remember(ctx context.Context, key, text string) error {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.facts == nil {
		m.facts = map[string]map[string]fact{}
	}
	if m.facts[owner] == nil {
		m.facts[owner] = map[string]fact{}
	}
	m.clock++
	m.facts[owner][key] = fact{runtime.Fact{Key: key, Text: text}, m.clock}
	return nil
}

// Recall implements [runtime.Memory]. It ranks by BM25, and ignores case, accents and English endings.
func (m *RAM) Recall(ctx context.Context, query string, limit int) ([]runtime.Fact, error) {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	facts := slices.Collect(maps.Values(m.facts[owner]))
	m.mu.Unlock()

	slices.SortFunc(facts, func(a, b fact) int { return b.written - a.written })
	newest := make([]runtime.Fact, len(facts))
	for i, f := range facts {
		newest[i] = f.Fact
	}
	return rank.Facts(newest, query, limit), nil
}

// Forget implements [runtime.Memory].
func (m *RAM) Forget(ctx context.Context, key string) error {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.facts[owner], key)
	return nil
}

// Messages implements [History].
func (m *RAM) Messages(ctx context.Context, session string) ([]runtime.Message, error) {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	messages := m.sessions[[2]string{owner, session}]
	if messages == nil {
		return nil, nil
	}
	const spare = 16 // so that a short run need not copy them again
	return append(make([]runtime.Message, 0, len(messages)+spare), messages...), nil
}

// Append implements [History].
func (m *RAM) Append(ctx context.Context, session string, messages []runtime.Message) error {
	owner, err := runtime.OwnerOf(ctx)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions == nil {
		m.sessions = map[[2]string][]runtime.Message{}
	}
	key := [2]string{owner, session}
	m.sessions[key] = append(m.sessions[key], messages...)
	return nil
}
