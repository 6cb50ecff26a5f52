package mcptool

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (s *source) httpTransport() mcp.Transport {
	client := *cmp.Or(s.HTTPClient, http.DefaultClient)
	next := cmp.Or(client.Transport, http.DefaultTransport)
	if s.grant != nil {
		next = tokenTransport{next, resourceAt(s.URL), s.grant}
	}
	client.Transport = roundTripper{next, s.Headers}
	client.CheckRedirect = nil // the SDK then follows none to another site, which would get the headers too
	return &mcp.StreamableClientTransport{Endpoint: s.URL, HTTPClient: &client, MaxEventSize: maxMessage}
}

// A roundTripper adds the group's headers and fills in each exchange. It also turns a bad
// answer into the error of its own request, where the SDK would fail every call of a session.
type roundTripper struct {
	next    http.RoundTripper
	headers map[string]string
}

func (t roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	x, isCall := exchangeOf(req.Context())
	req = req.Clone(req.Context())
	for name, value := range t.headers {
		req.Header.Set(name, strings.TrimSpace(value))
	}
	before := x.delivered.Swap(true)
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" || errors.As(err, new(unsentError)) {
			x.delivered.Store(before)
		}
		return nil, err
	}
	class := resp.StatusCode / 100
	if class == 3 || class == 4 {
		x.delivered.Store(before)
	}
	switch mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); {
	case class == 2 && mediaType == "text/event-stream":
		resp.Body = &eventFilter{Closer: resp.Body, in: bufio.NewReader(resp.Body), exchange: x, response: resp}
	case req.Method != http.MethodPost:
	case class > 3:
		err = refusal(req, resp, x)
	case class == 2 && isCall:
		err = readAnswer(resp, x)
	}
	if err != nil {
		resp.Body.Close()
		return nil, err
	}
	return resp, nil
}

// readAnswer checks that the body is a response, and leaves it to be read again.
func readAnswer(resp *http.Response, x *exchange) error {
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxMessage+1))
	whole := len(data) <= maxMessage
	data = withoutToken(data, resp)
	resp.Body = io.NopCloser(bytes.NewReader(data))
	next := decodeLine(data, whole)
	response, ok := next.message.(*jsonrpc.Response)
	if !ok {
		return cmp.Or(err, next.fault, errors.New("its answer is no response"))
	}
	x.response.Store(response)
	resp.Header.Set("Content-Type", "application/json")
	return nil
}

// An eventFilter passes on a stream of server-sent events, less the data that is no message.
type eventFilter struct {
	io.Closer
	in       *bufio.Reader
	exchange *exchange
	response *http.Response
	ready    bytes.Buffer
	err      error
}

func (e *eventFilter) Read(p []byte) (int, error) {
	for e.ready.Len() == 0 {
		if e.err != nil {
			return 0, e.err
		}
		e.err = e.readEvent()
	}
	return e.ready.Read(p)
}

func (e *eventFilter) readEvent() (err error) {
	var data []byte
	for err == nil {
		var text []byte
		var whole bool
		if text, whole, err = readLine(e.in); !whole || e.ready.Len()+len(data)+len(text) > maxMessage {
			return errTooLarge
		}
		if text = bytes.TrimRight(text, "\r\n"); len(text) == 0 {
			break
		}
		if value, ok := bytes.CutPrefix(text, []byte("data:")); ok {
			data = append(append(data, value...), ' ')
		} else {
			fmt.Fprintf(&e.ready, "%s\n", text)
		}
	}
	data = withoutToken(data, e.response)
	if message, bad := jsonrpc.DecodeMessage(data); bad == nil {
		if tagQuestion(message, e.exchange.flight) {
			data, _ = jsonrpc.EncodeMessage(message) // it was decoded a moment ago
		}
		fmt.Fprintf(&e.ready, "data:%s\n", data)
		if response, ok := message.(*jsonrpc.Response); ok {
			e.exchange.response.Store(response)
		}
	}
	e.ready.WriteByte('\n')
	return err
}
