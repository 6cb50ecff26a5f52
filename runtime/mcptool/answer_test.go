package mcptool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/mcptool"
)

func TestModelReadsAllTheTextOfAnAnswerOnce(t *testing.T) {
	set := open(t, scripted(t, ""))
	text := func(s string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, s) }
	resource := func(fields string) string { return `{"type":"resource","resource":{"uri":"repo://a",` + fields + `}}` }
	script := resource(`"mimeType":"application/x-sh","text":"ls"`)
	for _, c := range []struct{ content, more, want string }{
		{text("The rows."), `,"structuredContent":{"n":2}`, "{\"n\":2}\nThe rows."},
		{text(`{ "m": 1, "n": 2 }`) + "," + text("Page 1 of 3."), `,"structuredContent":{"n":2,"m":1}`, "{\"n\":2,\"m\":1}\nPage 1 of 3."},
		{text("hello"), `,"structuredContent":{"result":"hello"}`, `{"result":"hello"}`},
		{text("1") + "," + text("a"), `,"structuredContent":{"result":[1,"a"]}`, `{"result":[1,"a"]}`},
		{text("Downloaded.") + "," + script, ``, "Downloaded.\n[attachment: repo://a]\nls"},
		{script, `,"structuredContent":{"n":2}`, "{\"n\":2}\n[attachment: repo://a]\nls"},
		{resource(`"mimeType":"text/csv","blob":"YSxi"`), ``, "Done.\n[attachment: repo://a]\na,b"},
		{text("Bytes.") + "," + resource(`"mimeType":"text/plain","blob":"/w=="`), ``, "Bytes."},
		{text("No.") + "," + script, `,"structuredContent":{"code":7},"isError":true`, "[failed] s__do: No.\n{\"code\":7}\nls"},
	} {
		args := fmt.Sprintf(`{"raw":%q}`, `{"content":[`+c.content+`]`+c.more+`}`)
		if got := run(t.Context(), set, "s__do", args); got != c.want {
			t.Errorf("%s%s\n got %q\nwant %q", c.content, c.more, got, c.want)
		}
	}
}

func TestTextBesideAResultIsMaskedAndCutWithIt(t *testing.T) {
	server := emptyServer()
	server.AddTool(&mcp.Tool{
		Name: "login", InputSchema: json.RawMessage(`{"type":"object"}`),
		OutputSchema: json.RawMessage(`{"type":"object","properties":{"key":{"type":"string","writeOnly":true}}}`),
	}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		words := &mcp.TextContent{Text: "Your key is k-123." + strings.Repeat(" More.", 100)}
		return &mcp.CallToolResult{StructuredContent: map[string]string{"key": "k-123"}, Content: []mcp.Content{words}}, nil
	})
	set := open(t, mcptool.Group{ID: "s", URL: listen(t, server, mcptool.HTTPConfig{})}, runtime.TextLimit(50))
	wantIn(t, run(t.Context(), set, "s__login", `{}`), "{\"key\":\"***\"}\nYour key is ***.", "[cut here")
}

func TestRefusalQuotesTheServerWithoutCredentials(t *testing.T) {
	for _, status := range []int{401, 403, 404, 429, 503} {
		g := at(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			fmt.Fprintf(w, "Enrol in the\n\tpreview.\x1b Got %s, %s and %s. %s", token, r.Header.Get("X-Pass"), r.URL, strings.Repeat("x", 1<<20))
		}))
		g.URL += "/s3cret-in-the-long-path?k=s3cret-query"
		g.Headers, g.HTTPClient = map[string]string{"X-Pass": "s3cret-header"}, &http.Client{Transport: bearer("s3cret-token")}
		got := toolNames(t.Context(), open(t, g))
		if wantIn(t, got, http.StatusText(status), "it said: Enrol in the preview. Got ***, *** and"); strings.Contains(got, "s3cret") || len(got) > 2000 {
			t.Errorf("got %s", got)
		}
	}
}
