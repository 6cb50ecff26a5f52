package store

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store/internal/table"
)

// unanswered tables make the commit that has a decision, and report a failure, as when a connection breaks just then.
type unanswered struct{ table.Tables }

var errBroken = errors.New("the connection broke")

func (u unanswered) Commit(ctx context.Context, writes ...table.Write) error {
	err := u.Tables.Commit(ctx, writes...)
	if err == nil && slices.ContainsFunc(writes, func(w table.Write) bool { return w.Table == table.Requests && w.Row.State == closed }) {
		return errBroken
	}
	return err
}

func TestAnApprovalOutlastsACommitWithNoAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, runs := t.Context(), 0
		refund := runtime.NewTool(runtime.Tool{Name: "refund", InputSchema: []byte(`{"type":"object"}`), Config: runtime.Config{Approval: new(true)}}, nil,
			func(context.Context, json.RawMessage) (runtime.Result, error) {
				runs++
				return runtime.TextResult("done"), nil
			})
		keep := func(s *Store) *runtime.Toolset {
			set, err := runtime.NewToolset([]*runtime.Tool{refund}, s.Keep("shop"))
			check(t, err)
			return set
		}
		s := InMemory(Config{})
		batch, err := keep(s).Run(ctx, []runtime.Call{{Name: "refund", Args: []byte("{}")}})
		check(t, err)
		broken := newStore(unanswered{s.tables}, Config{})
		keep(broken)
		if _, err := broken.Decide(ctx, runtime.Approve(batch.Work()+"-1")); !errors.Is(err, errBroken) {
			t.Fatalf("got %v, want the commit's error", err)
		}
		time.Sleep(time.Minute)
		check(t, s.Recover(ctx))
		if runs != 1 {
			t.Errorf("the log has the approval, and the call ran %d times", runs)
		}
	})
}

func TestStalledLeavesARunToItsMaker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := InMemory(Config{})
		_, err := s.Runs().Create(t.Context(), Plan{Work: "run", Name: "flow main", Head: []byte("{}")})
		check(t, err)
		for want := range 2 {
			stalled, err := s.Stalled(t.Context(), Query{AllScopes: true})
			if check(t, err); len(stalled) != want {
				t.Errorf("got %d stalled runs, want %d", len(stalled), want)
			}
			time.Sleep(time.Minute)
		}
	})
}
