// Package driver is the child's side of a relay: it runs the user's tools on the parent's commands.
//
// Its source is compiled into the user's program, against the user's version of the
// runtime. So it may import nothing else but the standard library.
package driver

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Grace is how long running tools have to clean up after the parent has closed its pipe.
const Grace = time.Second

// A Driver collects the tools and the provided values, and then serves them.
type Driver struct {
	ctx      context.Context // holds the provided values, and ends when the parent closes its pipe
	tools    []*runtime.Tool
	perCall  map[string][]callProvider // by the tool's name
	commands chan Command
	out      Writer
	options  []runtime.Option
}

// Connect opens the pipes. From then on the process does not outlive its parent, even in a provider that hangs.
func Connect() *Driver {
	var in, out uintptr
	if _, err := fmt.Sscan(os.Getenv(PipesVariable), &in, &out); err != nil {
		fmt.Fprintln(os.Stderr, "only toolgen can start this program")
		os.Exit(2)
	}
	os.Unsetenv(PipesVariable)
	preparePipes(syscall.CloseOnExec, syscall.SetNonblock, in, out)
	// An interrupt reaches the whole process group, but is the parent's to act on.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)

	ctx, cancel := context.WithCancel(context.Background())
	d := &Driver{ctx: ctx, perCall: map[string][]callProvider{}, commands: make(chan Command), out: Writer{Pipe: os.NewFile(out, "replies")}}
	go func() {
		d.listen(NewReader(os.NewFile(in, "commands")))
		cancel()
		time.Sleep(Grace)
		os.Exit(0)
	}()
	return d
}

// preparePipes hides the pipes from programs that tools start, and lets Go's poller wait
// for them, which costs less than a blocked thread. Systems differ in the type of a descriptor.
func preparePipes[FD ~int | ~uintptr](closeOnExec func(FD), setNonblock func(FD, bool) error, pipes ...uintptr) {
	for _, pipe := range pipes {
		closeOnExec(FD(pipe))
		_ = setNonblock(FD(pipe), true) // a pipe that blocks works too
	}
}

func (d *Driver) listen(in Reader) {
	defer close(d.commands)
	for {
		command, err := in.Command()
		if err != nil {
			return
		}
		d.commands <- command
	}
}

// Context returns the context for a provider.
func (d *Driver) Context() context.Context { return d.ctx }

// Check ends the process if a step of its start has failed.
func (d *Driver) Check(step string, err error) {
	if err != nil {
		_ = d.out.Hello(Hello{Error: step + ": " + runtime.MaskCredentials(err.Error())}) // with no parent, nobody is left to tell
		os.Exit(2)
	}
}

// Provide gives value to the inject parameters of its type.
func Provide[T any](d *Driver, value T) { d.ctx = runtime.Provide(d.ctx, value) }

// Add takes the tool of that name from tools.
func (d *Driver) Add(name string, tools ...*runtime.Tool) {
	d.tools = append(d.tools, tools[slices.IndexFunc(tools, func(tool *runtime.Tool) bool { return tool.Name == name })])
}

// Serve runs calls until the parent closes its pipe and they have ended.
func (d *Driver) Serve() {
	set, err := runtime.NewToolset(d.tools, append(d.options, runtime.PauseLifetime(24*time.Hour))...) // with no lifetime, a server would keep every claim
	d.Check("make the toolset", err)
	var hello Hello
	sets := map[string]*runtime.Toolset{} // by the name of what they run
	for _, tool := range d.tools {
		hello.Tools, sets[tool.Name] = append(hello.Tools, define(tool)), setOf(set, tool)
	}
	d.Check("define the tools", d.out.Hello(hello))
	defer runtime.OnChange(func(change runtime.Change) {
		_ = d.out.Reply(Reply{Details: &Details{Changed: &change}}) // fails only if the parent has gone
	})()

	var cancels sync.Map // by the command's ID
	var running sync.WaitGroup
	// One goroutine stays for calls that come one at a time. A new one would spend a fifth of a small call growing its stack.
	idle := make(chan func())
	running.Go(func() {
		for call := range idle {
			call()
		}
	})
	for command := range d.commands {
		if command.Control != nil && command.Control.Cancel {
			if cancel, ok := cancels.Load(command.ID); ok {
				cancel.(context.CancelFunc)()
			}
			continue
		}
		ctx, cancel := context.WithCancel(d.ctx)
		cancels.Store(command.ID, cancel)
		call := func() {
			defer cancels.Delete(command.ID)
			defer cancel()
			d.handle(ctx, sets[command.Tool], command)
		}
		select {
		case idle <- call:
		default:
			running.Go(call)
		}
	}
	close(idle)
	running.Wait()
	// A cancelled call returns before its function does.
	for slices.ContainsFunc(d.tools, func(tool *runtime.Tool) bool { return tool.Abandoned() > 0 }) {
		time.Sleep(5 * time.Millisecond)
	}
}

func setOf(set *runtime.Toolset, tool *runtime.Tool) *runtime.Toolset {
	switch {
	case tool.Resource != nil:
		return set.Resources()
	case tool.Prompt:
		return set.Prompts()
	}
	return set
}

func define(tool *runtime.Tool) Definition {
	d := Definition{
		Name: tool.Name, Title: tool.Title, Description: tool.Description,
		InputSchema: tool.InputSchema, OutputSchema: tool.OutputSchema, Examples: tool.Examples,
		TakesContext: tool.TakesContext, MayPause: tool.MayPause(), Policies: map[string]string{},
	}
	for _, p := range runtime.Policies() {
		if p.OfBatch {
			d.Policies[p.Key] = p.Get(&tool.Config)
		}
	}
	return d
}
