package mcptool

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An exchange is what the transport saw of one request, and travels in the request's context.
// The SDK decodes a result into maps and float64, which loses the order of keys and the last digits of large integers.
type exchange struct {
	// awaits says that a result is due, which it is not for a notification.
	awaits bool
	// delivered says that the server may have acted on the request.
	delivered atomic.Bool
	// cutShort says that the stream which was to bring the response has ended without one.
	cutShort atomic.Bool
	// response is nil unless the server has answered.
	response atomic.Pointer[jsonrpc.Response]
}

type exchangeKey struct{}

// exchangeOf returns the request's exchange, or one that nobody reads.
func exchangeOf(ctx context.Context) *exchange {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x
	}
	return &exchange{}
}

// decode reads the result as the server wrote it.
func (x *exchange) decode(result any) error {
	response := x.response.Load()
	if response == nil {
		return errors.New("its answer cannot be read")
	}
	return json.Unmarshal(response.Result, result)
}

// A transportError is a request's failure in words that are fit for a model.
type transportError struct {
	error
	// lost says that the connection is of no further use.
	lost bool
	// passing says that the same request may succeed later.
	passing bool
}

// plainly drops what the SDK and net/http put around an error, which includes the server's address and any secret in it.
func plainly(err error) error {
	if cause, ok := errors.AsType[*transportError](err); ok {
		return cause
	}
	return err
}

// request has send make a request. If the connection turns out to have gone before the
// server could act on it, as when the server has restarted, it goes again on a new one.
func (s *source) request(ctx context.Context, send func(context.Context, *mcp.ClientSession) error) (x *exchange, err error) {
	for range 2 {
		x = &exchange{awaits: true}
		var l *link
		if l, err = s.connect(ctx); err != nil {
			return x, err
		}
		if err = l.request(context.WithValue(ctx, exchangeKey{}, x), send); err == nil || x.response.Load() != nil {
			return x, err
		}
		if ctx.Err() != nil {
			return x, context.Cause(ctx)
		}
		if failure, ok := errors.AsType[*transportError](err); ok && !failure.lost {
			return x, failure
		}
		if x.cutShort.Load() && l.life.Err() == nil {
			return x, errors.New("its answer ended without a result")
		}
		// Any other error is the SDK's, about a session that has ended.
		s.drop(l)
		if err = s.lost(l, err); x.delivered.Load() {
			break
		}
	}
	return x, err
}

func (s *source) lost(l *link, err error) error {
	switch {
	case s.life.Err() != nil:
		return errClosed
	case l.child != nil:
		return l.child.ended()
	case errors.Is(err, context.Canceled):
		return errors.New("the connection was lost")
	}
	return plainly(err)
}
