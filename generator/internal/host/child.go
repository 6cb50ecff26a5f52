package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolgen-dev/toolgen/generator/internal/host/driver"
	"github.com/toolgen-dev/toolgen/runtime"
)

// A child is the running program, and the parent's ends of its pipes.
// Its standard streams are no part of the talk, as any init function may use them.
type child struct {
	cmd             *exec.Cmd
	orders, replies *os.File
	exited          chan struct{} // closed when the process has ended
	silent          chan struct{} // closed when no more replies will come

	writing sync.Mutex
	lastID  atomic.Int64
	calls   sync.Map // of *awaited, by the order's ID
}

// An awaited is a call that the child has not finished.
type awaited struct {
	ctx  *runtime.Context
	last chan driver.Reply
}

func startChild(ctx context.Context, program string, output io.Writer) (*child, []driver.Definition, error) {
	c := &child{cmd: exec.Command(program), exited: make(chan struct{}), silent: make(chan struct{})}
	c.cmd.Stdout, c.cmd.Stderr = output, output
	c.cmd.WaitDelay = driver.Grace // a program that a tool started may keep the output open
	if err := c.start(); err != nil {
		return nil, nil, fmt.Errorf("start the tools: %w", err)
	}
	greeting := make(chan driver.Hello, 1)
	go c.listen(greeting)

	var err error
	select {
	case hello, ok := <-greeting:
		switch {
		case !ok:
			err = c.ended()
		case hello.Error != "":
			err = errors.New(hello.Error)
		default:
			return c, hello.Tools, nil
		}
	case <-ctx.Done():
		err = ctx.Err()
	}
	c.stop()
	return nil, nil, err
}

func (c *child) start() error {
	in, orders, err := os.Pipe()
	if err != nil {
		return err
	}
	defer in.Close()
	replies, out, err := os.Pipe()
	if err != nil {
		return errors.Join(err, orders.Close())
	}
	defer out.Close()
	inNumber, outNumber := inherit(c.cmd, in), inherit(c.cmd, out)
	c.cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d %d", driver.PipesVariable, inNumber, outNumber))
	if err := c.cmd.Start(); err != nil {
		return errors.Join(err, orders.Close(), replies.Close())
	}
	c.orders, c.replies = orders, replies
	go func() {
		_ = c.cmd.Wait() // its ProcessState says the same
		close(c.exited)
		// A program that an init function started has the pipe too, and may keep it from ending.
		_ = replies.SetReadDeadline(time.Now().Add(driver.Grace))
	}()
	return nil
}

func (c *child) listen(greeting chan<- driver.Hello) {
	defer close(c.silent)
	defer close(greeting)
	in := json.NewDecoder(c.replies)
	var hello driver.Hello
	if in.Decode(&hello) != nil {
		return
	}
	greeting <- hello
	for {
		var reply driver.Reply
		if in.Decode(&reply) != nil {
			return
		}
		if call, ok := c.calls.Load(reply.ID); ok {
			call.(*awaited).take(reply)
		}
	}
}

func (a *awaited) take(reply driver.Reply) {
	if p := reply.Progress; p != nil {
		a.ctx.Progress(p.Done, p.Total, p.Message)
	} else {
		a.last <- reply
	}
}

// exchange sends an order and waits for its last reply.
func (c *child) exchange(ctx *runtime.Context, order driver.Order) (driver.Reply, error) {
	order.ID = c.lastID.Add(1)
	call := &awaited{ctx: ctx, last: make(chan driver.Reply, 1)}
	c.calls.Store(order.ID, call)
	defer c.calls.Delete(order.ID)
	if err := c.send(order); err != nil {
		return driver.Reply{}, err
	}
	select {
	case reply := <-call.last:
		return reply, nil
	case <-ctx.Done():
		_ = c.send(driver.Order{ID: order.ID, Cancel: true}) // a child that has ended needs no telling
		return driver.Reply{}, ctx.Err()
	case <-c.silent:
		if len(call.last) > 0 {
			return <-call.last, nil
		}
		return driver.Reply{}, c.ended()
	}
}

func (c *child) send(order driver.Order) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	out := json.NewEncoder(c.orders)
	out.SetEscapeHTML(false) // it would rewrite an external result
	err := out.Encode(order)
	if _, broken := errors.AsType[*os.PathError](err); broken {
		return c.ended()
	}
	return err
}

func (c *child) isSilent() bool {
	select {
	case <-c.silent:
		return true
	default:
		return false
	}
}

// ended returns the error for a child that no longer talks.
func (c *child) ended() error {
	c.stop()
	return fmt.Errorf("the tools' process ended (%v)", c.cmd.ProcessState)
}

// stop hangs up, which ends the child, and kills one that is too stuck to notice.
func (c *child) stop() {
	c.orders.Close()
	kill := time.AfterFunc(2*driver.Grace, func() { _ = c.cmd.Process.Kill() })
	defer kill.Stop()
	<-c.exited
	c.replies.Close()
}
