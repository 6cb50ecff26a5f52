package openapitool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/cut"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/plaintext"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

const maxErrorBytes = 2000

// read makes the result of a response.
func (x *exchange) read(resp *http.Response, args json.RawMessage) (runtime.Result, error) {
	data, err := io.ReadAll(io.LimitReader(resp.Body, x.limit+1))
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode)))
	contentType, headers := resp.Header.Get("Content-Type"), x.headerLines(resp)
	switch {
	case resp.StatusCode/100 != 2:
		text, _ := plaintext.Show(data, contentType)
		text = cut.Ellipsis(x.hidden.redact(strings.TrimSpace(text), shortestInError), maxErrorBytes)
		if httpcall.DropsWrite(x.method, resp) {
			text = "" // it repeats the address, with whatever credentials that has
		}
		return runtime.Result{}, x.refused(resp, errors.New(strings.TrimSpace(strings.TrimSuffix(status+": "+text, ": ")+"\n"+headers)))
	case x.seeOther != "" && !x.safe && essence(contentType) == "text/html" && !strings.Contains(x.accept, "html"):
		return runtime.Result{}, httpcall.InDoubt(fmt.Errorf("the server sent the %s on to the web page %s, as it might to a login", x.method, x.maskHeader(x.seeOther)))
	case err != nil:
		return runtime.Result{}, x.unanswered(fmt.Errorf("%s, but the response broke off: %w", status, err))
	case int64(len(data)) > x.limit:
		return runtime.Result{}, runtime.InDoubt(fmt.Errorf("the request succeeded (%s), but its response is larger than the limit of %d bytes", status, x.limit))
	}
	result := runtime.TextResult(status)
	if len(data) > 0 {
		result = x.result(contentType, data)
	}
	switch {
	case !whole.IsNode(x.ctx):
	case result.Media != nil:
		whole.Missing(x.ctx, "the request succeeded (%s), but a flow cannot hold its response, %s", status, result.Text())
	case !plaintext.Exact(data, contentType):
		whole.Missing(x.ctx, "the request succeeded (%s), but its response is not valid UTF-8 and names no other charset", status)
	}
	if headers != "" {
		result.Media = append(result.Media, runtime.Media{MIMEType: "text/plain", Name: "response headers", Data: []byte(headers)})
	}
	if !whole.Wanted(x.ctx) { // a program has asked for this page, and has all of it
		result.Partial = x.nextPage(resp, args)
	}
	return result, nil
}

func (x *exchange) result(contentType string, data []byte) runtime.Result {
	kind, _, _ := mime.ParseMediaType(cmp.Or(contentType, http.DetectContentType(data))) // a broken one says nothing
	text, ok := plaintext.Show(data, contentType)
	// What is not declared as text stays as it came, unless reading it as text changes no byte.
	if !ok || !isText(kind) && !bytes.HasSuffix(data, []byte(text)) {
		kind = cmp.Or(kind, octetStream)
		return runtime.TextResult(fmt.Sprintf("%d bytes of %s", len(data), kind), runtime.Media{MIMEType: kind, Data: data})
	}
	text = x.hidden.redact(text, shortestInResult)
	// JSON is often sent under another type, but 42 as plain text is text.
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) == nil && (isJSON(kind) || bytes.ContainsAny(compact.Bytes()[:1], "{[")) {
		return runtime.Result{JSON: compact.Bytes()}
	}
	return runtime.TextResult(text)
}
