package agent

import (
	"context"
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
)

// checkOwner refuses a run that would keep facts or messages for nobody, whatever the stores would do.
func (l *loop) checkOwner() error {
	if l.config.Memory == nil && !l.keepsHistory() {
		return nil
	}
	if _, err := runtime.OwnerOf(l.ctx); err != nil {
		return fmt.Errorf("agent %s has a memory or a history: %w", l.config.Name, err)
	}
	return nil
}

// resumeBatch lets the scope [runtime.Local] go on with a run that was paused with no scope, and
// so take over its facts and messages. That gives it nothing that a caller with no scope lacks.
func (l *loop) resumeBatch(decisions []runtime.Decision) (*runtime.Batch, error) {
	ctx := l.watch(l.callContext())
	if runtime.ScopeOf(ctx) != runtime.Local || l.run.batch.Scope() != sessionScope(l.run.session) {
		return l.set.Resume(ctx, l.run.batch, decisions...)
	}
	session := runtime.ContextOf(ctx).Session()
	if session.Memory != nil {
		session.Memory = localMemory{session.Memory}
	}
	return l.set.Resume(runtime.WithSession(runtime.WithScope(ctx, sessionScope(l.run.session)), session), l.run.batch, decisions...)
}

// localMemory is the memory of the scope [runtime.Local], for calls that run in another.
type localMemory struct{ memory runtime.Memory }

func (m localMemory) Remember(ctx context.Context, key, text string) error {
	return m.memory.Remember(runtime.WithScope(ctx, runtime.Local), key, text)
}

func (m localMemory) Recall(ctx context.Context, query string, limit int) ([]runtime.Fact, error) {
	return m.memory.Recall(runtime.WithScope(ctx, runtime.Local), query, limit)
}

func (m localMemory) Forget(ctx context.Context, key string) error {
	return m.memory.Forget(runtime.WithScope(ctx, runtime.Local), key)
}
