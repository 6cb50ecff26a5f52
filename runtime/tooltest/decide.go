package tooltest

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Decide answers requests for approval, input or an external result from a script.
// A request takes the decision with its id, or else the first with no id, and uses it up.
//
// The test fails if a request finds no decision, or if one is left over at its end.
// So a test that approves a call also proves that the call asked.
//
// The calls of a batch ask in any order, so give their decisions the calls' ids.
func Decide(t testing.TB, decisions ...runtime.Decision) Option {
	t.Helper()
	s := &script{t: t, left: slices.Clone(decisions)}
	t.Cleanup(s.checkUsed)
	return func(ctx context.Context) context.Context { return runtime.WithApprover(ctx, s.answer) }
}

type script struct {
	t    testing.TB
	mu   sync.Mutex
	left []runtime.Decision
}

func (s *script) answer(_ context.Context, request runtime.Request) (runtime.Decision, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range []string{request.ID, ""} {
		if i := slices.IndexFunc(s.left, func(d runtime.Decision) bool { return d.ID == id }); i >= 0 {
			decision := s.left[i]
			s.left = slices.Delete(s.left, i, i+1)
			return decision, nil
		}
	}
	if request.Problem != "" {
		s.t.Errorf("%s could not use its decision: %s", request.Tool, request.Problem)
	} else {
		s.t.Errorf("%s asked about %s, and the script has no decision left for it", request.Tool, request.Args)
	}
	return runtime.Decision{}, errors.New("the script has none left")
}

func (s *script) checkUsed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.left) > 0 {
		s.t.Errorf("no call asked for %d of the script's decisions", len(s.left))
	}
}
