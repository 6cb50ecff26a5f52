package mcptool

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/internal/stdout"
)

// stdioGrace is short, as clients signal a server about two seconds after they close its input.
const stdioGrace = 2 * time.Second

// ServeStdio serves the one client that writes to in and reads from out, until in or ctx ends. Requests that are
// under way then have two seconds to finish. Calls see the values of ctx. If in is standard input, the client is
// the program's one user: see [runtime.AsOperator].
//
// If out is standard output, whatever else the program prints there goes to standard error meanwhile. On Unix the
// file descriptor itself is redirected, which also covers C code and loggers that were made earlier. On Windows, or
// if out only wraps standard output, just the variable [os.Stdout] changes.
//
// A message may have 32 MiB. A line that is not a message is answered with an error, and the next one is read.
// JSON-RPC batches, which only 2025-03-26 had, are refused.
func ServeStdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	out, restore := stdout.Reserve(in, out)
	defer restore()
	if in == os.Stdin {
		ctx = runtime.AsOperator(ctx)
	}
	conn := &stdioConn{lines: newLines(in, out), serving: ctx, open: map[jsonrpc.ID]bool{}}
	defer conn.close()
	base, tasks := withBackground(context.WithoutCancel(ctx), ctx)
	defer func() { tasks.stop(conn.graceEnd()) }()
	server.AddReceivingMiddleware(announceTasks)
	session, err := server.Connect(withRequestLimit(base, maxMessage), connected{conn}, nil)
	if err != nil {
		return err
	}
	return session.Wait()
}

// A stdioConn is a server's end of the standard streams.
type stdioConn struct {
	*lines
	serving context.Context

	mu     sync.Mutex
	open   map[jsonrpc.ID]bool // the requests that await a response
	ending bool                // no more will come
	cutOff time.Time           // when the grace is over, once it has begun
}

func (c *stdioConn) graceEnd() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cutOff
}

// update changes the state, and closes the connection once it is ending and every request has been answered.
func (c *stdioConn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if change(); c.ending && len(c.open) == 0 {
		c.close()
	}
}

func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	for {
		next, err := c.next(c.serving)
		if err != nil { // the SDK cancels every request once reading ends
			c.update(func() { c.ending, c.cutOff = true, time.Now().Add(stdioGrace) })
			defer time.AfterFunc(stdioGrace, c.close).Stop()
			<-c.closed
			return nil, io.EOF
		}
		if req, ok := next.message.(*jsonrpc.Request); ok && req.IsCall() && req.Method != methodListen {
			markTask(req)
			c.update(func() { c.open[req.ID] = true })
		}
		if next.fault == nil {
			return next.message, nil
		}
		if err := c.reject(next); err != nil {
			return nil, err
		}
	}
}

// reject writes the response by hand, as the SDK leaves out an id that must be null.
func (c *stdioConn) reject(bad line) error {
	data, err := json.Marshal(map[string]any{
		"jsonrpc": "2.0", "id": bad.id.Raw(), "error": jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: bad.fault.Error()},
	})
	if err != nil {
		return err
	}
	return c.sendLine(data)
}

func (c *stdioConn) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.update(func() { delete(c.open, response.ID) })
	}
	return c.send(message)
}

func (c *stdioConn) Close() error {
	c.close()
	return nil
}
