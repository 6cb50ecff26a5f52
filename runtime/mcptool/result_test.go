package mcptool_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func wantFit(t *testing.T, value, schema any) {
	t.Helper()
	value = must(jsonschema.UnmarshalJSON(bytes.NewReader(must(json.Marshal(value))))) // the SDK gives null as raw JSON
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(compiler.AddResource("s.json", schema), compiler.MustCompile("s.json").Validate(value)); err != nil {
		t.Error(err)
	}
}

func wantNoSecret(t *testing.T, got any) {
	t.Helper()
	if text := string(must(json.Marshal(got))); strings.Contains(text, "s3cret") || strings.Contains(text, "4711") || !strings.Contains(text, "***") {
		t.Errorf("got %s, want the secret masked", text)
	}
}

func TestTheTextOfALargeResultIsCut(t *testing.T) {
	value := `{"text":"` + strings.Repeat("x", 2<<20) + `"}`
	large, shown := constant("large", `{"type":"object"}`, value), constant("shown", "", `"`+strings.Repeat("x", 30)+`"`)
	shown.Config.ShowResult = new(true)
	eachWay(t, func(t *testing.T, w way) {
		result := call(t, w.connect(t, serverOf(t, toolset(large)), nil), "large", `{}`)
		if got := said(result); !json.Valid([]byte(got)) || len(got) < 99_000 || len(got) > 100_000 || !strings.Contains(got, " of 2097152 bytes are left out]") {
			t.Errorf("the text has %d bytes, and ends in %s", len(got), got[len(got)-80:])
		}
		if string(must(json.Marshal(result.StructuredContent))) != value {
			t.Error("the structured content is not whole")
		}
		narrow := must(runtime.NewToolset([]*runtime.Tool{shown}, runtime.TextLimit(5)))
		wantIn(t, said(call(t, w.connect(t, serverOf(t, narrow), nil), "shown", `{}`)), "xxxxx\n[cut here: 25 of 30")
	})
}

func TestAPartialResultSaysSo(t *testing.T) {
	rows := tool("rows", func(ctx context.Context, _ json.RawMessage) (runtime.Result, error) {
		runtime.ContextOf(ctx).Partial("the first row of 9")
		return runtime.Result{JSON: []byte(`[1]`)}, nil
	})
	wantJSON(t, call(t, way{"stdio", newer}.connect(t, serverOf(t, toolset(rows)), nil), "rows", `{}`).Content,
		`[{"type":"text","text":"[1]"}, {"type":"text","text":"[this is only a part: the first row of 9]"}]`)
}

func TestSecretFieldsOfAResultReachNoClient(t *testing.T) {
	const (
		login = `{"type":"object","required":["user","pin"],"properties":{"user":{"const":"ann"},"pin":{"type":"integer","writeOnly":true}}}`
		ann   = `{"user":"ann","pin":4711}`
	)
	for _, c := range []struct {
		name, schema, value string
		hasSchema           bool
	}{
		{"field", login, ann, true},
		{"list", `{"type":"array","items":{"$ref":"#/$defs/l"},"$defs":{"l":` + login + `}}`, `[` + ann + `]`, true},
		{"pointer", `{"anyOf":[` + login + `,{"type":"null"}]}`, ann, true},
		{"password", `{"type":"string","format":"password","minLength":6}`, `"s3cret"`, true},
		{"union", `{"type":"object","properties":{"l":{"anyOf":[` + login + `,{"type":"object"}]}}}`, `{"l":` + ann + `}`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachWay(t, func(t *testing.T, w way) {
				session := w.connect(t, serverOf(t, toolset(constant("f", c.schema, c.value))), nil)
				result := call(t, session, "f", `{}`)
				wantNoSecret(t, result.Content)
				wantNoSecret(t, result.StructuredContent)
				if schema := must(session.ListTools(t.Context(), nil)).Tools[0].OutputSchema; (schema != nil) != c.hasSchema {
					t.Errorf("the schema is %v", schema)
				} else if c.hasSchema {
					wantFit(t, result.StructuredContent, schema)
				}
			})
		})
	}
}

const connectionString = "postgres://app:s3cret@db/shop"

type brokenClaims struct{}

func (brokenClaims) Claim(context.Context, string, time.Time) (bool, error) {
	return false, errors.New("dial " + connectionString)
}

func TestAPanicsValueGoesOnlyToTheLog(t *testing.T) {
	boom := tool("boom", func(context.Context, json.RawMessage) (runtime.Result, error) { panic("oops in " + connectionString) })
	set := must(runtime.NewToolset([]*runtime.Tool{boom, tool("filtered", echo)}, runtime.Filter(func(ctx context.Context, tool *runtime.Tool) bool {
		if tool.Name == "filtered" && ctx.Err() == nil {
			panic("oops in " + connectionString)
		}
		return true
	})))
	var log bytes.Buffer
	server := emptyServer()
	if err := mcptool.Add(server, set, mcptool.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))}); err != nil {
		t.Fatal(err)
	}
	session := way{"stdio", newer}.connect(t, server, nil)
	for name, params := range map[string]*mcp.CallToolParams{"tool": {Name: "boom"}, "filter": {Name: "filtered"}, "lookup": {Name: "unknown"}, "list": nil} {
		log.Reset()
		var answer any
		var err error
		if params == nil {
			answer, err = session.ListTools(t.Context(), nil)
		} else {
			answer, err = session.CallTool(t.Context(), params)
		}
		if got := fmt.Sprint(string(must(json.Marshal(answer))), err); strings.Contains(got, "oops") {
			t.Errorf("%s: the client reads %s", name, got)
		}
		wantIn(t, &log, "oops in postgres://app:***@db/shop")
	}
}

func TestErrorsHoldNoCredentials(t *testing.T) {
	_, opts := newUser(accept(nil))
	set := must(runtime.NewToolset([]*runtime.Tool{gated(new(atomic.Int32))}, runtime.Claims(brokenClaims{})))
	wantNoSecret(t, call(t, way{"stdio", older}.connect(t, serverOf(t, set), opts), "pay", `{}`))

	v := newVisitor(t, emptyServer(), mcptool.HTTPConfig{Verify: func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
		return nil, fmt.Errorf("%w by %s", auth.ErrInvalidToken, connectionString)
	}})
	v.want(http.StatusUnauthorized, initialize)
	wantNoSecret(t, v.send(http.MethodPost, initialize).Body.String())

	source := must(mcptool.Import(mcptool.Group{ID: "g", URL: "http://localhost/?token=s3cret", HTTPClient: &http.Client{Transport: quoting{}}}))
	defer source.Close()
	_, err := source.Tools(t.Context())
	wantNoSecret(t, fmt.Sprint(err))
}

// quoting is a transport that fails, with the address in its error.
type quoting struct{}

func (quoting) RoundTrip(req *http.Request) (*http.Response, error) {
	return nil, fmt.Errorf("no route to %s", req.URL)
}
