package mcptool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// childGrace is how long a server has to end after its input closes, and again after it is told to.
const childGrace = time.Second

// A child is a server that runs as a process, and the client's end of its standard streams.
type child struct {
	*lines
	cmd     *exec.Cmd
	in, out *os.File // its input and its output
	stderr  tail
	exited  chan struct{}
	stop    func()
	awaited sync.Map // of *exchange, by the request's id
}

func startChild(g Group) (*child, error) {
	if g.Dir != "" { // or its absence would read as the program's
		if _, err := os.Stat(g.Dir); err != nil {
			return nil, fmt.Errorf("its working directory: %w", err)
		}
	}
	c := &child{cmd: exec.Command(g.Command[0], g.Command[1:]...), exited: make(chan struct{})}
	c.cmd.Dir, c.cmd.Env, c.cmd.Stderr = g.Dir, environment(g.Env), &c.stderr
	c.stderr.copyTo = g.Stderr
	c.cmd.WaitDelay = childGrace // a program that it started may keep standard error open
	ownGroup(c.cmd)
	if err := c.start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, missingProgram(g.Command[0])
	} else if err != nil {
		return nil, err
	}
	c.lines, c.stop = newLines(c.out, c.in), sync.OnceFunc(c.shutDown)
	go func() {
		_ = c.cmd.Wait() // its ProcessState says the same
		// A launcher such as npx runs the server as a process of its own, which must not stay behind.
		killGroup(c.cmd.Process)
		close(c.exited)
		_ = c.out.SetReadDeadline(time.Now().Add(childGrace)) // in case one has left the group with the pipe
	}()
	return c, nil
}

// start makes the pipes itself, as Wait closes those of exec.Cmd while the last answer may be unread.
func (c *child) start() error {
	stdin, in, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, in.Close())
	}
	defer stdout.Close()
	c.cmd.Stdin, c.cmd.Stdout, c.in, c.out = stdin, stdout, in, out
	if err := c.cmd.Start(); err != nil {
		return errors.Join(err, in.Close(), out.Close())
	}
	return nil
}

// inherited are the variables that a server gets unasked. The rest may be the host's secrets.
var inherited = []string{
	"HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER",
	// Windows
	"APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROCESSOR_ARCHITECTURE",
	"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE",
}

func environment(own map[string]string) []string {
	env := []string{} // nil would mean all of this process's
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range own {
		env = append(env, name+"="+value)
	}
	return env
}

// launchers says what brings each of the programs that commonly start a server.
var launchers = map[string]string{
	"uvx": "uv (https://docs.astral.sh/uv/)", "uv": "uv (https://docs.astral.sh/uv/)",
	"npx": "Node.js (https://nodejs.org)", "node": "Node.js (https://nodejs.org)",
	"python": "Python (https://www.python.org)", "python3": "Python (https://www.python.org)",
	"docker": "Docker (https://docs.docker.com/get-docker/)",
}

func missingProgram(name string) error {
	switch product := launchers[strings.TrimSuffix(filepath.Base(name), ".exe")]; {
	case product != "":
		return fmt.Errorf("the program %s was not found; install %s, or give its full path", name, product)
	case strings.Contains(name, " "):
		return fmt.Errorf("the program %q was not found; a command is a list, with each argument on its own", name)
	}
	return fmt.Errorf("the program %s was not found; install it, or give its full path", name)
}

// Read skips a line that belongs to no request, as many servers print a banner or log to standard output.
func (c *child) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		next, err := c.next(ctx)
		if err != nil {
			return nil, err
		}
		if next.fault == nil {
			if response, ok := next.message.(*jsonrpc.Response); ok {
				if x, ok := c.awaited.LoadAndDelete(response.ID); ok {
					x.(*exchange).response.Store(response)
				}
			}
			return next.message, nil
		}
		if _, ok := c.awaited.LoadAndDelete(next.id); ok {
			return &jsonrpc.Response{ID: next.id, Error: &transportError{error: next.fault}}, nil
		}
		fmt.Fprintln(&c.stderr, next.fault)
	}
}

func (c *child) Write(ctx context.Context, message jsonrpc.Message) error {
	x := exchangeOf(ctx)
	if req, ok := message.(*jsonrpc.Request); ok && req.IsCall() {
		c.awaited.Store(req.ID, x)
		context.AfterFunc(ctx, func() { c.awaited.Delete(req.ID) })
	}
	written := make(chan error, 1)
	go func() { written <- c.send(message) }() // a child that has stopped reading must not hold the caller
	select {
	case err := <-written:
		if err == nil {
			x.delivered.Store(true)
		}
		return err
	case <-ctx.Done():
		x.delivered.Store(true)
		return ctx.Err()
	}
}

// Close returns when the process has ended.
func (c *child) Close() error {
	c.stop()
	return nil
}

func (c *child) shutDown() {
	c.in.Close()
	terminate := time.AfterFunc(childGrace, func() { terminateGroup(c.cmd.Process) })
	defer terminate.Stop()
	kill := time.AfterFunc(2*childGrace, func() { killGroup(c.cmd.Process) })
	defer kill.Stop()
	<-c.exited
	c.close()
	c.out.Close()
}

// ended returns the error for a child that no longer talks.
func (c *child) ended() error {
	c.stop()
	return fmt.Errorf("its process ended (%v)", c.cmd.ProcessState)
}

// explain returns the error for a child that failed to start with err.
func (c *child) explain(err error) error {
	c.stop()
	if errors.Is(err, io.EOF) || errors.Is(err, mcp.ErrConnectionClosed) || errors.As(err, new(*fs.PathError)) {
		err = c.ended()
	}
	if said := c.stderr.String(); said != "" {
		return fmt.Errorf("%w; it said:\n%s", err, said)
	}
	return err
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu     sync.Mutex
	last   []byte
	copyTo io.Writer
}

const tailSize = 1000

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, p...)
	t.last = t.last[max(0, len(t.last)-tailSize):]
	if t.copyTo != nil {
		_, _ = t.copyTo.Write(p) // a log that fails must not break the server's pipe
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.last), ""))
}
