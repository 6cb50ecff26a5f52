package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An exchange is what the SDK does not tell of a request. It travels in the request's context, and the transport fills it in.
type exchange struct {
	// delivered says that the server may have acted on the request.
	delivered atomic.Bool
	// response is nil unless the server has answered.
	response atomic.Pointer[jsonrpc.Response]
	// flight is the id of the call's request, if it is one.
	flight string
}

type exchangeKey struct{}

// exchangeOf returns the request's exchange. For a message that the SDK sends on its own, it returns one that nobody reads.
func exchangeOf(ctx context.Context) (_ *exchange, found bool) {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x, true
	}
	return &exchange{}, false
}

// decode reads the result as the server wrote it. The SDK's maps lose the order of keys, and round a schema's large integers.
func (x *exchange) decode(result any) error {
	response := x.response.Load()
	if response == nil {
		return errors.New("its answer cannot be read")
	}
	return json.Unmarshal(response.Result, result)
}

// withoutURL drops what net/http puts around an error: the server's address, which may hold a secret.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// request has send make a request. If the connection turns out to have gone before the
// server could act on it, as when the server has restarted, it goes again on a new one.
func (s *source) request(ctx context.Context, send func(context.Context, *mcp.ClientSession) error) (*exchange, error) {
	for again := false; ; again = true {
		c, err := s.connect(ctx)
		if err != nil {
			return &exchange{}, err
		}
		x, err := c.request(ctx, send)
		switch {
		case err == nil || x.response.Load() != nil:
			return x, err
		case ctx.Err() != nil:
			return x, context.Cause(ctx)
		case s.life.Err() != nil:
			return x, errClosed
		case !c.isLost(x, err):
			return x, withoutURL(err)
		}
		if s.drop(c); again || x.delivered.Load() {
			return x, c.lostError()
		}
	}
}
