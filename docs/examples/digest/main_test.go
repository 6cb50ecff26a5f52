package main

import (
	"strings"
	"testing"
)

func TestDigest(t *testing.T) {
	dir := t.TempDir()
	expect := func(want string, args ...string) {
		t.Helper()
		var out strings.Builder
		if err := command(t.Context(), dir, args, &out); err != nil || out.String() != want+"\n" {
			t.Fatalf("%q: got %v and\n%s", args, err, &out)
		}
	}
	const question = `{"question": "What is new?", "readers": ["ann@example.com", "bob@example.com"]}`
	expect(`paused: {"prompt":"Send this? Flows have shipped."}`, "ask", "week-1", question)
	expect(`To ann@example.com, "This week": Flows have shipped.
To bob@example.com, "This week": Flows have shipped.
done: {"sent":2}`, "approve", "week-1")
	expect(`done: {"sent":2}`, "ask", "week-1", question) // the run has ended, so nothing is sent again
}
