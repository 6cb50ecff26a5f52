package relay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolgen-dev/toolgen/generator/internal/relay/driver"
	"github.com/toolgen-dev/toolgen/runtime"
)

// A child is the running program, and the parent's ends of its pipes.
// Its standard streams carry no messages, as any init function may use them.
type child struct {
	cmd               *exec.Cmd
	commands, replies *os.File
	exited            chan struct{} // closed when the process has ended
	disconnected      chan struct{} // closed when no more replies will come

	attempts func(context.Context, int) // see Config

	out    driver.Writer
	lastID atomic.Uint64
	calls  sync.Map // of *pendingCall, by the command's ID
}

// A pendingCall is a call that the child has not finished.
type pendingCall struct {
	ctx      *runtime.Context
	last     chan driver.Reply
	attempts func(context.Context, int)
}

func startChild(ctx context.Context, program string, cfg Config) (*child, []driver.Definition, error) {
	c := &child{cmd: exec.Command(program), attempts: cfg.Attempts, exited: make(chan struct{}), disconnected: make(chan struct{})}
	c.cmd.Stdout, c.cmd.Stderr = cfg.Output, cfg.Output
	c.cmd.WaitDelay = driver.Grace // a program that a tool started may keep the output open
	if err := c.start(); err != nil {
		return nil, nil, fmt.Errorf("start the tools: %w", err)
	}
	first := make(chan driver.Hello, 1)
	go c.listen(first)

	var err error
	select {
	case hello, ok := <-first:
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
	in, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer in.Close()
	replies, out, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer out.Close()
	inNumber, outNumber := inherit(c.cmd, in), inherit(c.cmd, out)
	c.cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d %d", driver.PipesVariable, inNumber, outNumber))
	if err := c.cmd.Start(); err != nil {
		return errors.Join(err, commands.Close(), replies.Close())
	}
	c.commands, c.replies, c.out.Pipe = commands, replies, commands
	go func() {
		_ = c.cmd.Wait() // its ProcessState says the same
		close(c.exited)
		// A program that an init function started has the pipe too, and may keep it from ending.
		_ = replies.SetReadDeadline(time.Now().Add(driver.Grace))
	}()
	return nil
}

func (c *child) listen(first chan<- driver.Hello) {
	defer close(c.disconnected)
	defer close(first)
	in := driver.NewReader(c.replies)
	hello, err := in.Hello()
	if err != nil {
		return
	}
	first <- *hello
	for {
		reply, err := in.Reply()
		if err != nil {
			return
		}
		if d := reply.Details; d != nil && d.Changed != nil {
			d.Changed.Announce()
		} else if call, ok := c.calls.Load(reply.ID); ok {
			call.(*pendingCall).receive(reply)
		}
	}
}

func (c *pendingCall) receive(reply driver.Reply) {
	if d := reply.Details; d != nil && d.Progress != nil {
		c.ctx.Progress(d.Progress.Done, d.Progress.Total, d.Progress.Message)
	} else if d != nil && d.Attempts != nil {
		c.attempts(c.ctx, *d.Attempts)
	} else {
		c.last <- reply
	}
}

// exchange sends a command and waits for its last reply.
func (c *child) exchange(ctx *runtime.Context, command driver.Command) (driver.Reply, error) {
	command.ID = c.lastID.Add(1)
	call := &pendingCall{ctx: ctx, last: make(chan driver.Reply, 1), attempts: c.attempts}
	c.calls.Store(command.ID, call)
	defer c.calls.Delete(command.ID)
	if err := c.send(command); err != nil {
		return driver.Reply{}, err
	}
	select {
	case reply := <-call.last:
		return reply, nil
	case <-ctx.Done():
		_ = c.send(driver.Command{ID: command.ID, Control: &driver.Control{Cancel: true}}) // a child that has ended needs no telling
		return driver.Reply{}, ctx.Err()
	case <-c.disconnected:
		if len(call.last) > 0 {
			return <-call.last, nil
		}
		return driver.Reply{}, c.ended()
	}
}

func (c *child) send(command driver.Command) error {
	err := c.out.Command(command)
	if _, broken := errors.AsType[*os.PathError](err); broken {
		return c.ended()
	}
	return err
}

func (c *child) isDisconnected() bool {
	select {
	case <-c.disconnected:
		return true
	default:
		return false
	}
}

// ended returns the error for a child that no longer answers.
func (c *child) ended() error {
	c.stop()
	return fmt.Errorf("the tools' process ended (%v)", c.cmd.ProcessState)
}

// stop closes the pipe, which ends the child, and kills one that is too stuck to notice.
func (c *child) stop() {
	c.commands.Close()
	kill := time.AfterFunc(2*driver.Grace, func() { _ = c.cmd.Process.Kill() })
	defer kill.Stop()
	<-c.exited
	c.replies.Close()
}
