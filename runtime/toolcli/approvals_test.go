package toolcli_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/store"
)

// keptSet has the tool t, which asks for a name and returns the answer.
func keptSet(t *testing.T, st *store.Store) *runtime.Toolset {
	t.Helper()
	tool := runtime.Bind(runtime.Tool{Name: "t", InputSchema: []byte(`{"type":"object","properties":{"note":{"type":"string"}}}`)}, runtime.Binding[*[]byte]{
		Decode:    func([]byte, bool) (*[]byte, error) { return new([]byte), nil },
		AskSchema: []byte(`{"type":"object","required":["name"],"properties":{"name":{"type":"string"}}}`),
		Answer:    func(kept *[]byte, input []byte) error { *kept = input; return nil },
		Run:       func(_ context.Context, kept *[]byte) (runtime.Result, error) { return runtime.Result{JSON: *kept}, nil },
	})
	set, err := runtime.NewToolset([]*runtime.Tool{tool}, st.Keep("shop"))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestApprovalsComeWithAStore(t *testing.T) {
	if got := run(t.Context(), newSet(t), nil, "approvals", "list"); got.code != 2 || !strings.Contains(got.stderr, "unknown command") {
		t.Errorf("with no store, got %+v", got)
	}
	set := keptSet(t, store.InMemory(store.Config{}))
	expect := func(ctx context.Context, code int, want string, args ...string) string {
		t.Helper()
		got := run(ctx, set, strings.NewReader(""), args...)
		if all := got.stdout + got.stderr; got.code != code || !strings.Contains(all, want) || strings.ContainsAny(all, "\x1b\u009b\u202e") {
			t.Fatalf("%q: got %#v, want exit %d with %q", args, got, code, want)
		}
		return got.stdout
	}
	expect(runtime.WithScope(t.Context(), "tenant\x1b[2J"), 3, "--input JSON", "call", "t", "note=\u009b2J\u202e")
	expect(t.Context(), 0, `\u009b2J\u202e`, "approvals", "list")
	var items []struct {
		ID   string
		Args struct{ Note string }
	}
	if err := json.Unmarshal([]byte(expect(t.Context(), 0, "", "approvals", "list", "--json")), &items); err != nil || len(items) != 1 || items[0].Args.Note != "\u009b2J\u202e" {
		t.Fatalf("got %+v, %v", items, err)
	}
	id, known := items[0].ID, runtime.WithCaller(t.Context(), runtime.Caller{Subject: "auditor"})
	expect(known, 2, `--input JSON, which must fit {"type":"object"`, "approvals", "approve", id)
	expect(known, 2, "knows you as auditor", "approvals", "approve", id, "--input", `{"name":"x"}`, "--as", "other")
	expect(known, 0, `{"name":"x"}`, "approvals", "approve", id, "--input", `{"name":"x"}`)
	expect(known, 0, "answered by auditor", "approvals", "show", id)
	expect(known, 0, "Removed work: 1", "prune", "--scope", "tenant\x1b[2J")
}
