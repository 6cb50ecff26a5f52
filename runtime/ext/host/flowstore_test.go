package host_test

import (
	"encoding/json"
	"testing"
)

func TestApprovalsGoOnWithAFlow(t *testing.T) {
	path := writeTools(t, `store: {self_approval: false}
tools: [{type: probe, policy: {approval: true}}]
flows:
  - {name: inner, nodes: [{tool: probe}]}
  - {name: outer, nodes: [{name: first, user_input: Sure}, {tool: inner}]}
`)
	waiting := func(call string) string {
		t.Helper()
		var requests []struct{ ID, Call string }
		listing := runOn(t, path, "approvals", "list", "--json")
		if err := json.Unmarshal([]byte(listing.stdout), &requests); err != nil || len(requests) != 1 || requests[0].Call != call {
			t.Fatalf("got %+v, want one request, for %s", listing, call)
		}
		return requests[0].ID
	}
	runOn(t, path, "flow", "run", "outer", "--id", "one").has(t, 3, "", "request first")
	runOn(t, path, "flow", "resume", "one", "--approve").has(t, 2, "", "someone other than the requester")
	runOn(t, path, "approvals", "approve", waiting("first"), "--as", "bob").has(t, 3, "", "probe")
	runOn(t, path, "approvals", "approve", waiting("inner/probe"), "--as", "bob").has(t, 0, "{}", "")
	runOn(t, path, "flow", "status", "one").has(t, 0, "run one of outer: done", "")

	runOn(t, path, "call", "outer").has(t, 3, "", "request first")
	runOn(t, path, "approvals", "deny", waiting("first")).has(t, 0, "", "denied")
}

func TestAFlowsRequestHasTheFilesExpiry(t *testing.T) {
	path := writeTools(t, "store: {expire_after: 1h}\nflows: [{name: ask, nodes: [{name: first, user_input: Sure}]}]")
	runOn(t, path, "flow", "run", "ask").has(t, 3, "", "request first")
	request := onlyWaiting(t, path, "approval")
	if request.Expires == "" {
		t.Error("the request does not expire")
	}
	runOn(t, path, "approvals", "approve", request.ID).has(t, 0, "null", "first: done")
}
