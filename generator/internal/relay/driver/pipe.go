package driver

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"sync"
)

// A message on a pipe is its ID and a fixed number of fields, each after its length. What every
// call needs has a field of its own, and is only copied. The last field is JSON, and mostly empty.

// A Writer sends messages. It is safe for concurrent use.
type Writer struct {
	Pipe io.Writer
	mu   sync.Mutex
}

// Hello sends the child's first message.
func (w *Writer) Hello(h Hello) error { return write(w, 0, &h) }

// Command sends c.
func (w *Writer) Command(c Command) error {
	return write(w, c.ID, c.Control, []byte(c.Scope), []byte(c.CallID), []byte(c.Tool), c.Caller, c.Args)
}

// Reply sends r.
func (w *Writer) Reply(r Reply) error { return write(w, r.ID, r.Details, r.JSON) }

func write[T any](w *Writer, id uint64, last *T, fields ...[]byte) error {
	var encoded bytes.Buffer
	if last != nil {
		out := json.NewEncoder(&encoded)
		out.SetEscapeHTML(false) // it would rewrite an external result
		if err := out.Encode(last); err != nil {
			return err
		}
	}
	message := binary.AppendUvarint(make([]byte, 0, 256), id)
	for _, field := range append(fields, encoded.Bytes()) {
		message = append(binary.AppendUvarint(message, uint64(len(field))), field...)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.Pipe.Write(message)
	return err
}

// A Reader receives messages.
type Reader struct{ in *bufio.Reader }

// NewReader returns a Reader of pipe.
func NewReader(pipe io.Reader) Reader { return Reader{bufio.NewReaderSize(pipe, 64<<10)} }

// Hello receives the child's first message.
func (r Reader) Hello() (h *Hello, err error) {
	_, err = read(r, &h)
	return h, err
}

// Command receives a command.
func (r Reader) Command() (c Command, err error) {
	var scope, callID, tool []byte
	c.ID, err = read(r, &c.Control, &scope, &callID, &tool, &c.Caller, &c.Args)
	c.Scope, c.CallID, c.Tool = string(scope), string(callID), string(tool)
	return c, err
}

// Reply receives a reply.
func (r Reader) Reply() (reply Reply, err error) {
	reply.ID, err = read(r, &reply.Details, &reply.JSON)
	return reply, err
}

func read[T any](r Reader, last **T, fields ...*[]byte) (id uint64, err error) {
	if id, err = binary.ReadUvarint(r.in); err != nil {
		return 0, err
	}
	for _, field := range fields {
		if *field, err = r.field(); err != nil {
			return 0, err
		}
	}
	encoded, err := r.field()
	if err != nil || encoded == nil {
		return id, err
	}
	return id, json.Unmarshal(encoded, last)
}

func (r Reader) field() ([]byte, error) {
	size, err := binary.ReadUvarint(r.in)
	if err != nil || size == 0 {
		return nil, err
	}
	field := make([]byte, size)
	_, err = io.ReadFull(r.in, field)
	return field, err
}
