package mcptool_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func gated(runs *atomic.Int32) *runtime.Tool {
	schema := []byte(`{"type":"object","properties":{"pin":{"type":"string","writeOnly":true}}}`)
	pay := runtime.NewTool(runtime.Tool{Name: "pay", InputSchema: schema}, nil, func(ctx context.Context, args json.RawMessage) (runtime.Result, error) {
		runs.Add(1)
		return echo(ctx, args)
	})
	pay.Config.Approval = new(true)
	return pay
}

// asking returns a tool whose result is the user's input, which must not mention "wrong".
func asking(schema string) *runtime.Tool {
	return runtime.Bind(runtime.Tool{Name: "ask", InputSchema: []byte(`{"type":"object"}`)}, runtime.Binding[*[]byte]{
		Decode:    func([]byte, bool) (*[]byte, error) { return new([]byte), nil },
		AskSchema: []byte(schema),
		Answer: func(kept *[]byte, input []byte) error {
			if *kept = input; bytes.Contains(input, []byte("wrong")) {
				return errors.New("that is wrong")
			}
			return nil
		},
		Run: func(_ context.Context, kept *[]byte) (runtime.Result, error) { return runtime.Result{JSON: *kept}, nil },
	})
}

// A user gives prepared answers, and remembers the questions.
type user struct {
	answers   []*mcp.ElicitResult
	questions chan *mcp.ElicitParams
}

func newUser(answers ...*mcp.ElicitResult) (*user, *mcp.ClientOptions) {
	u := &user{answers: answers, questions: make(chan *mcp.ElicitParams, 20)}
	var asked atomic.Int32
	return u, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		u.questions <- req.Params
		return u.answers[asked.Add(1)-1], nil
	}}
}

func accept(content map[string]any) *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: content}
}

func TestApproval(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		var runs atomic.Int32
		server := serverOf(t, toolset(gated(&runs)))
		wantIn(t, said(call(t, w.connect(t, server, nil), "pay", `{}`)), "error: ", "approval", "cannot ask")

		u, opts := newUser(&mcp.ElicitResult{Action: "decline"}, &mcp.ElicitResult{Action: "cancel"}, accept(nil))
		session := w.connect(t, server, opts)
		const args = `{"id":9007199254740993,"pin":"s3cret","to":"a\u202eb"}`
		wantIn(t, said(call(t, session, "pay", args)), "error: ", "denied")
		wantIn(t, said(call(t, session, "pay", args)), "error: ", "denied", "dismissed")
		if runs.Load() != 0 {
			t.Fatal("it ran unapproved")
		}
		wantIn(t, said(call(t, session, "pay", args)), `"id":9007199254740993`, "s3cret")
		wantIn(t, (<-u.questions).Message, "Allow pay to run?", "9007199254740993", `"pin": "***"`, `a\u202eb`)
		if runs.Load() != 1 {
			t.Errorf("it ran %d times", runs.Load())
		}
	})
}

func TestInputBecomesAFlatForm(t *testing.T) {
	ask := asking(`{"type":"object","required":["name"],"additionalProperties":false,"properties":{
		"name":{"type":"string","pattern":"^a","format":"uuid","description":"Who."},
		"count":{"type":"integer","minimum":1},
		"size":{"type":"integer","enum":[1,2]},
		"ids":{"type":"array","items":{"type":"integer"}},
		"pin":{"type":"string","writeOnly":true}}}`)
	eachWay(t, func(t *testing.T, w way) {
		u, opts := newUser(
			accept(map[string]any{"name": "wrong"}),
			accept(map[string]any{"name": "a", "count": int64(1<<53 + 1)}),
			accept(map[string]any{"name": "a", "count": 3, "size": "2", "ids": "[9007199254740993]", "pin": "unasked"}),
		)
		got := said(call(t, w.connect(t, serverOf(t, toolset(ask)), opts), "ask", `{}`))
		if want := `{"count":3,"ids":[9007199254740993],"name":"a","size":2}`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		wantJSON(t, (<-u.questions).RequestedSchema, `{"type":"object","required":["name"],"properties":{
			"name":{"type":"string","description":"Who."}, "count":{"type":"integer","minimum":1},
			"size":{"type":"string","enum":["1","2"]}, "ids":{"type":"string","description":"Write it as JSON."}}}`)
		wantIn(t, (<-u.questions).Message, "that is wrong")
		wantIn(t, (<-u.questions).Message, "count: the number is too large")
	})
}

func TestWhatCannotBeAskedIsRefused(t *testing.T) {
	secret := asking(`{"required":["login"],"properties":{"login":{"$ref":"#/$defs/l"}},"$defs":{"l":{"properties":{"pin":{"writeOnly":true}}}}}`)
	external := tool("external", echo)
	external.Config.External = new(true)
	eachWay(t, func(t *testing.T, w way) {
		_, opts := newUser()
		session := w.connect(t, serverOf(t, toolset(secret, external)), opts)
		wantIn(t, said(call(t, session, "ask", `{}`)), "error: ", `the secret "login"`)
		wantIn(t, said(call(t, session, "external", `{}`)), "error: ", "from the host")
	})
}

// byHand is a client that leaves it to the test to call again.
func byHand() *mcp.ClientOptions {
	_, opts := newUser()
	opts.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	return opts
}

func approve(t *testing.T, session *mcp.ClientSession, name, args, state string) (*mcp.CallToolResult, error) {
	return session.CallTool(t.Context(), &mcp.CallToolParams{
		Name: name, Arguments: json.RawMessage(args), RequestState: state, InputResponses: mcp.InputResponseMap{"user": accept(nil)},
	})
}

func TestInputButNoApprovalMayComeUnasked(t *testing.T) {
	var runs atomic.Int32
	ask := asking(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`)
	session := way{"http", newer}.connect(t, serverOf(t, toolset(gated(&runs), ask)), byHand())
	result := must(session.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "ask", InputResponses: mcp.InputResponseMap{"user": accept(map[string]any{"name": "Ann"}), "unknown": accept(nil)},
	}))
	wantJSON(t, result.StructuredContent, `{"name":"Ann"}`)
	if result := must(approve(t, session, "pay", `{}`, "")); result.RequestState == "" || runs.Load() != 0 {
		t.Errorf("an approval that nobody was asked for gave %+v, and %d runs", result, runs.Load())
	}
}

func TestStateIsBoundAndUsedOnceAmongReplicas(t *testing.T) {
	var runs atomic.Int32
	key, claims := bytes.Repeat([]byte("k"), 32), runtime.DirClaims(t.TempDir())
	replica := func(key ...byte) string {
		set := must(runtime.NewToolset([]*runtime.Tool{gated(&runs), tool("echo", echo)}, runtime.Claims(claims)))
		return listen(t, serverOf(t, set, key...), mcptool.HTTPConfig{Verify: mcptool.Tokens("ann", "bob")})
	}
	as := func(token bearer, url string) *mcp.ClientSession { return connect(t, token.to(url), newer, byHand()) }
	one, two := as("ann", replica(key...)), as("ann", replica(key...))

	const args = `{"amount":1,"to":"x"}`
	state := call(t, one, "pay", args).RequestState
	for name, c := range map[string]struct {
		session                 *mcp.ClientSession
		tool, args, state, want string
	}{
		"other arguments": {two, "pay", `{"amount":2,"to":"x"}`, state, "another call"},
		"other tool":      {two, "echo", args, state, "another call"},
		"other caller":    {as("bob", replica(key...)), "pay", args, state, "another scope"},
		"other key":       {as("ann", replica()), "pay", args, state, "another key"},
		"altered":         {two, "pay", args, state[:40] + "AAAAAAAA" + state[48:], "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := approve(t, c.session, c.tool, c.args, c.state)
			wantIn(t, err, c.want)
		})
	}
	if unasked := must(approve(t, two, "pay", args, "")); !unasked.NeedsInput() || runs.Load() != 0 {
		t.Fatalf("it ran %d times with no valid state", runs.Load())
	}
	wantIn(t, said(must(approve(t, two, "pay", `{"to":"x","amount":1}`, state))), `"amount":1`)
	_, err := approve(t, one, "pay", args, state)
	wantIn(t, err, "resumed already")
	if runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestUnnamedCallerCannotChooseItsScope(t *testing.T) {
	var runs atomic.Int32
	session := way{"http", newer}.connect(t, serverOf(t, toolset(gated(&runs))), byHand())
	scope, _, _ := strings.Cut(call(t, session, "pay", `{}`).RequestState, ".")
	_, sealed, _ := strings.Cut(call(t, session, "pay", `{}`).RequestState, ".")
	for _, state := range []string{scope + "." + sealed, "ann." + sealed, sealed} {
		_, err := approve(t, session, "pay", `{}`, state)
		wantIn(t, err, "another scope")
	}
}

func TestStateExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var runs atomic.Int32
		session := way{"stdio", newer}.connect(t, serverOf(t, toolset(gated(&runs))), byHand())
		state := call(t, session, "pay", `{}`).RequestState
		time.Sleep(16 * time.Minute)
		_, err := approve(t, session, "pay", `{}`, state)
		wantIn(t, err, "expired")
	})
}

func TestALargeCallRunsOrIsRefusedUnasked(t *testing.T) {
	tryAt := func(t *testing.T, size int, connect func(*mcp.Server, *mcp.ClientOptions) *mcp.ClientSession) (ran bool) {
		var runs atomic.Int32
		u, opts := newUser(accept(nil))
		result := call(t, connect(serverOf(t, toolset(gated(&runs))), opts), "pay", `{"text":"`+strings.Repeat("x", size)+`"}`)
		if result.IsError {
			wantIn(t, said(result), "not carried out", "send smaller arguments")
		}
		if asked := len(u.questions); asked != int(runs.Load()) || result.IsError != (asked == 0) {
			t.Errorf("at %d bytes the user was asked %d times, and it ran %d times", size, asked, runs.Load())
		}
		return !result.IsError
	}
	eachWay(t, func(t *testing.T, w way) {
		ran := tryAt(t, 830<<10, func(server *mcp.Server, opts *mcp.ClientOptions) *mcp.ClientSession {
			return w.connect(t, server, opts)
		})
		if ran == (w == way{"http", newer}) {
			t.Errorf("it ran: %v", ran)
		}
	})
	outcomes := map[bool]int{}
	for size := 2000; size < 5000; size += 150 {
		outcomes[tryAt(t, size, func(server *mcp.Server, opts *mcp.ClientOptions) *mcp.ClientSession {
			return connect(t, &mcp.StreamableClientTransport{Endpoint: listen(t, server, mcptool.HTTPConfig{MaxRequestBytes: 20_000})}, newer, opts)
		})]++
	}
	if len(outcomes) != 2 {
		t.Errorf("around the limit, the calls that ran and did not are %v", outcomes)
	}
}

func TestUserIsNotAskedForEverByAToolThatRefusesEachAnswer(t *testing.T) {
	picky := tool("picky", func(context.Context, json.RawMessage) (runtime.Result, error) {
		return runtime.Result{}, runtime.Suspend(nil, runtime.Request{ID: "inner", Tool: "inner", Approval: true, Problem: "not like that"})
	})
	asked := 0
	transport := &mcp.StreamableClientTransport{Endpoint: listen(t, serverOf(t, toolset(picky)), mcptool.HTTPConfig{})}
	session := connect(t, transport, older, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked++
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	if wantIn(t, said(call(t, session, "picky", `{}`)), "error: ", "not like that"); asked != 3 {
		t.Errorf("the user was asked %d times", asked)
	}
}
