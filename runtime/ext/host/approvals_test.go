package host_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

// A listed is an item of "approvals list --json".
type listed struct {
	ID, Tool, Kind, Command, Work, Requester, Expires string
	Args                                              json.RawMessage
}

func decoded[T any](t *testing.T, o outcome) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil || o.code != 0 {
		t.Fatalf("got %+v: %v", o, err)
	}
	return value
}

func waiting(t *testing.T, path string) []listed {
	t.Helper()
	return decoded[[]listed](t, runOn(t, path, "approvals", "list", "--json"))
}

func onlyWaiting(t *testing.T, path, kind string) listed {
	t.Helper()
	items := waiting(t, path)
	if len(items) != 1 || items[0].Kind != kind {
		t.Fatalf("got %+v, want one of the kind %s", items, kind)
	}
	return items[0]
}

// logged returns the log as lines of event, name and result.
func logged(t *testing.T, path string, id ...string) (lines []string) {
	t.Helper()
	for _, e := range decoded[[]struct{ Event, By, Result string }](t, runOn(t, path, append([]string{"approvals", "log", "--json"}, id...)...)) {
		lines = append(lines, strings.Join(strings.Fields(e.Event+" "+e.By+" "+e.Result), " "))
	}
	return lines
}

func me(t *testing.T) string {
	t.Helper()
	u, err := user.Current()
	if err != nil {
		t.Skip(err)
	}
	return u.Username
}

func TestApproveGoesOnWithAChat(t *testing.T) { approveGoesOnWithAChat(t, "") }

func approveGoesOnWithAChat(t *testing.T, store string) {
	path, before := chatFile(t, store), probeCalls.Load()
	paused := runOn(t, path, "chat", `call gated {"pin":"8642"}`)
	request := onlyWaiting(t, path, "approval")
	paused.has(t, 3, "", "toolrun approvals approve "+request.ID+"\n")
	if request.Tool != "gated" || request.Requester != me(t) || !strings.Contains(string(request.Args), "***") {
		t.Errorf("got %+v", request)
	}
	runOn(t, path, "approvals", "list").has(t, 0, `gated  {"pin":"***"}`, "")
	runOn(t, path, "approvals", "list", "--json", "--scope", "other").has(t, 0, "[]\n", "")
	runOn(t, path, "approvals", "show", request.ID).has(t, 0, "pending", "")

	outcomes := make([]outcome, 6)
	var deciding sync.WaitGroup
	for i := range outcomes {
		deciding.Go(func() { outcomes[i] = runOn(t, path, "approvals", "approve", request.ID, "--as", "auditor") })
	}
	deciding.Wait()
	slices.SortFunc(outcomes, func(a, b outcome) int { return a.code - b.code })
	if want := (outcome{0, "It said {}\n", "← gated: {}\n"}); outcomes[0] != want || probeCalls.Load() != before+1 {
		t.Errorf("got %+v after %d calls, want %+v", outcomes[0], probeCalls.Load()-before, want)
	}
	for _, loser := range outcomes[1:] {
		loser.has(t, 2, "", "already")
	}
	runOn(t, path, "approvals", "show", request.ID).has(t, 0, "approved by auditor", "")
	runOn(t, path, "approvals", "show", request.Work).has(t, 0, "It said {}", "")
	if got, want := logged(t, path, request.ID), []string{"request " + me(t), "decision auditor approved", "start auditor", "outcome ok"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := runOn(t, path, "approvals", "log"); strings.Contains(got.stdout, "8642") || len(waiting(t, path)) != 0 {
		t.Errorf("a secret is logged, or a request is left: %s", got.stdout)
	}
}

func TestEachAnswerToACall(t *testing.T) {
	path := chatFile(t, "")
	pause := func(tool, kind string) string {
		runOn(t, path, "call", tool).has(t, 3, "", "approvals approve")
		return onlyWaiting(t, path, kind).ID
	}
	id := pause("gated", "approval")
	for want, flags := range map[string][]string{
		"only for a call that was cut off": {"--again"},
		"only for an external call":        {"--result", "1"},
		"takes one JSON object":            {"--args", ""},
		"asks for no input":                {"--input", "{}"},
		"--as needs a name":                {"--as", " "},
	} {
		runOn(t, path, append([]string{"approvals", "approve", id}, flags...)...).has(t, 2, "", want)
	}
	runWith(t, strings.NewReader(`{"fail":true}`), path, "approvals", "approve", id, "--args", "-").has(t, 1, "", "failed with {}")
	runOn(t, path, "approvals", "log", id).has(t, 0, "edit", "")

	runOn(t, path, "approvals", "deny", pause("gated", "approval"), "--reason", "not today").has(t, 0, "", "denied the call: not today")

	id = pause("outside", "external")
	runOn(t, path, "approvals", "approve", id).has(t, 2, "", "--result JSON")
	runOn(t, path, "approvals", "approve", id, "--result", `"done \u001b[2J"`).has(t, 0, `done \u001b[2J`, "")

	id = pause("gated", "approval")
	runOn(t, path, "approvals", "abort", id).has(t, 0, "", "")
	runOn(t, path, "approvals", "approve", id).has(t, 2, "", "withdrawn already")
	runOn(t, path, "approvals", "approve", "nothing").has(t, 2, "", "no request or work has the id")
	runOn(t, path, "approvals", "approve").has(t, 2, "", "usage:")
	runOn(t, path, "approvals", "aprove").has(t, 2, "", "unknown command")
}

func TestApproveGoesOnWithAFlowThatAChatCalled(t *testing.T) {
	path := chatFile(t, "flows: [{name: twice, description: Asks twice., nodes: [{name: a, tool: gated}, {name: b, tool: gated}]}]")
	runOn(t, path, "chat", "call twice {}").has(t, 3, "", "")
	again := runOn(t, path, "approvals", "approve", onlyWaiting(t, path, "approval").ID)
	second := onlyWaiting(t, path, "approval").ID
	again.has(t, 3, "", "approvals approve "+second)
	runOn(t, path, "approvals", "approve", second).has(t, 0, "It said {", "")
}

func TestAConversationGoesOnAfterAPause(t *testing.T) {
	path := chatFile(t, "")
	runWith(t, strings.NewReader("one\ncall gated {}\nunsent\n"), path, "chat", "--session", "s").has(t, 3, "", "toolrun chat --agent assistant --session s")
	runOn(t, path, "chat", "--session", "s", "meanwhile").has(t, 0, "6 messages, from one", "")
	runOn(t, path, "approvals", "deny", onlyWaiting(t, path, "approval").ID, "--reason", "no").has(t, 0, "It said gated: the user denied the call: no", "")
	runOn(t, path, "chat", "--session", "s", "after").has(t, 0, "9 messages, from one", "")
	runOn(t, path, "chat", "apart").has(t, 0, "1 messages, from apart", "")
}

func TestYesIsLoggedWithAName(t *testing.T) {
	for _, command := range [][]string{{"chat", "--yes", "call gated {}"}, {"call", "--yes", "gated"}} {
		path := chatFile(t, "")
		runOn(t, path, command...).has(t, 0, "{}", "")
		if got := logged(t, path); !slices.Contains(got, "decision "+me(t)+" approved") {
			t.Errorf("%s: got %q", command[0], got)
		}
	}
}

func TestTheFileSaysWhoMayDecide(t *testing.T) {
	path := chatFile(t, fmt.Sprintf("store: {deciders: [auditor, %q], self_approval: false, expire_after: 1h}", me(t)))
	runOn(t, path, "call", "--yes", "gated").has(t, 3, "", "waits for approval")
	request := onlyWaiting(t, path, "approval")
	if request.Expires == "" {
		t.Error("the request does not expire")
	}
	runOn(t, path, "approvals", "approve", request.ID).has(t, 2, "", "someone other than the requester")
	runOn(t, path, "approvals", "approve", request.ID, "--as", "guest").has(t, 2, "", `"guest" is not one of the file's deciders`)
	runOn(t, path, "approvals", "approve", request.ID, "--as", "auditor").has(t, 0, "{}", "")
}

func TestWorkGoesOnOnlyWithItsOwnFile(t *testing.T) {
	path := chatFile(t, "")
	other := filepath.Join(filepath.Dir(path), "other.yaml")
	if err := os.Link(path, other); err != nil {
		t.Skip(err)
	}
	runOn(t, path, "chat", "call gated {}").has(t, 3, "", "")
	id := onlyWaiting(t, other, "approval").ID
	runOn(t, other, "approvals", "approve", id).has(t, 2, "", `began with the file "tools.yaml"`)
	runOn(t, path, "approvals", "approve", id).has(t, 0, "It said {}", "")
}

func TestCommandsThatNeedNoStoreMakeNone(t *testing.T) {
	path := chatFile(t, "")
	for _, command := range []string{"list", "schema", "check", "call probe", "approvals list", "approvals log --json", "prune --older-than 1d"} {
		runOn(t, path, strings.Fields(command)...).has(t, 0, "", "")
	}
	runOn(t, path, "approvals", "list", "--json").has(t, 0, "[]\n", "")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("they left %v", entries)
	}
}

func TestAFolderThatCannotBeWritten(t *testing.T) {
	optional, required := chatFile(t, ""), chatFile(t, "store: {self_approval: false}")
	for _, dir := range []string{filepath.Dir(optional), filepath.Dir(required)} {
		t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
		if os.Chmod(dir, 0o500) != nil || os.Mkdir(filepath.Join(dir, "try"), 0o700) == nil {
			t.Skip("this user can write anywhere")
		}
	}
	runOn(t, optional, "chat", "--yes", "call gated {}").has(t, 0, "It said {}", "nothing is kept")
	runOn(t, optional, "call", "gated").has(t, 3, "", "pass --yes")
	runOn(t, required, "call", "--yes", "gated").has(t, 2, "", "a state_dir that can be written")
	runOn(t, required, "call", "probe").has(t, 0, "{", "")
}

func TestPruneKeepsWhatIsUnfinished(t *testing.T) { pruneKeepsWhatIsUnfinished(t, "") }

func pruneKeepsWhatIsUnfinished(t *testing.T, store string) {
	path := chatFile(t, store)
	runOn(t, path, "prune", "--older-than", "0s").has(t, 0, "", "")
	runOn(t, path, "chat", "hello").has(t, 0, "", "")
	runOn(t, path, "call", "gated").has(t, 3, "", "")
	runOn(t, path, "prune").has(t, 2, "", "either --older-than")
	for _, age := range []string{"-1h", "30", "soon", "999999999d"} {
		runOn(t, path, "prune", "--older-than", age).has(t, 2, "", "such as 30d")
	}
	runOn(t, path, "prune", "--older-than", "30d").has(t, 0, "Removed work: 0,", "")
	runOn(t, path, "prune", "--scope", "other").has(t, 0, "Removed work: 0,", "")
	runOn(t, path, "prune", "--older-than", "0s").has(t, 0, "Removed work: 1, conversations: 1,", "")
	runOn(t, path, "prune", "--scope", runtime.Local).has(t, 0, "Kept unfinished work: 1", "")
	runOn(t, path, "approvals", "approve", onlyWaiting(t, path, "approval").ID).has(t, 0, "{}", "")
	runOn(t, path, "prune", "--scope", runtime.Local, "--json").has(t, 0, `"work": 1`, "")
	runOn(t, path, "approvals", "log", "--json").has(t, 0, "[]\n", "")
}

func TestMistakesInTheStoreShowNoPassword(t *testing.T) {
	nobody := httptest.NewServer(nil)
	nobody.Close()
	host, port, _ := net.SplitHostPort(nobody.Listener.Addr().String())
	for store, want := range map[string]string{
		`"postgres://app:sesame@db/shop"`:          "want a mapping",
		`{dsn: "postgres://app:se same@[db/shop"}`: "dsn is not valid",
		`{dsn: ["password=sesame"]}`:               "dsn",
		`{deciders: []}`:                           "deciders needs a list",
		`{expire_after: soon}`:                     "expire_after",
		fmt.Sprintf(`{dsn: "postgres://app:sesame@%s:%s/shop"}`, host, port):    "open the store",
		fmt.Sprintf(`{dsn: "host=%s port=%s password='sesame x'"}`, host, port): "open the store",
	} {
		got := runOn(t, writeTools(t, "store: "+store), "approvals", "list")
		if got.has(t, 2, "", want); strings.Contains(got.stderr, "same") {
			t.Errorf("%s: got %s", store, got.stderr)
		}
	}
}

func TestServeStoresItsPauses(t *testing.T) {
	for name, flags := range map[string][]string{"": nil, "store: {}": {"--claims", t.TempDir()}} {
		path := chatFile(t, name)
		fromClient, toServer := io.Pipe()
		fromServer, toClient := io.Pipe()
		exited := make(chan int)
		go func() {
			exited <- host.Run(t.Context(), append([]string{"-f", path, "serve"}, flags...), fromClient, toClient, io.Discard)
		}()
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "gated"})
		if err != nil {
			t.Fatal(err)
		}
		request := onlyWaiting(t, path, "approval")
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, "(request "+request.ID+")") {
			t.Errorf("the client got %q", text)
		}
		runOn(t, path, "approvals", "approve", request.ID).has(t, 0, "{}", "")
		if err := session.Close(); err != nil || <-exited != 0 {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	}
}
