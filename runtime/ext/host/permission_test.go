package host_test

import "testing"

func TestTheOperatorHasEveryPermissionAlsoAfterAPause(t *testing.T) {
	path := writeTools(t, `
tools:
  - {type: probe, name: open, policy: {requires: "orders:read"}}
  - {type: probe, name: gated, policy: {requires: ["orders:write", staff], approval: true}}
`)
	runOn(t, path, "list").has(t, 0, "requires=orders:write,staff", "")
	runOn(t, path, "call", "open").has(t, 0, "{}", "")
	runOn(t, path, "call", "gated").has(t, 3, "", "approvals approve")
	runOn(t, path, "approvals", "approve", onlyWaiting(t, path, "approval").ID, "--as", "auditor").has(t, 0, "{}", "")
}

func TestRequiresTakesOnlyPermissions(t *testing.T) {
	for _, value := range []string{"[]", "true", `"a b"`, "{a: b}"} {
		runOn(t, writeTools(t, "tools: [{type: probe, policy: {requires: "+value+"}}]"), "list").has(t, 2, "", "requires")
	}
}
