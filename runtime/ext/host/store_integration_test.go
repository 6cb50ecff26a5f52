//go:build integration

package host_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/toolgen-dev/toolgen/runtime/ext/internal/servertest"
)

func TestIntegrationApprovalsOnPostgres(t *testing.T) {
	t.Setenv("STORE_DSN", servertest.Postgres(t))
	const store = `store: {dsn: "${STORE_DSN}"}`
	approveGoesOnWithAChat(t, store)
	afterACrash(t, store)
	pruneKeepsWhatIsUnfinished(t, store)
	killAtRandom(t, store)
}

func TestIntegrationKillsOnSQLite(t *testing.T) { killAtRandom(t, "") }

// killAtRandom kills chat and approve in turn, and then does what "approvals list" says. No write may be repeated or go unlogged.
func killAtRandom(t *testing.T, store string) {
	path, random := chatFile(t, tallies+store), rand.New(rand.NewPCG(1, 2))
	began := time.Now()
	if output, err := child(t, path, "chat", "--yes", "call tally {}").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	whole, seen := time.Since(began), map[string]int{}
	for round := range 60 {
		before, command := marks(path), []string{"chat", "--yes", "call tally {}"}
		if round%2 == 1 {
			runOn(t, path, "chat", "call tally {}").has(t, 3, "", "")
			command = []string{"approvals", "approve", onlyWaiting(t, path, "approval").ID}
		}
		cmd := child(t, path, command...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(whole/3 + time.Duration(random.Int64N(int64(whole*2/3))))
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended
		for items := waiting(t, path); len(items) > 0 && !t.Failed(); items = waiting(t, path) {
			answer := []string{"approvals", "approve", items[0].ID}
			if seen[items[0].Kind]++; items[0].Kind == "inquiry" && marks(path) > before {
				answer = append(answer, "--result", `"marked"`)
			} else if items[0].Kind == "inquiry" {
				answer = append(answer, "--again")
			}
			if got := runOn(t, path, answer...); got.code != 0 && got.code != 3 {
				t.Errorf("%q: got %+v", answer, got)
			}
		}
		if got := marks(path) - before; got > 1 || got == 0 && command[0] != "chat" {
			t.Fatalf("round %d: %s left %d marks", round, command[0], got)
		}
	}
	if starts := slices.DeleteFunc(logged(t, path), func(line string) bool { return line != fmt.Sprint("start ", me(t)) }); len(starts) < marks(path) {
		t.Errorf("%d marks, and %d starts in the log", marks(path), len(starts))
	}
	t.Log("the kills left", seen)
}
