package toolcli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/toolcli"
)

type ran struct {
	code           int
	stdout, stderr string
}

func newSet(t *testing.T, tools ...*runtime.Tool) *runtime.Toolset {
	t.Helper()
	set, err := runtime.NewToolset(tools)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func run(ctx context.Context, set *runtime.Toolset, stdin io.Reader, args ...string) ran {
	var stdout, stderr strings.Builder
	code := toolcli.Run(ctx, set, args, stdin, &stdout, &stderr)
	return ran{code, stdout.String(), stderr.String()}
}

// verbatim returns its arguments as text, untouched, so that a test sees what the command made of them.
func verbatim(schema string) *runtime.Tool {
	return runtime.Bind(runtime.Tool{Name: "t", InputSchema: []byte(schema)}, runtime.Binding[string]{
		Decode: func(args []byte, _ bool) (string, error) { return string(args), nil },
		Run:    func(_ context.Context, args string) (runtime.Result, error) { return runtime.TextResult(args), nil },
	})
}

func TestCallShowsAPanicsValueButNoCredentials(t *testing.T) {
	set := newSet(t, runtime.NewTool(runtime.Tool{Name: "t"}, nil, func(context.Context, json.RawMessage) (runtime.Result, error) {
		panic("no postgres://app:s3cret@db/shop")
	}))
	if got := run(t.Context(), set, nil, "call", "t"); got.code != 1 || !strings.Contains(got.stderr, "the tool panicked: no postgres://app:***@db/shop\n") {
		t.Errorf("got %+v", got)
	}
}

func TestCallSaysThatAResultIsPartial(t *testing.T) {
	set := newSet(t, runtime.NewTool(runtime.Tool{Name: "t"}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		runtime.ContextOf(ctx).Partial("the first row of 9")
		return runtime.TextResult("row"), nil
	}))
	if got, want := run(t.Context(), set, nil, "call", "t"), (ran{0, "row\n", "This is only a part: the first row of 9\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestArguments(t *testing.T) {
	set := newSet(t, verbatim(`{"type":"object","properties":{
		"s":{"type":"string"}, "n":{"type":"integer"}, "b":{"type":"boolean"}, "any":{},
		"maybe":{"anyOf":[{"type":"string"},{"type":"null"}]},
		"words":{"type":"array","items":{"type":"string"}},
		"counts":{"type":"array","items":{"type":"integer"}},
		"labels":{"type":"object","additionalProperties":{"type":"string"}},
		"node":{"$ref":"#/$defs/Node"}, "node.id":{"type":"integer"}, "ring":{"$ref":"#/properties/ring"}},
		"$defs":{"Node":{"type":"object","properties":{"zip":{"type":"string"},"next":{"$ref":"#/$defs/Node"}}}}}`))
	for _, tc := range []struct {
		words []string
		want  string
	}{
		{[]string{`{"s":"a=b"}`}, `{"s":"a=b"}`},
		{[]string{`{"s":"cut`}, `{"s":"cut`},
		{[]string{"-"}, `{"from":"stdin"}`},
		{[]string{"s=007", "n=-9007199254740993", "b=true"}, `{"s":"007","n":-9007199254740993,"b":true}`},
		{[]string{"s="}, `{"s":""}`},
		{[]string{`s={"a":"=",` + "\n"}, `{"s":"{\"a\":\"=\",\n"}`},
		{[]string{"s=null", "maybe=1"}, `{"s":"null","maybe":"1"}`},
		{[]string{"n=five"}, `{"n":"five"}`},
		{[]string{`n=1,"b":true`}, `{"n":"1,\"b\":true"}`},
		{[]string{"n=1", "n=2"}, `{"n":1,"n":2}`},
		{[]string{"any=[1]", "other=x", "ring=1"}, `{"any":[1],"other":"x","ring":1}`},
		{[]string{"words=a,b"}, `{"words":["a,b"]}`},
		{[]string{"words=1", "counts=1", `words=["2"]`, "counts=2"}, `{"words":["1","2"],"counts":[1,2]}`},
		{[]string{`words=["a",`}, `{"words":"[\"a\","}`},
		{[]string{"counts=[]"}, `{"counts":[]}`},
		{[]string{"labels.app.kind=1"}, `{"labels":{"app.kind":"1"}}`},
		{[]string{"node.zip=1", "node.next.zip=2", "node.id=3"}, `{"node":{"zip":"1","next":{"zip":"2"}},"node.id":3}`},
	} {
		got := run(t.Context(), set, strings.NewReader("\ufeff"+`{"from":"stdin"}`), append([]string{"call", "t"}, tc.words...)...)
		if want := (ran{stdout: tc.want + "\n"}); got != want {
			t.Errorf("%q: got %+v, want %+v", tc.words, got, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	got := run(t.Context(), newSet(t, verbatim(`{}`)), endless{}, "call", "t", "-")
	if got.code != 1 || !strings.Contains(got.stderr, "16 MiB") {
		t.Errorf("got %+v", got)
	}
}

func returning(name string, config runtime.Config, result runtime.Result, err error) *runtime.Tool {
	return runtime.NewTool(runtime.Tool{Name: name, Config: config}, nil,
		func(context.Context, json.RawMessage) (runtime.Result, error) { return result, err })
}

func TestExitCodes(t *testing.T) {
	ok := runtime.TextResult("ok")
	set := newSet(t,
		returning("shown", runtime.Config{ShowResult: new(true)}, ok, nil),
		returning("picture", runtime.Config{}, runtime.TextResult("ok", runtime.Media{MIMEType: "image/png", Data: []byte("png")}), nil),
		returning("noted", runtime.Config{}, runtime.TextResult("ok", runtime.Media{MIMEType: "text/plain", Name: "note", Data: []byte("a\nb\x1b")}), nil),
		returning("fails", runtime.Config{}, ok, errors.New("no luck")),
		returning("fatal", runtime.Config{}, ok, runtime.Fatal(errors.New("no hope"))),
		returning("gated", runtime.Config{Approval: new(true)}, ok, nil),
		returning("outside", runtime.Config{External: new(true)}, ok, nil),
	)
	for _, tc := range []struct {
		line           string
		code           int
		stdout, stderr string
	}{
		{"call shown", 0, "ok\n", ""},
		{"call picture", 0, "ok\n", "Not shown: image/png (3 bytes)"},
		{"call noted", 0, "ok\n", "Attached: note\na\nb\\"},
		{"call gated --yes", 0, "ok\n", ""},
		{"call fails", 1, "", "fails: no luck"},
		{"call fatal", 1, "", "fatal: no hope"},
		{"call shown [1]", 1, "", "invalid arguments"},
		{"call gatd", 2, "", `did you mean "gated"?`},
		{`call shown {"a": "b=c"}`, 2, "", "one JSON object in quotes"},
		{"list extra", 2, "", "extra"},
		{"call gated", 3, "", "--yes"},
		{"call outside --yes", 3, "", "external result"},
	} {
		got := run(t.Context(), set, strings.NewReader("y\n"), strings.Fields(tc.line)...)
		if got.code != tc.code || got.stdout != tc.stdout || !strings.Contains(got.stderr, tc.stderr) {
			t.Errorf("%s: got %+v, want %+v", tc.line, got, tc)
		}
	}
}

func TestScope(t *testing.T) {
	set := newSet(t, runtime.NewTool(runtime.Tool{Name: "t"}, nil, func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		return runtime.TextResult(runtime.ScopeOf(ctx)), nil
	}))
	for want, ctx := range map[string]context.Context{"anonymous:cli\n": t.Context(), "ada\n": runtime.WithScope(t.Context(), "ada")} {
		if got := run(ctx, set, nil, "call", "t"); got.stdout != want {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestListSaysWhatIsDeferred(t *testing.T) {
	plain, later := verbatim(`{}`), verbatim(`{"type":"object"}`)
	later.Name, later.Config.Deferred = "later", new(true)
	want := fmt.Sprintf("About %d tokens in all, %d of them deferred.\n", plain.Tokens()+later.Tokens(), later.Tokens())
	if got := run(t.Context(), newSet(t, plain, later), nil, "list"); !strings.HasSuffix(got.stdout, want) {
		t.Errorf("got %q, want it to end in %q", got.stdout, want)
	}
}

func TestListKeepsForeignTextOnItsLine(t *testing.T) {
	tool := verbatim(`{}`)
	tool.Description = "Clears\tthe\nscreen, e.g. so: \x1b[2J. Then more."
	const want = `t     -          timeout=30s  28      Clears the screen, e.g. so: \u001b[2J.` + "\n\nAbout 28 tokens in all.\n"
	if got := run(t.Context(), newSet(t, tool), nil, "list"); !strings.HasSuffix(got.stdout, want) {
		t.Errorf("got %q, want it to end in %q", got.stdout, want)
	}
}

type closeCounter struct{ closed int }

func (*closeCounter) Tools(context.Context) ([]*runtime.Tool, error) { return Tools(), nil }

func (c *closeCounter) Close() error {
	c.closed++
	return nil
}

func TestOnlyCallClosesItsToolset(t *testing.T) {
	source := &closeCounter{}
	set, err := runtime.NewToolset(nil, runtime.Sources(source))
	if err != nil {
		t.Fatal(err)
	}
	if got := run(t.Context(), set, nil, "call", "echo"); got.code != 0 || source.closed != 0 {
		t.Errorf("Run: got %+v and %d closes, want none", got, source.closed)
	}
	cmd := toolcli.Call(nil, func(context.Context, string) (*runtime.Toolset, error) { return set, nil })
	cmd.SetArgs([]string{"unknown"})
	cmd.SetOut(io.Discard)
	cmd.SetErr(io.Discard)
	if code := toolcli.ExitCode(cmd.Execute()); code != 2 || source.closed != 1 {
		t.Errorf("Call: got exit code %d and %d closes, want 2 and 1", code, source.closed)
	}
}
