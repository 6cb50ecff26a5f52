package mcptool

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxMessage leaves room around the 16 MiB that arguments may have, and for media in a result.
const maxMessage = 32 << 20

var errTooLarge = fmt.Errorf("the message is larger than %d MiB", maxMessage>>20)

// A lines is a stream of messages, one on each line. The SDK's own
// transport ends at the first line that it cannot read; this one goes on.
type lines struct {
	incoming chan line
	closed   chan struct{}
	close    func()

	writing sync.Mutex
	out     io.Writer
}

// A line is a message, or else why it is none, with its id if that can be made out.
type line struct {
	message jsonrpc.Message
	fault   error
	id      jsonrpc.ID
}

func newLines(in io.Reader, out io.Writer) *lines {
	l := &lines{incoming: make(chan line), closed: make(chan struct{}), out: out}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	go l.listen(bufio.NewReaderSize(in, 64<<10))
	return l
}

func (l *lines) listen(in *bufio.Reader) {
	defer close(l.incoming)
	for {
		data, whole, err := readLine(in)
		if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); len(data) > 0 {
			select {
			case l.incoming <- decodeLine(data, whole):
			case <-l.closed:
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// edge is how much of each end of a line is searched for its id.
const edge = 256

// readLine returns the next line. Of one that is too long, it keeps only the ends.
func readLine(in *bufio.Reader) (data []byte, whole bool, err error) {
	for whole = true; ; {
		part, err := in.ReadSlice('\n')
		if data = append(data, part...); len(data) > maxMessage {
			data, whole = append(data[:edge], data[len(data)-edge:]...), false
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return data, whole, err
		}
	}
}

func decodeLine(data []byte, whole bool) line {
	if !whole {
		return line{fault: errTooLarge, id: guessID(data)}
	}
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return line{fault: fmt.Errorf("the message is not JSON-RPC: %.80q", data), id: guessID(data)}
	}
	return line{message: message}
}

// Writers put the id first or last, beside the version.
const (
	idPattern      = `"id"\s*:\s*(\d+|"[^"\\]*")`
	versionPattern = `"jsonrpc"\s*:\s*"[^"]*"`
)

var (
	leadingID  = regexp.MustCompile(`^\{\s*(?:` + versionPattern + `\s*,\s*)?` + idPattern + `\s*[,}]`)
	trailingID = regexp.MustCompile(idPattern + `\s*(?:,\s*` + versionPattern + `\s*)?\}$`)
)

// guessID finds the id of a message that cannot be decoded, so that its call can fail at once.
func guessID(data []byte) (id jsonrpc.ID) {
	head, tail := data[:min(edge, len(data))], data[max(0, len(data)-edge):]
	match := leadingID.FindSubmatch(head)
	if match == nil {
		match = trailingID.FindSubmatch(tail)
	}
	// A log record in JSON may have an id too.
	if match == nil || !bytes.Contains(head, []byte(`"jsonrpc"`)) && !bytes.Contains(tail, []byte(`"jsonrpc"`)) {
		return id
	}
	var value any = string(bytes.Trim(match[1], `"`))
	if number, err := strconv.ParseFloat(string(match[1]), 64); err == nil {
		value = number
	}
	id, _ = jsonrpc.MakeID(value) // it takes both kinds
	return id
}

func (l *lines) next(ctx context.Context) (line, error) {
	select {
	case next, ok := <-l.incoming:
		if ok {
			return next, nil
		}
	case <-l.closed:
	case <-ctx.Done():
	}
	return line{}, cmp.Or(ctx.Err(), io.EOF)
}

func (l *lines) send(message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return l.sendLine(data)
}

func (l *lines) sendLine(data []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	_, err := l.out.Write(append(data, '\n'))
	return err
}

// SessionID implements [mcp.Connection].
func (*lines) SessionID() string { return "" }

// connected is the transport of a connection that exists already.
type connected struct{ conn mcp.Connection }

func (c connected) Connect(context.Context) (mcp.Connection, error) { return c.conn, nil }
