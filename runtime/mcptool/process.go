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

// processGrace is how long a server has to end after its input closes, and again after it is told to.
const processGrace = time.Second

// A process is the connection to a server that runs as a command. Unlike [mcp.CommandTransport],
// it skips a line that is no message, and ends the programs that the command has started.
type process struct {
	*lines
	cmd     *exec.Cmd
	stderr  tail
	stop    func()   // returns when the process has ended
	pending sync.Map // of *exchange, by the request's id
}

func startProcess(g Group) (*process, error) {
	if g.Dir != "" { // or its absence would read as the program's
		if _, err := os.Stat(g.Dir); err != nil {
			return nil, fmt.Errorf("its working directory: %w", err)
		}
	}
	ctx, terminate := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, g.Command[0], g.Command[1:]...)
	p := &process{cmd: cmd, stderr: tail{copyTo: g.Stderr}}
	out, stdout := io.Pipe() // Wait would close a StdoutPipe while the last answer may be unread
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = g.Dir, environment(g.Env), stdout, &p.stderr, processGrace
	ownGroup(cmd)
	in, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		terminate()
		return nil, startError(g.Command[0], err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		defer terminate()
		_ = cmd.Wait() // its ProcessState says the same
		killGroup(cmd) // a launcher such as npx runs the server as a process of its own
		stdout.Close()
	}()
	p.lines, p.stop = newLines(out, in), sync.OnceFunc(func() {
		in.Close()
		p.close()
		defer time.AfterFunc(processGrace, terminate).Stop()
		_, _ = io.Copy(io.Discard, out) // Wait waits until the output has been read
		<-exited
	})
	return p, nil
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

func startError(name string, err error) error {
	switch product := launchers[strings.TrimSuffix(filepath.Base(name), ".exe")]; {
	case !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist):
		return err
	case product != "":
		return fmt.Errorf("the program %s was not found; install %s, or give its full path", name, product)
	case strings.Contains(name, " "):
		return fmt.Errorf("the program %q was not found; a command is a list, with each argument on its own", name)
	}
	return fmt.Errorf("the program %s was not found; install it, or give its full path", name)
}

// Read fails the call that a bad line was meant for. Any other bad line counts as printed to standard error.
func (p *process) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		next, err := p.next(ctx)
		if err != nil {
			return nil, err
		}
		if response, ok := next.message.(*jsonrpc.Response); ok {
			if x, ok := p.pending.Load(response.ID); ok {
				x.(*exchange).response.Store(response)
			}
		}
		if next.fault == nil {
			tagQuestion(next.message, "")
			return next.message, nil
		}
		if _, ok := p.pending.Load(next.id); ok {
			return &jsonrpc.Response{ID: next.id, Error: next.fault}, nil
		}
		fmt.Fprintln(&p.stderr, next.fault)
	}
}

func (p *process) Write(ctx context.Context, message jsonrpc.Message) error {
	x, _ := exchangeOf(ctx)
	if req, ok := message.(*jsonrpc.Request); ok && req.IsCall() {
		p.pending.Store(req.ID, x)
		context.AfterFunc(ctx, func() { p.pending.Delete(req.ID) })
	}
	before := x.delivered.Swap(true)
	written := make(chan error, 1)
	go func() { written <- p.send(message) }() // a server that has stopped reading must not hold the caller
	select {
	case err := <-written:
		if err != nil {
			x.delivered.Store(before)
			return fmt.Errorf("%w: %w", mcp.ErrConnectionClosed, err)
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *process) Close() error {
	p.stop()
	return nil
}

// exitError says how the process ended.
func (p *process) exitError() error {
	p.stop()
	return fmt.Errorf("its process ended (%v)", p.cmd.ProcessState)
}

// handshakeError explains err, with which connecting failed.
func (p *process) handshakeError(err error) error {
	if exit := p.exitError(); errors.Is(err, mcp.ErrConnectionClosed) {
		err = exit
	}
	if said := p.stderr.String(); said != "" {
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
